//! Tests for rule files: snapshots of how they play, and scenarios. docs/testing.md describes both.

mod coverage;
mod diff;
mod discovery;
mod divergence;
mod draft;
mod report;
mod run;
mod scenario;
mod stored;
mod subject;
mod suite;

pub(crate) use diff::unified as unified_diff;
pub(crate) use discovery::{discover, is_test_file};
pub(crate) use divergence::Divergence;
pub(crate) use draft::{appended, scenario_text};
pub(crate) use run::{Run, Snapshot, Taken};
pub(crate) use scenario::{Options, Verdict};
pub(crate) use stored::SNAPSHOT_BYTES;
pub(crate) use subject::{SCENARIOS, SNAPSHOT, Subject};
pub(crate) use suite::{Tested, test};

use std::path::Path;

use crate::{Error, Game};

/// The text that `gambol test` keeps beside a rule file, for use with any snapshot library.
///
/// It changes when the game's behaviour does, and not with comments, layout or platform. Unlike
/// `gambol test`, it lists whole turns until a position has a million, which can be slow.
///
/// ```
/// let game = gambol::Game::load("fox-and-hounds")?;
/// assert!(gambol::testing::snapshot(&game)?.contains("1: 4"));
/// # Ok::<(), gambol::Error>(())
/// ```
pub fn snapshot(game: &Game) -> Result<String, Error> {
    report::report(game, crate::limits::MOST_TURNS, &mut coverage::Coverage::default())
}

/// Does what `gambol test PATH` does, for a file or a folder.
///
/// # Panics
///
/// With the failures, if a snapshot is missing or has changed, if a scenario fails, or if there is
/// nothing to test.
///
/// ```
/// gambol::testing::assert_passes("games/fox-and-hounds.game");
/// ```
#[track_caller]
pub fn assert_passes(path: impl AsRef<Path>) {
    let failures: Vec<String> = match discover(&[path.as_ref().into()]) {
        Ok((subjects, _)) => {
            let tested = subjects.iter().map(|subject| test(subject, false, false));
            let warned = tested.inspect(|tested| {
                tested.warnings.iter().for_each(|warning| eprintln!("{warning}\n"))
            });
            warned.flat_map(|tested| tested.failures).collect()
        }
        Err(error) => vec![error.render(false)],
    };
    assert!(failures.is_empty(), "\n{}\n", failures.join("\n\n"));
}
