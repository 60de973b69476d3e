//! Shows another thread which rule is being worked on.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::diagnostic::Span;

/// Its clones show the same.
#[derive(Clone, Debug, Default)]
pub struct Gauge(Arc<AtomicU64>);

impl Gauge {
    /// The default span stands for work that belongs to no rule.
    #[inline(always)]
    pub fn show(&self, span: Span) {
        self.0.store(
            u64::from(span.file) << 33 | u64::from(span.start) << 1 | u64::from(span.end > 0),
            Relaxed,
        );
    }

    /// Where the rule starts, as an empty span.
    pub fn read(&self) -> Option<Span> {
        let shown = self.0.load(Relaxed);
        let start = (shown >> 1) as u32;
        (shown & 1 == 1).then_some(Span { file: (shown >> 33) as u32, start, end: start })
    }
}
