//! What follows every turn: the next player, the clocks, and forgetting what no longer matters, so
//! that two positions that play alike are equal.

use super::walker::Walker;
use crate::decision::Fuel;
use crate::engine::{Engine, State, Width};
use crate::equipment::arrangement::{Arrangement, Buried};
use crate::primitives::Novelty;
use crate::rules::Placement;
use crate::rules::core::Player;

impl<B: Width> Engine<B> {
    pub fn state(&self, arrangement: &Arrangement) -> State<B> {
        let mut state = State::<B>::blank(&self.rules);
        arrangement.pieces.iter().for_each(|piece| self.add(&mut state, piece));
        state.counters[..arrangement.counters.len()].copy_from_slice(&arrangement.counters);
        state.to_move = arrangement.to_move as u8;
        state.last_mover =
            if self.rules.uses_last_player { arrangement.last_mover as u8 } else { 0 };
        state.retired = arrangement.retired;
        for (counter, counts) in arrangement.cell_counts.iter().enumerate() {
            for cell in self.holders(&state, counter, self.board).cells() {
                self.set_counts(&mut state, counter, B::single(cell), counts[cell]);
            }
        }
        if let Some(lists) = &mut state.lists {
            // A piece may have been lifted off by hand.
            let is_covered =
                |piece: &&Buried| arrangement.pieces.iter().any(|top| top.anchor == piece.cell());
            lists.buried = arrangement.buried.iter().filter(is_covered).copied().collect();
            lists.earlier.clone_from(&arrangement.earlier);
        }
        let ep_victim = self.whole(&state, B::of(arrangement.ep_victim));
        self.settle_en_passant(&mut state, B::narrow(&arrangement.en_passant), ep_victim);
        self.settle_unmoved(&mut state);
        // Only what a whole turn has left is an earlier board.
        if self.stage(&state) == 0 && self.is_novel(&state, Novelty::Changed) {
            self.remember(&mut state, arrangement.last_mover);
        }
        state
    }

    /// The piece that the player to move must place before play starts.
    #[inline(always)]
    pub fn placement(&self, state: &State<B>) -> Option<&Placement> {
        Some(&self.rules.placements[state.mover()][self.placed(state)?])
    }

    /// How many pieces the player to move has placed before play, if there are more to place.
    #[inline(always)]
    pub fn placed(&self, state: &State<B>) -> Option<usize> {
        let waiting = state.counters[self.rules.players[state.mover()].waiting?] as usize;
        self.rules.placements[state.mover()].len().checked_sub(waiting).filter(|_| waiting > 0)
    }

    /// Gives the move to `chosen`, or else to whoever is next.
    pub fn hand_over(&self, state: &mut State<B>, chosen: Option<Player>) {
        let (mover, players) = (state.mover(), self.rules.players.len());
        self.forget_throws(state);
        if self.alternates && chosen.is_none() && state.retired == 0 {
            return self.alternate(state);
        }
        let mut next = chosen.filter(|&player| !state.is_retired(player));
        if let (None, Some((slot, order))) = (next, self.rules.turn_order()) {
            let mut places = (1..=order.len())
                .map(|ahead| (state.counters[slot] as usize + ahead) % order.len());
            let place = places.find(|&place| !state.is_retired(order[place])).unwrap_or(0);
            (state.counters[slot], next) = (place as i32, Some(order[place]));
        }
        let next = next.or_else(|| {
            (1..players)
                .map(|ahead| (mover + ahead) % players)
                .find(|&player| !state.is_retired(player))
        });
        self.give_move(state, next.unwrap_or(mover));
    }

    /// Ends a turn in which a piece was placed before play.
    pub fn finish_placing(&self, state: &mut State<B>) {
        if let Some(waiting) = self.rules.players[state.mover()].waiting {
            state.counters[waiting] -= 1;
        }
        let placer = state.mover();
        self.hand_over_placing(state);
        self.restore_first_moves(state);
        self.remember(state, placer);
    }

    /// Rights to castle wait for both pieces, so they are worked out afresh as the set-up grows.
    pub fn restore_first_moves(&self, state: &mut State<B>) {
        if let Some(layer) = self.rules.layers.unmoved {
            state.layers[layer] = state.occupied();
            self.settle_unmoved(state);
        }
    }

