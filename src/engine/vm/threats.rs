//! Who could attack a square, looked up from that square.

use std::sync::OnceLock;

use super::strays::Strays;
use crate::bits::{Bits, Cell};
use crate::engine::compiler::touching;
use crate::engine::routes::Limited;
use crate::engine::{Engine, State, Width};
use crate::equipment::KindId;
use crate::rules::core::{Cells, Layer, Layers, MoveRule, Player, SELF, Test};
use crate::rules::pattern::{MovePattern, Path};

/// Tables of attacks, which are built when they are first asked for.
#[derive(Debug)]
pub struct Attacks<B> {
    /// By player.
    threats: OnceLock<Vec<Threats<B>>>,
    /// Nothing but an attack captures a royal piece, and any attack does.
    pub checks_are_attacks: bool,
}

impl<B: Width> Attacks<B> {
    pub fn new(engine: &Engine<B>) -> Self {
        let rules = &engine.rules;
        let checks_are_attacks = !rules.checks_by_steps
            && rules.capture_rule.is_none()
            && rules.powers.iter().all(|kind| !kind.royal || kind.capturable.is_empty());
        Attacks { threats: OnceLock::new(), checks_are_attacks }
    }

    #[inline(always)]
    pub fn threats(&self, engine: &Engine<B>) -> &[Threats<B>] {
        self.threats.get_or_init(|| {
            (0..engine.rules.players.len()).map(|it| Threats::new(engine, it)).collect()
        })
    }

    /// By player, if no kind is a stray.
    #[inline(always)]
    pub fn complete(&self, engine: &Engine<B>) -> Option<&[Threats<B>]> {
        Some(self.threats(engine)).filter(|all| all.iter().all(|it| it.strays.is_empty()))
    }

    /// By player, if a royal piece of `player` on one of `squares` is in check exactly when they say that it is attacked.
    #[inline(always)]
    pub fn checks(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        player: Player,
        squares: B,
    ) -> Option<&[Threats<B>]> {
        self.checks_are_attacks.then(|| self.dangers(engine, state, player, squares))?
    }

    /// The same, if it is in check only when they say so, though perhaps not always then.
    #[inline(always)]
    pub fn dangers(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        player: Player,
        squares: B,
    ) -> Option<&[Threats<B>]> {
        let tells = |it: &Threats<B>| {
            it.player == player || it.strays.bearing_on(engine, state, squares).is_empty()
        };
        (!engine.rules.checks_by_steps)
            .then(|| self.threats(engine))
            .filter(|all| all.iter().all(tells))
    }
}

/// One player's attacks, but for those of their strays.
#[derive(Debug)]
pub struct Threats<B> {
    player: Player,
    attackers: Vec<Attacker<B>>,
    pub strays: Strays<B>,
    /// Some attacker captures only one kind.
    is_choosy: bool,
    /// By square, worked out when that square is first asked about.
    targets: Vec<OnceLock<Box<[Approach<B>]>>>,
}

/// A kind's capturing paths, each with the squares that it may start from and end on.
#[derive(Debug)]
struct Attacker<B> {
    kind: KindId,
    /// The only kind that these paths capture, if there is one.
    against: Option<KindId>,
    paths: Vec<(Path, B, B)>,
    /// By anchor: all that it attacks on an empty board.
    range: Vec<B>,
}

/// The ways in which one attacker can come at one square.
#[derive(Debug)]
struct Approach<B> {
    sources: B,
    /// The sources from which nothing can stop it.
    direct: B,
    layer: Layer,
    against: Option<KindId>,
    /// Where each source's threats start, in the order of the sources, and where the last end.
    starts: Box<[u32]>,
    threats: Box<[Threat<B>]>,
}

#[derive(Clone, Copy, Debug)]
pub struct Threat<B> {
    pub source: Cell,
    /// It holds if exactly `screens` of these squares are occupied…
    pub between: B,
    pub screens: u32,
    /// …and a big attacker has no friend on these, the rest of its landing.
    pub landing: B,
}

impl<B: Bits> Threat<B> {
    #[inline(always)]
    pub fn holds(&self, occupied: B, friends: B) -> bool {
        (self.between & occupied).count() == self.screens && !self.landing.meets(friends)
    }

    /// Whether it holds, or one more or one fewer occupied square could make it.
    #[inline(always)]
    pub fn is_live(&self, occupied: B) -> bool {
        (self.between & occupied).count().abs_diff(self.screens) <= 1
    }
}

