//! Offsets in bytes, as the protocol's lines and columns.

use lsp_types::{Position, Range, TextEdit};

use crate::analysis::{Edit, Encoding, Offsets};

pub struct Lines<'a> {
    text: &'a str,
    offsets: Offsets<'a>,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let ends = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let starts = ends.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        let starts = [0].into_iter().chain(starts).collect();
        Lines { text, offsets: Offsets::new(text, encoding), starts }
    }

    /// For a file from disk, whose byte-order mark an editor does not count.
    pub fn without_mark(mut self) -> Self {
        self.starts[0] = self.text.len() - self.text.trim_start_matches('\u{FEFF}').len();
        self
    }

    /// A position past the end of its line, or of the text, is at that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let line = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        let units = self.offsets.units(start).saturating_add(position.character as usize);
        self.offsets.byte(units).min(start + line.len())
    }

    pub fn offsets(&self, range: Range) -> std::ops::Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset).saturating_sub(1);
        let start = self.offsets.units(self.starts[line]);
        Position::new(line as u32, self.offsets.units(offset).saturating_sub(start) as u32)
    }

    pub fn range(&self, range: &std::ops::Range<usize>) -> Range {
        Range::new(self.position(range.start), self.position(range.end))
    }

    pub fn edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        edits.iter().map(|edit| TextEdit::new(self.range(&edit.range), edit.text.clone())).collect()
    }
}
