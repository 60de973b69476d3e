//! A mover's ways, as tables for one width of set.

use super::attack_table::{AttackTable, Shift};
use super::batch::Tag;
use super::jumps::Jumps;
use crate::bits::{Bits, Cell};
use crate::engine::compiler::{Code, Mask, Movement, Mover, View};
use crate::engine::routes::Limited;
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::rules::core::{Layer, Layers};
use crate::rules::pattern::{Hop, MovePattern, Onto, Path};

#[derive(Debug)]
pub struct Generator<B> {
    /// If there are any, they do the work of `tables` for all the pieces at once.
    pub shifts: Vec<Shift<B>>,
    /// The ways that have no conditions but fixed ones.
    pub tables: Vec<AttackTable<B>>,
    /// The other ways, each by its place among the mover's.
    pub extras: Vec<(usize, Extra<B>)>,
    /// It has one square, and carries all that is beneath it.
    pub is_plain: bool,
    pub method: Method,
    /// The layers of its side, of the neutral pieces, and of those that have not moved.
    pub layers: [Layer; 3],
    /// Where it may land without capturing.
    pub ends: B,
    pub only_captures: bool,
    /// `tables` have something to offer, though that is all that is wanted.
    pub has_tabled: bool,
    /// The squares from which it has any move.
    pub starts: B,
    /// By square: from where it might capture en passant there. Empty if it never does.
    pub takers: Vec<B>,
    /// By starting square: the landings after which it can be taken en passant, and where. Empty if
    /// there are none, or if a move's two ends do not settle that.
    pub passes: Passes<B>,
    pub usual: Tag,
    pub splits: Vec<Split<B>>,
    /// A move may have another outcome than the usual one only if it starts from the first, ends on
    /// the second, or captures on the third.
    pub unusual: Option<[B; 3]>,
    pub class: u64,
    pub family: u64,
    /// Two of its outcomes may be one action.
    pub has_twins: bool,
    /// Two moves between the same squares may be one action, though they capture differently.
    pub minds_victims: bool,
}

/// The least work that is sure to find all of a mover's moves. Unless it is the general one, each
/// has the usual outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    Shifts,
    Tables,
    BigTables,
    General,
}

type Passes<B> = Vec<Box<[(Cell, B)]>>;

#[derive(Debug)]
pub enum Extra<B> {
    Tables(Vec<AttackTable<B>>),
    /// A piece of one square goes straight to any square of a set.
    Lift,
    Jumps(Jumps<B>),
    /// Only the walker can follow it. If it must capture, these may show that it cannot.
    Walk(Option<Vec<AttackTable<B>>>),
}

/// An [`Outcome`](crate::engine::compiler::Outcome).
#[derive(Debug)]
pub struct Split<B> {
    pub from: Mask<B>,
    pub to: Mask<B>,
    pub captures: Option<bool>,
    pub tag: Tag,
}

