//! A variant's settings as the statements of a rule file.

mod castling;
mod counting;
mod drops;
mod ends;
mod pieces;
mod promotion;
mod royalty;
mod setup;
mod turn;

use std::collections::BTreeMap;

use super::army::Army;
use super::betza::{self, Step};
use super::keys::{self, KING, SIDES, Slot};
use super::sheet::{Part, Sheet, block};
use super::squares::{Board, Squares};
use super::start::Start;
use super::variant::{Lack, Variant};

pub struct Translation {
    pub sheet: Sheet,
    pub lacks: Vec<Lack>,
    /// The types of piece that never come into play.
    pub idle: Vec<Slot>,
}

struct Translator<'a> {
    variant: &'a Variant,
    start: &'a Start,
    army: &'a Army,
    board: Board,
    steps: BTreeMap<Slot, Vec<Step>>,
    /// Whether the game keeps chess's draw for want of pieces, where that is sound.
    is_of_chess: bool,
    sheet: Sheet,
    lacks: Vec<Lack>,
}

const BOTH: [bool; 2] = [true, true];

/// An error says what is wrong with the starting position.
pub fn translate(variant: &Variant, is_of_chess: bool) -> Result<Translation, String> {
    let start = Start::read(variant)?;
    let army = Army::muster(variant, &start);
    if army.kinds.is_empty() {
        return Err("it has no pieces".into());
    }
    let mut translator = Translator {
        variant,
        start: &start,
        army: &army,
        board: start.board,
        steps: BTreeMap::new(),
        is_of_chess,
        sheet: Sheet::default(),
        lacks: variant.unread.clone(),
    };
    translator.read_moves();
    translator.board();
    translator.pieces();
    translator.setup();
    translator.turn();
    translator.ends();
    translator.own_up();
    let is_idle = |slot: &Slot| !army.has(*slot);
    let idle = variant.pieces.keys().copied().filter(is_idle).collect();
    Ok(Translation { sheet: translator.sheet, lacks: translator.lacks, idle })
}

