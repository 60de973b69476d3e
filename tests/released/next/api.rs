//! Uses all that the public API has gained since the last release.

use std::sync::mpsc::channel;

use gambol::{
    Action, Advice, Agent, Cancel, Counter, Description, Diagnostic, Error, Game, Gesture, Node, Piece, Position, Record, Search, Solver, Square, State, View,
};

#[test]
fn a_save_is_recovered() -> Result<(), Error> {
    let (record, warnings): (Record, Vec<Diagnostic>) =
        Record::recover("tests/released/566dedb/saves/chess.toml")?;
    assert_eq!((record.position.history().len(), warnings.len()), (16, 0));
    Ok(())
}

#[test]
fn a_position_has_warnings() -> Result<(), Error> {
    let position = gambol::Game::load("chess")?.position("4k3/8/8/8/8/8/8/4RK2 w")?;
    let warnings: &[Diagnostic] = position.warnings();
    assert!(warnings[0].is_warning());
    Ok(())
}

#[test]
fn an_outcome_has_a_summary() -> Result<(), Error> {
    let position = gambol::Game::load("tic-tac-toe")?.position("XXX/oo1/3 b")?;
    let outcome = position.outcome()?.expect("the game is over");
    let summary: &str = outcome.summary();
    assert!(summary.contains("Crosses"));
    Ok(())
}

#[test]
fn a_game_is_played_by_decisions() -> Result<(), Error> {
    let game = Game::load("chess")?;
    let (square, kinds): (&Square, Vec<&str>) = (&game.squares()[12], game.kinds());
    let (name, centre): (&str, (f64, f64)) = (square.name(), square.centre());
    assert_eq!((name, centre, game.action_count()), ("e2", (4.0, 1.0), 20_495));

    let (mut state, mut actions): (State, Vec<Action>) = (game.start().state()?, Vec::new());
    state.actions(&mut actions)?;
    let action: Action = game.start().parse_move("e2e4")?.actions()[0];
    assert_eq!((action.number(), action.variant()), (3995, 0));
    assert_eq!((state.action(3995)?, state.probability(action)?), (Some(action), 0.05));

    let told: Description = state.describe(action)?;
    let squares: [&[usize]; 4] = [told.from(), told.via(), told.to(), told.victims()];
    assert_eq!(squares, [&[12][..], &[], &[28], &[]]);
    assert_eq!((told.text(), told.gesture(), told.promotion()), ("e2e4", Gesture::Move, None));
    let prompts: [Option<&str>; 2] = [told.prompt(), told.word_prompt()];
    assert_eq!(prompts, [None, None]);
    assert!(![Gesture::Place, Gesture::Pick, Gesture::Say, Gesture::End].contains(&told.gesture()));

    let key: u64 = state.key();
    state.apply(action)?;
    assert!(![Node::Chance, Node::Over(None)].contains(&state.node()) && !state.is_mid_turn());
    let (view, position): (View, Position) = (state.clone().view(), state.position()?);
    let pawn: &Piece = view.piece_on(28).expect("the pawn has moved there");
    assert_eq!((kinds[pawn.kind()], pawn.owner(), pawn.squares()), ("Pawn", Some(0), &[28][..]));
    assert_eq!((told.piece().map(Piece::kind), view.pieces().len(), view.hand(0, 0)), (Some(pawn.kind()), 32, 0));
    let clock: &Counter = &view.counters()[0];
    assert!(!clock.name().is_empty() && (clock.owner(), clock.value()) == (None, 0));
    assert!(view.scores().is_empty() && view.checked().is_empty() && position.to_move() == "Black");
    assert_eq!((state.undo(), state.key(), state.node()), (Some(action), key, Node::Player(0)));
    assert_eq!(std::thread::spawn(move || state.game().title().to_owned()).join().unwrap(), "Chess");
    Ok(())
}

#[test]
fn a_search_is_steered() -> Result<(), Error> {
    let (start, cancel, (sender, heard)) = (Game::load("chess")?.start(), Cancel::new(), channel());
    let search = Search::new().depth(8).lines(2).cancel(&cancel);
    let search = search.progress(move |advice: &Advice| sender.send(advice.depth()).unwrap());
    let advice = Agent::new().advise(&search, &start)?.expect("the game is not over");
    let alternatives: &[Advice] = advice.alternatives();
    assert!(alternatives.len() == 1 && heard.try_recv().is_ok());

    cancel.cancel();
    let solution = Solver::new().cancel(&cancel).run_with(&start, &mut |_: &str, _: u64| {})?;
    assert!(cancel.is_cancelled() && !solution.is_solved());
    Ok(())
}

#[test]
fn a_game_has_chance() -> Result<(), Error> {
    let game = gambol::Loader::new().set("men", "1").load("royal-game-of-ur")?;
    let (start, family): (Position, Option<&str>) = (game.start(), game.family());
    let chances: Vec<(gambol::Move, f64)> = start.chances()?;
    assert_eq!((chances.len(), chances[2].1, family.is_some()), (5, 0.375, true));
    let throw: Option<gambol::Move> = start.throw(1)?;
    assert!(start.is_chance() && throw.is_some_and(|throw| throw.is_throw()));

    let solution = Solver::new().run(&start)?;
    let (value, values): (Option<f64>, &[(gambol::Move, f64)]) = (solution.value(), solution.move_values());
    assert!(value.is_some_and(|value| (value - 0.530_049_8).abs() < 1e-7) && values.len() == 5);
    Ok(())
}

#[test]
fn a_zillions_file_has_variants() -> Result<(), Error> {
    let rules = r#"(game (title "One") (players A) (turn-order A) (board (positions (p 0 0 9 9)))) (variant (title "Two"))"#;
    assert_eq!(gambol::Loader::new().variant(2).variant("two").parse("rules.zrf", rules)?.title(), "Two");
    Ok(())
}

#[test]
fn moves_and_positions_have_other_notations() -> Result<(), Error> {
    let (start, notation): (Position, gambol::Notation) = (Game::load("chess")?.start(), "algebraic".parse()?);
    let chosen: gambol::Move = start.parse_move_as("Nf3", notation)?;
    let (text, fen): (String, String) = (start.write_move(&chosen, gambol::Notation::Uci)?, start.write_as(gambol::Notation::Uci960));
    assert_eq!((text.as_str(), fen.split(' ').nth(2)), ("g1f3", Some("HAha")));
    Ok(())
}
