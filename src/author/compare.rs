//! Looks for a short play after which two games disagree.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::engine::random::Rng;
use crate::text::listed;
use crate::{Error, Move, Position};

const LONGEST_GAME: usize = 400;

/// What was found, and how far the search went.
#[derive(Default)]
pub struct Comparison {
    pub difference: Option<Difference>,
    /// Every play of up to this many turns agrees.
    pub depth: usize,
    /// Every position that can be reached has been compared.
    pub exhausted: bool,
    pub positions: usize,
    pub random_games: usize,
}

pub struct Difference {
    /// In each game, after the same moves.
    pub positions: [Position; 2],
    /// What holds in each game and not in the other.
    pub facts: [String; 2],
}

/// Two positions that agree, with their moves, which are in the same order.
struct Pair {
    positions: [Position; 2],
    moves: [Vec<Move>; 2],
}

enum Step {
    Agree(Pair),
    Differ(Difference),
}

struct Comparer {
    start: [Position; 2],
    positions: usize,
    /// Moves listed, which is what takes the time.
    work: usize,
}

/// Tries all short plays first, and then long random ones, for about `effort` moves each.
pub fn compare(start: [Position; 2], effort: usize, seed: u64) -> Result<Comparison, Error> {
    let mut comparer = Comparer { start, positions: 0, work: 0 };
    let mut found = comparer.every_play(effort)?;
    let repeats = comparer.start.iter().any(|start| start.game().rules().minds_repetition);
    let mut rng = Rng::new(seed);
    let certain = found.difference.is_some() || found.exhausted && !repeats;
    while !certain && comparer.work < 2 * effort {
        found.random_games += 1;
        let longest = found.difference.as_ref().map_or(LONGEST_GAME, |known| known.turns() - 1);
        found.difference =
            comparer.random_play(&mut rng, found.random_games, longest)?.or(found.difference);
    }
    if !certain && let Some(difference) = found.difference.take() {
        found.difference = Some(comparer.shorten(difference, 3 * effort)?);
    }
    Ok(Comparison { positions: comparer.positions, ..found })
}

impl Difference {
    pub fn moves(&self) -> Vec<String> {
        self.positions[0].history().iter().map(ToString::to_string).collect()
    }

    fn turns(&self) -> usize {
        self.positions[0].history().len()
    }
}

impl Pair {
    fn play(&self, index: usize) -> Result<[Position; 2], Error> {
        Ok([
            self.positions[0].play(&self.moves[0][index])?,
            self.positions[1].play(&self.moves[1][index])?,
        ])
    }
}

impl Comparer {
    fn judge(&mut self, positions: [Position; 2]) -> Result<Step, Error> {
        let surveys = [positions[0].survey(false)?, positions[1].survey(false)?];
        let endings = [0, 1].map(|side| surveys[side].ending);
        let [first, second] = surveys;
        let moves = [positions[0].moves_of(first), positions[1].moves_of(second)];
        (self.positions, self.work) = (self.positions + 1, self.work + 20 + moves[0].len());
        let boards = [0, 1].map(|side| {
            positions[side].to_string().split(' ').next().unwrap_or_default().to_owned()
        });
        let verdict = |side: usize| {
            endings[side]
                .map(|ending| (ending.winner, ending.winner.is_none() && ending.loser.is_some()))
        };
        let facts = if boards[0] != boards[1] {
            boards.map(|board| format!("the board is {board}"))
        } else if verdict(0) != verdict(1) {
            let outcome = |side: usize| {
                endings[side].map(|ending| {
                    crate::Outcome::new(&positions[side], ending).summary().to_owned()
                })
            };
            [0, 1].map(|side| outcome(side).unwrap_or_else(|| "the game goes on".into()))
        } else if positions[0].mover() != positions[1].mover() {
            [0, 1].map(|side| format!("{} is to move", positions[side].to_move()))
        } else if !moves[0].iter().map(Move::text).eq(moves[1].iter().map(Move::text)) {
            [0, 1].map(|side| only_in(&moves[side], &moves[1 - side]))
        } else {
            return Ok(Step::Agree(Pair { positions, moves }));
        };
        Ok(Step::Differ(Difference { positions, facts }))
    }

