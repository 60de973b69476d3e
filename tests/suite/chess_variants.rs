//! Rules that chess variants and draughts need, on games that are not shipped.
