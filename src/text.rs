//! Text as people save it, and as it is safe to show.

use unicode_normalization::UnicodeNormalization;
use yore::code_pages::{CP1251, CP1252};

/// Why some bytes cannot be decoded.
#[derive(Debug, thiserror::Error)]
#[error("this file is not plain text: {0}")]
pub struct NotText(&'static str);

#[derive(Clone, Copy)]
enum Unicode {
    Utf8,
    /// With the way to read two bytes.
    Utf16(fn([u8; 2]) -> u16),
}

impl Unicode {
    fn by_mark(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xEF, 0xBB, 0xBF, ..] => Some(Unicode::Utf8),
            [0xFF, 0xFE, ..] => Some(Unicode::Utf16(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => Some(Unicode::Utf16(u16::from_be_bytes)),
            _ => None,
        }
    }

    fn decode(self, bytes: &[u8]) -> Option<String> {
        match (self, bytes.as_chunks()) {
            (Unicode::Utf8, _) => String::from_utf8(bytes.into()).ok(),
            (Unicode::Utf16(unit), (pairs, [])) => {
                char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect()
            }
            (Unicode::Utf16(_), _) => None,
        }
    }
}

/// Whether it is UTF-8, or has a byte-order mark.
pub fn is_unicode(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok() || Unicode::by_mark(bytes).is_some()
}

/// Decodes UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    decode_verbatim(bytes).map(|text| tidy(&text))
}

/// The same, keeping the mark and the line ends.
pub fn decode_verbatim(bytes: &[u8]) -> Result<String, NotText> {
    if bytes.starts_with(&[0xFF, 0xFE, 0, 0]) || bytes.starts_with(&[0, 0, 0xFE, 0xFF]) {
        return Err(NotText("it is UTF-32"));
    }
    let marked = Unicode::by_mark(bytes).or_else(|| unmarked_utf16(bytes));
    let text = match (marked, std::str::from_utf8(bytes)) {
        (Some(encoding), _) => {
            encoding.decode(bytes).ok_or(NotText("it is cut short, or mixes two encodings"))?
        }
        (None, Ok(text)) => text.into(),
        (None, Err(_)) if bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii()) => {
            return Err(NotText("it mixes UTF-8 with another encoding"));
        }
        (None, Err(_)) => CP1252.decode(bytes).into_owned(),
    };
    if text.contains('\0') {
        return Err(NotText("it holds binary data"));
    }
    if text.trim_start_matches('\u{FEFF}').starts_with("{\\rtf") {
        return Err(NotText("it is Rich Text"));
    }
    Ok(text)
}

/// The same as [`decode`] for a file of an old Windows program. Bytes that are not all UTF-8 are in the code page
/// of its author: Cyrillic if they make whole words, and else Western.
pub fn decode_legacy(bytes: &[u8]) -> Result<String, NotText> {
    if is_unicode(bytes) || bytes.contains(&0) {
        return decode(bytes);
    }
    let letters = bytes.iter().filter(|&&byte| byte >= 0xC0).count();
    let in_words = bytes.windows(3).filter(|run| run.iter().all(|&byte| byte >= 0xC0)).count();
    Ok(tidy(&if 3 * in_words > letters { CP1251.decode(bytes) } else { CP1252.decode(bytes) }))
}

/// Keywords are ASCII, so UTF-16 shows as zero bytes on one side of most pairs.
fn unmarked_utf16(bytes: &[u8]) -> Option<Unicode> {
    let zeros = |side: usize| bytes.chunks_exact(2).filter(|pair| pair[side] == 0).count();
    [(1, Unicode::Utf16(u16::from_le_bytes)), (0, Unicode::Utf16(u16::from_be_bytes))]
        .into_iter()
        .find(|&(side, _)| zeros(side) * 8 > bytes.len() && zeros(side) > 4 * zeros(1 - side))
        .map(|(_, encoding)| encoding)
}

/// One kind of line end, one way to write each accent, and no marks at either end of the file.
pub fn tidy(text: &str) -> String {
    normalised(unmarked(text))
}

pub fn unmarked(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}')
}

pub fn normalised(text: &str) -> String {
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    let text = text.replace(['\r', '\u{2028}', '\u{2029}'], "\n");
    if text.is_ascii() { text } else { text.nfc().collect() }
}

/// The start of the letter that a byte is in; or the end of the text, for one past that.
pub fn letter_start(text: &str, byte: usize) -> usize {
    (0..=byte.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// Its words, with one space between each two.
pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A hash that may be stored: FNV-1a, which unlike the standard library's hasher is fixed for good.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    let hash = bytes.as_ref().iter().fold(0xCBF2_9CE4_8422_2325u64, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)
    });
    format!("{hash:016x}")
}

/// The form in which two names are compared.
pub fn fold(name: &str) -> String {
    name.to_uppercase().to_lowercase()
}

/// Spells out the characters that would act on a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\t' => shown.push(' '),
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                shown.extend(letter.escape_unicode())
            }
            _ if letter.is_control() => shown.extend(letter.escape_unicode()),
            _ => shown.push(letter),
        }
    }
    shown
}

/// A user's text, safe and short enough to quote in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

/// The words of a title for a file's name, in lower case with dashes between, and of at most `longest` letters.
pub fn slug(title: &str, longest: usize) -> String {
    let words =
        title.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect::<Vec<_>>().join("-").chars().take(longest).collect()
}

/// `a, b and c`, with `word` in place of `and`.
pub fn listed<T: AsRef<str>>(items: impl IntoIterator<Item = T>, word: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {word} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// At most `most` items, of which the last may say how many more there are.
pub fn abridged(mut items: Vec<String>, most: usize) -> Vec<String> {
    if items.len() > most {
        let more = items.drain(most - 1..).count();
        items.push(format!("{more} more"));
    }
    items
}

/// `1 move`, `2 moves`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = fold(word);
    let length = word.chars().count();
    candidates
        .into_iter()
        .filter(|candidate| length <= 40 && candidate.chars().count().abs_diff(length) <= 3)
        .map(|candidate| (strsim::osa_distance(&word, &fold(candidate)), candidate))
        .filter(|&(distance, _)| distance <= (length + 1) / 3 && distance < length)
        .min()
        .map(|(_, candidate)| candidate)
}

pub fn did_you_mean<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    closest(word, candidates).map(asking_if)
}

pub fn asking_if(meant: &str) -> String {
    format!("did you mean `{meant}`?")
}

/// Text broken into lines that fit a terminal, the first after `lead` and the rest under it.
pub fn wrapped(lead: &str, text: &str) -> String {
    let indent = " ".repeat(textwrap::core::display_width(lead));
    let options = textwrap::Options::new(78).initial_indent(lead).subsequent_indent(&indent);
    textwrap::fill(
        text,
        options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

/// A score, which may be counted in halves.
pub fn points(score: i32, in_halves: bool) -> String {
    if in_halves { (f64::from(score) / 2.0).to_string() } else { score.to_string() }
}
