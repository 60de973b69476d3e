//! Games played to their end by uniformly random whole turns, under the full rules.

use super::batch::{Step, flag};
use super::frame::Frame;
use super::machine::{Entry, Exit, Machine};
use super::node::Node;
use crate::decision::{Ending, Halt, Judging, Playout, Rng};
use crate::engine::compiler::ActionKind;
use crate::engine::{State, Status, Width};
use crate::limits;
use crate::rules::core::Player;

/// The work counted for a turn, beside its loops.
const TURN_WORK: usize = 8;
/// After so many illegal draws, it is worth keeping count of which have been tried.
const TRIES: u32 = 4;

/// What has come of one position.
enum Played {
    Over(Ending),
    Turn,
    /// A pass, or a player's leaving the game.
    Forced,
    Throw,
    Shuffle,
    /// The game is left unfinished.
    Nothing,
}

impl<B: Width> Machine<'_, B> {
    /// Plays on from `start`, and returns how the game ended. `key` is a position's for repetition.
    pub fn play_out(
        &self,
        start: &State<B>,
        playout: &mut Playout,
        key: &dyn Fn(&State<B>) -> u64,
    ) -> Result<Option<Ending>, Halt> {
        let (mut machine, mut turns) = (Machine { judging: Judging::seen(1), ..*self }, 0);
        let (mut entry, mut throws) = (Entry::Judged, 0);
        let (minds_repetition, longest) = (self.engine.rules.minds_repetition, playout.longest);
        // Check is worked out for all of a position's moves at once.
        let has_check = !self.engine.royal_layers.is_empty();
        let ending = self.with_position(start, |node| {
            loop {
                let (frame, offers) = (&mut node.frames[0], &mut node.offers);
                // Most turns are one sure choice of the first frame, and need nothing else of the node.
                let exit = loop {
                    let mover = frame.state.mover();
                    if minds_repetition {
                        let occurrences = playout.history.push(key(&frame.state));
                        machine.judging = playout.history.judging(occurrences);
                    }
                    self.fuel.renew();
                    offers.clear();
                    let (start, is_resumed) = machine.start(frame, entry);
                    let exit = match B::WORDS {
                        1 => machine.exec_in_place(frame, start, Some(offers)),
                        _ => machine.exec(frame, start, Some(offers)),
                    };
                    entry = if is_resumed { Entry::Judged } else { Entry::After(mover) };
                    if exit != Exit::Stopped
                        || !offers.are_settled()
                        || has_check
                        || turns >= longest
                    {
                        break exit;
                    }
                    machine.mark_end(frame);
                    let step = offers.random(&mut playout.rng);
                    // Drawing again among the legal moves leaves each as likely as the others.
                    if self.exe.has_hazards && machine.is_barred(frame, step) {
                        break exit;
                    }
                    self.record(frame, step, playout);
                    machine.play(frame, step);
                    (turns, throws) = (turns + 1, 0);
                    self.spend_turn(mover)?;
                };
                let (mover, goes_on) = (frame.state.mover(), turns < longest);
                machine.finish_opening(node, exit);
                if node.offers.may_end {
                    entry = Entry::Judged;
                }
                if goes_on && machine.try_one(node, playout) {
                    (turns, throws) = (turns + 1, 0);
                } else {
                    match machine.play_slowly(node, &mut playout.rng, goes_on)? {
                        Played::Over(ending) => return Ok(Some(ending)),
                        Played::Turn => (turns, throws) = (turns + 1, 0),
                        Played::Forced => (turns, throws, entry) = (turns + 1, 0, Entry::Judged),
                        Played::Shuffle => entry = Entry::Judged,
                        Played::Throw if throws < limits::DECISIONS_PER_TURN => throws += 1,
                        Played::Throw | Played::Nothing => return Ok(None),
                    }
                }
                self.spend_turn(mover)?;
            }
        });
        playout.turns += u64::from(turns);
        ending
    }

    #[inline(always)]
    fn spend_turn(&self, mover: Player) -> Result<(), Halt> {
        if self.fuel.spend(TURN_WORK) {
            return Ok(());
        }
        self.fuel.check(self.engine.rules.players[mover].turn_span)
    }

    /// Notes a choice of `frame` that is being played, if it places a piece and that is wanted.
    #[inline(always)]
    fn record(&self, frame: &Frame<B>, step: Step<B>, playout: &mut Playout) {
        if let Some(placings) = &mut playout.placings {
            self.add_placing(frame, step, placings);
        }
    }

    #[inline(never)]
    fn add_placing(&self, frame: &Frame<B>, step: Step<B>, placings: &mut Vec<(Player, u32)>) {
        let template = self.template(step.template);
        // One that turns pieces over is worth what it turns at the time, and not its square.
        let only_alters = template.flow.alters_board && !template.flow.removes;
        if template.does == ActionKind::Place && !only_alters {
            let number = self.engine.numbering.number(self.base(frame, step), template.promotion);
            placings.push((frame.state.mover(), number));
        }
    }

    /// If each choice is one turn or none, draws a few, and plays the first that is legal.
    #[inline(never)]
    fn try_one(&self, node: &mut Node<B>, playout: &mut Playout) -> bool {
        let offers = &node.offers;
        let is_open = offers.total() > 0 && !offers.may_end && node.throw.is_none();
        if !is_open || !offers.are_single() || self.has_rival_scores(node) {
            return false;
        }
        let mut tries = 0;
        let step = loop {
            let step = node.offers.random(&mut playout.rng);
            tries += 1;
            if step.is(flag::SURE) {
                break step;
            }
            let is_played = self.try_unsure(node, step, playout);
            if is_played || tries == TRIES || self.fuel.is_spent() {
                return is_played;
            }
        };
        if let (1.., [root, later @ ..]) = (step.frame, &mut node.frames[..]) {
            root.copy_from(&later[step.frame as usize - 1], &self.code().registers);
        }
        self.record(node.root(), step, playout);
        self.play(node.root(), step);
        true
    }

    #[inline(always)]
    fn try_unsure(&self, node: &mut Node<B>, step: Step<B>, playout: &mut Playout) -> bool {
        self.with_node(|next| {
            let frame = &node.frames[step.frame as usize];
            next.root().copy_from(frame, &self.code().registers);
            let is_legal = self.attempt(next.root(), step);
            if is_legal {
                self.record(frame, step, playout);
                // The first frame stays, with what its registers have found.
                std::mem::swap(&mut node.root().state, &mut next.root().state);
            }
            is_legal
        })
    }

    #[inline(never)]
    fn play_slowly(
        &self,
        node: &mut Node<B>,
        rng: &mut Rng,
        goes_on: bool,
    ) -> Result<Played, Halt> {
        // To draw a turn is to show that there is one.
        let is_judged = node.offers.may_end || !goes_on || node.throw.is_some();
        let mut status = if is_judged { self.status(node)? } else { Status::Playing };
        if status == Status::Playing {
            let played = self.with_node(|next| {
                let played = if let Some(awaited) = self.awaited(node) {
                    let mut results = self.results(awaited.0, awaited.1);
                    let drawn = rng.weighted(results.clone().map(|(_, weight)| weight));
                    self.throw(awaited, results.nth(drawn)?.0, next.root());
                    Played::Throw
                } else if goes_on {
                    self.draw(node, rng, next.root()).then_some(Played::Turn)?
                } else {
                    return Some(Played::Nothing);
                };
                Some(played)
                    .inspect(|_| std::mem::swap(&mut node.root().state, &mut next.root().state))
            });
            self.check(&node.frames[0].state)?;
            match played {
                Some(played) => return Ok(played),
                None => status = self.judge(&node.frames[0].state, true)?,
            }
        }
        if status == Status::MustShuffle {
            let state = &node.frames[0].state;
            let shuffled = self.engine.shuffled(state, rng.below(self.engine.shuffles(state)));
            self.load(node, &shuffled);
            return Ok(Played::Shuffle);
        }
        Ok(match (status.ending(), self.engine.forced(&node.frames[0].state, status)) {
            (Some(ending), _) => Played::Over(ending),
            (None, Some(forced)) if goes_on => {
                self.load(node, &forced);
                Played::Forced
            }
            (None, _) => Played::Nothing,
        })
    }
}
