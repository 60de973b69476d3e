//! Lists the rule files, the pictures and the page's files, to be built into the library.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    list("games", ".game", "games.rs")?;
    list("games/art", ".svg", "art.rs")?;
    list("src/web/page", "", "page.rs")
}

/// Writes an array of each file's name, less its `ending`, and text, in alphabetical order.
fn list(folder: &str, ending: &str, output: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(ending).map(str::to_owned));
    }
    // Editors and file managers leave hidden files, which need not be text.
    names.retain(|name| !name.starts_with('.'));
    names.sort_unstable();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/{name}{ending}\"))),"
        )
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join(output), list)
}
