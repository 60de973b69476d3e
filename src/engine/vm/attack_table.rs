//! The landings of one piece, looked up by its square.

use super::batch::Tag;
use crate::bits::Cell;
use crate::engine::routes::{Limited, Route};
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::rules::pattern::Hop;

/// The board as a moving piece sees it.
#[derive(Clone, Copy)]
pub struct Ground<B> {
    /// What is in its way.
    pub occupied: B,
    /// Where it may land without capturing. None while only captures are wanted.
    pub free: B,
    /// The enemies that it may capture.
    pub prey: B,
    pub unmoved: B,
}

/// Paths that are open under the same conditions.
#[derive(Clone, Debug)]
pub struct AttackTable<B> {
    first_move_only: bool,
    /// By square: where it can leap without capturing, and where it can capture.
    leaps: Vec<[B; 2]>,
    slides: Vec<Slide<B>>,
    /// By square: every other route. Empty if there are none.
    lanes: Vec<Box<[Lane<B>]>>,
}

/// Riders whose rays each run only up, or only down, the numbering of cells. The first piece on a
/// ray is then its lowest or highest bit.
#[derive(Clone, Debug)]
struct Slide<B> {
    /// For each square, `pairs` of an upward and a downward ray.
    rays: Vec<[B; 2]>,
    pairs: usize,
    filled: [usize; 2],
    /// Where it may land without capturing, and where it may capture.
    onto: [B; 2],
    screened: bool,
}

#[derive(Clone, Debug)]
struct Lane<B> {
    anchor: B,
    body: B,
    between: B,
    screens: u32,
    moves: bool,
    captures: bool,
}

impl<B: Width> AttackTable<B> {
    pub fn new(engine: &Engine<B>, kind: KindId, paths: &[Limited<B>]) -> Self {
        let (span, small) = (engine.rules.board.span(), !engine.rules.kinds[kind].is_big());
        let first_move_only = paths.iter().all(|limited| limited.path.first_move_only);
        let mut attack_table = AttackTable {
            first_move_only,
            leaps: vec![[B::EMPTY; 2]; span],
            slides: Vec::new(),
            lanes: Vec::new(),
        };
        let mut lanes: Vec<Vec<Lane<B>>> = (0..span).map(|_| Vec::new()).collect();
        for limited in paths {
            if small && attack_table.add_slide(engine, limited) {
                continue;
            }
            let (moves, captures) = (limited.last().onto.empty, limited.last().onto.enemy);
            limited.routes(engine, kind, |from, Route { anchor, body, between, screens }| {
                if small && between.is_empty() {
                    attack_table.leaps[from][0] |= if moves { body } else { B::EMPTY };
                    attack_table.leaps[from][1] |= if captures { body } else { B::EMPTY };
                } else {
                    lanes[from].push(Lane {
                        anchor: B::single(anchor),
                        body,
                        between,
                        screens,
                        moves,
                        captures,
                    });
                }
            });
        }
        if lanes.iter().any(|list| !list.is_empty()) {
            attack_table.lanes = lanes.into_iter().map(Vec::into_boxed_slice).collect();
        }
        attack_table
    }

    /// Whether the path is a slide, and so has been added.
    fn add_slide(&mut self, engine: &Engine<B>, limited: &Limited<B>) -> bool {
        let [leg] = &limited.path.legs[..] else { return false };
        let (direction, span) = (&engine.rules.directions[leg.step], engine.rules.board.span());
        let Some(sense) = [1, -1]
            .iter()
            .position(|&sign| direction.shifts.iter().all(|(_, by)| by.signum() == sign))
        else {
            return false;
        };
        if leg.range == 1 || !leg.between.is_empty() {
            return false;
        }
        let (onto, screened) = (
            [leg.onto.empty, leg.onto.enemy]
                .map(|allowed| if allowed { limited.to } else { B::EMPTY }),
            leg.hop == Hop::Beyond,
        );
        let index = self
            .slides
            .iter()
            .position(|slide| (slide.onto, slide.screened) == (onto, screened))
            .unwrap_or_else(|| {
                self.slides.push(Slide {
                    rays: Vec::new(),
                    pairs: 0,
                    filled: [0; 2],
                    onto,
                    screened,
                });
                self.slides.len() - 1
            });
        let slide = &mut self.slides[index];
        if slide.filled[sense] == slide.pairs {
            let widened = (0..span).flat_map(|cell| {
                slide.rays[cell * slide.pairs..][..slide.pairs]
                    .iter()
                    .copied()
                    .chain([[B::EMPTY; 2]])
            });
            (slide.rays, slide.pairs) = (widened.collect(), slide.pairs + 1);
        }
        for from in (engine.board & limited.from).cells() {
            let squares = std::iter::successors(direction.of(from), |&cell| direction.of(cell))
                .take(leg.range.into());
            slide.rays[from * slide.pairs + slide.filled[sense]][sense] = B::of(squares);
        }
        slide.filled[sense] += 1;
        true
    }

