//! Goes through the whole turns of a position, one at a time.

use std::ops::ControlFlow;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::decision::{Action, GameState, Halt, Judging, Packed, Part};
use crate::limits;

/// Steers a walk.
pub trait Walker {
    /// Fills `actions` with those to try after `path`.
    fn list(
        &mut self,
        state: &mut dyn GameState,
        path: &[Action],
        actions: &mut Vec<Action>,
    ) -> Result<(), Halt>;

    /// Whether to take the last action of `path`, which has not been applied yet.
    fn takes(&mut self, _state: &mut dyn GameState, _path: &[Action]) -> Result<bool, Halt> {
        Ok(true)
    }

    /// `state` is after the whole turn `path`.
    fn visit(&mut self, state: &mut dyn GameState, path: &[Action]) -> Flow;
}

type Flow = Result<ControlFlow<()>, Halt>;

/// It keeps its own stack, since a turn may have thousands of decisions.
pub fn walk(state: &mut dyn GameState, walker: &mut dyn Walker) -> Result<(), Halt> {
    state.trying(|state| {
        let (start, mut path, mut listed) = (state.depth(), Vec::new(), Vec::new());
        // Actions still to try, the next one last, each with the length of the path before it, and
        // whether it has a twin.
        let mut open: Vec<(usize, Action, bool)> = Vec::new();
        // For each action of the path that has a twin, its words; and the turns with such an action so far.
        let (mut words, mut seen): (Vec<Option<Vec<Arc<str>>>>, _) =
            (Vec::new(), FxHashSet::default());
        loop {
            walker.list(state, &path, &mut listed)?;
            let twins: FxHashSet<u32> = listed
                .iter()
                .filter(|action| action.variant > 0)
                .map(|action| action.number)
                .collect();
            open.extend(
                listed
                    .iter()
                    .rev()
                    .map(|&action| (path.len(), action, twins.contains(&action.number))),
            );
            loop {
                let Some((length, action, has_twin)) = open.pop() else { return Ok(()) };
                state.rewind(start + length);
                path.truncate(length);
                path.push(action);
                if !walker.takes(state, &path)? {
                    continue;
                }
                words.truncate(length);
                words.push(has_twin.then(|| words_of(state, action)).transpose()?);
                state.apply(action)?;
                if state.is_mid_turn() {
                    break;
                }
                // Two routes between the same squares are one turn, if they come to the same in the end.
                let may_merge = length > 0 && words.iter().any(Option::is_some);
                let numbers = || path.iter().map(|action| action.number).collect::<Vec<_>>();
                if may_merge && !seen.insert((numbers(), words.clone(), state.pack())) {
                    continue;
                }
                if walker.visit(state, &path)?.is_break() {
                    return Ok(());
                }
            }
            if path.len() >= limits::DECISIONS_PER_TURN {
                return Err(Halt::TooLong);
            }
            state.node(Judging::TIMELESS)?;
        }
    })
}

fn words_of(state: &mut dyn GameState, action: Action) -> Result<Vec<Arc<str>>, Halt> {
    let word = |part| if let Part::Word(word) = part { Some(word) } else { None };
    Ok(state.describe(action)?.parts.into_iter().filter_map(word).collect())
}

struct Each<'a>(&'a mut dyn FnMut(&mut dyn GameState, &[Action]) -> Flow);

impl Walker for Each<'_> {
    fn list(
        &mut self,
        state: &mut dyn GameState,
        _: &[Action],
        actions: &mut Vec<Action>,
    ) -> Result<(), Halt> {
        state.actions(actions)
    }

    fn visit(&mut self, state: &mut dyn GameState, path: &[Action]) -> Flow {
        self.0(state, path)
    }
}

/// Shows `visit` the position after each whole turn, and that turn's actions, until it breaks.
pub fn each(
    state: &mut dyn GameState,
    visit: &mut dyn FnMut(&mut dyn GameState, &[Action]) -> Flow,
) -> Result<(), Halt> {
    walk(state, &mut Each(visit))
}

/// The position after each whole turn.
pub fn successors(state: &mut dyn GameState) -> Result<Vec<Packed>, Halt> {
    let mut all = Vec::new();
    each(state, &mut |after, _| {
        all.push(after.pack());
        if all.len() > limits::MOST_TURNS {
            Err(Halt::TooMany)
        } else {
            Ok(ControlFlow::Continue(()))
        }
    })?;
    Ok(all)
}
