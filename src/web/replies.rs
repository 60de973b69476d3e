//! All that the service sends to the page. `page/replies.d.ts` is generated from these types, by
//! `UPDATE_DOCS=1 cargo test --lib replies`.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::analysis::Part;
use crate::pgn::Notes;

/// All that the page needs to show a position and offer its moves.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    /// None if the page has it already.
    pub scenery: Option<Scenery>,
    pub position: String,
    pub cursor: usize,
    pub history: Vec<Played>,
    /// The moves that other lines turn off with, as they were asked for and in the notation of the list.
    pub branches: Vec<(usize, String, String)>,
    pub most_moves: usize,
    pub fault: Option<String>,
    pub warnings: Vec<String>,
    pub mover: usize,
    /// That player is to throw, and so has no steps to choose among.
    pub is_chance: bool,
    pub check: bool,
    pub result: Option<String>,
    /// The marks under the pieces, as SVG.
    pub under: String,
    pub picture: Picture,
    /// How the last move came about, or this turn so far. The first is the board before it.
    pub story: Vec<Scene>,
    /// What that has left to see.
    pub trail: Trail,
    /// The same in sentences, with any throws since.
    pub happened: Vec<String>,
    /// The squares that show why the game has ended.
    pub decisive: Vec<String>,
    /// What the marks on attacked squares mean.
    pub perils: Vec<String>,
    /// By square, in words: the pieces beneath the top one, and the numbers.
    pub contents: IndexMap<String, String>,
    pub tallies: Vec<Tally>,
    /// How many steps of the present turn have been taken.
    pub taken: usize,
    /// What the player is to do, to follow "White to".
    pub task: String,
    /// Why, in a sentence.
    pub reason: Option<String>,
    /// The rules' own question, which the steps answer.
    pub prompt: Option<String>,
    pub steps: Vec<Step>,
    /// Only while a position is being set up.
    pub settings: Option<Settings>,
}

/// What stands on the board.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    /// The same for two that have the same on every square.
    pub look: String,
    /// Seeds, and the lower pieces of stacks, as SVG.
    pub beneath: String,
    pub pieces: Vec<Piece>,
    /// The marks over them.
    pub over: String,
}

/// One thing that happens in a move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scene {
    pub picture: Picture,
    /// The anchors that pieces leave and come to.
    pub journeys: Vec<(String, String)>,
    /// The squares whose numbers change.
    pub counted: Vec<String>,
}

/// What a move leaves to see, or would.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Trail {
    /// The squares that each piece has gone through.
    pub routes: Vec<Vec<String>>,
    /// The pieces that have left the board, where they stood.
    pub fallen: Vec<Piece>,
    /// The other squares on which something has changed.
    pub changed: Vec<String>,
}

