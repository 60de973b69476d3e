//! Shows how long work is going, on a terminal only, and lets Ctrl-C end it with what it has.

use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The exit status of a program that Ctrl-C has ended.
const KILLED: i32 = 130;

pub struct Progress(ProgressBar);

impl Progress {
    pub fn spinner() -> Self {
        Self::new(ProgressBar::new_spinner(), "{spinner} {msg}: {human_pos} ({elapsed})")
    }

    pub fn bar(total: u64) -> Self {
        Self::new(ProgressBar::new(total), "{msg} {wide_bar} {human_pos}/{human_len} ({eta} left)")
    }

    fn new(bar: ProgressBar, template: &str) -> Self {
        // Without a handler Ctrl-C just ends the program, as a second one does here.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(KILLED);
            }
        });
        Progress(
            ProgressStyle::with_template(template).into_iter().fold(bar, ProgressBar::with_style),
        )
    }

    /// Returns whether to go on.
    pub fn report(&self, stage: &str, done: u64) -> bool {
        if self.0.message() != stage {
            self.0.set_message(stage.to_owned());
        }
        self.0.set_position(done);
        !INTERRUPTED.load(Ordering::Relaxed)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
