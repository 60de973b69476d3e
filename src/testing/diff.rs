//! A unified diff of lines.

use std::time::Duration;

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;

const CONTEXT: usize = 2;
/// After this, the diff is still true but may not be the shortest.
const LONGEST: Duration = Duration::from_secs(2);

/// `similar::TextDiff` would do this too, but compiles every algorithm several times over.
pub fn unified(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let mut edits = Compact::new(Replace::new(Capture::new()), &old, &new);
    let deadline = Some(web_time::Instant::now() + LONGEST);
    let Ok(()) = myers::diff_deadline(&mut edits, &old, 0..old.len(), &new, 0..new.len(), deadline);
    let mut text = String::new();
    for hunk in similar::group_diff_ops(edits.into_inner().into_inner().into_ops(), CONTEXT) {
        text += &format!("{}\n", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|edit| edit.iter_changes(&old, &new)) {
            text += &format!("{}{}\n", change.tag(), change.value());
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn far_changes_have_a_hunk_each() {
        assert_eq!(
            super::unified("a\nb\nc\nd\ne\nf\ng\n", "A\nb\nc\nd\ne\nf\ng\nh\n"),
            "@@ -1,3 +1,3 @@\n-a\n+A\n b\n c\n@@ -6,2 +6,3 @@\n f\n g\n+h\n"
        );
    }
}
