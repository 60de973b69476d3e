//! The computer's play. Nothing here knows a game, or even that it has a rule file: it sees a
//! [`GameState`](crate::decision::GameState) and an [`Evaluator`](crate::evaluation::Evaluator).

mod advice;
mod agent;
mod alpha_beta;
mod budget;
mod finding;
mod monte_carlo;
mod ordering;
mod perfect;
mod planner;
mod puzzle;
mod settings;
mod shortlist;
#[cfg(test)]
mod tests;
mod transposition;

pub use advice::Advice;
pub use agent::Agent;
pub use finding::Score;
pub use settings::Search;
