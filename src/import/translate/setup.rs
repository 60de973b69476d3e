//! The board, the players and the starting position.

use super::Translator;
use crate::import::keys::SIDES;
use crate::import::sheet::{Part, Undo, block};
use crate::import::squares::{Square, Squares};
use crate::import::start::Man;

impl Translator<'_> {
    /// The kind of the neutral pieces that block squares in play, if there are any.
    pub(super) fn wall(&self) -> Option<&'static str> {
        match self.variant.text("wallingRule") {
            "duck" => Some("Duck"),
            "none" if !self.petrifies() => None,
            _ => Some("Wall"),
        }
    }

    pub(super) fn petrifies(&self) -> bool {
        self.army.of(self.variant.types("petrifyOnCaptureTypes")).next().is_some()
            || self.is("blastOnCapture") && self.is("petrifyBlastPieces")
    }

    /// The walls of the start, in a game that builds no others.
    pub(super) fn holes(&self) -> Squares {
        self.board.holes
    }

    pub(super) fn board(&mut self) {
        if self.wall().is_some() {
            self.board.holes = Squares::NONE;
        }
        let mut board = format!("board {}x{}", self.board.files, self.board.ranks);
        if !self.holes().is_empty() {
            board += &format!(" without {}", self.board.blocks(self.holes()));
        }
        self.sheet.declare(Part::Board, "board", board);
        self.sheet.declare(Part::Board, "players", "players White, Black".into());
        if self.start.first == 1 {
            let undo = Undo::With("turn order White, Black".into());
            self.sheet.state(Part::Board, "turn order", "turn order Black, White".into(), undo);
        }
    }

    pub(super) fn setup(&mut self) {
        let (start, board) = (self.start, self.board);
        let is_image = |image: &dyn Fn(Square) -> Square| {
            start.hands[0] == start.hands[1]
                && start.men[0].len() == start.men[1].len()
                && start.men[0]
                    .iter()
                    .all(|&(square, man)| start.men[1].contains(&(image(square), man)))
        };
        let likeness = match () {
            () if is_image(&|(file, rank)| (file, board.ranks - 1 - rank)) => Some("mirrors"),
            () if is_image(&|square| board.seen_by(1, square)) => Some("rotates"),
            () => None,
        };
        for (side, player) in SIDES.iter().enumerate() {
            let (head, entries) = (format!("setup {player}"), self.entries(side));
            let text = match likeness {
                _ if entries.is_empty() => continue,
                Some(likeness) if side == 1 => format!("{head} {likeness} White"),
                _ => block(&head, &entries),
            };
            self.sheet.state(Part::Setup, &head, text, Undo::With(block(&head, &[])));
        }
        if let Some(wall) = self.wall().filter(|_| !start.board.holes.is_empty()) {
            let head = "setup neutral";
            let text = block(head, &[format!("{wall} on {}", board.words(start.board.holes))]);
            self.sheet.state(Part::Setup, head, text, Undo::With(block(head, &[])));
        }
    }

    fn entries(&self, side: usize) -> Vec<String> {
        let name = |man: Man| self.army.choice(&[man]);
        let mut ranks: Vec<&[(Square, Man)]> =
            self.start.men[side].chunk_by(|a, b| a.0.1 == b.0.1).collect();
        if side == 1 {
            ranks.reverse();
        }
        // Ranks that hold only one kind are told together.
        let mut rows: Vec<(Vec<Man>, Squares)> = Vec::new();
        for rank in ranks {
            let (squares, mut men): (Vec<Square>, Vec<Man>) = rank.iter().copied().unzip();
            let squares: Squares = squares.into_iter().collect();
            if men.iter().all(|&man| man == men[0]) {
                men.truncate(1);
            }
            match rows.iter_mut().find(|row| row.0 == men && men.len() == 1) {
                Some(row) => row.1 = row.1 | squares,
                None => rows.push((men, squares)),
            }
        }
        let standing = rows.iter().map(|(men, squares)| {
            let names: Vec<String> = men.iter().map(|&man| name(man)).collect();
            format!("{} on {}", names.join(" "), self.board.words(*squares))
        });
        let held = self.start.hands[side].chunk_by(|a, b| a == b).map(|alike| match alike.len() {
            1 => format!("{} in hand", name(Man::plain(alike[0]))),
            count => format!("{count} {} in hand", name(Man::plain(alike[0]))),
        });
        standing.chain(held).collect()
    }
}