    /// Players place one piece each in turn, until none has any left.
    pub fn hand_over_placing(&self, state: &mut State<B>) {
        let (mover, players) = (state.mover(), &self.rules.players);
        let waits =
            |&player: &Player| players[player].waiting.is_some_and(|slot| state.counters[slot] > 0);
        let next = (1..=players.len()).map(|ahead| (mover + ahead) % players.len()).find(waits);
        self.give_move(state, next.unwrap_or(self.rules.first_player()));
    }

    /// `hand_over` for two players who take turns.
    #[inline(always)]
    pub fn alternate(&self, state: &mut State<B>) {
        self.give_move(state, state.mover() ^ 1);
    }

    /// `moved` has a bit for each kind that the turn moved or placed.
    #[inline(always)]
    pub fn tick_clocks(&self, state: &mut State<B>, captured: bool, moved: u64) {
        for clock in &self.rules.clocks {
            let reset = clock.since_capture && captured || clock.since_move_of & moved != 0;
            state.counters[clock.slot] =
                if reset { 0 } else { state.counters[clock.slot].saturating_add(1) };
        }
    }

    /// Keeps the squares of en passant on which the player to move has a piece that could land.
    pub fn settle_en_passant(&self, state: &mut State<B>, passed: B, ep_victim: B) {
        let Some(layer) = self.rules.layers.en_passant else { return };
        (state.layers[layer], state.layers[layer + 1]) = (passed & !state.occupied(), ep_victim);
        let mut usable = B::EMPTY;
        if passed.any() && ep_victim.any() {
            let (takers, fuel) = (self.takers_of(state, passed), Fuel::new());
            for piece in takers.cells().map(|anchor| self.piece_at(state, anchor)) {
                let walker = Walker::new(self, state, &fuel, piece, piece.owner);
                let paths = self.rules.powers[piece.kind].move_rules[piece.owner]
                    .iter()
                    .flat_map(|move_rule| move_rule.pattern.paths());
                for path in paths.filter(|path| path.takes_en_passant()) {
                    walker.path(path, walker.start(), &mut |landing| {
                        if landing.victims.meets(ep_victim) {
                            usable |= landing.body & state.layers[layer];
                        }
                    });
                }
            }
        }
        (state.layers[layer], state.layers[layer + 1]) =
            (usable, if usable.any() { ep_victim } else { B::EMPTY });
    }

    /// The anchors of the pieces of the player to move that might capture en passant on `passed`.
    fn takers_of(&self, state: &State<B>, passed: B) -> B {
        let of_player = |player: Player| {
            let of_kind = |kind: usize| {
                (
                    kind,
                    self.takers(
                        self.rules.powers[kind].move_rules[player].iter().map(|it| (kind, it)),
                    ),
                )
            };
            (0..self.rules.kinds.len())
                .map(of_kind)
                .filter(|(_, takers)| !takers.is_empty())
                .collect()
        };
        let all =
            self.takers.get_or_init(|| (0..self.rules.players.len()).map(of_player).collect());
        let mut found = B::EMPTY;
        for (kind, takers) in &all[state.mover()] {
            found |= passed.cells().fold(B::EMPTY, |all, square| all | takers[square])
                & self.of_kind(state, *kind);
        }
        self.anchors(state, state.owned_by(state.mover())) & found
    }

    /// A piece counts as unmoved only while it has a first move to make, or can castle.
    pub fn settle_unmoved(&self, state: &mut State<B>) {
        let Some(layer) = self.rules.layers.unmoved else { return };
        let (unmoved, mut kept) = (state.layers[layer], B::EMPTY);
        for &first_mover in &self.first_movers {
            kept |= state.layers[first_mover];
        }
        for &[kind, partner] in &self.castlers {
            let (kind, partner) = (state.layers[kind] & unmoved, state.layers[partner] & unmoved);
            for owner in (0..=self.rules.neutral()).filter(|_| kind.any()) {
                let own = state.owned_by(owner);
                kept |= if kind.meets(own) & partner.meets(own) {
                    (kind | partner) & own
                } else {
                    B::EMPTY
                };
            }
        }
        state.layers[layer] = unmoved & kept;
    }
}
