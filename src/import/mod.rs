//! Fairy-Stockfish's variants, written out as rule files.
//!
//! A section's settings are laid over its parent's (`variant`), and the whole is translated into
//! statements (`translate`). The file then says only how those differ from its parent's (`sheet`).

mod army;
mod betza;
mod builtin;
mod catalogue;
mod ini;
mod keys;
mod sheet;
mod squares;
mod start;
mod translate;
mod values;
mod variant;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use catalogue::Catalogue;
use sheet::Sheet;
use translate::{Translation, translate};

use crate::diagnostic::{Diagnostic, Fault, Problem, Sources};
use crate::game::{Error, Loader, files};
use crate::limits;
use crate::text::{did_you_mean, excerpt, fold, listed, wrapped};

const MOST_SECTIONS: usize = 1_000;
const MOST_LINES: usize = 20_000;

/// Usual names of variants, with Fairy-Stockfish's.
const OTHER_NAMES: [(&str, &str); 4] = [
    ("chess960", "fischerandom"),
    ("three-check", "3check"),
    ("othello", "flipello"),
    ("reversi", "flipello"),
];

/// The built-in variant that is also a game of ours, statement for statement.
const CHESS: &str = "chess";

/// Each paragraph of that game's rule text, with the statements that it tells of.
const CHESS_PROSE: [(&str, &[&str]); 6] = [
    ("chess-check", &["King", "checkmate", "stalemate", "turn order"]),
    ("pawns", &["Pawn"]),
    ("promotion", &["Pawn"]),
    ("castling", &["King"]),
    ("chess-draws", &["repetition", "fifty-moves", "material"]),
    ("chess-claims", &["repetition", "fifty-moves", "material"]),
];

/// A rule file that is now in the folder.
pub struct Written {
    pub name: String,
    pub path: PathBuf,
    /// If not, the same text was there already.
    pub is_new: bool,
    /// A section's lacks are among the diagnostics too.
    pub is_section: bool,
    /// The variant that was asked for, if this is only its base.
    pub base_of: Option<String>,
    /// What it does not do, or does otherwise than Fairy-Stockfish.
    pub lacks: Vec<String>,
    /// The settings that make no difference to play.
    pub idle: Vec<String>,
}

#[derive(Default)]
pub struct Report {
    pub written: Vec<Written>,
    /// In the order of the file's lines.
    pub diagnostics: Vec<Diagnostic>,
    /// Those that have no line.
    pub errors: Vec<Error>,
}

/// A game that a file can extend.
#[derive(Clone)]
struct Base {
    reference: String,
    sheet: Sheet,
    prose: Vec<&'static str>,
    depth: usize,
}

pub struct Importer {
    catalogue: Catalogue,
    sources: Sources,
    folder: PathBuf,
    /// Each variant that has been tried, and whether it has a file now.
    done: BTreeMap<usize, Option<Base>>,
    wanted: Vec<usize>,
    faults: Vec<Fault>,
    report: Report,
}

/// Each with its description.
pub fn built_in_variants() -> Vec<(&'static str, &'static str)> {
    builtin::BUILT_IN.iter().map(|variant| (variant.name, variant.about)).collect()
}

fn check_size(text: &str) -> Result<(), String> {
    let (lines, headings) = ini::size(text);
    let too_many = |what, limit| Err(Problem::Limit { what, limit }.to_string());
    match headings {
        0 => Err("this file has no variant; one starts with a line such as `[mine:chess]`".into()),
        _ if headings > MOST_SECTIONS => too_many("the number of sections", MOST_SECTIONS),
        _ if lines > MOST_LINES => too_many("the number of settings", MOST_LINES),
        _ => Ok(()),
    }
}

impl Importer {
    /// Knows the built-in variants, and the sections of `file` if there is one.
    pub fn new(file: Option<&Path>, folder: &Path) -> Result<Importer, Error> {
        let text = file.map(|path| files::DISK.read_text(path)).transpose()?.unwrap_or_default();
        if let Some(file) = file {
            check_size(&text).map_err(|cause| files::failure(file, cause))?;
        }
        let catalogue = Catalogue::read(&text);
        Ok(Importer {
            sources: Sources::single(&file.unwrap_or(Path::new("")).to_string_lossy(), &text),
            faults: catalogue.faults.clone(),
            catalogue,
            folder: folder.into(),
            done: BTreeMap::new(),
            wanted: Vec::new(),
            report: Report::default(),
        })
    }

