//! Places in a text, as Rust counts them in bytes and as an editor does in its own units.

/// What an editor's offsets count.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    fn width(self, letter: char) -> usize {
        match self {
            Encoding::Utf8 => letter.len_utf8(),
            Encoding::Utf16 => letter.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }
}

pub struct Offsets<'a> {
    text: &'a str,
    /// The start, and the end of each letter that is not ASCII: in bytes, and in units.
    marks: Vec<(usize, usize)>,
}

impl<'a> Offsets<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let wide = text.char_indices().filter(|(_, letter)| !letter.is_ascii());
        let marks = wide.scan(0, |surplus, (at, letter)| {
            *surplus += letter.len_utf8() - encoding.width(letter);
            let end = at + letter.len_utf8();
            Some((end, end - *surplus))
        });
        Offsets { text, marks: [(0, 0)].into_iter().chain(marks).collect() }
    }

    pub fn units(&self, byte: usize) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.0 <= byte) - 1];
        mark.1 + (byte - mark.0)
    }

    /// An offset within a letter is at its start, and one past the text is at its end.
    pub fn byte(&self, units: usize) -> usize {
        let mark = self.marks[self.marks.partition_point(|mark| mark.1 <= units) - 1];
        crate::text::letter_start(self.text, mark.0.saturating_add(units - mark.1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_letter_is_found_both_ways() {
        let text = "aé象🐘b";
        for (encoding, starts) in [
            (Encoding::Utf8, [0, 1, 3, 6, 10, 11]),
            (Encoding::Utf16, [0, 1, 2, 3, 5, 6]),
            (Encoding::Utf32, [0, 1, 2, 3, 4, 5]),
        ] {
            let (offsets, bytes) = (Offsets::new(text, encoding), [0, 1, 3, 6, 10, 11]);
            assert_eq!(bytes.map(|at| offsets.units(at)), starts);
            assert_eq!(starts.map(|at| offsets.byte(at)), bytes);
        }
        let offsets = Offsets::new(text, Encoding::Utf16);
        assert_eq!([offsets.byte(4), offsets.byte(usize::MAX)], [6, text.len()]);
    }
}
