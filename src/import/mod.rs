//! Fairy-Stockfish's variants, written out as rule files.
