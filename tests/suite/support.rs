use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use gambol::{Game, Position};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

#[track_caller]
pub fn parse(rules: &str) -> Game {
    Game::parse(rules).unwrap_or_else(|error| panic!("{rules}\n{error}"))
}

#[track_caller]
pub fn at(game: &str, position: &str) -> Position {
    Game::load(game).unwrap().position(position).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn after(position: &Position, moves: &str) -> Position {
    moves
        .split_whitespace()
        .try_fold(position.clone(), |position, text| position.play_text(text))
        .unwrap_or_else(|error| panic!("{error}"))
}

pub fn texts(position: &Position) -> Vec<String> {
    position.moves().unwrap().iter().map(|legal| legal.text().to_owned()).collect()
}

/// The moves whose text starts with `start`, with spaces between.
pub fn moves_from(position: &Position, start: &str) -> String {
    texts(position).into_iter().filter(|text| text.starts_with(start)).collect::<Vec<_>>().join(" ")
}

pub fn result(position: &Position) -> String {
    position.outcome().unwrap().map_or("none".into(), |outcome| outcome.to_string())
}

#[track_caller]
pub fn refusal(position: &Position, text: &str) -> String {
    position
        .parse_move(text)
        .unwrap_err()
        .to_string()
        .split_once("cannot be played: ")
        .unwrap()
        .1
        .to_owned()
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        assert_eq!(self.code, 0, "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }
}

pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gambol"));
    command
        .env_remove("CLICOLOR_FORCE")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut child = command().current_dir(folder).args(arguments).spawn().unwrap();
    // A command that fails early has stopped reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

pub fn run(arguments: &[&str]) -> Run {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, "")
}

/// A temporary folder that holds these files.
pub fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }
    folder
}

/// This path in each folder of `tests/released` that has it. A release moves what was in `next`.
pub fn released(path: &str) -> Vec<std::path::PathBuf> {
    let folders = std::fs::read_dir("tests/released").unwrap().map(|it| it.unwrap().path());
    let found: Vec<_> = folders.map(|it| it.join(path)).filter(|it| it.exists()).collect();
    assert!(!found.is_empty(), "no release has {path}");
    found
}

pub fn proptest_config(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2004),
        failure_persistence: None,
        max_shrink_iters: 300,
        ..Config::default()
    }
}
