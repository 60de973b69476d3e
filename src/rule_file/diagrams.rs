//! Traces how a piece moves on an otherwise empty board.

use std::collections::BTreeMap;

use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::KindId;
use crate::equipment::piece::Kind;
use crate::rules::Rules;
use crate::rules::core::MoveRule;
use crate::rules::pattern::{Hop, Leg, Path};
use crate::ruleset::{Diagram, Marker};

/// How far a diagram follows a rider.
const RIDER_SQUARES: i32 = 3;
/// Enough steps for any real move; a diagram of more is left unfinished.
const STEPS: usize = 200_000;

/// Moves that need something of the position are drawn apart from those that do not.
fn caption(path: &Path, chain: bool) -> &'static str {
    let any = |wanted: fn(&Leg) -> bool| path.legs.iter().any(wanted);
    match path.legs.split_last() {
        _ if path.first_move_only => "As its first move:",
        _ if any(|leg| leg.hop == Hop::Beyond) => "Beyond exactly one piece:",
        _ if any(|leg| leg.hop == Hop::Behind) => "Directly behind the first piece:",
        _ if chain => "Each jump of a chain:",
        Some((_, earlier)) if earlier.iter().any(|leg| !leg.onto.empty) || any(|leg| leg.jumps) => {
            "By jumping:"
        }
        _ => "",
    }
}

pub fn of_kind(rules: &Rules, kind: KindId) -> Vec<Diagram> {
    let mut sorts: BTreeMap<&str, Vec<&Path>> = BTreeMap::new();
    // Where two pieces that change places end up depends on the position.
    let swaps = |it: &&MoveRule| {
        !rules.has_stacks && it.manner.as_ref().is_some_and(|manner| manner.onto.is_some())
    };
    for move_rule in rules.powers[kind].move_rules[0].iter().filter(|it| !swaps(it)) {
        move_rule.pattern.paths().iter().for_each(|path| {
            sorts.entry(caption(path, move_rule.chain.is_some())).or_default().push(path)
        });
    }
    if sorts.is_empty() && rules.kinds[kind].is_big() {
        sorts.insert("", Vec::new());
    }
    sorts
        .into_iter()
        .filter_map(|(caption, paths)| diagram(rules, &rules.kinds[kind], &paths, caption))
        .collect()
}

fn diagram(rules: &Rules, kind: &Kind, paths: &[&Path], caption: &'static str) -> Option<Diagram> {
    let board = &rules.board;
    let (last_file, last_rank) =
        kind.forms[0].iter().fold((0, 0), |most, step| (most.0.max(step.0), most.1.max(step.1)));
    let off_centre = |&cell: &Cell| {
        let (file, rank) = board.coord(cell);
        (2 * file + last_file + 1 - board.width).pow(2)
            + (2 * rank + last_rank + 1 - board.height).pow(2)
    };
    let mut anchors: Vec<Cell> =
        board.cells.cells().filter(|&cell| kind.body(board, 0, cell).is_some()).collect();
    anchors.sort_by_key(off_centre);
    // The most central square from which the most paths can be followed.
    let traces = anchors.into_iter().take(16).map(|anchor| Trace::new(rules, kind, paths, anchor));
    let trace =
        traces.reduce(|best, other| if other.followed > best.followed { other } else { best })?;

    let (mut marked, mut marks) = (trace.body, Vec::new());
    for marker in Marker::ALL {
        let squares = trace.squares(marker) & !marked;
        marks.extend(squares.any().then_some((marker, squares)));
        marked |= squares;
    }
    let distance = |cell: Cell| {
        let steps = trace.body.cells().map(|own| {
            (board.coord(cell).0 - board.coord(own).0, board.coord(cell).1 - board.coord(own).1)
        });
        steps
            .map(|(x, y)| x.abs().max(y.abs()).max(if board.hex { (x + y).abs() } else { 0 }))
            .min()
            .unwrap_or(0)
    };
    let radius = (marked & !trace.ridden)
        .cells()
        .map(distance)
        .chain(trace.ridden.any().then_some(RIDER_SQUARES))
        .max()
        .unwrap_or(0);
    let shown = CellSet::of(board.cells.cells().filter(|&cell| distance(cell) <= radius));
    Some(Diagram { caption, anchor: trace.anchor, body: trace.body, marks, shown })
}

/// The squares that some paths use from one place.
struct Trace<'a> {
    rules: &'a Rules,
    kind: &'a Kind,
    anchor: Cell,
    body: CellSet,
    by_marker: [CellSet; 6],
    /// Squares that only the third or a later step of an unlimited rider comes to.
    ridden: CellSet,
    near: CellSet,
    followed: usize,
    steps: usize,
}

impl<'a> Trace<'a> {
    fn new(rules: &'a Rules, kind: &'a Kind, paths: &[&Path], anchor: Cell) -> Self {
        let (body, none) = (kind.body(&rules.board, 0, anchor).unwrap_or_default(), CellSet::EMPTY);
        let mut trace = Trace {
            rules,
            kind,
            anchor,
            body,
            by_marker: [none; 6],
            ridden: none,
            near: none,
            followed: 0,
            steps: 0,
        };
        trace.followed =
            paths.iter().filter(|path| trace.follow(&path.legs, anchor, false)).count();
        trace.ridden &= !trace.near;
        trace
    }

    fn squares(&self, marker: Marker) -> CellSet {
        let both = self.by_marker[Marker::Move as usize] & self.by_marker[Marker::Capture as usize];
        if marker == Marker::Either { both } else { self.by_marker[marker as usize] }
    }

    fn mark(&mut self, marker: Marker, squares: CellSet, far: bool) {
        self.by_marker[marker as usize] |= squares;
        *(if far { &mut self.ridden } else { &mut self.near }) |= squares;
    }

    /// Marks the rest of a path. Returns whether it ever lands.
    fn follow(&mut self, legs: &[Leg], from: Cell, far: bool) -> bool {
        let Some((leg, later)) = legs.split_first() else { return true };
        let (rules, kind) = (self.rules, self.kind);
        let body = |anchor| kind.body(&rules.board, 0, anchor);
        let (mut at, mut landed, mut passed) = (from, false, CellSet::EMPTY);
        for step in 1..=leg.range {
            self.steps += 1;
            let next = rules.directions[leg.step]
                .of(at)
                .filter(|&next| next != from && self.steps < STEPS);
            let Some(((next, landing), start)) =
                next.and_then(|next| Some((next, body(next)?))).zip(body(at))
            else {
                break;
            };
            passed |= leg.passed_over(&rules.directions, start, landing);
            let far = far || step > 2 && usize::from(leg.range) > rules.board.span();
            at = next;
            if leg.hop != Hop::None && step == 1 {
                self.mark(Marker::Hurdle, landing, far);
            } else if self.follow(later, next, far) {
                landed = true;
                self.mark(
                    if leg.jumps { Marker::Hurdle } else { Marker::Blocks },
                    std::mem::take(&mut passed),
                    far,
                );
                let markers = match later {
                    [] => [
                        leg.onto.empty.then_some(Marker::Move),
                        leg.onto.enemy.then_some(Marker::Capture),
                    ],
                    _ if leg.onto.enemy => [Some(Marker::Victim), None],
                    _ if leg.onto.piece => [(!leg.onto.empty).then_some(Marker::Hurdle), None],
                    _ => [Some(Marker::Blocks), None],
                };
                markers.into_iter().flatten().for_each(|marker| self.mark(marker, landing, far));
                // A piece that may stand anywhere along a slide is drawn at its first square.
                if !later.is_empty() && !leg.onto.empty {
                    break;
                }
            }
        }
        landed
    }
}
