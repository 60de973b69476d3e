//! The snapshot of a game. Users store it, so a change to its text needs a new format number.

use super::coverage::Coverage;
use crate::decision::{Halt, Rng, turns};
use crate::text::wrapped;
use crate::{Error, Game, Move, Position, limits, render};

/// How every snapshot starts.
pub const HEADING: &str = "Gambol snapshot, format ";
const BY_TURNS: &str = "Gambol snapshot, format 1";
/// For a game with too many whole turns to choose among.
const BY_DECISIONS: &str =
    "Gambol snapshot, format 2: random games are played decision by decision";
pub const RULES: &str = "== Rules";
pub const START: &str = "== Start";
pub const GAME: &str = "== Random game";
const FIRST_GAME: &str = "== Random game 1:";

const PERFT_NODES: u64 = 100_000;
const PERFT_DEPTH: u32 = 12;
const GAMES: u64 = 6;
const LONGEST_GAME: usize = 300;

/// Whether a snapshot's random games were played decision by decision.
pub fn is_by_decisions(report: &str) -> bool {
    report.starts_with(BY_DECISIONS)
}

/// The snapshot to hold against one that is `stored`. One that lists whole turns goes on doing so
/// for as long as the rules stay the same, however many there are.
pub fn report_like(
    game: &Game,
    stored: Option<&str>,
    coverage: &mut Coverage,
) -> Result<String, Error> {
    let fresh = report(game, limits::FEW_TURNS, coverage)?;
    let rules = |report: &str| {
        Some(
            report
                .split_once('\n')?
                .1
                .split_once(FIRST_GAME)?
                .0
                .lines()
                .map(str::trim_end)
                .collect::<String>(),
        )
    };
    match stored {
        Some(stored)
            if is_by_decisions(&fresh)
                && !is_by_decisions(stored)
                && rules(stored) == rules(&fresh) =>
        {
            report(game, limits::MOST_TURNS, coverage)
        }
        _ => Ok(fresh),
    }
}

/// It goes by decisions if a position of its random games has more than `most` whole turns.
pub fn report(game: &Game, most: usize, coverage: &mut Coverage) -> Result<String, Error> {
    // Moves are in the order of their texts, so the engine's own order does not matter.
    let by_turns = |position: &Position, rng: &mut Rng| {
        Ok(position.moves_up_to(most)?.and_then(|moves| rng.choose(&moves).cloned()))
    };
    let (heading, games) = match random_games(game, &by_turns)? {
        Some(games) => (BY_TURNS, games),
        None => (BY_DECISIONS, random_games(game, &by_decisions)?.unwrap_or_default()),
    };
    let (equipment, start) = (game.equipment(), game.start());
    let mut sections = vec![
        heading.to_owned(),
        format!("{RULES}\n{}", game.normal_form()),
        format!("{START}\n{}{start}", start.labelled(render::text::Labels::Snapshot, false)),
    ];
    let mut kinds: Vec<usize> = (0..equipment.kinds.len()).collect();
    kinds.sort_by_key(|&kind| &equipment.kinds[kind].name);
    for kind in kinds {
        let diagrams = render::text::moves::diagrams(game.ruleset(), kind, false);
        sections.extend(
            (!diagrams.is_empty())
                .then(|| format!("== {}\n{}", equipment.kinds[kind].name, diagrams.trim_end())),
        );
    }
    let mut counts = "== Move sequences, by length".to_owned();
    for depth in 1..=PERFT_DEPTH {
        let nodes = match turns::perft(&mut *start.game_state(), depth, PERFT_NODES) {
            Ok(nodes @ ..=PERFT_NODES) => nodes,
            // A turn that can go on for ever has no count.
            Ok(_) | Err(Halt::TooLong) => break,
            Err(halt) => return Err(game.failure(halt)),
        };
        counts += &format!("\n{depth}: {nodes}");
        if nodes == 0 {
            break;
        }
    }
    sections.push(counts);
    for (seed, position) in (1..).zip(games) {
        position.history().into_iter().for_each(|played| coverage.played(played));
        coverage.reached(&position)?;
        let moves: Vec<&str> = position.history().into_iter().map(|played| played.text()).collect();
        let result = result(&position)?;
        sections.push(format!(
            "{GAME} {seed}: {} turns\n{}\n{position}\n{result}",
            position.turns_played(),
            wrapped("", &moves.join(" "))
        ));
    }
    Ok(sections.join("\n\n") + "\n")
}

/// How a random game has ended.
pub fn result(position: &Position) -> Result<String, Error> {
    Ok(position.outcome()?.map_or("Unfinished".into(), |outcome| outcome.to_string()))
}

type Chooser<'a> = &'a dyn Fn(&Position, &mut Rng) -> Result<Option<Move>, Error>;

/// The last position of each game, unless `choose` gives up on one.
fn random_games(game: &Game, choose: Chooser) -> Result<Option<Vec<Position>>, Error> {
    let play = |seed| {
        let (mut rng, mut position) = (Rng::new(seed), game.start().after_throws(seed)?);
        for _ in 0..LONGEST_GAME {
            if !position.is_choice()? {
                break;
            }
            let Some(chosen) = choose(&position, &mut rng)? else { return Ok(None) };
            position = position.play(&chosen)?.after_throws(seed)?;
        }
        Ok(Some(position))
    };
    (1..=GAMES).map(|seed| play(seed).transpose()).collect::<Option<Result<_, Error>>>().transpose()
}

fn by_decisions(position: &Position, rng: &mut Rng) -> Result<Option<Move>, Error> {
    position.asking(|state| {
        let chosen = state.trying(|state| {
            let mut chosen = Vec::new();
            while chosen.is_empty() || state.is_mid_turn() {
                let actions = turns::spell_actions(state)?;
                let place = turns::draw_spelt(&actions, chosen.len(), rng);
                chosen.push(actions[place].1);
                turns::play(state, &[actions[place].1])?;
                if chosen.len() > limits::DECISIONS_PER_TURN {
                    return Err(Halt::TooLong);
                }
            }
            Ok(chosen)
        })?;
        Ok(Some(position.owning(turns::named(state, &chosen)?)))
    })
}
