//! The sections of a variants.ini file, with nothing yet understood.

use crate::diagnostic::{Fault, Problem, Span};
use crate::text::{excerpt, fold};

/// `key = value`.
#[derive(Clone, Debug)]
pub struct Setting {
    pub key: String,
    pub value: String,
    /// A built-in variant's settings have none.
    pub place: Option<Span>,
    /// What a built-in variant calls the piece that this declares.
    pub piece_name: Option<&'static str>,
}

/// `[name:parent]` and the settings under it. Both names are in lower case.
#[derive(Debug)]
pub struct Section {
    pub name: String,
    pub place: Span,
    pub parent: Option<(String, Span)>,
    pub settings: Vec<Setting>,
    /// The lines that are not settings.
    pub strays: Vec<(String, Span)>,
}

/// The faults are those of no section: headings that cannot be read, and lines before the first.
pub fn read(text: &str) -> (Vec<Section>, Vec<Fault>) {
    let (mut sections, mut faults) = (Vec::<Section>::new(), Vec::new());
    let mut under_bad_heading = false;
    for line in lines(text) {
        let place = Span::of_slice(text, line);
        if line.starts_with('[') {
            let heading = heading(text, line);
            under_bad_heading = heading.is_err();
            match heading {
                Ok(section) => sections.push(section),
                Err(fault) => faults.push(fault),
            }
            continue;
        }
        match (sections.last_mut(), line.split_once('=')) {
            _ if under_bad_heading => {}
            (None, _) => faults.push(
                Problem::Notice("this line is in no section, so it is left out".into())
                    .at(place)
                    .hint("a variant starts with a heading, such as `[mine:chess]`"),
            ),
            (Some(section), Some((key, value))) if !trim(key).is_empty() => {
                section.settings.push(Setting {
                    key: trim(key).into(),
                    value: trim(value).into(),
                    place: Some(place),
                    piece_name: None,
                });
            }
            (Some(section), _) => section.strays.push((excerpt(line), place)),
        }
    }
    (sections, faults)
}

/// How many lines say something, and how many of those are headings.
pub fn size(text: &str) -> (usize, usize) {
    (lines(text).count(), lines(text).filter(|line| line.starts_with('[')).count())
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(without_comment).filter(|line| !line.is_empty())
}

/// Files that have been joined keep their byte-order marks at the starts of lines.
fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| letter.is_whitespace() || "\u{FEFF}\u{200B}".contains(letter))
}

fn without_comment(line: &str) -> &str {
    trim(&line[..line.find(['#', ';']).unwrap_or(line.len())])
}

fn heading(text: &str, line: &str) -> Result<Section, Fault> {
    let Some(inside) = line[1..].strip_suffix(']') else {
        return Err(Problem::Data("this heading does not end with `]`".into())
            .at(Span::of_slice(text, line))
            .hint("write `[name]` or `[name:parent]` on a line of its own"));
    };
    let (name, parent) = inside.split_once(':').unwrap_or((inside, &inside[inside.len()..]));
    let (name, parent) = (trim(name), trim(parent));
    // The name becomes that of a file.
    let is_allowed = |letter: char| letter.is_alphanumeric() || "-_.+".contains(letter);
    if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_allowed) || name.len() > 100
    {
        return Err(Problem::Data(format!("`{}` cannot be the name of a file", excerpt(name)))
            .at(Span::of_slice(text, line))
            .hint("name the variant with up to 100 letters, digits and dashes"));
    }
    Ok(Section {
        name: fold(name),
        place: Span::of_slice(text, name),
        parent: (!parent.is_empty()).then(|| (fold(parent), Span::of_slice(text, parent))),
        settings: Vec::new(),
        strays: Vec::new(),
    })
}
