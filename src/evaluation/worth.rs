//! What each piece is worth on each square, early and late in a game.

use super::aims::Aims;
use super::reach::{FAR, Reach};
use crate::engine::{Engine, Width};
use crate::equipment::KindId;
use crate::rules::core::Player;

/// The worth of one move's freedom, which makes a chess pawn about 100 and a knight about 320.
const MOVE: f32 = 58.0;
const LEAST: i32 = 80;
/// How many moves from a goal a race is followed.
pub const STAGES: usize = 5;
/// For a piece that needs 0, 1, 2… moves to win the game.
const NEAR_GOAL: [i32; 6] = [1500, 170, 50, 24, 12, 5];
/// The hundredths of what it will gain, for a piece that needs so many moves to be promoted.
const NEAR_PROMOTION: [i32; 6] = [0, 14, 7, 4, 2, 1];

/// One player's pieces of one kind.
pub struct Worth<B> {
    pub base: i32,
    /// By anchor: with all the pieces on the board, and with few.
    pub squares: Vec<[i32; 2]>,
    /// The anchors on which it wins the game.
    pub goal: B,
    /// The anchors from which 1, 2… moves win the game.
    pub stages: [B; STAGES],
    /// By anchor: where it can go on an empty board.
    pub landings: Vec<B>,
    /// The anchors that are worth much more than others.
    pub hot: B,
    /// To lose the last of them is to lose the game.
    pub is_indispensable: bool,
}

impl<B: Width> Worth<B> {
    /// The anchors from which one move wins the game.
    pub fn threatening(&self) -> B {
        self.stages[0]
    }
}

/// By kind.
pub fn worths<B: Width>(
    engine: &Engine<B>,
    aims: &Aims<B>,
    owner: Player,
) -> (Vec<Worth<B>>, bool) {
    let reaches: Vec<_> =
        (0..engine.rules.kinds.len()).map(|kind| Reach::new(engine, kind, owner)).collect();
    let base = |kind: KindId| {
        let freedom = reaches[kind].mean();
        // A strong piece is worth more than the sum of its moves.
        let strength = ((MOVE * freedom * (1.0 + freedom / 90.0)) as i32).clamp(LEAST, 2500);
        strength + if aims.vital.contains(&(kind, owner)) { 20 } else { 0 }
    };
    let bases: Vec<i32> = (0..reaches.len()).map(base).collect();
    let worths = reaches
        .iter()
        .enumerate()
        .map(|(kind, reach)| worth(engine, aims, (kind, owner), reach, &bases))
        .collect();
    (worths, reaches.iter().any(|reach| reach.captures))
}

