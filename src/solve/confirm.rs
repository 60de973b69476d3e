//! Plays a win out against every defence under the full rules: repetition, clocks and adjudications.

use rustc_hash::{FxHashMap, FxHashSet};

use super::means::{Means, Stop};
use super::referee::{Referee, Root};
use super::value::Value;
use crate::decision::{Judging, Packed, turns};

/// A win that was found with some of those rules set aside.
pub struct Claim<'a> {
    pub value: Value,
    pub turns_left: TurnsLeft<'a>,
}

/// The turns in which a position is won by the same player, if they are at most so many.
type TurnsLeft<'a> = &'a mut dyn FnMut(&Packed, u32) -> Result<Option<u32>, Stop>;

/// Whether the win holds after each of the quickest first moves. After that the winner plays, of
/// the quickest moves, the one whose position packs lowest.
pub fn confirm(
    root: Root,
    Claim { value, turns_left }: Claim,
    means: &mut Means,
) -> Result<bool, Stop> {
    let (referee, winner, state) =
        (Referee::new(root, true), value.winner(), &mut *root.state.fork());
    // By turns left. A line passes through each layer at most once.
    let mut layers: Vec<FxHashSet<Packed>> = vec![FxHashSet::default(); value.plies() as usize];
    layers.push(FxHashSet::from_iter([state.pack()]));
    // In how many layers so far each position lies, which is the most times a line can have met it.
    let mut met: FxHashMap<u64, u32> = FxHashMap::default();
    let (mut visited, mut stored) = (0u64, 0);
    while let Some(layer) = layers.pop() {
        let mut keys = FxHashSet::default();
        for packed in layer {
            if visited.is_multiple_of(256) {
                means.report("Checking against repetition and clocks", visited)?;
            }
            if stored * (96 + 8 * packed.len()) > means.memory {
                return Err(Stop::Memory);
            }
            visited += 1;
            state.load(&packed);
            let (key, first) = (state.key(), referee.judging(state).occurrences);
            keys.insert(key);
            let again =
                met.get(&key).copied().filter(|_| state.info().minds_repetition).unwrap_or(0);
            let mut successors = Vec::new();
            for occurrences in first..=first + again {
                match state.node(Judging::seen(occurrences))?.ending() {
                    Some(ending) if Value::of(ending).winner() == winner => {}
                    None if !layers.is_empty() => {
                        successors = turns::successors(state)?;
                    }
                    _ => return Ok(false),
                }
            }
            successors.sort_unstable();
            let (is_winners, mut goes_on) = (Some(state.mover()) == winner, successors.is_empty());
            for next in successors {
                match turns_left(&next, layers.len() as u32 - 1)? {
                    Some(left) => {
                        stored += usize::from(layers[left as usize].insert(next));
                        goes_on = true;
                    }
                    None if is_winners => {}
                    None => return Ok(false),
                }
                if is_winners && goes_on && visited > 1 {
                    break;
                }
            }
            if !goes_on {
                return Ok(false);
            }
        }
        keys.into_iter().for_each(|key| *met.entry(key).or_default() += 1);
    }
    Ok(true)
}
