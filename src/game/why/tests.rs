//! The stories that the plain evaluator tells are held to the compiled rules' moves and results.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::bits::Bits;
use crate::game::files::sample_rule_files;
use crate::{Game, Notation, Position};

const TURNS: usize = 12;

/// Calls `check` at each position of a short random game, with a legal move.
fn along_random_games(
    mut check: impl FnMut(&str, &Position, &crate::Move, &mut Xoshiro256PlusPlus),
) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (name, _) in sample_rule_files() {
        // Some are only there for others to `use`.
        let Ok(mut position) = Game::load(&name).map(|game| game.start()) else { continue };
        for _ in 0..TURNS {
            let moves = position.moves_up_to(3000).unwrap().unwrap_or_default();
            let Some(chosen) = moves.choose(&mut rng) else { break };
            check(&name, &position, chosen, &mut rng);
            position = position.followed_by(chosen);
        }
    }
}

#[test]
fn a_legal_move_is_told_from_the_source_and_nothing_refuses_it() {
    let mut told = 0;
    along_random_games(|name, position, chosen, _| {
        let explanation = position.why(chosen.text(), Notation::default()).unwrap();
        assert_eq!(explanation.played.as_ref().map(|it| it.text()), Some(chosen.text()), "{name}");
        let trace = explanation.trace;
        assert!(trace.all_steps().all(|step| step.refusal.is_none()), "{name} {position} {chosen}");
        let is_told = trace.steps.iter().any(|step| step.span.is_some());
        // No line says how a shuffle falls, or that a player who cannot move passes.
        assert!(
            is_told || chosen.is_throw() || chosen.text() == "pass",
            "{name} {position} {chosen} {trace:?}"
        );
        told += usize::from(is_told);
    });
    assert!(told > 700, "{told}");
}

#[test]
fn a_refused_move_has_a_step_that_refuses_it() {
    let mut refused = 0;
    along_random_games(|name, position, chosen, rng| {
        let board = &position.game().equipment().board;
        let squares: Vec<_> = board.squares().cells().map(|cell| board.name(cell)).collect();
        let count = rng.random_range(1..=2);
        let typed = squares.sample(rng, count).cloned().collect::<Vec<_>>().join(" ");
        let explanation = position.why(&typed, Notation::default()).unwrap();
        let is_ambiguous = position.meanings(&typed).unwrap().len() > 1;
        if !chosen.is_throw() && !is_ambiguous && explanation.verdict.contains("cannot be played") {
            let has_refusal = explanation.trace.all_steps().any(|step| step.refusal.is_some());
            assert!(has_refusal, "{name} {position} {typed}: {}", explanation.verdict);
            refused += 1;
        }
    });
    assert!(refused > 400, "{refused}");
}
