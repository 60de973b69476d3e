//! The evaluator of a rule file, which counts what the rules make matter.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::aims::Aims;
use super::features::{self, Feature};
use super::material::{Exchange, Material};
use super::preferences::preferred;
use crate::decision::{Action, Appraisal, Candidate, Evaluator, GameState, Halt};
use crate::engine::{AnyEngine, Preview, RuleState, Runner, State, Step, Width, with_engine};
use crate::rules::core::{Layer, Player};

const TEMPO: i32 = 10;
/// A move that gains this much at once is treated like a capture.
const TACTICAL: i32 = 150;
/// The gain of coming to within one move of a goal, where no enemy can capture.
const BREAK_IN: i32 = 1000;

/// It takes only the states that this engine makes.
pub fn derive(engine: &AnyEngine) -> Box<dyn Evaluator> {
    with_engine!(engine, runner => Box::new(Derived::new(runner)))
}

struct Derived<B: Width> {
    engine: Arc<Runner<B>>,
    material: Material<B>,
    features: Vec<Box<dyn Feature<B>>>,
    /// By player: the squares that a tactical move may end on without capturing.
    hot: Vec<B>,
    /// By player: those of them on which a piece is one move from winning, if it is safe there.
    thresholds: Vec<B>,
    /// By player: the layers and squares of the enemy pieces that would be about to win.
    threats: Vec<Vec<(Layer, B)>>,
    is_informed: bool,
    is_volatile: bool,
}

impl<B: Width> Derived<B> {
    fn new(engine: &Arc<Runner<B>>) -> Self {
        let (rules, aims) = (&engine.rules, Aims::new(engine));
        let (material, players) = (Material::new(engine, &aims), || 0..rules.players.len());
        let features = features::of(engine, &aims, &material);
        let thresholds: Vec<B> = players()
            .map(|player| features.iter().fold(B::EMPTY, |all, it| all | it.thresholds(player)))
            .collect();
        let hot = |player: Player| {
            material.worths[player].iter().fold(thresholds[player], |all, worth| all | worth.hot)
        };
        let threats = |player: Player| {
            let enemies = players().filter(move |&enemy| enemy != player);
            enemies
                .flat_map(|enemy| material.worths[enemy].iter().enumerate())
                .filter(|(_, worth)| worth.threatening().any())
                .map(|(kind, worth)| (rules.layers.kind(kind), worth.threatening()))
                .collect()
        };
        Derived {
            engine: Arc::clone(engine),
            hot: players().map(hot).collect(),
            threats: players().map(threats).collect(),
            is_informed: !aims.has_patterns
                || !rules.preferences.is_empty()
                || material.captures.contains(&true)
                || features.iter().any(|feature| feature.sees_patterns()),
            is_volatile: !rules.preferences.is_empty()
                || features.iter().any(|feature| feature.is_volatile()),
            thresholds,
            features,
            material,
        }
    }

    /// Whether an enemy of the player to move is one move from a goal.
    #[inline(always)]
    fn faces_goal(&self, state: &State<B>) -> bool {
        self.threats[state.mover()].iter().any(|&(layer, squares)| {
            (state.layers[layer] & squares).meets(state.owned_by(state.mover() ^ 1))
        })
    }

    #[inline(always)]
    fn of_step(&self, state: &State<B>, action: Action, step: Step<B>) -> Candidate {
        let engine = &*self.engine;
        let Exchange { gain, taken, risked } = self.material.exchange(engine, state, step);
        let breaks_in =
            self.thresholds[state.mover()].has(step.to.into()) && !engine.is_defended(state, step);
        let gain = if breaks_in { gain + BREAK_IN } else { gain };
        let is_tactical = taken > 0 || gain > TACTICAL;
        Candidate {
            gain,
            rank: if is_tactical { 16 * gain - risked } else { gain },
            is_tactical,
            is_losing_capture: is_tactical && risked > gain + 60 && engine.is_defended(state, step),
            ..Candidate::quiet(action)
        }
    }

    #[inline(never)]
    fn of_position(
        &self,
        state: &State<B>,
        action: Action,
        next: &State<B>,
        before: i32,
    ) -> Candidate {
        let (engine, mover) = (&*self.engine, state.mover());
        let gain = self.material_lead(next, mover) - before;
        let is_tactical =
            engine.enemies(next, mover).count() < engine.enemies(state, mover).count();
        Candidate { gain, rank: gain, is_tactical, ..Candidate::quiet(action) }
    }

