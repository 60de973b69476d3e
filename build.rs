//! Rebuilds the library when a built-in game is added or removed.

fn main() {
    println!("cargo::rerun-if-changed=games");
}
