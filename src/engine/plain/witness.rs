//! The squares that show why a test holds, such as the row or the chain that ends a game.

use super::eval::{Eval, Vars};
use crate::decision::{Ending, Fuel, Judging};
use crate::engine::walker::Walker;
use crate::engine::{Engine, State, Width};
use crate::rules::core::{Cells, Number, Player, Test, Verdict};
use crate::rules::direction::Ray;

impl<B: Width> Engine<B> {
    pub fn decisive(&self, state: &State<B>, judging: Judging, ending: Ending) -> B {
        let (fuel, vars) = (Fuel::new(), Vars::default());
        let eval = Eval { judging, ..Eval::new(self, state, &vars, &fuel) };
        let Some(rule) = ending.rule else {
            return ending.loser.map_or(B::EMPTY, |loser| eval.trapped(loser));
        };
        let decides = |(test, verdict): &&(Test, Verdict)| {
            let names = match *verdict {
                Verdict::Wins(player) => ending.winner == Some(player),
                Verdict::Loses(player) => ending.loser == Some(player),
                Verdict::Draw => true,
                // Scores decide, and the test only says when they are counted.
                Verdict::Best { .. } => false,
            };
            names && eval.test(test)
        };
        let case = self.rules.ends[rule].cases.iter().find(decides);
        case.map_or(B::EMPTY, |(test, _)| eval.witness(test, true))
    }
}

impl<B: Width> Eval<'_, B> {
    /// `holds` is the value that the test has. That something is absent has no squares to show.
    pub(super) fn witness(&self, test: &Test, holds: bool) -> B {
        match test {
            Test::Not(inner) => self.witness(inner, !holds),
            Test::And(tests) | Test::Or(tests) => {
                let needs_all = matches!(test, Test::And(_)) == holds;
                let alike = tests.iter().filter(|test| self.test(test) == holds);
                let counted = alike.take(if needs_all { tests.len() } else { 1 });
                counted.fold(B::EMPTY, |all, test| all | self.witness(test, holds))
            }
            Test::Any(cells) => self.support(cells, self.cells(cells)),
            Test::Within(pair) if holds => self.cells(&pair[0]),
            Test::Within(pair) => self.outside(pair),
            Test::Compare(_, pair) => self.counted(&pair[0]) | self.counted(&pair[1]),
            Test::InCheck(player) if holds => self.check(*player),
            Test::Stuck(player) if holds => self.trapped(*player),
            Test::InCheck(_)
            | Test::Stuck(_)
            | Test::Const(_)
            | Test::ToMove(_)
            | Test::LastMover(_)
            | Test::SafeOn(_)
            | Test::Can(_)
            | Test::Repeated(..)
            | Test::Hypothetical
            | Test::Novel(_) => B::EMPTY,
        }
    }

    /// Some `members` of a set, with the squares that put them there.
    fn support(&self, cells: &Cells, members: B) -> B {
        if members.is_empty() {
            return members;
        }
        let of_part = |part: &Cells| self.support(part, self.among(part, members));
        members
            | match cells {
                Cells::And(pair) => of_part(&pair[0]) | of_part(&pair[1]),
                Cells::Union(parts) => parts.iter().fold(B::EMPTY, |all, part| all | of_part(part)),
                Cells::When(pair) => of_part(&pair.1),
                Cells::Flood(sets, rays) => self.chain(sets, rays, members),
                Cells::Minus(pair) => of_part(&pair[0]) | self.wall(&pair[1], members),
                Cells::Rows(..) => self.cells(cells),
                Cells::Const(_)
                | Cells::Layer(_)
                | Cells::Var(_)
                | Cells::Whole(_)
                | Cells::Reach(..)
                | Cells::Flanked(..)
                | Cells::Flanking(..)
                | Cells::Gaps(..)
                | Cells::Crowded(..)
                | Cells::Spread(..)
                | Cells::Attacked(_)
                | Cells::Ahead(_)
                | Cells::Counted(_)
                | Cells::Nth(..)
                | Cells::First(..)
                | Cells::Where(_) => B::EMPTY,
            }
    }

    fn around(&self, cells: B, rays: impl Iterator<Item = Ray>) -> B {
        let (directions, occupied) = (&self.engine.rules.directions, self.state.occupied());
        rays.fold(B::EMPTY, |all, ray| all | directions.step(&ray, cells, occupied))
    }

    /// One of the shortest ways by which a flood comes to `ends`.
    fn chain(&self, [from, within]: &[Cells; 2], rays: &[Ray], ends: B) -> B {
        let within = self.cells(within);
        let (mut front, mut unreached, mut fronts) = (self.cells(from), within, Vec::new());
        while front.any() && !front.meets(ends) {
            fronts.push(front);
            unreached &= !front;
            front = self.around(front, rays.iter().copied()) & unreached;
        }
        let mut link = B::of((front & ends).cells().next());
        fronts.into_iter().rev().fold(link, |chain, front| {
            let before = self.around(link, rays.iter().map(Ray::reversed)) & front;
            link = B::of(before.cells().next());
            chain | link
        })
    }

    /// The pieces that keep a flood or a step away from `spared`, as a ring does.
    fn wall(&self, cells: &Cells, spared: B) -> B {
        let (Cells::Flood(_, rays) | Cells::Reach(_, rays)) = cells else { return B::EMPTY };
        self.around(spared, rays.iter().map(Ray::reversed)) & self.state.occupied()
    }

    /// The pieces that a number counts.
    pub(super) fn counted(&self, number: &Number) -> B {
        match number {
            Number::Squares(cells)
            | Number::Pieces(cells)
            | Number::Groups(cells, _)
            | Number::Attribute(cells, _)
            | Number::Stacked(cells, ..) => self.cells(cells) & self.state.occupied(),
            Number::Arithmetic(_, pair) => self.counted(&pair[0]) | self.counted(&pair[1]),
            Number::When(pair) if self.test(&pair.0) => self.counted(&pair.1),
            Number::CellCount(_, cells) => self.cells(cells),
            Number::When(_)
            | Number::Const(_)
            | Number::Counter(_)
            | Number::Captures
            | Number::Extreme { .. }
            | Number::Var(_)
            | Number::Sum(_)
            | Number::Nth(..)
            | Number::Index(..)
            | Number::Distance(..) => B::EMPTY,
        }
    }

    /// A player's royal pieces, and those that attack them.
    pub(super) fn check(&self, player: Player) -> B {
        let (engine, royals) = (self.engine, self.engine.royals(self.state, player));
        let enemies = engine.pieces(self.state, engine.enemies(self.state, player));
        let attackers = enemies.filter(|&piece| {
            engine.rules.powers[piece.kind].move_rules[piece.owner].iter().any(|move_rule| {
                let mut walker = Walker::new(engine, self.state, self.fuel, piece, piece.owner);
                self.prepare(&mut walker, move_rule).is_some()
                    && walker.attacks(move_rule, royals).any()
            })
        });
        attackers.fold(royals, |all, piece| all | engine.body_of(&piece))
    }

    /// What shows that a player has no move: a check, or else the pieces that would move.
    fn trapped(&self, player: Player) -> B {
        if self.in_check(player) {
            return self.check(player);
        }
        let engine = self.engine;
        let own = engine.pieces(self.state, self.state.owned_by(player));
        own.filter(|piece| !engine.rules.powers[piece.kind].move_rules[player].is_empty())
            .fold(B::EMPTY, |all, piece| all | engine.body_of(&piece))
    }
}