/// What a position holds beside its pieces and hands.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Settings {
    /// The pieces whose first move makes a difference.
    pub first_moves: Vec<FirstMove>,
    pub counters: Vec<Counter>,
    /// The numbers that squares or pieces have.
    pub numbers: Vec<Counter>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FirstMove {
    pub square: String,
    pub label: String,
    pub is_unmoved: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Counter {
    pub place: usize,
    pub label: String,
    pub value: i32,
    /// Those of its values, if they have names.
    pub names: Vec<String>,
}

/// What stays the same from move to move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Scenery {
    pub key: String,
    pub bounds: [f64; 4],
    pub markup: String,
    pub clip: Option<String>,
    /// The shifts that bring a square back to itself, where edges wrap.
    pub echoes: Vec<(f64, f64)>,
    /// The centre of each.
    pub squares: IndexMap<String, (f64, f64)>,
    /// The shape of each. Where two overlap, a click means the later.
    pub tiles: IndexMap<String, Tile>,
    pub figures: IndexMap<String, Figure>,
    pub zones: Vec<Zone>,
    pub players: Vec<Player>,
    /// Those on pieces that not everyone can read. Such pieces also have letters and pictures.
    pub characters: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tile {
    /// The path within which a click means it.
    pub outline: String,
    /// The path that is coloured to mark it.
    pub spot: String,
    /// The degrees by which a piece on it is turned.
    pub turn: i32,
    /// It is an edge, or a vertex where edges meet.
    pub is_thin: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Figure {
    pub name: String,
    pub owner: String,
    /// Both together, as in "White's Pawn".
    pub title: String,
    pub bounds: [f64; 4],
    pub holdable: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Zone {
    pub name: String,
    pub squares: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Player {
    pub name: String,
    pub colour: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Played {
    pub mover: usize,
    pub text: String,
    /// In the notation that was asked for.
    pub written: String,
    pub is_throw: bool,
    /// Each with its meaning.
    pub signs: Vec<(String, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Piece {
    pub figure: String,
    pub at: String,
    /// Where it is drawn, which on a stack is not the centre of its square.
    pub point: (f64, f64),
    pub squares: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tally {
    pub owner: Option<usize>,
    pub held: Vec<Held>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Held {
    pub figure: String,
    pub count: i32,
}

/// One part of a turn that can be chosen next.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    /// Names it among the steps that have been taken.
    pub key: String,
    /// The keys of more steps of the same piece, which are taken with it.
    pub then: Vec<String>,
    /// It is one hop of a chain that can go on.
    pub is_hop: bool,
    pub gesture: Gesture,
    pub label: String,
    /// What a choice of words does, and the marks that show it.
    pub effect: Option<(String, Trail)>,
    /// The piece as it will then look.
    pub figure: Option<String>,
    /// The kind and owner, whichever way it is turned.
    pub family: Option<String>,
    /// The anchor that it leaves.
    pub from: Option<String>,
    /// The anchor that it comes to.
    pub to: Option<String>,
    pub squares: Vec<String>,
    /// More squares on which a click means it.
    pub also: Vec<String>,
    pub via: Vec<String>,
    pub victims: Vec<String>,
    /// Marks on the squares where a big piece would be attacked.
    pub danger: Option<String>,
    /// The whole move, if this step leaves nothing more to choose.
    pub completes: Option<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Travel,
    Place,
    Pick,
    #[default]
    Choice,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Files {
    pub folder: String,
    pub games: Vec<Card>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gallery {
    pub built_in: Vec<Card>,
    /// The built-in games that a newcomer is shown first.
    pub featured: Vec<String>,
    /// Those of the built-in games, in order.
    pub families: Vec<Family>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Family {
    pub heading: String,
    pub games: Vec<String>,
}

/// A game that does not load has its error for `about`, and no picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Card {
    pub game: String,
    pub title: String,
    pub about: Option<String>,
    /// How many games the file has, if it has several.
    pub variants: usize,
    /// What a search looks through, in lower case.
    pub words: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub picture: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Watched {
    pub folder: String,
    pub stored: Reading,
    /// Changes with any file that the rules in the editor need.
    pub signature: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Reading {
    Read(Stored),
    Failed(Failure),
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stored {
    pub text: String,
    pub version: String,
}

/// Also the body of any reply whose status is not a success.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    pub error: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checked {
    pub signature: String,
    pub problems: Vec<Problem>,
    /// None if there is an error.
    pub rules: Option<Rules>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rules {
    pub stamp: String,
    pub title: String,
    /// What the game is about, and its rules in brief.
    pub aims: Vec<String>,
    /// The values of the option `variant`, if the file has several games, and the one that it has.
    pub variants: Vec<String>,
    pub variant: Option<String>,
    /// As HTML.
    pub sheet: String,
}

/// One that has no place in a file has only a severity and a message.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Option<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// In the editor's text. Like every place in that, it is counted in UTF-16.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<(usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Vec<Fix>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Fix {
    pub title: String,
    pub edits: Vec<Edit>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Edit {
    pub range: (usize, usize),
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Completions {
    /// The word to replace.
    pub range: (usize, usize),
    /// The best first.
    pub items: Vec<Completion>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Completion {
    pub label: String,
    pub kind: &'static str,
    pub help: Vec<Part>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hover {
    pub range: (usize, usize),
    pub help: Vec<Part>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Evaluated {
    Value {
        watch: Watch,
        /// For whom or when it is so, where that matters.
        context: Option<String>,
    },
    /// Why it has no value here.
    Absence(String),
}

/// An expression with its value, and those within it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Watch {
    pub words: String,
    pub squares: Vec<String>,
    pub parts: Vec<Watch>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explained {
    pub verdict: String,
    pub steps: Vec<Traced>,
    /// Where the rules go on in several ways from those steps, and refuse in each.
    pub ways: Vec<Vec<Traced>>,
    pub more_ways: usize,
}

/// A step of the rules, as it was run.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Traced {
    /// If it is a base.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// If it is in the editor's text.
    pub range: Option<(usize, usize)>,
    pub text: String,
    pub watches: Vec<Watch>,
    pub notes: Vec<String>,
    pub refusal: Option<String>,
    pub squares: Vec<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Error,
    Warning,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Saved {
    pub version: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tested {
    pub snapshot: SnapshotTest,
    /// None if the file is not there.
    pub scenarios: Option<ScenarioTests>,
    /// They fail nothing.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SnapshotTest {
    /// A built-in game has none, and its edits are compared with the game as it is built in.
    pub file: Option<TestFile>,
    pub state: SnapshotState,
    /// A diff from the stored snapshot; or if there is none, the new one.
    pub text: String,
    /// Names the new snapshot, so that no other is accepted in its place.
    pub digest: String,
    pub changes: Vec<Exhibit>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum SnapshotState {
    Same,
    Missing,
    Changed,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TestFile {
    pub name: String,
    /// None if it is not there.
    pub version: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ScenarioTests {
    pub file: TestFile,
    /// Why none could be run.
    pub problems: Vec<Problem>,
    pub count: usize,
    pub failures: Vec<FailedScenario>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FailedScenario {
    /// Among those of its file, from 0.
    pub place: usize,
    pub title: String,
    pub problems: Vec<Problem>,
    /// None if it could not be run, or very many have failed before it.
    pub exhibit: Option<Exhibit>,
    /// It can be made to expect what now happens.
    pub is_mendable: bool,
}

/// A position in which a test has found something.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exhibit {
    pub play: Play,
    /// As an SVG file.
    pub picture: String,
    /// What held there before, and what holds now.
    pub facts: Option<(String, String)>,
    pub gained: Vec<Drawn>,
    pub lost: Vec<Drawn>,
    /// The centres of the squares on which something else stands.
    pub altered: Vec<(f64, f64)>,
}

/// A move, on a picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Drawn {
    pub text: String,
    /// The centres that each part of it goes through, or the one that it points at.
    pub routes: Vec<Vec<(f64, f64)>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Added {
    pub file: String,
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Arranged {
    pub position: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Exported {
    pub text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Uploaded {
    One(Box<Resumed>),
    /// A line on each game of the file, of which one is to be chosen.
    Several {
        games: Vec<String>,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Resumed {
    pub game: String,
    pub players: Vec<String>,
    pub play: Play,
    /// The players whom the computer plays, if that is known.
    pub computer: Option<Vec<String>>,
    /// By player.
    pub levels: Vec<usize>,
    pub notices: Vec<String>,
    /// Only PGN has these.
    pub notes: Option<Notes>,
    pub heading: Option<String>,
}

/// A link holds this, so its fields are fixed.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SharedPlay {
    #[serde(flatten)]
    pub play: Play,
    /// The computer's level by player, or none for a person.
    pub levels: Vec<Option<usize>>,
    pub flipped: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Linked {
    pub text: String,
    pub edition: String,
    /// Those that it holds.
    pub files: Vec<String>,
    /// What has been left out.
    pub notices: Vec<String>,
}

/// What a link holds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Opening {
    pub game: String,
    pub play: SharedPlay,
    /// The same for links that have the same files and options.
    pub edition: String,
    pub notices: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Adopted {
    pub game: String,
    pub version: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Gathered {
    /// By path, in Base64.
    pub files: IndexMap<String, String>,
}

/// The options, start and moves that lead to a position. A link holds this too.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Play {
    pub options: IndexMap<String, String>,
    /// The first position, if it is not the usual one.
    pub start: Option<String>,
    pub moves: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    #[serde(rename = "move")]
    pub best: String,
    /// The chances of the side that it is for, in a sentence.
    pub outlook: Option<String>,
    pub line: Vec<String>,
    /// Only if a hint was asked for.
    pub hint: Option<Hint>,
}

/// The next step of the best move.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    pub key: String,
    pub words: String,
    pub squares: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Assessment {
    /// By player, from 0 to 1, where that can be told.
    pub chances: Vec<Option<f64>>,
    pub best: Option<String>,
}

/// One piece on the board.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Portrait {
    pub rules: Vec<String>,
    /// As HTML.
    pub diagrams: String,
    /// Where it could go, if it were its owner's turn.
    pub reach: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Objection {
    /// A sentence, if a reason is known.
    pub reason: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Threats {
    /// The anchor of each piece that could be taken, with that of a piece that could take it.
    pub threats: Vec<(String, Option<String>)>,
    pub words: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameOption {
    pub name: String,
    pub value: String,
    /// The file's own value.
    pub usual: String,
    pub sort: crate::guide::OptionSort,
    /// The rules that it changes, in sentences.
    pub about: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Created {
    pub game: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Started {
    pub id: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub stage: String,
    pub done: u64,
    pub total: Option<u64>,
    pub result: Option<Findings>,
}

/// Solving gives `position`, `best_moves`, `line` and perhaps `tables`; analysing gives `chart`, `tables` and `report`.
#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Findings {
    pub headline: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best_moves: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chart: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tables: Option<Vec<Vec<Vec<String>>>>,
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<String>,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::{env, fs};

    use ts_rs::{Config, TS, TypeVisitor};

    use super::*;

    /// By route.
    #[derive(TS)]
    #[ts(rename_all = "camelCase")]
    #[allow(dead_code)]
    struct Replies {
        gallery: Gallery,
        files: Files,
        watch: Watched,
        check: Checked,
        save: Saved,
        highlight: Vec<(usize, usize, String)>,
        complete: Option<Completions>,
        hover: Option<Hover>,
        format: Exported,
        evaluate: Option<Evaluated>,
        why: Explained,
        test: Tested,
        accept: Saved,
        add_scenario: Added,
        mend_scenario: Saved,
        view: View,
        arrange: Arranged,
        export: Exported,
        resume: Uploaded,
        share: Linked,
        open_link: Opening,
        adopt: Adopted,
        gather: Gathered,
        think: Advice,
        assess: Assessment,
        portrait: Portrait,
        objection: Objection,
        threats: Threats,
        options: Vec<GameOption>,
        create: Created,
        start_job: Started,
        poll_job: Progress,
    }

    /// The declarations of a type and of all that it holds, by name.
    #[derive(Default)]
    struct Declarations(BTreeMap<String, String>);

    impl TypeVisitor for Declarations {
        fn visit<T: TS + 'static + ?Sized>(&mut self) {
            let config = Config::new().with_large_int("number");
            // Only derived types have a path, and the rest are TypeScript's own.
            if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
                let docs = T::docs().unwrap_or_default();
                self.0.insert(T::ident(&config), format!("\n{docs}export {}\n", T::decl(&config)));
                T::visit_dependencies(self);
            }
        }
    }

    #[test]
    fn the_page_has_these_types() {
        let mut declarations = Declarations::default();
        declarations.visit::<Replies>();
        let heading =
            "// Generated from ../replies.rs by `UPDATE_DOCS=1 cargo test --lib replies`.\n";
        let text = declarations.0.into_values().fold(heading.to_owned(), |text, next| text + &next);
        let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/web/page/replies.d.ts");
        if env::var_os("UPDATE_DOCS").is_some() {
            fs::write(path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(path).unwrap().lines().eq(text.lines()),
            "{path} is out of date: run `UPDATE_DOCS=1 cargo test --lib replies`"
        );
    }
}
