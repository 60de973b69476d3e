//! The UCI protocol, as an engine and as the referee of a match.
