//! The snapshot of a game. Users store it, so a change to its text needs a new format number.

use super::coverage::Coverage;
use crate::engine::random::Rng;
use crate::text::wrapped;
use crate::{Error, Game, render};

pub const HEADING: &str = "Gambol snapshot, format 1";

const PERFT_NODES: u64 = 100_000;
const PERFT_DEPTH: u32 = 12;
const GAMES: u64 = 6;
const LONGEST_GAME: usize = 300;

pub fn report(game: &Game, coverage: &mut Coverage) -> Result<String, Error> {
    let (rules, start) = (game.rules(), game.start());
    let mut sections = vec![
        HEADING.to_owned(),
        format!("== Rules\n{}", game.normal_form()),
        format!("== Start\n{}{start}", start.labelled(render::text::Labels::Snapshot, false)),
    ];
    let mut kinds: Vec<usize> = (0..rules.kinds.len()).collect();
    kinds.sort_by_key(|&kind| &rules.kinds[kind].name);
    for kind in kinds {
        let diagrams = render::text::moves::diagrams(rules, kind, false);
        sections.extend(
            (!diagrams.is_empty())
                .then(|| format!("== {}\n{}", rules.kinds[kind].name, diagrams.trim_end())),
        );
    }
    let mut counts = "== Move sequences, by length".to_owned();
    for depth in 1..=PERFT_DEPTH {
        let Some(nodes) = start.perft_up_to(depth, PERFT_NODES)? else { break };
        counts += &format!("\n{depth}: {nodes}");
        if nodes == 0 {
            break;
        }
    }
    sections.push(counts);
    for seed in 1..=GAMES {
        let (mut rng, mut position) = (Rng::new(seed), start.clone());
        // Moves are in the order of their texts, so the engine's own order does not matter.
        for _ in 0..LONGEST_GAME {
            let Some(chosen) = rng.choose(&position.moves()?).cloned() else { break };
            coverage.played(&chosen);
            position = position.play(&chosen)?;
        }
        coverage.reached(&position)?;
        let moves: Vec<&str> = position.history().into_iter().map(|played| played.text()).collect();
        let result = position.outcome()?.map_or("Unfinished".into(), |outcome| outcome.to_string());
        sections.push(format!(
            "== Random game {seed}: {} turns\n{}\n{position}\n{result}",
            moves.len(),
            wrapped("", &moves.join(" "))
        ));
    }
    Ok(sections.join("\n\n") + "\n")
}
