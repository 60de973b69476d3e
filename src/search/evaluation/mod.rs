//! How good a position is, judged by what the rules make matter: the worth of the pieces where they
//! stand, freedom to move, and progress towards each end rule.

mod aims;
mod race;
mod reach;
mod trapped;
mod worth;

use crate::engine::{Engine, Judging, Moves, State, Step, Width};
use crate::rules::Role;
use crate::rules::core::{Layer, Player, Slot};
use aims::Aims;
use race::Race;
use trapped::TrappedMobility;
use worth::Worth;

/// The share of the starting material, in 256ths, is how early in the game it is.
const EARLIEST: i32 = 256;
const TEMPO: i32 = 10;

pub struct Evaluator<B> {
    /// By player, then by kind.
    worths: Vec<Vec<Worth<B>>>,
    /// By player: the counters of the hand, each with what a piece there is worth.
    hands: Vec<Vec<(Slot, i32)>>,
    /// By player: the squares that a sharp move may end on without capturing.
    hot: Vec<B>,
    /// By player: the layers and squares of the enemy pieces that would be about to win.
    threats: Vec<Vec<(Layer, B)>>,
    trapped: Vec<TrappedMobility<B>>,
    races: Vec<Race<B>>,
    /// By square: those within two steps of it on the page.
    surroundings: Vec<B>,
    material: i32,
    /// The first player's lead in material at the start, which the game's author thought fair.
    handicap: i32,
    /// The first player's lead in hunts and races at the start, which is taken to be fair too.
    opening_pursuit: i32,
    /// The worth of one more legal move, in sixteenths.
    mobility: i32,
    has_captures: bool,
    /// It says enough of a position to guide alpha-beta. If not, random games say more.
    pub is_informed: bool,
    pub repetition_draws: bool,
}

impl<B: Width> Evaluator<B> {
    pub fn new(engine: &Engine<B>) -> Self {
        let (rules, aims) = (&engine.rules, Aims::new(engine));
        let players = || 0..rules.players.len();
        let (worths, captures): (Vec<_>, Vec<_>) =
            players().map(|owner| worth::worths(engine, &aims, owner)).unzip();
        let has_captures = captures.contains(&true);
        let hand = |player: Player| {
            let slots = rules
                .counters
                .iter()
                .enumerate()
                .filter(|(_, counter)| counter.owner == Some(player));
            slots
                .filter_map(|(slot, counter)| {
                    if let Role::Hand(kind) = counter.role {
                        Some((slot, worths[player][kind].base * 11 / 10))
                    } else {
                        None
                    }
                })
                .collect()
        };
        let threats = |player: Player| {
            let enemies = players()
                .filter(move |&enemy| enemy != player)
                .flat_map(|enemy| worths[enemy].iter().enumerate());
            enemies
                .filter(|(_, worth)| worth.threatening().any())
                .map(|(kind, worth)| (rules.layers.kind(kind), worth.threatening()))
                .collect()
        };
        let near = |cell| {
            let (file, rank) = rules.board.coord(cell);
            B::narrow(
                &rules
                    .board
                    .select(|other| (other.0 - file).abs() <= 2 && (other.1 - rank).abs() <= 2),
            )
        };
        let trapped = aims.vital.iter().filter(|&&(kind, _)| rules.is_hunted(kind));
        let race = |owner: Player| {
            let kinds = worths[owner].iter().enumerate();
            let opposed = captures.len() == 2 && captures[owner ^ 1] && engine.has_cover();
            kinds.filter(move |(_, worth)| opposed && worth.threatening().any()).map(
                move |(kind, worth)| Race { kind, owner, goal: worth.goal, stages: worth.stages },
            )
        };
        let material = |player: Player| -> i32 {
            let standing = rules
                .start
                .pieces
                .iter()
                .filter(|piece| piece.owner == player)
                .map(|piece| piece.kind);
            let kinds = standing.chain(
                rules.placements.get(player).into_iter().flatten().map(|placement| placement.kind),
            );
            let held = (0..rules.kinds.len())
                .filter_map(|kind| Some((kind, rules.start.counters[rules.hand(player, kind)?])));
            kinds
                .map(|kind| (kind, 1))
                .chain(held)
                .filter_map(|(kind, count)| Some(worths.get(player)?[kind].base * count.min(100)))
                .sum()
        };
        let races: Vec<_> = players().flat_map(race).collect();
        let mut evaluator = Evaluator {
            hands: players().map(hand).collect(),
            hot: players()
                .map(|player| {
                    let thresholds =
                        races.iter().filter(|race| race.owner == player).map(|race| race.stages[0]);
                    worths[player]
                        .iter()
                        .map(|worth| worth.hot)
                        .chain(thresholds)
                        .fold(B::EMPTY, |all, squares| all | squares)
                })
                .collect(),
            threats: players().map(threats).collect(),
            trapped: trapped
                .map(|&(kind, owner)| TrappedMobility {
                    kind,
                    owner,
                    landings: worths[owner][kind].landings.clone(),
                })
                .collect(),
            surroundings: (0..rules.board.span()).map(near).collect(),
            material: (material(0) + material(1)).max(1),
            handicap: material(0) - material(1),
            mobility: if !has_captures {
                100
            } else if races.is_empty() {
                40
            } else {
                80
            },
            is_informed: !aims.has_patterns || has_captures,
            repetition_draws: rules
                .ends
                .iter()
                .all(|end| !end.minds_repetition() || end.only_draws()),
            opening_pursuit: 0,
            has_captures,
            races,
            worths,
        };
        if rules.players.len() == 2 {
            evaluator.opening_pursuit = evaluator.pursuit(engine, &engine.state(&rules.start));
        }
        evaluator
    }