fn worth<B: Width>(
    engine: &Engine<B>,
    aims: &Aims<B>,
    (kind, owner): (KindId, Player),
    reach: &Reach<B>,
    bases: &[i32],
) -> Worth<B> {
    let (rules, board, base) = (&engine.rules, &engine.rules.board, bases[kind]);
    let anchors_where = |wanted: &dyn Fn(B) -> bool| {
        B::of(engine.board.cells().filter(|&anchor| {
            engine.body(kind, 0, anchor).any() && wanted(engine.body(kind, 0, anchor))
        }))
    };
    let mut worth = Worth {
        base,
        squares: vec![[base; 2]; board.span()],
        goal: B::EMPTY,
        stages: [B::EMPTY; STAGES],
        landings: reach.landings.clone(),
        hot: B::EMPTY,
        is_indispensable: aims.indispensable.contains(&(kind, owner)),
    };
    let widest =
        engine.board.cells().map(|anchor| reach.range(anchor)).max().unwrap_or(0).max(1) as f32;
    let is_runner =
        reach.captures && aims.goals.iter().any(|goal| (goal.0, goal.1) == (kind, owner));
    let homes: Vec<_> = rules
        .start
        .pieces
        .iter()
        .filter(|piece| (piece.kind, piece.owner) == (kind, owner))
        .map(|piece| board.coord(piece.anchor))
        .collect();
    for anchor in engine.board.cells() {
        let (file, rank) = board.coord(anchor);
        let inward = |place: i32, size: i32, wraps: bool| {
            if wraps { 0.5 } else { 1.0 - (2 * place + 1 - size).abs() as f32 / size as f32 }
        };
        let (across, along) = (
            inward(file, board.width, board.wraps_files),
            inward(rank, board.height, board.wraps_ranks),
        );
        let (central, open) = (across + along - 1.0, reach.range(anchor) as f32 / widest - 0.75);
        let [early, late] = if rules.powers[kind].royal {
            // It hides in a corner of its own side, until there is little left to fear.
            let strayed =
                homes.iter().map(|home| (home.1 - rank).abs()).min().unwrap_or(0).min(4) as f32;
            [-28.0 * strayed - 45.0 * across.max(0.35), 35.0 * central]
        } else if widest <= 4.0 {
            [if is_runner { 58.0 } else { 26.0 } * across * along, 0.0]
        } else {
            let undeveloped = if homes.contains(&(file, rank)) && base < 400 { 12.0 } else { 0.0 };
            let keen = if base < 400 { 1.0 } else { 0.25 };
            [keen * (22.0 * central + 30.0 * open) - undeveloped, 14.0 * central + 20.0 * open]
        };
        worth.squares[anchor] = [base + early as i32, base + late as i32];
    }
    let mut add = |distances: &[i32], bonus: &dyn Fn(i32) -> [i32; 2]| {
        for (square, &distance) in worth.squares.iter_mut().zip(distances) {
            *square = [0, 1].map(|phase| square[phase] + bonus(distance)[phase]);
        }
    };
    let from = |table: &[i32; 6], distance: i32| table.get(distance as usize).copied().unwrap_or(0);
    let promotions = rules.powers[kind].promotions.iter().filter(|(player, ..)| *player == owner);
    if let Some(&(_, zone, promoted)) = promotions
        .max_by_key(|&&(_, zone, promoted)| (bases[promoted], crate::bits::Bits::count(zone)))
    {
        let (goal, gain) =
            (anchors_where(&|body| body.meets(B::narrow(&zone))), (bases[promoted] - base).max(0));
        add(&reach.distances(goal), &|distance| {
            [
                from(&NEAR_PROMOTION, distance) * gain / 300,
                from(&NEAR_PROMOTION, distance) * gain / 100,
            ]
        });
        worth.hot |= goal;
    }
    for &(.., zone, all) in aims.goals.iter().filter(|goal| (goal.0, goal.1) == (kind, owner)) {
        let goal = anchors_where(&|body| if all { body.within(zone) } else { body.meets(zone) });
        let distances = reach.distances(goal);
        if all {
            // The far end of a goal is filled first, or the pieces there shut the others out.
            let depths = reach.distances(engine.board & !goal);
            add(&distances, &|distance| {
                [if distance < FAR { -10 * distance - distance * distance / 3 } else { -400 }; 2]
            });
            add(&depths, &|depth| [if depth < FAR { 8 * depth } else { 0 }; 2]);
            continue;
        }
        add(&distances, &|distance| [from(&NEAR_GOAL, distance); 2]);
        worth.goal |= goal;
        for (stage, moves) in worth.stages.iter_mut().zip(1..) {
            *stage |= B::of(engine.board.cells().filter(|&anchor| distances[anchor] == moves));
        }
        worth.hot |= goal;
    }
    // A piece that stands where an enemy wants to go guards that place and those before it.
    let contested = aims
        .goals
        .iter()
        .filter(|goal| goal.1 != owner && !goal.3)
        .fold(B::EMPTY, |all, goal| all | goal.2);
    for anchor in contested.cells().filter(|_| reach.captures) {
        worth.squares[anchor] = worth.squares[anchor].map(|value| value + 22);
    }
    worth
}
