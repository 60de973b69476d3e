//! The positions in which tests have found something, drawn with the moves that have come and gone.

use super::replies::{Drawn, Exhibit};
use super::session::play;
use crate::bits::{Bits, Cell};
use crate::decision::Part;
use crate::notation::typed::Token;
use crate::render::svg::{Painter, diagram};
use crate::testing::{Divergence, Verdict};
use crate::{Move, Position};

pub struct ExhibitBuilder<'a> {
    position: &'a Position,
    painter: Painter<'a>,
    flipped: bool,
}

impl<'a> ExhibitBuilder<'a> {
    pub fn divergence(found: &'a Divergence, flipped: bool) -> Exhibit {
        let Divergence { position, facts: [before, now], gained, lost, altered, .. } = found;
        let (builder, old) =
            (ExhibitBuilder::new(position, flipped), found.before.as_ref().unwrap_or(position));
        Exhibit {
            facts: Some((before.clone(), now.clone())),
            gained: gained.iter().map(|it| builder.legal(it, position)).collect(),
            lost: lost.iter().map(|it| builder.legal(it, old)).collect(),
            altered: altered.cells().filter_map(|cell| builder.centre(cell)).collect(),
            ..builder.bare()
        }
    }

    pub fn verdict(
        Verdict { position, unwanted, wanted, .. }: &'a Verdict,
        flipped: bool,
    ) -> Exhibit {
        let builder = ExhibitBuilder::new(position, flipped);
        Exhibit {
            gained: unwanted.iter().map(|it| builder.legal(it, position)).collect(),
            lost: wanted.iter().map(|it| builder.typed(it)).collect(),
            ..builder.bare()
        }
    }

    fn new(position: &'a Position, flipped: bool) -> Self {
        ExhibitBuilder { position, painter: Painter::new(position.game(), flipped, "g"), flipped }
    }

    fn bare(&self) -> Exhibit {
        Exhibit {
            play: play(self.position),
            picture: diagram(self.position, self.flipped),
            facts: None,
            gained: Vec::new(),
            lost: Vec::new(),
            altered: Vec::new(),
        }
    }

    fn centre(&self, cell: Cell) -> Option<(f64, f64)> {
        self.painter.shown.has(cell).then(|| self.painter.layout.centre(cell))
    }

    /// The move is legal in `position`, which may be on another board.
    fn legal(&self, legal: &Move, position: &Position) -> Drawn {
        let (own, theirs) =
            (&self.position.game().equipment().board, &position.game().equipment().board);
        let route = |part: &Part| {
            let cells = match part {
                Part::Travel { from, to, via, .. } => {
                    [&[from.anchor], &via[..], &[to.anchor]].concat()
                }
                Part::Place(piece) => vec![piece.anchor],
                Part::Pick(cell, _) => vec![*cell],
                Part::Become(_) | Part::Word(_) => return None,
            };
            let here = cells.into_iter().filter_map(|cell| own.at(theirs.coord(cell)));
            Some(here.filter_map(|cell| self.centre(cell)).collect())
        };
        Drawn { text: legal.to_string(), routes: legal.parts.iter().filter_map(route).collect() }
    }

    /// What is no move has only the squares that its text names.
    fn typed(&self, text: &str) -> Drawn {
        let centre = |token| match token {
            Token::Square(square) => {
                self.centre(self.position.game().equipment().board.at(square)?)
            }
            Token::Word(_) => None,
        };
        let route = self.position.tokens(text).into_iter().filter_map(centre).collect();
        Drawn { text: text.into(), routes: vec![route] }
    }
}
