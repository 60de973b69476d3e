//! The parsers that pest generates. They are a crate of their own because they are large: it
//! compiles beside Gambol, and not again when Gambol changes.

pub mod shape;

macro_rules! grammar {
    ($module:ident, $file:literal) => {
        pub mod $module {
            use pest::{Parser, error::Error, iterators::Pairs};

            #[derive(pest_derive::Parser)]
            #[grammar = $file]
            struct Grammar;

            // Inlined, the whole parser would be compiled in its caller's crate.
            #[inline(never)]
            pub fn parse(rule: Rule, text: &str) -> Result<Pairs<'_, Rule>, Error<Rule>> {
                Grammar::parse(rule, text)
            }
        }
    };
}

grammar!(game, "game.pest");
grammar!(betza, "betza.pest");
grammar!(zrf, "zrf.pest");
grammar!(pgn, "pgn.pest");
