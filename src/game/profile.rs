//! Where the time of random games goes, by line of the rule file.

use std::collections::BTreeMap;
use std::time::Duration;

use super::playouts::{Tally, Trial};
use super::{Error, Position};
use crate::decision::Gauge;

/// Between two looks at which rule is being worked on.
const INTERVAL: Duration = Duration::from_micros(50);

pub struct Share {
    /// `None` for the work that every game has.
    pub line: Option<Line>,
    /// Of all the time, from 0 to 1.
    pub share: f64,
    /// How many looks found it being worked on.
    pub samples: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub file: String,
    pub number: usize,
    pub text: String,
}

impl Position {
    /// The greatest share is first.
    pub(crate) fn profile(&self, trial: &Trial) -> Result<(Tally, Vec<Share>), Error> {
        let (gauge, mut samples) = (Gauge::default(), Vec::new());
        let tally = std::thread::scope(|scope| {
            let games = scope.spawn(|| self.playouts(&Trial { gauge: Some(&gauge), ..*trial }));
            while samples.is_empty() || !games.is_finished() {
                std::thread::sleep(INTERVAL);
                let shown = gauge.read();
                match samples.iter_mut().find(|(span, _)| *span == shown) {
                    Some((_, count)) => *count += 1u64,
                    None => samples.push((shown, 1)),
                }
            }
            games.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let (mut lines, total) = (BTreeMap::new(), samples.iter().map(|it| it.1).sum::<u64>());
        for (span, count) in samples {
            let line = span.map(|span| {
                let sources = self.game().ruleset().sources();
                let (file, number, _) = sources.locate(span);
                let text = sources.file(span).text.lines().nth(number - 1).unwrap_or_default();
                Line { file: file.into(), number, text: text.trim().into() }
            });
            *lines.entry(line).or_insert(0) += count;
        }
        let share = |(line, samples)| Share { line, share: samples as f64 / total as f64, samples };
        let mut shares: Vec<_> = lines.into_iter().map(share).collect();
        shares.sort_by(|first, second| second.share.total_cmp(&first.share));
        Ok((tally, shares))
    }
}