impl<B: Width> Generator<B> {
    pub fn new(engine: &Engine<B>, code: &Code, mover: &Mover) -> Self {
        let (rules, kind) = (&engine.rules, mover.kind);
        let template = |index: u32| &code.templates[index as usize];
        let narrow = |mask: &Mask| Mask { fixed: B::narrow(&mask.fixed), varying: mask.varying };
        let splits: Vec<_> = (mover.outcomes.iter())
            .map(|it| Split {
                from: narrow(&it.from),
                to: narrow(&it.to),
                captures: it.captures,
                tag: Tag::new(it.template, template(it.template)),
            })
            .collect();
        let only_captures = splits.iter().all(|split| split.captures == Some(true));
        let passes = passes(engine, mover);
        let (mut fixed, mut extras) = (Vec::new(), Vec::new());
        for (place, movement) in mover.movements.iter().enumerate() {
            let is_lifted = engine.rules.is_small(kind)
                && rules.kinds[kind].forms.len() == 1
                && movement.rule.chain.is_none()
                && !matches!(*movement.rule.pattern, MovePattern::Paths(_));
            let extra = if passes.is_none() {
                Extra::Walk(None)
            } else if is_tabled(engine, kind, movement) && movement.conditions.is_none() {
                fixed.extend(limited(engine, kind, movement));
                continue;
            } else if is_tabled(engine, kind, movement) {
                Extra::Tables(tables(engine, kind, limited(engine, kind, movement).collect()))
            } else if is_lifted {
                Extra::Lift
            } else {
                // The paths of a move that does not repeat are independent, so tables can take some.
                let is_apart = movement.rule.chain.is_none() && movement.conditions.is_none();
                let (tabled, rest): (Vec<_>, Vec<_>) = limited(engine, kind, movement)
                    .partition(|it| is_apart && engine.has_routes(kind, it.path));
                let paths: Vec<_> = rest.iter().map(|it| it.path).collect();
                let jumps = Jumps::new(engine, kind, movement, &paths)
                    .filter(|_| is_apart || code.guards.layers.is_empty());
                fixed.extend(tabled);
                let walk = || {
                    Extra::Walk(
                        only_captures.then(|| first_captures(engine, kind, movement)).flatten(),
                    )
                };
                jumps.map_or_else(walk, Extra::Jumps)
            };
            extras.push((place, extra));
        }
        let is_small = engine.rules.is_small(kind);
        // A shift costs about as much as looking one piece up.
        let pieces = rules.most_pieces(kind, mover.owner);
        let shifts = (is_small && pieces > 2)
            .then(|| Shift::all(engine, kind, &fixed, (splits[0].tag, pieces / B::WORDS.min(2))));
        let move_rules = mover.movements.iter().map(|movement| (kind, &movement.rule));
        let templates = || mover.outcomes.iter().map(|it| template(it.template));
        let describes = code.view == View::Decisions;
        let from = mover
            .movements
            .iter()
            .fold(B::EMPTY, |all, movement| all | anchors(engine, kind, movement));
        let (is_plain, takers) = (is_small && mover.portion.is_none(), engine.takers(move_rules));
        let may_capture = mover.movements.iter().any(|it| it.rule.pattern.captures());
        let unusual = unusual(engine, code, &splits, (is_small, may_capture));
        let (shifts, has_twins) =
            (shifts.flatten().unwrap_or_default(), describes && has_twins(code, &splits));
        let is_tabled = extras.is_empty() && takers.is_empty() && mover.portion.is_none();
        Generator {
            method: match is_tabled && unusual.is_none() && !has_twins {
                false => Method::General,
                true if !is_small => Method::BigTables,
                true if shifts.is_empty() => Method::Tables,
                true => Method::Shifts,
            },
            layers: [
                Layers::owner(mover.side),
                Layers::owner(rules.neutral()),
                rules.layers.unmoved.unwrap_or(Layers::OCCUPIED),
            ],
            ends: if only_captures { B::EMPTY } else { engine.board },
            has_tabled: fixed.iter().any(|it| !only_captures || it.path.captures()),
            shifts,
            tables: tables(engine, kind, fixed),
            is_plain,
            extras,
            only_captures,
            starts: from & splits.iter().fold(B::EMPTY, |all, split| all | split.from.fixed),
            takers,
            passes: passes.unwrap_or_default(),
            usual: splits[0].tag,
            unusual,
            class: templates().fold(0, |all, it| all | it.class),
            family: templates().fold(0, |all, it| all | it.family),
            has_twins,
            minds_victims: describes || templates().any(|it| it.flow.alters_board),
            splits,
        }
    }
}

fn is_tabled<B: Width>(engine: &Engine<B>, kind: KindId, movement: &Movement) -> bool {
    let MovePattern::Paths(paths) = &*movement.rule.pattern else { return false };
    let is_straight = |path: &Path| matches!(&path.legs[..], [leg] if leg.hop == Hop::None);
    movement.rule.chain.is_none()
        && paths.iter().all(|path| engine.has_routes(kind, path))
        && (movement.rule.manner.is_none()
            || engine.rules.is_small(kind) && paths.iter().all(is_straight))
}

/// The anchors from which a piece may go some way, as far as its fixed conditions say.
fn anchors<B: Width>(engine: &Engine<B>, kind: KindId, movement: &Movement) -> B {
    let from = B::narrow(&movement.from);
    if engine.rules.kinds[kind].forms.len() > 1 {
        return engine.board;
    }
    B::of(engine.board.cells().filter(|&anchor| engine.body(kind, 0, anchor).meets(from)))
}

fn limited<'a, B: Width>(
    engine: &Engine<B>,
    kind: KindId,
    movement: &'a Movement,
) -> impl Iterator<Item = Limited<'a, B>> + use<'a, B> {
    let (from, to) = (anchors(engine, kind, movement), B::narrow(&movement.to));
    movement.rule.pattern.paths().iter().map(move |path| Limited { path, from, to })
}

fn tables<B: Width>(
    engine: &Engine<B>,
    kind: KindId,
    paths: Vec<Limited<B>>,
) -> Vec<AttackTable<B>> {
    let (first, always): (Vec<_>, Vec<_>) =
        paths.into_iter().partition(|it| it.path.first_move_only);
    let groups = [always, first].into_iter().filter(|paths| !paths.is_empty());
    groups.map(|paths| AttackTable::new(engine, kind, &paths)).collect()
}

