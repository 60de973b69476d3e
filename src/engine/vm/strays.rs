//! The kinds whose captures are beyond the tables of threats. All that is known of one is where it cannot capture.

use std::sync::OnceLock;

use crate::bits::Cell;
use crate::engine::{Engine, State, Width};
use crate::equipment::KindId;
use crate::rules::core::Player;
use crate::rules::direction::Ray;
use crate::rules::pattern::MovePattern;

/// One player's.
#[derive(Debug)]
pub struct Strays<B> {
    player: Player,
    /// Each with its range from each anchor, worked out when it first stands there.
    kinds: Vec<(KindId, Vec<OnceLock<B>>)>,
}

impl<B: Width> Strays<B> {
    pub fn new(engine: &Engine<B>, player: Player, kinds: Vec<KindId>) -> Self {
        let unknown = |kind| (kind, vec![OnceLock::new(); engine.rules.board.span()]);
        Strays { player, kinds: kinds.into_iter().map(unknown).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// The anchors of those that could capture on one of `targets`, if the other pieces stood to suit them.
    #[inline(always)]
    pub fn bearing_on(&self, engine: &Engine<B>, state: &State<B>, targets: B) -> B {
        if self.is_empty() { B::EMPTY } else { self.find(engine, state, targets) }
    }

    #[inline(never)]
    fn find(&self, engine: &Engine<B>, state: &State<B>, targets: B) -> B {
        let (anchors, mut found) = (engine.anchors(state, state.owned_by(self.player)), B::EMPTY);
        for (kind, ranges) in &self.kinds {
            let range =
                |anchor: Cell| ranges[anchor].get_or_init(|| self.range(engine, *kind, anchor));
            let pieces = (engine.of_kind(state, *kind) & anchors).cells();
            found |= B::of(pieces.filter(|&anchor| range(anchor).meets(targets)));
        }
        found
    }

    /// At least every square on which a piece could capture, whatever stands on the board.
    #[cold]
    fn range(&self, engine: &Engine<B>, kind: KindId, anchor: Cell) -> B {
        let (rules, mut range) = (&engine.rules, B::EMPTY);
        for rule in
            rules.powers[kind].move_rules[self.player].iter().filter(|it| it.pattern.captures())
        {
            if rule.chain.is_some() || *rule.pattern == MovePattern::Direct || !rules.is_small(kind)
            {
                return !B::EMPTY;
            }
            for path in rule.pattern.paths() {
                let mut front = B::single(anchor);
                for leg in &path.legs {
                    // Only its way forward is used.
                    let ray =
                        Ray { dir: leg.step, back: leg.step, range: leg.range, minds_walls: false };
                    front = rules.directions.reach(front, &[ray], !B::EMPTY, B::EMPTY);
                    range |= if leg.onto.enemy { front } else { B::EMPTY };
                }
            }
        }
        range
    }
}