    /// Writes these variants, or with no names every section, and the bases that they need.
    pub fn import(mut self, names: &[String]) -> Result<Report, Error> {
        let entries = &self.catalogue.entries;
        let find = |name: &String| {
            self.catalogue.find(&fold(name.trim())).ok_or_else(|| {
                let theirs = OTHER_NAMES.iter().find(|(ours, _)| *ours == fold(name));
                let hint = theirs
                    .map(|(_, theirs)| format!("Fairy-Stockfish calls it `{theirs}`"))
                    .or_else(|| did_you_mean(name, self.catalogue.names()));
                let hint =
                    hint.unwrap_or("`gambol import --list` names those that are built in".into());
                Error::Request(format!(
                    "there is no file or variant called `{}`; {hint}",
                    excerpt(name)
                ))
            })
        };
        self.wanted = match names {
            [] => (0..entries.len()).filter(|&at| entries[at].place.is_some()).collect(),
            _ => names.iter().map(find).collect::<Result<_, _>>()?,
        };
        if !names.is_empty() {
            let tolerate = |fault: Fault| {
                if fault.problem().is_warning() {
                    fault
                } else {
                    fault.tolerated("this section is left out")
                }
            };
            self.faults = self.faults.into_iter().map(tolerate).collect();
        }
        for at in self.wanted.clone() {
            self.write(at, at);
        }
        self.faults.sort_by_key(Fault::span);
        let diagnostic = |fault| Diagnostic::new(&self.sources, fault);
        self.report.diagnostics = self.faults.into_iter().map(diagnostic).collect();
        Ok(self.report)
    }

