//! The rules, with what both evaluators need of them in one width of bitboard.

use std::sync::{Arc, OnceLock};

use super::numbering::Numbering;
use super::program::{Pc, Program};
use super::state::Width;
use crate::bits::Bits;
use crate::decision::mix;
use crate::equipment::board::Board;
use crate::equipment::piece::Kind;
use crate::equipment::{KindId, Role};
use crate::rules::Rules;
use crate::rules::core::{Effect, Layer, Layers, Rule, Slot};

#[derive(Debug)]
pub struct Engine<B: Width> {
    pub rules: Arc<Rules>,
    pub board: B,
    pub program: Program,
    /// Where each player's turn starts in the program, and each of the rules' probes.
    pub(super) turns: Vec<Pc>,
    pub(super) probes: Vec<Pc>,
    /// By player: the throws of their turn, in order.
    pub(super) throws: Vec<Vec<Pc>>,
    /// Only some of the turns that can be finished may be legal.
    pub(super) maximises: bool,
    pub numbering: Numbering,
    /// By kind, then by form and anchor. Empty for kinds that fit on any one cell, and where a piece does not fit.
    pub(super) bodies: Vec<Vec<B>>,
    pub(super) big_kinds: Vec<KindId>,
    pub(super) royal_layers: Vec<Layer>,
    /// The counters that tell one position from another, which clocks do not.
    pub(super) keyed_counters: Vec<Slot>,
    /// The layers that tell positions apart, with two numbers to hash each of their words with. Those
    /// beyond the board are zero, so that a key is the same in any width.
    pub(super) keyed_layers: Vec<(Layer, [B; 2])>,
    /// The layers of the kinds that have a first move of their own, and of those that castle together.
    pub(super) first_movers: Vec<Layer>,
    pub(super) castlers: Vec<[Layer; 2]>,
    /// Two players take turns, unless a step says otherwise.
    pub(super) alternates: bool,
    /// By player.
    pub(super) takers: OnceLock<Vec<Takers<B>>>,
}

/// Each kind that captures en passant, with its [`takers`](Engine::takers).
type Takers<B> = Vec<(KindId, Vec<B>)>;

impl<B: Width> Engine<B> {
    pub fn new(rules: Arc<Rules>) -> Self {
        crate::cpu::detect();
        let (kinds, mut program) = (|| 0..rules.kinds.len(), Program::new());
        let mut lay = |turn| {
            let first = program.len();
            (program.add(turn), program.throws_from(first))
        };
        let (turns, throws) = rules.turns.iter().map(&mut lay).unzip();
        Engine {
            board: B::narrow(&rules.board.cells),
            turns,
            throws,
            maximises: rules.turns.iter().any(|turn| {
                turn.has_step(&|step| matches!(step, Rule::Do(Effect::Maximise(..), _)))
            }),
            probes: rules.probes.iter().map(|(_, probe)| program.add(probe)).collect(),
            program,
            numbering: Numbering::new(&rules),
            bodies: rules.kinds.iter().map(|kind| bodies(&rules.board, kind)).collect(),
            big_kinds: kinds().filter(|&kind| rules.kinds[kind].is_big()).collect(),
            royal_layers: kinds()
                .filter(|&kind| rules.powers[kind].royal)
                .map(|kind| rules.layers.kind(kind))
                .collect(),
            keyed_counters: (0..rules.counters.len())
                .filter(|&slot| {
                    !matches!(rules.counters[slot].role, Role::Clock | Role::Streak)
                        && !rules.tallies.contains(&slot)
                })
                .collect(),
            keyed_layers: keyed_layers(&rules),
            first_movers: kinds()
                .filter(|&kind| rules.powers[kind].minds_first_move)
                .map(|kind| rules.layers.kind(kind))
                .collect(),
            castlers: kinds()
                .flat_map(|kind| rules.powers[kind].partners.iter().map(move |&it| [kind, it]))
                .map(|pair| pair.map(|kind| rules.layers.kind(kind)))
                .collect(),
            alternates: rules.players.len() == 2 && rules.turn_order().is_none(),
            takers: OnceLock::new(),
            rules,
        }
    }
}

fn bodies<B: Bits>(board: &Board, kind: &Kind) -> Vec<B> {
    let forms = if kind.is_big() || board.has_edges() { kind.forms.len() } else { 0 };
    let body = |form, anchor| {
        board
            .cells
            .has(anchor)
            .then(|| kind.body(board, form, anchor))
            .flatten()
            .unwrap_or_default()
    };
    (0..forms)
        .flat_map(|form| (0..board.span()).map(move |anchor| B::narrow(&body(form, anchor))))
        .collect()
}

/// The occupied squares follow from the other layers, and so do the last owner's.
fn keyed_layers<B: Bits>(rules: &Rules) -> Vec<(Layer, [B; 2])> {
    let implied = |layer: &Layer| {
        *layer == Layers::owner(rules.neutral())
            || !rules.has_neutral_pieces() && *layer == Layers::owner(rules.neutral() - 1)
    };
    let width = rules.board.span().div_ceil(64);
    let keyed = |layer: Layer| {
        let (mut offsets, mut factors) = (vec![0; B::WORDS], vec![0; B::WORDS]);
        for word in 0..width {
            let number = (layer * width + word) as u64;
            (offsets[word], factors[word]) = (mix(1, number), mix(2, number) | 1);
        }
        (layer, [B::from_words(&offsets), B::from_words(&factors)])
    };
    (1..rules.layers.total).filter(|layer| !implied(layer)).map(keyed).collect()
}