/// The fixed squares that a way may start from and end on, if its conditions are only that.
fn fixed_limits<B: Width>(
    engine: &Engine<B>,
    kind: KindId,
    move_rule: &MoveRule,
    to: &Cells,
) -> Option<(B, B)> {
    let from = if move_rule.when == Test::Const(true) {
        engine.board
    } else {
        B::narrow(&touching(&move_rule.when, SELF)?)
    };
    Some((
        B::of(engine.board.cells().filter(|&anchor| engine.body(kind, 0, anchor).meets(from))),
        B::narrow(&to.as_constant()?),
    ))
}

impl<B: Width> Attacker<B> {
    /// One for each run of a kind's rules that capture the same kinds. `None` if one is beyond these tables.
    fn of_kind(engine: &Engine<B>, player: Player, kind: KindId) -> Option<Vec<Self>> {
        let (rules, mut attackers) = (&engine.rules, Vec::<Self>::new());
        let move_rules = &rules.powers[kind].move_rules[player];
        for move_rule in move_rules.iter().filter(|it| it.pattern.captures()) {
            let enemy_kind = |&prey: &KindId| {
                let theirs = Cells::Layer(rules.layers.kind(prey))
                    .and(Cells::Layer(Layers::owner(player ^ 1)));
                rules.players.len() == 2 && move_rule.to == theirs && !rules.kinds[kind].is_big()
            };
            let (against, anywhere) =
                ((0..rules.kinds.len()).find(enemy_kind), Cells::constant(rules.board.cells));
            let (from, to) = fixed_limits(
                engine,
                kind,
                move_rule,
                if against.is_some() { &anywhere } else { &move_rule.to },
            )
            .filter(|_| move_rule.chain.is_none() && move_rule.manner.is_none())
            .filter(|_| *move_rule.pattern != MovePattern::Direct)?;
            if attackers.last().is_none_or(|last| last.against != against) {
                let range = vec![B::EMPTY; rules.board.span()];
                attackers.push(Attacker { kind, against, paths: Vec::new(), range });
            }
            let attacker = attackers.last_mut()?;
            for path in move_rule
                .pattern
                .paths()
                .iter()
                .filter(|path| path.legs.iter().any(|leg| leg.onto.enemy))
            {
                if path.first_move_only || !engine.has_routes(kind, path) {
                    return None;
                }
                Limited { path, from, to }
                    .routes(engine, kind, |anchor, route| attacker.range[anchor] |= route.body);
                attacker.paths.push((path.clone(), from, to));
            }
        }
        Some(attackers)
    }
}

impl<B: Width> Threats<B> {
    fn new(engine: &Engine<B>, player: Player) -> Self {
        let (mut attackers, mut strays) = (Vec::new(), Vec::new());
        for kind in 0..engine.rules.kinds.len() {
            match Attacker::of_kind(engine, player, kind) {
                Some(found) => attackers.extend(found),
                None => strays.push(kind),
            }
        }
        Threats {
            player,
            is_choosy: attackers.iter().any(|attacker| attacker.against.is_some()),
            attackers,
            strays: Strays::new(engine, player, strays),
            targets: (0..engine.rules.board.span()).map(|_| OnceLock::new()).collect(),
        }
    }

    /// Each kind that captures, with all that it attacks from each anchor of an empty board.
    pub fn ranges(&self) -> impl Iterator<Item = (KindId, &[B])> {
        self.attackers.iter().map(|attacker| (attacker.kind, &attacker.range[..]))
    }

    #[cold]
    fn approaches(&self, engine: &Engine<B>, target: Cell) -> Box<[Approach<B>]> {
        let approach = |attacker: &Attacker<B>| {
            let (kind, square) = (attacker.kind, B::single(target));
            let (mut sources, mut direct, mut starts, mut threats) =
                (B::EMPTY, B::EMPTY, vec![0], Vec::new());
            for source in engine.board.cells().filter(|&source| attacker.range[source].has(target))
            {
                let own = engine.body(kind, 0, source);
                let paths = attacker.paths.iter().filter(|(_, from, _)| from.has(source));
                for (path, _, to) in
                    paths.filter(|(path, ..)| engine.may_reach(kind, path, source, target))
                {
                    engine.routes(kind, path, source, &mut |route| {
                        if route.body.within(*to)
                            && (route.body & !own & !route.between).has(target)
                        {
                            let threat = Threat {
                                source,
                                between: route.between,
                                screens: route.screens,
                                landing: route.body & !own & !square,
                            };
                            direct |= if (threat.between | threat.landing).is_empty()
                                && threat.screens == 0
                            {
                                B::single(source)
                            } else {
                                B::EMPTY
                            };
                            threats.push(threat);
                        }
                    });
                }
                sources |= B::single(source);
                starts.push(threats.len() as u32);
            }
            Approach {
                sources,
                direct,
                layer: engine.rules.layers.kind(kind),
                against: attacker.against,
                starts: starts.into(),
                threats: threats.into(),
            }
        };
        self.attackers.iter().map(approach).filter(|approach| approach.sources.any()).collect()
    }

