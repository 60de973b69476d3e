//! Lists the rule files in `games/` and the pictures in `games/art/`, to be built into the library.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=games");
    // The page is embedded by a macro, which would not notice a new file.
    println!("cargo::rerun-if-changed=src/web/page");
    list("games", ".game", "games.rs")?;
    list("games/art", ".svg", "art.rs")
}

/// Writes an array of each file's name and text, in alphabetical order.
fn list(folder: &str, ending: &str, output: &str) -> io::Result<()> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(ending).map(str::to_owned));
    }
    names.sort_unstable();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/{name}{ending}\"))),"
        )
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(output), list)
}