    /// A player's pieces: their worth early and late, and their bare material.
    #[inline(always)]
    fn forces(&self, engine: &Engine<B>, state: &State<B>, player: Player) -> [i32; 3] {
        let (anchors, mut totals) = (engine.anchors(state, state.owned_by(player)), [0; 3]);
        for (kind, worth) in self.worths[player].iter().enumerate() {
            for anchor in (engine.of_kind(state, kind) & anchors).cells() {
                let [early, late] = worth.squares[anchor];
                totals = [totals[0] + early, totals[1] + late, totals[2] + worth.base];
            }
        }
        let held: i32 = self.hands[player]
            .iter()
            .map(|&(slot, worth)| state.counters[slot].min(100) * worth)
            .sum();
        totals.map(|total| total + held)
    }

    pub fn standing(&self, engine: &Engine<B>, state: &State<B>, player: Player) -> i32 {
        self.forces(engine, state, player)[0]
    }

    pub fn material_lead(&self, engine: &Engine<B>, state: &State<B>, player: Player) -> i32 {
        self.standing(engine, state, player) - self.standing(engine, state, player ^ 1)
    }

    /// The lead of the player to move, who is one of two and has this many moves.
    pub fn value(
        &self,
        engine: &Engine<B>,
        state: &State<B>,
        moves: usize,
        spare: &mut Moves<B>,
    ) -> i32 {
        crate::cpu::tuned(
            #[inline(always)]
            || {
                let (mover, other) = (state.mover(), state.mover() ^ 1);
                let (ours, theirs) =
                    (self.forces(engine, state, mover), self.forces(engine, state, other));
                let early = (EARLIEST * (4 * (ours[2] + theirs[2]) - self.material)
                    / (3 * self.material))
                    .clamp(0, EARLIEST);
                let mut lead = ((ours[0] - theirs[0]) * early
                    + (ours[1] - theirs[1]) * (EARLIEST - early))
                    / EARLIEST;
                // The side that is ahead gains by exchanges.
                let handicap = if mover == 0 { self.handicap } else { -self.handicap };
                lead += (ours[2] - theirs[2] - handicap) * (EARLIEST - early) / (6 * EARLIEST)
                    - handicap;
                lead += self.pressure(engine, state, mover, early)
                    - self.pressure(engine, state, other, early);
                let pursuit = self.pursuit(engine, state) - self.opening_pursuit;
                lead += if mover == 0 { pursuit } else { -pursuit };
                let is_compelled = engine.is_checked(state) || engine.must_capture_ever();
                if !is_compelled
                    && engine
                        .expand(&engine.as_turn_of(state, other), Judging::TIMELESS, spare)
                        .is_ok()
                {
                    lead += self.freedom(moves) - self.freedom(spare.len());
                }
                lead + TEMPO
            },
        )
    }

    /// Each further move is worth less than the one before.
    #[inline(always)]
    fn freedom(&self, moves: usize) -> i32 {
        (self.mobility as f32 * 0.7 * (moves as f32).sqrt()) as i32
    }

