//! Runs what `compiler` gives it. Every rule runs here, and must agree with `plain`.
//!
//! A [`Machine`] runs a turn as far as its next decision, and leaves the choices in a [`Node`], in
//! batches. A choice is tried only if the compiler could not show that it is exactly one legal turn.

mod attack_table;
mod attacks;
mod batch;
mod branches;
mod chance;
mod changes;
mod crossings;
mod decision;
mod describe;
mod exec;
mod executable;
mod fit;
mod forks;
mod frame;
mod generator;
mod guards;
mod journeys;
mod jumps;
mod machine;
mod node;
mod offers;
mod opening;
mod overlap;
mod perft;
mod placing;
mod play;
mod playout;
mod quiet;
mod recall;
mod safety;
mod sample;
mod strays;
mod sweep;
mod tabled;
mod threats;
mod travel;
mod values;
mod walk;

pub use batch::{Batch, Step, flag};
pub use decision::{Decision, Preview, Previewer};
pub use describe::Itineraries;
pub use executable::Executable;
pub use frame::Frame;
pub use machine::{Entry, Machine};
pub use node::Pool;
pub use threats::Attacks;
