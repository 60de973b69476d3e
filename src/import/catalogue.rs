//! Every variant that can be asked for: those that are built in, and a file's sections.

use super::builtin::BUILT_IN;
use super::ini::{self, Section};
use super::keys::NOT_RULES;
use super::variant::{Lack, Variant};
use crate::diagnostic::{Fault, Problem, Span};
use crate::text::{did_you_mean, excerpt};

pub struct Entry {
    pub name: String,
    pub title: String,
    pub about: Option<&'static str>,
    /// An index into the catalogue, as all are here.
    pub parent: Option<usize>,
    /// An error is why the section cannot be imported.
    pub variant: Result<Variant, Fault>,
    /// A section's name in its heading.
    pub place: Option<Span>,
    /// Where the section, or the one that it descends from, names a built-in parent.
    pub root: Option<Span>,
    /// Its own settings that are no part of the rules.
    pub not_rules: Vec<&'static str>,
    /// What is odd about it, though nothing is lost.
    pub notice: Option<Fault>,
}

pub struct Catalogue {
    pub entries: Vec<Entry>,
    /// What is wrong with the file outside its sections.
    pub faults: Vec<Fault>,
}

impl Catalogue {
    /// `text` is that of a variants.ini, and may be empty.
    pub fn read(text: &str) -> Catalogue {
        let (sections, faults) = ini::read(text);
        let mut catalogue = Catalogue { entries: Vec::new(), faults };
        for built_in in BUILT_IN.iter() {
            let parent = built_in.parent.and_then(|parent| catalogue.find(parent));
            let inherited = parent.and_then(|at| catalogue.entries[at].variant.clone().ok());
            catalogue.entries.push(Entry {
                name: built_in.name.into(),
                title: built_in.title.into(),
                about: Some(built_in.about),
                parent,
                variant: Ok(inherited.unwrap_or_default().with(&built_in.settings)),
                place: None,
                root: None,
                not_rules: Vec::new(),
                notice: None,
            });
        }
        for (at, section) in sections.iter().enumerate() {
            catalogue.add(section, &sections[at..]);
        }
        catalogue
    }

    /// A section hides a built-in variant of its name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.name.as_str())
    }

    /// Its parent, and so on up.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.entries[at].parent, |&at| self.entries[at].parent)
    }

    fn add(&mut self, section: &Section, later: &[Section]) {
        let (name, place) = (excerpt(&section.name), section.place);
        let namesake = self.find(&section.name).map(|at| self.entries[at].place);
        if let Some(Some(first)) = namesake {
            let problem = Problem::Data(format!("there is already a variant `{name}`"));
            self.faults.push(
                problem.at(place).hint("give it another name").note("the first is here", first),
            );
            return;
        }
        let notice = namesake.map(|_| {
            Problem::Notice(format!(
                "Fairy-Stockfish has a `{name}` built in, and would pass over this section"
            ))
            .at(place)
            .hint("it is imported as it is written here")
        });
        let parent = section.parent.as_ref().and_then(|(parent, _)| self.find(parent));
        let inherited = match (&section.parent, parent) {
            (None, _) => Ok(Variant::default()),
            (Some((parent, place)), Some(at)) => self.entries[at].variant.clone().map_err(|_| {
                Problem::Data(format!(
                    "`{name}` builds on `{}`, which cannot be imported",
                    excerpt(parent)
                ))
                .at(*place)
            }),
            (Some((parent, place)), None) => {
                let hint = match later[1..].iter().any(|other| other.name == *parent) {
                    true => Some("a parent must come before its children in the file".into()),
                    false => did_you_mean(parent, self.names()),
                };
                Err(Problem::unknown("variant", parent).at(*place).maybe_hint(hint))
            }
        };
        let variant = inherited.map(|inherited| {
            let mut variant = inherited.with(&section.settings);
            variant.unread.extend(section.strays.iter().map(|(line, place)| Lack {
                text: format!("`{line}` is left out: it is not `key = value`"),
                place: Some(*place),
                hint: None,
            }));
            variant
        });
        let is_given =
            |key: &&str| section.settings.iter().any(|it| it.key.eq_ignore_ascii_case(key));
        let named_at = section.parent.as_ref().map(|(_, place)| *place);
        self.entries.push(Entry {
            name: section.name.clone(),
            title: section.name.clone(),
            about: None,
            parent,
            variant,
            place: Some(place),
            root: parent.and_then(|at| self.entries[at].root).or(named_at),
            not_rules: NOT_RULES.into_iter().filter(is_given).collect(),
            notice,
        });
    }
}