    /// Breadth first, so that what it finds is the shortest.
    fn every_play(&mut self, effort: usize) -> Result<Comparison, Error> {
        let (mut queue, mut seen) =
            (VecDeque::from([(self.start.clone(), 0usize)]), FxHashSet::default());
        let (mut depth, mut whole_to) = (0, usize::MAX);
        while let Some((positions, turns)) = queue.pop_front() {
            if self.work > effort || turns > whole_to {
                return Ok(Comparison { depth: turns.saturating_sub(1), ..Comparison::default() });
            }
            depth = turns;
            let pair = match self.judge(positions)? {
                Step::Agree(pair) => pair,
                Step::Differ(difference) => {
                    return Ok(Comparison {
                        difference: Some(difference),
                        depth: turns.saturating_sub(1),
                        ..Comparison::default()
                    });
                }
            };
            for index in 0..pair.moves[0].len() {
                // More than this could never be judged with the effort that is allowed.
                if seen.len() > effort / 20 {
                    whole_to = whole_to.min(turns + 1);
                    break;
                }
                let next = pair.play(index)?;
                if seen.insert([next[0].packed().clone(), next[1].packed().clone()]) {
                    queue.push_back((next, turns + 1));
                }
            }
        }
        let exhausted = whole_to == usize::MAX;
        Ok(Comparison {
            depth: if exhausted { depth } else { whole_to - 1 },
            exhausted,
            ..Comparison::default()
        })
    }

    /// Chance alone seldom captures much or repeats itself, so two games in three lean that way.
    fn random_play(
        &mut self,
        rng: &mut Rng,
        number: usize,
        longest: usize,
    ) -> Result<Option<Difference>, Error> {
        let mut positions = self.start.clone();
        for _ in 0..=longest {
            let pair = match self.judge(positions)? {
                Step::Agree(pair) if pair.moves[0].is_empty() => break,
                Step::Agree(pair) => pair,
                Step::Differ(difference) => return Ok(Some(difference)),
            };
            let recent: Vec<_> = pair.positions[0]
                .lineage()
                .take(4)
                .filter_map(Position::last_move)
                .map(|played| played.squares(pair.positions[0].game().rules()))
                .collect();
            let favoured = |candidate: &Move| match number % 3 {
                1 => candidate.captures(),
                2 => recent.get(1).is_some_and(|&(left, reached)| {
                    candidate.squares(pair.positions[0].game().rules()) == (reached, left)
                }),
                _ => false,
            };
            let favourites: Vec<usize> =
                (0..pair.moves[0].len()).filter(|&index| favoured(&pair.moves[0][index])).collect();
            let index = rng
                .choose(&favourites)
                .copied()
                .filter(|_| rng.below(8) > 0)
                .unwrap_or_else(|| rng.below(pair.moves[0].len()));
            positions = pair.play(index)?;
        }
        Ok(None)
    }

    /// Leaves out pairs of turns for as long as the games still come to disagree.
    fn shorten(&mut self, mut shortest: Difference, effort: usize) -> Result<Difference, Error> {
        let already = self.start[0].history().len();
        for gap in [1, 2, 3, 4, 8].into_iter().cycle().take(15) {
            let mut first = shortest.turns() - already;
            while first > 0 && self.work < effort {
                first -= 1;
                let moves = shortest.moves().split_off(already);
                // An even gap joins one player's move to its undoing; the other's two go with them.
                let dropped = if gap % 2 == 1 {
                    vec![first, first + gap]
                } else {
                    vec![first, first + 1, first + gap, first + gap + 1]
                };
                let kept: Vec<&String> = moves
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| !dropped.contains(index))
                    .map(|(_, text)| text)
                    .collect();
                if kept.len() < moves.len()
                    && let Some(shorter) = self.replay(&kept)?
                {
                    shortest = shorter;
                }
            }
        }
        Ok(shortest)
    }

    fn replay(&mut self, moves: &[&String]) -> Result<Option<Difference>, Error> {
        let (mut positions, mut moves) = (self.start.clone(), moves.iter());
        loop {
            let pair = match self.judge(positions)? {
                Step::Agree(pair) => pair,
                Step::Differ(difference) => return Ok(Some(difference)),
            };
            let Some(index) = moves
                .next()
                .and_then(|text| pair.moves[0].iter().position(|legal| legal.text() == *text))
            else {
                return Ok(None);
            };
            positions = pair.play(index)?;
        }
    }
}

fn only_in(these: &[Move], those: &[Move]) -> String {
    let others: FxHashSet<&str> = those.iter().map(Move::text).collect();
    let extra: Vec<&str> =
        these.iter().map(Move::text).filter(|text| !others.contains(text)).collect();
    let more = (extra.len() > 12).then(|| format!("{} more", extra.len() - 12));
    match extra.len() {
        0 => only_in(those, these).replace(" legal", " not legal"),
        count => format!(
            "{} {} legal",
            listed(extra.iter().take(12).map(|text| text.to_string()).chain(more), "and"),
            if count == 1 { "is" } else { "are" }
        ),
    }
}
