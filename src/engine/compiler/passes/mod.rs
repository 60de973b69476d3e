//! What the compiler works out about rules, and how it rewrites them. No pass changes what is legal.

mod changes;
mod ends;
mod flow;
mod fusion;
mod hoisting;
mod landing;
mod masks;
mod outcomes;
mod parts;
mod purity;
mod quiet;
mod rewrite;

pub use changes::Changes;
pub use ends::precheck;
pub use flow::{Flow, Flows, UNBOUNDED};
pub use masks::{as_mask, mentions, split_fixed, touching};
pub use outcomes::{Outcome, Splitter};
pub use parts::support;
pub use purity::{is_layers, source_of};
pub use quiet::Proviso;
pub use rewrite::rewrite;
