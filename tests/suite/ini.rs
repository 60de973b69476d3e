//! `gambol import`, on variants.ini files.
