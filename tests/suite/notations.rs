//! Other programs' texts for moves and positions.
