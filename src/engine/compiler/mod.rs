//! From the core to a flat program of operations on sets and numbers, which `vm` runs. Nothing here
//! depends on the width of a set.
//!
//! `passes` rewrites and analyses rules of any shape, and `emit` gives each part its operations.

mod code;
mod emit;
mod op;
mod passes;

pub use code::*;
pub use emit::{compile, compile_value};
pub use op::*;
pub use passes::{UNBOUNDED, touching};