    /// The table as bare leaps, if that is all that it has.
    #[inline(always)]
    pub fn as_leaps(&self) -> Option<&[[B; 2]]> {
        (self.slides.is_empty() && self.lanes.is_empty() && !self.first_move_only)
            .then_some(&self.leaps)
    }

    /// The anchors that the piece on `from` can go to. `ground` leaves that piece out.
    #[inline(always)]
    pub fn landings(&self, from: Cell, ground: &Ground<B>) -> B {
        // For wide sets a call costs little beside the work, and each copy takes long to compile.
        if B::WORDS > 2 { self.wide_landings(from, ground) } else { self.look_up(from, ground) }
    }

    #[inline(never)]
    fn wide_landings(&self, from: Cell, ground: &Ground<B>) -> B {
        self.look_up(from, ground)
    }

    #[inline(always)]
    fn look_up(&self, from: Cell, ground: &Ground<B>) -> B {
        if self.first_move_only && !ground.unmoved.has(from) {
            return B::EMPTY;
        }
        let [moves, captures] = self.leaps[from];
        let mut landings = moves & ground.free | captures & ground.prey;
        for slide in &self.slides {
            let mut seen = B::EMPTY;
            for &[mut up, mut down] in &slide.rays[from * slide.pairs..][..slide.pairs] {
                if slide.screened {
                    up &= !(up & ground.occupied).through_lowest();
                    down &= !(down & ground.occupied).down_to_highest();
                }
                seen |= up & (up & ground.occupied).through_lowest()
                    | down & (down & ground.occupied).down_to_highest();
            }
            landings |= seen & (slide.onto[0] & ground.free | slide.onto[1] & ground.prey);
        }
        for lane in self.lanes.get(from).map_or(&[][..], |lanes| lanes) {
            let (hit, blockers) = (lane.body & ground.occupied, lane.between & ground.occupied);
            let passes = if lane.screens == 0 {
                blockers.is_empty()
            } else {
                blockers.count() == lane.screens
            };
            let lands = lane.moves & lane.body.within(ground.free)
                | lane.captures & lane.body.meets(ground.prey) & hit.within(ground.prey);
            landings |= if passes & lands { lane.anchor } else { B::EMPTY };
        }
        landings
    }
}

/// A leap that all the pieces of a kind make at once, as one shift of their set.
#[derive(Clone, Debug)]
pub struct Shift<B> {
    by: i32,
    pub tag: Tag,
    /// Where it can land without capturing, and where it can capture.
    onto: [B; 2],
    /// From the landing to the square that must be empty; zero if there is none.
    blocker: i32,
    first_move_only: bool,
    /// It has one of those two conditions.
    is_limited: bool,
}

impl<B: Width> Shift<B> {
    /// The shifts that make up `paths`, if a few of different lengths do.
    pub fn all(
        engine: &Engine<B>,
        kind: KindId,
        paths: &[Limited<B>],
        (tag, most): (Tag, usize),
    ) -> Option<Vec<Self>> {
        let mut shifts: Vec<Self> = Vec::new();
        let mut suitable =
            paths.iter().all(|limited| limited.path.legs.iter().all(|leg| leg.range == 1));
        for limited in paths.iter().filter(move |_| suitable) {
            let (onto, first_move_only) = (limited.last().onto, limited.path.first_move_only);
            limited.routes(engine, kind, |from, route| {
                let (by, blocker) = (
                    route.anchor as i32 - from as i32,
                    route
                        .between
                        .cells()
                        .next()
                        .map_or(0, |cell| cell as i32 - route.anchor as i32),
                );
                let index = shifts.iter().position(|shift| shift.by == by).unwrap_or_else(|| {
                    shifts.push(Shift {
                        by,
                        tag: tag.shifted(by),
                        onto: [B::EMPTY; 2],
                        blocker,
                        first_move_only,
                        is_limited: blocker != 0 || first_move_only,
                    });
                    shifts.len() - 1
                });
                let shift = &mut shifts[index];
                suitable &= route.between.count() <= 1
                    && !route.between.meets(route.body)
                    && (shift.blocker, shift.first_move_only) == (blocker, first_move_only);
                shift.onto[0] |= if onto.empty { route.body } else { B::EMPTY };
                shift.onto[1] |= if onto.enemy { route.body } else { B::EMPTY };
            });
        }
        (suitable && shifts.len() <= most).then_some(shifts)
    }

    /// Where `pieces` land.
    #[inline(always)]
    pub fn landings(&self, pieces: B, ground: &Ground<B>) -> B {
        let mut onto = self.onto[0] & ground.free | self.onto[1] & ground.prey;
        if self.is_limited {
            if self.first_move_only {
                onto &= ground.unmoved.shifted(self.by);
            }
            if self.blocker != 0 {
                onto &= !ground.occupied.shifted(-self.blocker);
            }
        }
        pieces.shifted(self.by) & onto
    }
}
