//! Plays a variant: a small machine for its blocks, behind the decision interface.

mod describe;
mod evaluator;
mod judge;
mod legal;
mod machine;
mod moves;
mod piece;
mod position;
mod program;
mod reach;
mod refusals;
mod side;
mod situation;
mod state;
#[cfg(test)]
mod tests;

pub use evaluator::Materialist;
pub use piece::{Edit, Piece};
pub use position::Position;
pub use program::Program;
pub use situation::Situation;
pub use state::State;