    fn material_lead(&self, state: &State<B>, player: Player) -> i32 {
        let standing = |player| self.material.standing(&self.engine, state, player);
        standing(player) - standing(player ^ 1)
    }
}

const FOREIGN: &str = "an evaluator is given only the states of its own game";

#[inline(always)]
fn own<B: Width>(state: &dyn GameState) -> &RuleState<B> {
    (state as &dyn Any).downcast_ref().expect(FOREIGN)
}

#[inline(always)]
fn own_mut<B: Width>(state: &mut dyn GameState) -> &mut RuleState<B> {
    (state as &mut dyn Any).downcast_mut().expect(FOREIGN)
}

impl<B: Width> Evaluator for Derived<B> {
    fn is_informed(&self) -> bool {
        self.is_informed
    }

    fn guesses(&self) -> bool {
        self.thresholds.iter().any(|squares| squares.any())
    }

    fn standing(&self, state: &dyn GameState, player: usize) -> i32 {
        let state = own(state);
        self.material.standing(&self.engine, state.position(), player)
            + preferred(&self.engine, state, player)
    }

    fn appraise(&self, state: &mut dyn GameState, window: Range<i32>) -> Result<Appraisal, Halt> {
        let (is_checked, state, engine) =
            (self.is_checked(state), own_mut::<B>(state), &*self.engine);
        let (mut lead, early) = self.material.lead(engine, state.position());
        let mover = state.mover();
        lead += preferred(engine, state, mover) - preferred(engine, state, mover ^ 1);
        let mut scene = features::Scene {
            engine,
            state,
            early,
            is_checked,
            is_threatened: is_checked,
            slack: 0,
        };
        for feature in &self.features {
            scene.slack = (window.start - lead).max(lead - window.end);
            lead += feature.lead(&mut scene)?;
        }
        let is_threatened = scene.is_threatened;
        let (position, turns) = (state.position(), state.turn_count());
        let own_pieces = position.owned_by(position.mover());
        Ok(Appraisal {
            lead: lead + TEMPO,
            is_threatened: is_threatened || !state.is_mid_turn() && self.faces_goal(position),
            must_capture: state.must_capture(),
            has_one_move: turns == Some(1),
            is_calm: !self.is_volatile && !state.is_mid_turn(),
            is_roomy: !state.is_mid_turn()
                && self.material.captures.contains(&true)
                && turns.is_none_or(|turns| turns >= 14)
                && own_pieces.without_first().without_first().any(),
        })
    }

    fn is_checked(&self, state: &dyn GameState) -> bool {
        let state = own::<B>(state);
        !state.is_mid_turn() && state.is_checked()
    }

    fn candidates(
        &self,
        state: &mut dyn GameState,
        only_tactical: bool,
        list: &mut Vec<Candidate>,
    ) -> Result<(), Halt> {
        let (state, engine) = (own_mut::<B>(state), &*self.engine);
        let (position, mover) = (state.position(), state.mover());
        list.clear();
        let can_capture = self.material.captures[mover] || engine.rules.captures_by_steps;
        if only_tactical && !can_capture && self.hot[mover].is_empty() {
            return Ok(());
        }
        let onto = only_tactical.then(|| engine.enemies(position, mover) | self.hot[mover]);
        let features = self.features.iter().filter(|_| self.faces_goal(position));
        let parries =
            features.fold(!B::EMPTY, |all, feature| all & feature.parries(engine, position));
        let mut before = None;
        state.preview(
            onto,
            true,
            #[inline(always)]
            |position, action, preview| {
                let candidate = match preview {
                    Preview::Step(step) => Candidate {
                        may_parry: parries.has(step.to.into()),
                        ..self.of_step(position, action, step)
                    },
                    Preview::Position(next) => {
                        let before =
                            *before.get_or_insert_with(|| self.material_lead(position, mover));
                        self.of_position(position, action, next, before)
                    }
                };
                if candidate.is_tactical || !only_tactical {
                    list.push(candidate);
                }
            },
        )
    }
}
