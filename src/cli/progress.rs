//! Shows how long work is going, on a terminal only, and lets Ctrl-C end it with what it has.

use std::sync::{LazyLock, Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use crate::Cancel;

/// The exit status of a program that Ctrl-C has ended.
const KILLED: i32 = 130;

/// A new switch, which the next Ctrl-C throws. Only a second one ends the program.
pub fn interrupt() -> Cancel {
    static LATEST: LazyLock<Mutex<Cancel>> = LazyLock::new(|| {
        // Without a handler Ctrl-C just ends the program.
        let _ = ctrlc::set_handler(|| {
            let latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
            if latest.is_cancelled() {
                std::process::exit(KILLED);
            }
            latest.cancel();
        });
        Mutex::default()
    });
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    *latest = Cancel::new();
    latest.clone()
}

pub struct Progress(ProgressBar);

impl Progress {
    pub fn spinner() -> Self {
        Self::new(ProgressBar::new_spinner(), "{spinner} {msg}: {human_pos} ({elapsed})")
    }

    pub fn bar(total: u64) -> Self {
        Self::new(ProgressBar::new(total), "{msg} {wide_bar} {human_pos}/{human_len} ({eta} left)")
    }

    fn new(bar: ProgressBar, template: &str) -> Self {
        Progress(
            ProgressStyle::with_template(template).into_iter().fold(bar, ProgressBar::with_style),
        )
    }

    pub fn report(&self, stage: &str, done: u64) {
        if self.0.message() != stage {
            self.0.set_message(stage.to_owned());
        }
        self.0.set_position(done);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
