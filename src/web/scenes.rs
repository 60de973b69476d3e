//! What has just happened, as pictures, marks and sentences.

use super::folder::digest;
use super::replies::{self, Picture, Scene, Trail};
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::Part;
use crate::english::sentence;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, Player};
use crate::game::part_squares;
use crate::guide::{self, Change, Tense, Turn, counted, looks_alike};
use crate::render::svg::{Figure, Painter};
use crate::ruleset::Beat;
use crate::text::listed;
use crate::{Error, Move};

/// The rest of a longer story is shown at once.
const MOST_SCENES: usize = 60;

pub struct Stage<'a> {
    pub equipment: &'a Equipment,
    pub painter: &'a Painter<'a>,
}

#[derive(Default)]
pub struct Recent {
    pub story: Vec<Scene>,
    pub trail: Trail,
    pub sentences: Vec<String>,
    /// Those that pieces have left, and those that they have come to.
    pub squares: (CellSet, CellSet),
}

impl Stage<'_> {
    /// The present turn, if it has been begun; or else the last move, and any throws since.
    pub fn recent(&self, turn: &Turn) -> Result<Recent, Error> {
        if turn.is_begun() {
            let beats = turn.story()?;
            let chosen: Vec<Part> = beats.iter().filter_map(|beat| beat.chosen.clone()).collect();
            let phrases = self.phrases(turn.position.mover(), &beats, Tense::Past);
            return Ok(Recent {
                sentences: self.sentence(turn.position.mover(), phrases).into_iter().collect(),
                squares: part_squares(self.equipment, &chosen),
                trail: self.trail(&beats),
                story: self.scenes(&beats),
            });
        }
        let mut recent = Recent::default();
        let mut latest = guide::latest(turn.position).into_iter().peekable();
        while let Some((before, last)) = latest.next() {
            let is_newest = latest.peek().is_none();
            let beats = guide::story(&before, last)?;
            // A throw that is still to be used is told with what is asked.
            let is_in_hand = last.is_throw()
                && before.mover() == turn.position.mover()
                && !turn.position.is_chance()
                && is_newest;
            let said = if is_in_hand { Vec::new() } else { said(last) };
            let phrases = [said, self.phrases(before.mover(), &beats, Tense::Past)].concat();
            recent.sentences.extend(match guide::leaver(&before, last) {
                Some(loser) => self.sentence(loser, vec!["left the game".into()]),
                None => self.sentence(before.mover(), phrases),
            });
            let (Trail { routes, fallen, changed }, all) = (self.trail(&beats), &mut recent.trail);
            all.routes.extend(routes);
            all.fallen.extend(fallen);
            all.changed.extend(changed);
            let (left, reached) = last.squares(self.equipment);
            recent.squares = (recent.squares.0 | left, recent.squares.1 | reached);
            if is_newest {
                recent.story = self.scenes(&beats);
            }
        }
        Ok(recent)
    }

    pub fn phrases(&self, player: Player, beats: &[Beat], tense: Tense) -> Vec<String> {
        guide::account(self.equipment, (player, self.painter.shown), beats, tense)
    }

    fn sentence(&self, player: Player, phrases: Vec<String>) -> Option<String> {
        let name = self.equipment.party(player).name;
        (!phrases.is_empty()).then(|| sentence(&format!("{name} {}", listed(phrases, "and"))))
    }

    pub fn picture(&self, board: &Arrangement, attacked: CellSet) -> Picture {
        let seen = board.pieces.iter().filter(|it| self.painter.shown.has(it.anchor));
        let pieces: Vec<_> = seen.map(|piece| self.piece(board, piece)).collect();
        let mut figures: Vec<_> = pieces.iter().map(|it| (&it.at, &it.figure)).collect();
        figures.sort_unstable();
        let beneath = self.painter.beneath_pieces(board).into_string();
        Picture {
            look: digest(&(figures, &beneath, &board.cell_counts)),
            over: self.painter.over_pieces(board, attacked).into_string(),
            beneath,
            pieces,
        }
    }

    fn piece(&self, board: &Arrangement, piece: &Piece) -> replies::Piece {
        replies::Piece {
            figure: Figure::of(piece).name(),
            at: self.equipment.board.name(piece.anchor),
            point: self.painter.stand(board, piece),
            squares: self.equipment.board.names(piece.body(self.equipment)),
        }
    }

    /// Those of the cells that are drawn.
    pub fn names(&self, cells: CellSet) -> Vec<String> {
        self.equipment.board.names(cells & self.painter.shown)
    }

    /// The journeys of a change that can be seen from end to end.
    fn journeys(&self, change: &Change) -> Vec<(String, String)> {
        let name =
            |cell: Cell| self.painter.shown.has(cell).then(|| self.equipment.board.name(cell));
        change.journeys().filter_map(|(piece, to)| name(piece.anchor).zip(name(to))).collect()
    }

    fn scenes(&self, beats: &[Beat]) -> Vec<Scene> {
        let scene = |before: &Beat, beat: &Beat| Scene {
            picture: self.picture(&beat.board, CellSet::EMPTY),
            journeys: self.journeys(&Change::new(self.equipment, &before.board, beat)),
            counted: self.names(counted(self.equipment, &before.board, &beat.board)),
        };
        let changes = beats.windows(2).filter(|pair| !looks_alike(&pair[0].board, &pair[1].board));
        let later = changes.take(MOST_SCENES).map(|pair| scene(&pair[0], &pair[1]));
        beats.first().map(|first| scene(first, first)).into_iter().chain(later).collect()
    }

    pub fn trail(&self, beats: &[Beat]) -> Trail {
        let (mut trail, mut changed) = (Trail::default(), CellSet::EMPTY);
        for pair in beats.windows(2) {
            let (before, change) =
                (&pair[0].board, Change::new(self.equipment, &pair[0].board, &pair[1]));
            // Pieces that move at once, as a row that is pushed does, have a route each.
            let earlier = trail.routes.len();
            for (from, to) in self.journeys(&change) {
                match trail.routes[..earlier].iter_mut().rfind(|route| route.last() == Some(&from))
                {
                    Some(route) => route.push(to),
                    None => trail.routes.push(vec![from, to]),
                }
            }
            let gone = change.captured.iter().chain(&change.removed);
            let gone = gone.filter(|it| {
                self.painter.shown.has(it.anchor) && !self.equipment.kinds[it.kind].is_marker
            });
            trail.fallen.extend(gone.map(|piece| self.piece(before, piece)));
            let altered = change
                .turned
                .iter()
                .chain(&change.added)
                .chain(change.promoted.iter().map(|it| &it.0));
            changed = altered.fold(changed, |all, it| all | it.body(self.equipment));
            // A piece may hide the colour of its square.
            changed |= CellSet::of(change.shifted.iter().map(|it| it.1));
            if let Some(Part::Place(Piece { anchor, .. }) | Part::Pick(anchor, _)) = pair[1].chosen
            {
                changed |= CellSet::single(anchor);
            }
            changed |= counted(self.equipment, before, &pair[1].board);
        }
        Trail { changed: self.names(changed), ..trail }
    }
}

/// What a move says before it points at any square, such as a throw or a pass.
fn said(played: &Move) -> Vec<String> {
    let phrase = match played.parts.first() {
        Some(Part::Word(word)) if played.is_throw() => format!("threw {word}"),
        _ if played.text() == "pass" => "passed".into(),
        Some(Part::Word(word)) => format!("chose “{word}”"),
        _ => return Vec::new(),
    };
    vec![phrase]
}
