//! Lists the rule files in `games/`, to be built into the library.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=games");
    let mut names = Vec::new();
    for entry in fs::read_dir("games")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".game").map(str::to_owned));
    }
    names.sort_unstable();
    let entry = |name: &String| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/games/{name}.game\"))),"
        )
    };
    let list = format!("&[{}]", names.iter().map(entry).collect::<String>());
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("games.rs"), list)
}