    /// How hard `player` presses on the enemy's royal piece.
    #[inline(always)]
    fn pressure(&self, engine: &Engine<B>, state: &State<B>, player: Player, early: i32) -> i32 {
        let (own, mut pressure) = (state.owned_by(player), 0);
        for royal in engine.royals(state, player ^ 1).cells().take(1) {
            let (around, enemies) = (self.surroundings[royal], state.owned_by(player ^ 1));
            let (attackers, guards) =
                ((around & own).count() as i32, (around & enemies).count().min(7) as i32);
            pressure += 12 * attackers - 5 * guards * early / EARLIEST;
        }
        pressure
    }

    /// The first player's lead in hunts and races, which turn on the squares attacked.
    #[inline(always)]
    fn pursuit(&self, engine: &Engine<B>, state: &State<B>) -> i32 {
        if self.trapped.is_empty() && self.races.is_empty() {
            return 0;
        }
        let covers = [engine.cover(state, 0), engine.cover(state, 1)];
        let signed = |owner: Player, worth: i32| if owner == 0 { worth } else { -worth };
        let mut lead = 0;
        for trapped in &self.trapped {
            lead +=
                signed(trapped.owner, trapped.liberty(engine, state, covers[trapped.owner ^ 1][0]));
        }
        for race in &self.races {
            lead += signed(race.owner, race.prospects(engine, state, &covers));
        }
        lead
    }

    pub fn has_races(&self) -> bool {
        !self.races.is_empty()
    }

    /// Whether a move brings a runner to within one move of its goal.
    #[inline(always)]
    pub fn nears_goal(&self, player: Player, step: Step<B>) -> bool {
        self.races.iter().any(|race| race.owner == player && race.stages[0].has(step.to.into()))
    }

    /// The squares on which a quiet move could stand in the way of a runner that is about to win.
    pub fn last_defences(&self, engine: &Engine<B>, state: &State<B>) -> B {
        let mut races = self
            .races
            .iter()
            .filter(|race| race.owner != state.mover() && !engine.rules.has_royals());
        let near = |race: &Race<B>| {
            let runners =
                engine.of_kind(state, race.kind) & state.owned_by(race.owner) & race.stages[0];
            runners.cells().next().map(|runner| self.worths[race.owner][race.kind].landings[runner])
        };
        races.find_map(near).unwrap_or(!B::EMPTY)
    }

    /// What a move gains at once, how much of that is captured, and the worth of the piece that moves.
    #[inline(always)]
    pub fn exchange(&self, engine: &Engine<B>, state: &State<B>, step: Step<B>) -> (i32, i32, i32) {
        let Some((kind, becomes, travels)) = engine.actor(state, step) else { return (0, 0, 0) };
        let (mover, worths) = (state.mover(), &self.worths[state.mover()]);
        let left = if travels {
            worths[kind].squares[usize::from(step.from)][0]
        } else {
            worths[kind].base
        };
        let victims =
            (step.victims | engine.body(kind, 0, step.to.into())) & engine.enemies(state, mover);
        let mut taken = 0;
        if victims.any() && travels {
            for (prey, worth) in self.worths[mover ^ 1].iter().enumerate() {
                let hit = engine
                    .anchors(state, engine.whole(state, victims & engine.of_kind(state, prey)));
                taken += hit.cells().map(|anchor| worth.squares[anchor][0].max(1)).sum::<i32>();
            }
        }
        (worths[becomes].squares[usize::from(step.to)][0] - left + taken, taken, worths[kind].base)
    }

    pub fn hot_squares(&self, player: Player) -> B {
        self.hot[player]
    }

    /// Whether an enemy of the player to move is one move from a goal.
    #[inline(always)]
    pub fn is_threatened(&self, state: &State<B>) -> bool {
        self.threats[state.mover()].iter().any(|&(layer, squares)| {
            (state.layers[layer] & squares).meets(state.owned_by(state.mover() ^ 1))
        })
    }

    /// Whether having to move is surely no burden, as it can be with few moves or pieces.
    #[inline(always)]
    pub fn is_roomy(&self, state: &State<B>, moves: usize) -> bool {
        self.has_captures && moves >= 14 && state.owned_by(state.mover()).count() > 2
    }
}
