//! A second reading of the core language, square by square, that shares no code with the engine.

use std::collections::BTreeSet;

pub type Square = (i32, i32);

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    /// As (right, forward).
    pub vectors: Vec<Square>,
    pub range: i32,
    pub moves: bool,
    pub captures: bool,
    pub lame: bool,
}

#[derive(Clone, Debug)]
pub enum Capturable {
    Always,
    WhollyAttacked,
    OnRank(i32),
}

#[derive(Clone, Debug)]
pub struct Kind {
    pub size: Square,
    pub terms: Vec<Term>,
    pub capturable: Capturable,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub kind: usize,
    pub owner: usize,
    pub at: Square,
}

#[derive(Clone, Debug)]
pub enum End {
    Reaches { player: usize, rank: i32, wholly: bool },
    Dwindles { player: usize, most: usize },
    Extinct { kind: usize },
    DrawWhenStuck,
    Repetition,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub size: Square,
    pub dark: bool,
    pub kinds: Vec<Kind>,
    pub start: Vec<Piece>,
    pub ends: Vec<End>,
}

pub fn name((file, rank): Square) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

pub fn symbol(kind: usize) -> char {
    char::from(b'P' + kind as u8)
}

impl Rules {
    pub fn body(&self, piece: Piece) -> BTreeSet<Square> {
        let (width, height) = self.kinds[piece.kind].size;
        (0..width)
            .flat_map(|x| (0..height).map(move |y| (piece.at.0 + x, piece.at.1 + y)))
            .collect()
    }

    pub fn on_board(&self, &(file, rank): &Square) -> bool {
        (0..self.size.0).contains(&file)
            && (0..self.size.1).contains(&rank)
            && (!self.dark || (file + rank) % 2 == 0)
    }

    /// Where `piece` can land, with the squares of `enemies` that it lands on.
    fn landings(
        &self,
        piece: Piece,
        friends: &BTreeSet<Square>,
        enemies: &BTreeSet<Square>,
    ) -> Vec<(Square, BTreeSet<Square>)> {
        let shifted =
            |piece: Piece, (x, y): Square| Piece { at: (piece.at.0 + x, piece.at.1 + y), ..piece };
        let mut landings = Vec::new();
        for term in &self.kinds[piece.kind].terms {
            for &(right, forward) in &term.vectors {
                let step = if piece.owner == 0 { (right, forward) } else { (-right, -forward) };
                let long = step.0.abs().max(step.1.abs());
                let between = (1..long)
                    .filter(|_| term.lame)
                    .map(|part| (step.0 * part / long, step.1 * part / long));
                let mut here = piece;
                for _ in 0..term.range {
                    let next = shifted(here, step);
                    let landing = self.body(next);
                    let passed = between.clone().flat_map(|part| self.body(shifted(here, part)));
                    let mut passed = passed.filter(|square| {
                        !landing.contains(square) && !self.body(here).contains(square)
                    });
                    if !landing.iter().all(|square| self.on_board(square))
                        || !landing.is_disjoint(friends)
                        || passed
                            .any(|square| friends.contains(&square) || enemies.contains(&square))
                    {
                        break;
                    }
                    let hit = &landing & enemies;
                    if if hit.is_empty() { term.moves } else { term.captures } {
                        landings.push((next.at, hit.clone()));
                    }
                    if !hit.is_empty() {
                        break;
                    }
                    here = next;
                }
            }
        }
        landings
    }

    fn sides(&self, pieces: &[Piece], mover: Piece) -> [BTreeSet<Square>; 2] {
        [true, false].map(|friend| {
            let side = pieces
                .iter()
                .filter(|piece| **piece != mover && (piece.owner == mover.owner) == friend);
            side.flat_map(|&piece| self.body(piece)).collect()
        })
    }

    fn capturable(&self, pieces: &[Piece], victim: Piece) -> bool {
        let attacked = |square: &Square| {
            pieces.iter().filter(|piece| piece.owner != victim.owner).any(|&attacker| {
                let [friends, enemies] = self.sides(pieces, attacker);
                self.landings(attacker, &friends, &enemies)
                    .iter()
                    .any(|(_, hit)| hit.contains(square))
            })
        };
        match self.kinds[victim.kind].capturable {
            Capturable::Always => true,
            Capturable::WhollyAttacked => self.body(victim).iter().all(attacked),
            Capturable::OnRank(rank) => self.body(victim).iter().any(|square| square.1 == rank),
        }
    }

    /// Each move's text, with the pieces after it.
    pub fn moves(
        &self,
        pieces: &[Piece],
        player: usize,
    ) -> std::collections::BTreeMap<String, Vec<Piece>> {
        let mut moves = std::collections::BTreeMap::new();
        for &mover in pieces.iter().filter(|piece| piece.owner == player) {
            let [friends, enemies] = self.sides(pieces, mover);
            for (at, hit) in self.landings(mover, &friends, &enemies) {
                let (victims, mut rest): (Vec<Piece>, _) = pieces
                    .iter()
                    .filter(|piece| **piece != mover)
                    .partition(|piece| !self.body(**piece).is_disjoint(&hit));
                if victims.iter().all(|&victim| self.capturable(pieces, victim)) {
                    rest.push(Piece { at, ..mover });
                    moves.insert(name(mover.at) + &name(at), rest);
                }
            }
        }
        moves
    }

    /// `Some(winner)` once the game is over.
    pub fn result(
        &self,
        pieces: &[Piece],
        player: usize,
        occurrences: usize,
    ) -> Option<Option<usize>> {
        let stuck = self.moves(pieces, player).is_empty();
        let of = |player: usize| pieces.iter().filter(move |piece| piece.owner == player);
        let decided = self.ends.iter().find_map(|end| match *end {
            End::Reaches { player, rank, wholly } => {
                let mut squares = of(player).flat_map(|&piece| self.body(piece));
                if wholly {
                    squares.all(|square| square.1 == rank)
                } else {
                    squares.any(|square| square.1 == rank)
                }
                .then_some(Some(player))
            }
            End::Dwindles { player, most } => {
                (of(player).count() <= most).then_some(Some(1 - player))
            }
            End::Extinct { kind } => {
                pieces.iter().all(|piece| piece.kind != kind).then_some(Some(1 - player))
            }
            End::DrawWhenStuck => stuck.then_some(None),
            End::Repetition => (occurrences >= 2).then_some(Some(player)),
        });
        decided.or(stuck.then_some(Some(1 - player)))
    }

    pub fn position_text(&self, pieces: &[Piece], player: usize) -> String {
        let rank = |rank| {
            let letter = |file| {
                let piece =
                    pieces.iter().find(|piece| self.body(**piece).contains(&(file, rank)))?;
                Some(if piece.owner == 0 {
                    symbol(piece.kind)
                } else {
                    symbol(piece.kind).to_ascii_lowercase()
                })
            };
            let letters: Vec<_> = (0..self.size.0).map(letter).collect();
            letters
                .chunk_by(|a, b| a.or(*b).is_none())
                .map(|run| run[0].map_or(run.len().to_string(), String::from))
                .collect::<String>()
        };
        format!(
            "{} {}",
            (0..self.size.1).rev().map(rank).collect::<Vec<_>>().join("/"),
            ["w", "b"][player]
        )
    }
}
