//! The rest of what `gambol check` does. That plays random games, and so has a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use crate::analysis::Analysis;
use crate::{Diagnostic, Loader};

/// It waits until typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(200);

pub struct Job {
    pub analysis: Arc<Analysis>,
    /// With the unsaved texts that the analysis saw.
    pub loader: Loader,
}

pub struct Checked {
    pub analysis: Arc<Analysis>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn run(queue: &Receiver<Job>, tell: impl Fn(Checked)) {
    while let Ok(first) = queue.recv() {
        let mut jobs = vec![first];
        while let Ok(job) = queue.recv_timeout(PAUSE) {
            jobs.retain(|old| old.analysis.document().name != job.analysis.document().name);
            jobs.push(job);
        }
        for Job { analysis, loader } in jobs {
            let document = analysis.document();
            let checked =
                loader.parse(&document.name, &document.text).and_then(|game| game.checked());
            let diagnostics = checked.unwrap_or_else(|error| error.diagnostics().to_vec());
            tell(Checked { analysis, diagnostics });
        }
    }
}
