//! What the end rules give each player reason to do.

use crate::engine::{Engine, Formula, State, Width};
use crate::equipment::KindId;
use crate::primitives::Comparison;
use crate::rules::core::{Cells, Layers, Number, Player, Slot, Test, Verdict};
use crate::rules::direction::Ray;
use crate::rules::walk::Part;

#[derive(Default)]
pub struct Aims<B> {
    /// Pieces that win by reaching some squares, and whether all of them must.
    pub goals: Vec<(KindId, Player, B, bool)>,
    /// Pieces whose loss brings defeat nearer.
    pub vital: Vec<(KindId, Player)>,
    /// Those of them of which the last must not be lost.
    pub indispensable: Vec<(KindId, Player)>,
    /// Some end rule is about rows, connections or scores, which squares alone say little of.
    pub has_patterns: bool,
    pub rows: Vec<Row>,
    /// Players' own counters that win on reaching a number, with that number.
    pub targets: Vec<(Slot, i32)>,
}

/// A player gains by having this many pieces in a straight line.
#[derive(Clone, PartialEq)]
pub struct Row {
    pub player: Player,
    pub length: usize,
    pub axes: Vec<Ray>,
}

impl<B: Width> Aims<B> {
    pub fn new(engine: &Engine<B>) -> Self {
        let mut aims = Aims::default();
        for (test, verdict) in engine.rules.ends.iter().flat_map(|end| &end.cases) {
            match *verdict {
                Verdict::Wins(winner) => aims.read(engine, test, &|player| player == winner),
                Verdict::Loses(loser) => aims.read(engine, test, &|player| player != loser),
                Verdict::Best { .. } => aims.has_patterns = true,
                Verdict::Draw => {}
            }
        }
        aims
    }

    /// `gains` tells the players who want `test` to hold.
    fn read(&mut self, engine: &Engine<B>, test: &Test, gains: &dyn Fn(Player) -> bool) {
        let is_pattern = |part: Part| {
            matches!(
                part,
                Part::Cells(Cells::Rows(..) | Cells::Flood(..)) | Part::Number(Number::Groups(..))
            )
        };
        match test {
            Test::And(tests) | Test::Or(tests) => {
                tests.iter().for_each(|test| self.read(engine, test, gains))
            }
            Test::Any(Cells::Rows(of, length, axes)) => {
                self.has_patterns = true;
                for (_, player, _) in members(engine, of).filter(|&(_, owner, _)| gains(owner)) {
                    let row = Row { player, length: usize::from(*length), axes: axes.clone() };
                    if !self.rows.contains(&row) {
                        self.rows.push(row);
                    }
                }
            }
            _ if Part::Test(test).mentions(&is_pattern) => self.has_patterns = true,
            Test::Any(cells) => self.reach(engine, cells, gains, false),
            Test::Within(pair) => {
                self.reach(engine, &pair[0].clone().and(pair[1].clone()), gains, true)
            }
            Test::Not(inner) => {
                if let Test::Any(cells) = &**inner {
                    let known = self.vital.len();
                    self.keep(engine, cells, gains);
                    if let &[only] = &self.vital[known..] {
                        self.indispensable.push(only);
                    }
                }
            }
            Test::Compare(comparison, pair) => {
                let (low, high) = if matches!(comparison, Comparison::More | Comparison::AtLeast) {
                    (&pair[1], &pair[0])
                } else {
                    (&pair[0], &pair[1])
                };
                if let (&Number::Counter(slot), &Number::Const(goal @ 1..)) = (high, low)
                    && engine.rules.counters[slot].owner.is_some_and(gains)
                {
                    self.targets.push((slot, goal));
                }
                counted(low).into_iter().for_each(|cells| self.keep(engine, cells, gains));
                counted(high).into_iter().for_each(|cells| self.reach(engine, cells, gains, true));
            }
            _ => {}
        }
    }

    fn reach(
        &mut self,
        engine: &Engine<B>,
        cells: &Cells,
        gains: &dyn Fn(Player) -> bool,
        all: bool,
    ) {
        for (kind, owner, squares) in members(engine, cells)
            .filter(|&(_, owner, squares)| gains(owner) && squares != engine.board)
        {
            match self
                .goals
                .iter_mut()
                .find(|goal| (goal.0, goal.1, goal.2) == (kind, owner, squares))
            {
                Some(known) => known.3 |= all,
                None => self.goals.push((kind, owner, squares, all)),
            }
        }
    }

    fn keep(&mut self, engine: &Engine<B>, cells: &Cells, gains: &dyn Fn(Player) -> bool) {
        self.vital.extend(
            members(engine, cells)
                .filter(|&(_, owner, _)| !gains(owner))
                .map(|(kind, owner, _)| (kind, owner)),
        );
    }
}

/// The sets whose counts are added up in a number.
fn counted(number: &Number) -> Vec<&Cells> {
    match number {
        Number::Squares(cells) | Number::Pieces(cells) => vec![cells],
        Number::Arithmetic(crate::rules::core::Arithmetic::Add, pair) => {
            pair.iter().flat_map(counted).collect()
        }
        _ => Vec::new(),
    }
}

/// For each kind and owner, the squares on which such a piece is in the set. It is found by asking
/// of a board that is full of them.
fn members<'a, B: Width>(
    engine: &'a Engine<B>,
    cells: &'a Cells,
) -> impl Iterator<Item = (KindId, Player, B)> + 'a {
    let rules = &engine.rules;
    let troops = (0..rules.kinds.len())
        .flat_map(|kind| (0..rules.players.len()).map(move |owner| (kind, owner)));
    let formula =
        Some(Part::Cells(cells)).filter(|it| !it.looks_ahead()).map(|it| Formula::new(engine, it));
    troops.filter_map(move |(kind, owner)| {
        let mut state = State::<B>::blank(rules);
        [Layers::OCCUPIED, Layers::owner(owner), rules.layers.kind(kind)]
            .into_iter()
            .for_each(|layer| state.layers[layer] = engine.board);
        let squares = formula.as_ref()?.cells(&state, B::EMPTY);
        squares.any().then_some((kind, owner, squares))
    })
}