impl Translator<'_> {
    fn is(&self, key: &str) -> bool {
        self.variant.is(key)
    }

    fn read_moves(&mut self) {
        for (&slot, piece) in self.variant.pieces.iter().filter(|(slot, _)| self.army.has(**slot)) {
            let (steps, mut remarks) = betza::read(&piece.betza);
            if !betza::is_writable(&steps) {
                remarks.push("its lame zebra's leap goes in all directions here".into());
            }
            for remark in remarks {
                self.piece_lacks(slot, &remark);
            }
            self.steps.insert(slot, steps);
        }
    }

    fn piece_lacks(&mut self, slot: Slot, remark: &str) {
        let text = format!("`{}` is not carried over whole: {remark}", keys::piece_key(slot));
        self.add_lack(Lack { text, place: self.variant.pieces[&slot].place, hint: None });
    }

    fn lacks(&mut self, key: &str, consequence: &str) {
        let text = format!("`{key}` is not carried over whole: {consequence}");
        self.add_lack(Lack { text, place: self.variant.place(key), hint: None });
    }

    fn add_lack(&mut self, lack: Lack) {
        if !self.lacks.contains(&lack) {
            self.lacks.push(lack);
        }
    }

    /// Names the settings that no other part takes up.
    fn own_up(&mut self) {
        let variant = self.variant;
        let steps = self.steps.values().flatten();
        let hops = steps.clone().any(|step| step.manner.hops());
        let has_blast = self.is("blastOnCapture");
        let unmet = [
            (
                "twoBoards",
                self.is("twoBoards"),
                "there is one board, and no piece comes from another",
            ),
            (
                "chasingRule",
                variant.text("chasingRule") != "none",
                "a perpetual chase is an ordinary repetition",
            ),
            (
                "moveRepetitionIllegal",
                self.is("moveRepetitionIllegal"),
                "a piece may go back and forth until the position is repeated",
            ),
            (
                "blastOnCapture",
                has_blast && self.is("capturesToHand"),
                "the pieces that are blown up go to no hand",
            ),
            (
                "blastOnCapture",
                has_blast && self.army.has(KING),
                "Fairy-Stockfish does not define it for a game with a `king`",
            ),
            (
                "startFen",
                hops && !self.holes().is_empty(),
                "its walls are holes in the board, which no piece can hop over",
            ),
            (
                "startFen",
                !self.start.board.holes.is_empty()
                    && ["enclosingDrop", "flipEnclosedPieces"]
                        .iter()
                        .any(|key| variant.text(key) == "reversi"),
                "a wall ends a row of enclosed pieces, where Fairy-Stockfish looks through it",
            ),
            (
                "petrifyOnCaptureTypes",
                self.army.has(KING) && variant.types("petrifyOnCaptureTypes").contains(&KING),
                "Fairy-Stockfish does not define it for a `king`",
            ),
            (
                "promotionPieceTypes",
                self.sources(KING).next().is_some(),
                "every `king` must be kept safe, where Fairy-Stockfish expects only one",
            ),
            (
                "startFen",
                (0..2).any(|side| self.start.count(side, KING) > 1),
                "every `king` must be kept safe, where Fairy-Stockfish expects only one",
            ),
            (
                "startFen",
                self.start.has_en_passant,
                "the first move cannot be a capture en passant",
            ),
            ("startFen", self.start.clock > 0, "the count of quiet moves starts at 0"),
        ];
        for (key, _, consequence) in unmet.into_iter().filter(|(_, holds, _)| *holds) {
            self.lacks(key, consequence);
        }
    }

    /// Squares that may differ by side, as an expression. Only `sides` need have theirs right.
    /// If one expression cannot serve both, it is a zone called `name`.
    fn region(&mut self, name: &str, squares: [Squares; 2], sides: [bool; 2]) -> String {
        match self.shared_words(squares, sides) {
            Some(words) if words.len() <= 20 && !words.contains('+') => words,
            _ => self.zone(name, squares, sides),
        }
    }

    /// The same, but always a zone, so that `enemy` can go before it.
    fn zone(&mut self, name: &str, squares: [Squares; 2], sides: [bool; 2]) -> String {
        let text = match self.shared_words(squares, sides) {
            Some(words) => format!("zone {name} = {words}"),
            None => [0, 1]
                .map(|side| {
                    format!("zone {name} of {} = {}", SIDES[side], self.board.words(squares[side]))
                })
                .join("\n"),
        };
        if self.sheet.get(name).is_some_and(|zone| zone.text != text) {
            return self.zone(&format!("other_{name}"), squares, sides);
        }
        self.sheet.declare(Part::Zones, name, text);
        name.into()
    }

    fn shared_words(&self, squares: [Squares; 2], sides: [bool; 2]) -> Option<String> {
        let [white, black] = squares.map(|squares| squares & self.board.grid());
        match sides {
            [false, _] => Some(self.board.own_words(self.board.turned(black))),
            [_, false] => Some(self.board.own_words(white)),
            _ if white == black => Some(self.board.words(white)),
            _ => (self.board.turned(white) == black).then(|| self.board.own_words(white)),
        }
    }

    /// Whether the squares are the whole board for each of these sides.
    fn is_everywhere(&self, squares: [Squares; 2], sides: [bool; 2]) -> bool {
        (0..2).all(|side| !sides[side] || squares[side].covers(self.board.squares()))
    }

    fn is_nowhere(&self, squares: [Squares; 2], sides: [bool; 2]) -> bool {
        (0..2).all(|side| !sides[side] || (squares[side] & self.board.squares()).is_empty())
    }

    /// Declares an expression, and gives its name.
    fn define(&mut self, name: &str, expression: &str) -> String {
        self.sheet.declare(Part::Definitions, name, format!("define {name} = {expression}"));
        name.into()
    }

    fn define_steps(&mut self, name: &str, steps: &[String]) -> String {
        self.sheet.declare(Part::Definitions, name, block(&format!("define {name}"), steps));
        name.into()
    }

    fn counter(&mut self, name: &str, rest: &str) {
        self.sheet.declare(Part::Counters, name, format!("counter {name} {rest}").trim().into());
    }
}

/// A name for a zone that belongs to a kind: `pawn_ground`.
fn zone_name(kind: &str, purpose: &str) -> String {
    format!("{}_{purpose}", kind.to_lowercase())
}
