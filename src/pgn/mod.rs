//! Games in Portable Game Notation, read and written.
