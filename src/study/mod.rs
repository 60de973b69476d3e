//! Whole games played by computers, and what can be learnt from many of them.

pub mod chart;
pub mod contest;
pub mod game_log;
pub mod html;
pub mod row;
pub mod self_play;
pub mod statistics;
pub mod table;
pub mod uci_engine;
mod uci_options;
