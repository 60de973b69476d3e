//! Quick tests that tell when an end rule might hold. The plain evaluator then judges.

use crate::bits::Bits;
use crate::decision::{Ending, Judging};
use crate::engine::plain::{Eval, Vars};
use crate::engine::{Engine, Fuel, State, Width};
use crate::primitives::Comparison;
use crate::rules::core::{Cells, Layer, Number, Player, Slot, Test, Verdict};

/// For one player to move, who has a move, after one player has moved.
#[derive(Debug, Default)]
pub struct EndPrecheck<B> {
    counts: Vec<Count<B>>,
    rows: Vec<Row<B>>,
    /// The fewest occurrences of a position that may end the game.
    occurrences: u32,
    /// Counters, each with the least value at which it may end the game.
    counters: Vec<(Slot, i32)>,
    /// The ending, if the first of all the end rules is exactly the first of `rows`.
    by_first_row: Option<Ending>,
    others: Vec<Test>,
    adjudications: Vec<Test>,
}

/// The number of squares in two layers and a mask lies in a range.
#[derive(Debug)]
struct Count<B> {
    layers: [Layer; 2],
    mask: B,
    least: u32,
    spread: u32,
}

/// Two layers have a straight row of up to four. A longer one has such a row at its end.
#[derive(Debug)]
struct Row<B> {
    layers: [Layer; 2],
    /// For each axis: the squares on which a whole row could end, and the two shifts that find it.
    axes: Vec<(B, [i32; 2])>,
}

impl<B: Width> EndPrecheck<B> {
    pub fn new(engine: &Engine<B>, to_move: Player, last_mover: Player) -> Self {
        let mut precheck = EndPrecheck { occurrences: u32::MAX, ..EndPrecheck::default() };
        for end in &engine.rules.ends {
            for (test, _) in &end.cases {
                match knowing(test, to_move, last_mover) {
                    Test::Const(false) => {}
                    Test::Compare(Comparison::AtLeast, pair)
                        if matches!(*pair, [Number::Counter(_), Number::Const(_)]) =>
                    {
                        if let [Number::Counter(slot), Number::Const(least)] = *pair {
                            precheck.counters.push((slot, least));
                        }
                    }
                    test if end.adjudication => precheck.adjudications.push(test),
                    Test::Or(tests) => {
                        tests.into_iter().for_each(|test| precheck.add(engine, test))
                    }
                    test => precheck.add(engine, test),
                }
            }
        }
        if let Some((Test::And(tests), Verdict::Wins(winner))) = engine
            .rules
            .ends
            .first()
            .filter(|end| !end.adjudication)
            .and_then(|end| end.cases.get(last_mover))
            && matches!(tests[..], [Test::LastMover(_), Test::Any(Cells::Rows(_, ..=4, _))])
            && tests[0] == Test::LastMover(last_mover)
            && EndPrecheck::<B>::of(engine, tests[1].clone()).rows.len() == 1
        {
            precheck.by_first_row =
                Some(Ending { winner: Some(*winner), loser: None, rule: Some(0) });
        }
        precheck
    }

    fn of(engine: &Engine<B>, test: Test) -> Self {
        let mut precheck = EndPrecheck::default();
        precheck.add(engine, test);
        precheck
    }

    pub fn evident_ending(&self, state: &State<B>) -> Option<Ending> {
        self.by_first_row.filter(|_| {
            self.rows[0].found_in(
                self.rows[0]
                    .layers
                    .iter()
                    .fold(!B::EMPTY, |both, &layer| both & state.layers[layer]),
            )
        })
    }