    fn complain(&mut self, fault: Fault) {
        if !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    /// `asked` is the variant for whose sake this is done.
    fn write(&mut self, at: usize, asked: usize) -> Option<Base> {
        if !self.done.contains_key(&at) {
            let base =
                self.translation(at).and_then(|translation| self.save(at, asked, translation));
            self.done.insert(at, base);
        }
        self.done[&at].clone()
    }

    fn is_chess(&self, at: usize) -> bool {
        self.catalogue.entries[at].name == CHESS && self.catalogue.entries[at].place.is_none()
    }

    fn translate(&self, at: usize) -> Result<Translation, Fault> {
        let entry = &self.catalogue.entries[at];
        let variant = entry.variant.as_ref().map_err(Fault::clone)?;
        let is_of_chess = self.catalogue.ancestors(at).chain([at]).any(|at| self.is_chess(at));
        let name = excerpt(&entry.name);
        translate(variant, is_of_chess).map_err(|cause| {
            let problem = Problem::Data(format!("the start of `{name}` cannot be set up: {cause}"));
            match variant.place("startFen").filter(|&place| Some(place) > entry.place) {
                Some(place) => problem.at(place),
                None => problem
                    .at(entry.place.unwrap_or_default())
                    .hint("give it a `startFen` of its own"),
            }
        })
    }

    fn translation(&mut self, at: usize) -> Option<Translation> {
        let translation = self.translate(at);
        if let Err(fault) = &translation
            && self.wanted.contains(&at)
        {
            self.complain(fault.clone());
            // A setting that could not be read is the likeliest cause.
            let entry = &self.catalogue.entries[at];
            let unread =
                entry.variant.as_ref().map_or(Vec::new(), |variant| variant.unread.clone());
            self.warn_of(at, &unread);
        }
        translation.ok()
    }

    fn warn_of(&mut self, at: usize, lacks: &[variant::Lack]) {
        let entry = &self.catalogue.entries[at];
        let mut faults: Vec<Fault> = entry.notice.iter().cloned().collect();
        for lack in lacks.iter().chain(entry.variant.iter().flat_map(|it| &it.overridden)) {
            let Some(place) = lack.place.or(entry.root).or(entry.place) else { continue };
            let inherited =
                lack.place.is_none().then(|| "it comes from this built-in variant".into());
            let hint = lack.hint.clone().or(inherited.filter(|_| entry.root.is_some()));
            faults.push(Problem::Notice(lack.text.clone()).at(place).maybe_hint(hint));
        }
        faults.into_iter().for_each(|fault| self.complain(fault));
    }

    /// The nearest ancestor that has a file, or can be given one.
    fn base(&mut self, at: usize, asked: usize) -> Option<Base> {
        for ancestor in self.catalogue.ancestors(at).collect::<Vec<_>>() {
            if self.is_chess(ancestor) {
                let (sheet, prose) =
                    (self.translate(ancestor).ok()?.sheet, CHESS_PROSE.map(|it| it.0));
                return Some(Base {
                    reference: CHESS.into(),
                    sheet,
                    prose: prose.to_vec(),
                    depth: 1,
                });
            }
            let has_its_name =
                self.catalogue.find(&self.catalogue.entries[ancestor].name) == Some(ancestor);
            let base = has_its_name.then(|| self.write(ancestor, asked)).flatten();
            if let Some(base) = base {
                return (base.depth + 1 < limits::EXTENDS_DEPTH).then_some(base);
            }
        }
        None
    }

    fn save(&mut self, at: usize, asked: usize, translation: Translation) -> Option<Base> {
        let Translation { sheet, lacks, idle } = translation;
        let base = self.base(at, asked);
        let entry = &self.catalogue.entries[at];
        let is_still_true = |label: &&str| {
            let told =
                CHESS_PROSE.iter().filter(|(known, _)| known == label).flat_map(|(_, told)| *told);
            base.iter().all(|base| told.clone().all(|name| sheet.get(name) == base.sheet.get(name)))
        };
        let (prose, stale): (Vec<&str>, Vec<&str>) =
            base.iter().flat_map(|base| base.prose.clone()).partition(is_still_true);
        let is_own = |slot: &&usize| {
            entry
                .variant
                .as_ref()
                .is_ok_and(|it| entry.place.is_some() && it.pieces[*slot].place > entry.place)
        };
        let pieces = idle.iter().filter(is_own).map(|&slot| keys::piece_key(slot));
        let idle: Vec<String> =
            pieces.chain(entry.not_rules.iter().map(|&key| key.into())).collect();
        let parent = entry.parent.map(|parent| self.catalogue.entries[parent].name.as_str());
        let about = entry
            .about
            .map(String::from)
            .or(parent.map(|parent| format!("A variant of {parent}.")));

        let mut text = format!("game \"{}\"\n", entry.title);
        text.extend(about.map(|about| format!("about \"{about}\"\n")));
        if base.as_ref().is_none_or(|base| base.reference == CHESS) {
            text += "credit \"Imported from a variant for Fairy-Stockfish.\"\n";
        }
        text.extend(base.iter().map(|base| format!("extends \"{}\"\n", base.reference)));
        let mut remarks: Vec<String> = lacks.iter().map(|lack| format!("{}.", lack.text)).collect();
        if !idle.is_empty() {
            remarks.push(format!(
                "Left out, as making no difference to play: {}.",
                listed(&idle, "and")
            ));
        }
        let comment = |remark: &String| {
            wrapped("", remark).lines().map(|line| format!("# {line}\n")).collect::<String>()
        };
        let body =
            base.as_ref().map_or_else(|| sheet.whole(), |base| sheet.over(&base.sheet, &stale));
        for paragraph in [remarks.iter().map(comment).collect(), body] {
            text.extend((!paragraph.is_empty()).then(|| format!("\n{paragraph}")));
        }

        let (name, file) = (entry.name.clone(), format!("{}.game", entry.name));
        let path = self.folder.join(&file);
        let is_there = files::DISK
            .read_ordinary(&path, limits::FILE_BYTES)
            .and_then(|bytes| files::decoded(&path, &bytes))
            .is_ok_and(|old| old == text);
        let is_wanted = self.wanted.contains(&at);
        // What does not load is never written.
        if let Err(error) = Loader::new().parse(&path.to_string_lossy(), &text) {
            let cause =
                error.diagnostics().first().map_or_else(|| error.to_string(), Diagnostic::message);
            let problem =
                Problem::Data(format!("`{name}` cannot be written as a rule file: {cause}"));
            self.complain(problem.at(self.catalogue.entries[at].place.unwrap_or_default()));
            return None;
        }
        if !is_there && let Err(error) = files::DISK.write_atomically(&path, &text, false) {
            self.report.errors.extend(is_wanted.then_some(error));
            return None;
        }
        self.warn_of(at, &lacks);
        self.report.written.push(Written {
            name,
            path,
            is_new: !is_there,
            is_section: self.catalogue.entries[at].place.is_some(),
            base_of: (!is_wanted).then(|| self.catalogue.entries[asked].name.clone()),
            lacks: lacks.into_iter().map(|lack| lack.text).collect(),
            idle,
        });
        Some(Base { reference: file, sheet, prose, depth: base.map_or(0, |base| base.depth) + 1 })
    }
}