    /// The anchors of the player's pieces, and the squares that block a big one from landing.
    #[inline(always)]
    pub fn forces(&self, engine: &Engine<B>, state: &State<B>) -> (B, B) {
        let own = state.owned_by(self.player);
        (engine.anchors(state, own), own | state.owned_by(engine.rules.neutral()))
    }

    #[inline(always)]
    fn approaches_to(&self, engine: &Engine<B>, target: Cell) -> &[Approach<B>] {
        self.targets[target].get_or_init(|| self.approaches(engine, target))
    }

    /// Visits each threat to an enemy of kind `victim` on `target` that has an attacker in place.
    #[inline(always)]
    pub fn each(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        target: Cell,
        victim: Option<KindId>,
        mut visit: impl FnMut(&Threat<B>),
    ) {
        let (anchors, _) = self.forces(engine, state);
        for approach in self.approaches_to(engine, target) {
            let present = approach.sources & state.layers[approach.layer] & anchors;
            if present.any() && approach.against.is_none_or(|only| Some(only) == victim) {
                present
                    .cells()
                    .for_each(|source| approach.from(source).iter().for_each(&mut visit));
            }
        }
    }

    /// Whether an enemy of kind `victim` on `target` could be captured, if `occupied` were so.
    #[inline(always)]
    pub fn attacks(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        target: Cell,
        victim: Option<KindId>,
        occupied: B,
    ) -> bool {
        let (anchors, friends) = self.forces(engine, state);
        for approach in self.approaches_to(engine, target) {
            let present = approach.sources & state.layers[approach.layer] & anchors;
            if present.any() && approach.against.is_none_or(|only| Some(only) == victim) {
                let holds = |source| {
                    approach.from(source).iter().any(|threat| threat.holds(occupied, friends))
                };
                if present.meets(approach.direct) || present.cells().any(holds) {
                    return true;
                }
            }
        }
        false
    }

    /// The squares of `care` that the player attacks. With `all_or_none`, it stops at one that is not.
    #[inline]
    pub fn attacked(&self, engine: &Engine<B>, state: &State<B>, care: B, all_or_none: bool) -> B {
        let mut attacked = B::EMPTY;
        for cell in care.cells() {
            let victim = self.victim_on(engine, state, cell);
            if self.attacks(engine, state, cell, victim, state.occupied()) {
                attacked |= B::single(cell);
            } else if all_or_none {
                break;
            }
        }
        attacked
    }

    /// The squares on which one piece, by coming or going, could make or break an attack on `targets`.
    pub fn lines_to(&self, engine: &Engine<B>, state: &State<B>, targets: B) -> B {
        let mut lines = B::EMPTY;
        for cell in targets.cells() {
            self.each(engine, state, cell, self.victim_on(engine, state, cell), |threat| {
                if threat.is_live(state.occupied()) {
                    lines |= threat.between;
                }
            });
        }
        lines
    }

    /// The kind of the enemy on a square, if that matters to any attacker.
    #[inline(always)]
    fn victim_on(&self, engine: &Engine<B>, state: &State<B>, cell: Cell) -> Option<KindId> {
        let is_enemy = self.is_choosy && engine.enemies(state, self.player).has(cell);
        is_enemy.then(|| engine.piece_at(state, cell).kind)
    }
}

impl<B: Bits> Approach<B> {
    #[inline(always)]
    fn from(&self, source: Cell) -> &[Threat<B>] {
        let place = (self.sources & B::single(source).through_lowest()).count() as usize;
        &self.threats[self.starts[place - 1] as usize..self.starts[place] as usize]
    }
}