    fn add(&mut self, engine: &Engine<B>, test: Test) {
        let most = engine.board.count() as i32;
        let range = |comparison, bound: i32| {
            let holding =
                || (0..=most).filter(move |&count| Comparison::holds(comparison, count, bound));
            holding().min().zip(holding().max()).filter(|_| comparison != Comparison::Unequal)
        };
        let counted = match &test {
            Test::Repeated(times) => return self.occurrences = self.occurrences.min(*times),
            Test::Any(Cells::Rows(of, length, axes)) => {
                let axis = |ray: &crate::rules::direction::Ray| {
                    let direction = &engine.rules.directions[ray.dir];
                    let ends = (1..*length).fold(engine.board, |ends, _| direction.step(ends));
                    if let [(_, by)] = direction.shifts[..] {
                        Some((
                            ends,
                            [
                                by * i32::from(*length > 1),
                                by * i32::from((*length).clamp(2, 4) - 2),
                            ],
                        ))
                    } else {
                        None
                    }
                };
                match (masked::<B>(of), axes.iter().map(axis).collect()) {
                    (Some((layers, mask)), Some(axes)) if engine.board.within(mask) => {
                        return self.rows.push(Row { layers, axes });
                    }
                    _ => None,
                }
            }
            Test::Any(cells) => Some((cells, Some((1, most)))),
            Test::Not(inner) => match &**inner {
                Test::Any(Cells::Minus(pair))
                    if pair[0].as_constant().is_some_and(|set| set == engine.rules.board.cells) =>
                {
                    Some((&pair[1], Some((most, most))))
                }
                Test::Any(cells) => Some((cells, Some((0, 0)))),
                _ => None,
            },
            Test::Compare(comparison, pair) => match &**pair {
                [Number::Squares(cells), Number::Const(bound)] => {
                    Some((cells, range(*comparison, *bound)))
                }
                // Pieces are at most as many as their squares, but how many fewer depends on which they are.
                [Number::Pieces(cells), Number::Const(bound)]
                    if matches!(comparison, Comparison::Less | Comparison::AtMost) =>
                {
                    if let (Some((layers, mask)), Some((_, high))) =
                        (masked(cells), range(*comparison, *bound))
                    {
                        self.counts.push(Count { layers, mask, least: 0, spread: high as u32 });
                        return self.counts.extend(engine.big_kinds.iter().map(|&kind| Count {
                            layers: [layers[0], engine.rules.layers.kind(kind)],
                            mask,
                            least: 1,
                            spread: u32::MAX - 1,
                        }));
                    }
                    None
                }
                _ => None,
            },
            _ => None,
        };
        match counted.and_then(|(cells, range)| masked(cells).zip(range)) {
            Some(((layers, mask), (least, most))) => self.counts.push(Count {
                layers,
                mask,
                least: least as u32,
                spread: (most - least) as u32,
            }),
            None => self.others.push(test),
        }
    }

    #[inline(always)]
    pub fn may_end(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        judging: Judging,
        fuel: &Fuel,
    ) -> bool {
        let both = |[first, second]: [Layer; 2]| state.layers[first] & state.layers[second];
        let mut may_end = judging.occurrences >= self.occurrences;
        for count in &self.counts {
            may_end |=
                (both(count.layers) & count.mask).count().wrapping_sub(count.least) <= count.spread;
        }
        for &(slot, least) in &self.counters {
            may_end |= state.counters[slot] >= least;
        }
        for row in &self.rows {
            may_end |= row.found_in(both(row.layers));
        }
        let any_of =
            |tests: &[Test]| !tests.is_empty() && holds(engine, state, judging, fuel, tests);
        may_end || any_of(&self.others) || judging.adjudicate && any_of(&self.adjudications)
    }
}

impl<B: Bits> Row<B> {
    /// A pair, and a pair further on, make three or four in a row.
    #[inline(always)]
    fn found_in(&self, pieces: B) -> bool {
        let mut found = B::EMPTY;
        for &(ends, [first, second]) in &self.axes {
            let pairs = pieces & pieces.shifted(first);
            found |= pairs & pairs.shifted(second) & ends;
        }
        found.any()
    }
}

#[inline(never)]
fn holds<B: Width>(
    engine: &Engine<B>,
    state: &State<B>,
    judging: Judging,
    fuel: &Fuel,
    tests: &[Test],
) -> bool {
    let vars = Vars::default();
    let eval = Eval {
        stuck: Some(false),
        occurrences: judging.occurrences,
        ..Eval::new(engine, state, &vars, fuel)
    };
    tests.iter().any(|test| eval.test(test))
}

/// A set that is one or two layers within a mask.
fn masked<B: Bits>(cells: &Cells) -> Option<([Layer; 2], B)> {
    fn gather<B: Bits>(cells: &Cells, layers: &mut Vec<Layer>, mask: &mut B) -> Option<()> {
        match cells {
            Cells::Const(set) => *mask &= B::narrow(set),
            Cells::Layer(layer) => layers.push(*layer),
            Cells::And(pair) => return pair.iter().try_for_each(|part| gather(part, layers, mask)),
            _ => return None,
        }
        Some(())
    }
    let (mut layers, mut mask) = (Vec::new(), !B::EMPTY);
    gather(cells, &mut layers, &mut mask)?;
    match layers[..] {
        [only] => Some(([only, only], mask)),
        [first, second] => Some(([first, second], mask)),
        _ => None,
    }
}

/// A test with what is known of the players worked into it.
fn knowing(test: &Test, to_move: Player, last_mover: Player) -> Test {
    let known = |test: &Test| knowing(test, to_move, last_mover);
    match test {
        Test::ToMove(player) => Test::Const(*player == to_move),
        Test::LastMover(player) => Test::Const(*player == last_mover),
        Test::Stuck(player) if *player == to_move => Test::Const(false),
        Test::Not(inner) => !known(inner),
        Test::And(tests) => Test::all(tests.iter().map(known)),
        Test::Or(tests) => Test::one_of(tests.iter().map(known)),
        other => other.clone(),
    }
}