/// Tables of the legs up to the first capture, if every path has one and tables can hold them.
fn first_captures<B: Width>(
    engine: &Engine<B>,
    kind: KindId,
    movement: &Movement,
) -> Option<Vec<AttackTable<B>>> {
    let start = |path: &Path| {
        let legs = path.legs[..=path.legs.iter().position(|leg| leg.onto.enemy)?].to_vec();
        let onto = &legs.last()?.onto;
        let is_capture =
            *onto == Onto { enemy: true, ..Onto::default() } && !path.takes_en_passant();
        Some(Path { legs, ..path.clone() }).filter(|it| is_capture && engine.has_routes(kind, it))
    };
    let starts: Vec<Path> =
        movement.rule.pattern.paths().iter().map(start).collect::<Option<_>>()?;
    let paths = starts.iter().map(|path| Limited { path, from: engine.board, to: engine.board });
    (movement.rule.manner.is_none() && !starts.is_empty())
        .then(|| tables(engine, kind, paths.collect()))
}

fn unusual<B: Width>(
    engine: &Engine<B>,
    code: &Code,
    splits: &[Split<B>],
    (is_small, may_capture): (bool, bool),
) -> Option<[B; 3]> {
    let (board, usual) = (engine.board, &splits[0]);
    let is_fixed = |mask: &Mask<B>| {
        let mut fixed = code.registers.fixed_sets.iter();
        fixed.any(|(register, set)| *register == mask.varying && board.within(B::narrow(set)))
    };
    let only_captures = splits.iter().all(|split| split.captures == Some(true));
    let minds_captures = may_capture && splits.iter().any(|split| split.captures.is_some());
    if !is_fixed(&usual.from)
        || !is_fixed(&usual.to)
        || usual.captures == Some(true) && !only_captures
        || minds_captures && !is_small
    {
        return Some([board; 3]);
    }
    let starts = splits.iter().fold(B::EMPTY, |all, split| all | split.from.fixed);
    let on_capture = if may_capture && usual.captures == Some(false) { board } else { B::EMPTY };
    let mut masks = [starts & !usual.from.fixed, board & !usual.to.fixed, on_capture];
    for Split { from, to, captures, .. } in &splits[1..] {
        if from.fixed.count() < to.fixed.count() {
            masks[0] |= from.fixed;
        } else {
            masks[if *captures == Some(true) { 2 } else { 1 }] |= to.fixed;
        }
    }
    (masks.iter().any(|mask| mask.any()) || minds_captures && !only_captures).then_some(masks)
}

fn has_twins<B: Bits>(code: &Code, splits: &[Split<B>]) -> bool {
    let template = |split: &Split<B>| &code.templates[split.tag.template() as usize];
    let are_twins = |first: &Split<B>, second: &Split<B>| {
        template(first).notes != template(second).notes
            && first.from.fixed.meets(second.from.fixed)
            && first.to.fixed.meets(second.to.fixed)
            && first.captures.zip(second.captures).is_none_or(|(first, second)| first == second)
            && (template(first).promotion == template(second).promotion
                || template(first).flow.notes
                || template(second).flow.notes)
    };
    (0..splits.len()).any(|last| splits[..last].iter().any(|it| are_twins(it, &splits[last])))
}

/// `None` if a move's two ends do not settle where it can be taken en passant.
fn passes<B: Width>(engine: &Engine<B>, mover: &Mover) -> Option<Passes<B>> {
    let paths = || mover.movements.iter().flat_map(|movement| movement.rule.pattern.paths());
    if engine.rules.layers.en_passant.is_none() || !paths().any(|path| path.allows_en_passant) {
        return Some(Vec::new());
    }
    let is_settled = |movement: &Movement| {
        is_tabled(engine, mover.kind, movement) && movement.rule.manner.is_none()
    };
    if engine.rules.kinds[mover.kind].is_big() || !mover.movements.iter().all(is_settled) {
        return None;
    }
    let (mut passes, mut agree) = (vec![Vec::new(); engine.rules.board.span()], true);
    for path in paths().filter(|path| path.legs.iter().all(|leg| leg.onto.empty)) {
        let limited = Limited { path, from: engine.board, to: engine.board };
        limited.routes(engine, mover.kind, |from, route| {
            let passed = if path.allows_en_passant { route.between } else { B::EMPTY };
            agree &= (path.legs.len() == 1 || !path.allows_en_passant)
                && passes[from].iter().all(|&(to, other)| to != route.anchor || other == passed);
            passes[from].push((route.anchor, passed));
        });
    }
    let passing =
        |list: Vec<(Cell, B)>| list.into_iter().filter(|(_, passed)| passed.any()).collect();
    agree.then(|| passes.into_iter().map(passing).collect())
}
