//! Bounds on the number of a game's positions, to decide whether listing them is worth trying.

use rustc_hash::FxHashMap;

use crate::engine::random::Rng;
use crate::engine::{Engine, Judging, Moves, State, Width};
use crate::rules::Role;

/// No table holds a position in less.
pub const LEAST_BYTES: f64 = 16.0;
const GAMES: usize = 60_000;
const TURNS: usize = 40;
const WORK: usize = 60_000_000;

/// Very probably too low a figure, from how seldom random games meet in the same position.
pub fn fewest_positions<B: Width>(engine: &Engine<B>, root: &State<B>) -> f64 {
    let (mut rng, mut moves, mut work) = (Rng::new(0), Moves::default(), 0);
    let mut visits: Vec<FxHashMap<u64, u32>> = vec![FxHashMap::default(); TURNS];
    for _ in 0..GAMES {
        let mut state = root.clone();
        for visited in &mut visits {
            *visited.entry(engine.key(&state)).or_default() += 1;
            if work > WORK
                || !matches!(engine.expand(&state, Judging::TIMELESS, &mut moves), Ok(None))
            {
                break;
            }
            work += moves.len() + 20 * moves.successors().len();
            state = engine.play(&state, &moves, rng.below(moves.len()));
        }
    }
    let estimate = |visited: &FxHashMap<u64, u32>| {
        let pairs = |count: f64| count * (count - 1.0) / 2.0;
        let meetings: f64 = visited.values().map(|&count| pairs(count.into())).sum();
        pairs(visited.values().sum::<u32>().into()) / (2.0 * meetings + 4.0)
    };
    // A position that can come at two different turns must not be counted at both.
    let recurs = visits.windows(3).any(|turns| {
        turns[0].keys().any(|key| turns[1].contains_key(key) || turns[2].contains_key(key))
    });
    visits.iter().map(estimate).fold(0.0, |all, one| if recurs { one.max(all) } else { all + one })
}

/// Roughly the most positions that there can be, from the number of ways to lay out the pieces.
pub fn most_positions<B: Width>(engine: &Engine<B>, state: &State<B>) -> f64 {
    let (rules, cells) = (&engine.rules, f64::from(engine.board.count()));
    let counters = rules.counters.iter().filter(|counter| counter.role == Role::Plain).count();
    let extras = rules.players.len() as f64 * 2f64.powi(counters as i32);
    if rules.adds_pieces {
        let smallest = rules.kinds.iter().map(|kind| kind.forms[0].len()).min().unwrap_or(1);
        return extras
            * (1.0 + rules.players.len() as f64)
                .powf(f64::from((engine.board & !state.occupied()).count()) / smallest as f64);
    }
    let mut groups: FxHashMap<_, u32> = FxHashMap::default();
    let waiting = rules.players.iter().zip(&rules.placements).enumerate().flat_map(
        |(owner, (seat, placements))| {
            placements
                .iter()
                .rev()
                .take(seat.waiting.map_or(0, |slot| state.counters[slot] as usize))
                .map(move |placement| (placement.kind, owner))
        },
    );
    engine
        .pieces(state, engine.board)
        .map(|piece| (piece.kind, piece.owner))
        .chain(waiting)
        .for_each(|group| *groups.entry(group).or_default() += 1);
    let move_rules = |(&(kind, _), &count): (&(usize, usize), &u32)| {
        (0..count)
            .map(|laid| {
                (cells - f64::from(laid)) * rules.kinds[kind].forms.len() as f64
                    / f64::from(laid + 1)
            })
            .product::<f64>()
    };
    let mut move_rules: Vec<f64> = groups.iter().map(move_rules).collect();
    move_rules.sort_by(f64::total_cmp);
    extras * move_rules.iter().product::<f64>()
}
