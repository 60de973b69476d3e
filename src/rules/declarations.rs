//! Gathers a game's statements, following `extends` and `use`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::{Fault, Hint, Problem, Source, Sources, Span};
use crate::syntax::ast::{Name, Statement, StatementKind as Kind, Who};
use crate::syntax::{self, Tokens};
use crate::{limits, text};

/// A rule file's text, and where it came from.
pub struct File {
    /// As messages show it.
    pub name: String,
    /// The same for any two ways of reaching one file.
    pub identity: String,
    pub text: String,
}

/// Finds the game that a file extends, or says why it cannot.
pub type Fetch<'a> = &'a mut dyn FnMut(&str, &File) -> Result<File, String>;

/// The statements in force, once each variant has replaced and dropped what it wants to.
#[derive(Clone, Default)]
pub struct Declarations {
    pub statements: Vec<Statement>,
    pub sources: Sources,
    /// By file.
    pub tokens: Vec<Tokens>,
    pub faults: Vec<Fault>,
    pub lost_words: FxHashSet<String>,
    /// A base could not be read, so any name might be declared there.
    pub base_missing: bool,
    /// The files that `use` has brought in, each by its identity and its place among the sources.
    used: Vec<(String, usize)>,
}

impl Declarations {
    pub fn gather(file: File, fetch: Fetch) -> Self {
        let mut declarations = Declarations::default();
        declarations.include(file, None, &mut Vec::new(), fetch);
        declarations
    }

    fn include(
        &mut self,
        file: File,
        extended_at: Option<Span>,
        chain: &mut Vec<String>,
        fetch: Fetch,
    ) {
        let index = self.sources.add(Source {
            name: file.name.clone(),
            text: file.text.clone(),
            extended_at,
        });
        let parsed = syntax::parse(&file.text, index);
        self.tokens.push(parsed.tokens);
        self.faults.extend(parsed.faults);
        self.base_missing |= parsed.lost_words.iter().any(|word| word == "extends");
        self.lost_words.extend(parsed.lost_words);
        chain.push(file.identity.clone());
        let is_used = self.used.iter().any(|&(_, used)| used == index);
        let mut bases: Vec<_> = parsed
            .statements
            .iter()
            .filter_map(|statement| match &statement.kind {
                Kind::Extends(name) => Some((false, name, statement.span)),
                Kind::Uses(name) => Some((true, name, statement.span)),
                _ => None,
            })
            .collect();
        // The base comes first. A second is reported with the other statements that stand twice.
        bases.sort_by_key(|&(is_use, ..)| is_use);
        bases.dedup_by(|later, first| !later.0 && !first.0);
        for (is_use, name, span) in bases {
            let (shown, verb) = (text::excerpt(name), if is_use { "use" } else { "extend" });
            let found = match fetch(name, &file) {
                _ if chain.len() > limits::EXTENDS_DEPTH => Err(Problem::Limit {
                    what: "this chain of `extends`",
                    limit: limits::EXTENDS_DEPTH,
                }),
                _ if self.used.len() >= limits::USED_FILES => Err(Problem::Limit {
                    what: "the number of files that are used",
                    limit: limits::USED_FILES,
                }),
                _ if is_used && !is_use => {
                    Err(Problem::unsupported("a file that is used cannot extend a game"))
                }
                Ok(base) if is_use && chain.contains(&base.identity) => Err(Problem::Extends {
                    verb,
                    name: shown,
                    cause: "it ends up using itself".into(),
                }),
                Ok(base) if chain.contains(&base.identity) => Err(Problem::ExtendsCycle(shown)),
                other => other.map_err(|cause| Problem::Extends { verb, name: shown, cause }),
            };
            match found {
                Ok(base)
                    if is_use && self.used.iter().any(|(known, _)| *known == base.identity) => {}
                Ok(base) => {
                    self.used.extend(is_use.then(|| (base.identity.clone(), self.tokens.len())));
                    self.include(base, Some(span), chain, fetch)
                }
                Err(problem) => {
                    self.faults.push(problem.at(span));
                    self.base_missing = true;
                }
            }
        }
        chain.pop();
        let is_about_itself = |statement: &Statement| {
            matches!(
                statement.kind,
                Kind::Title(_)
                    | Kind::Author(_)
                    | Kind::About(_)
                    | Kind::Credit(_)
                    | Kind::Genre(_)
            )
        };
        self.apply(
            parsed.statements.into_iter().filter(|it| !is_used || !is_about_itself(it)).collect(),
        );
    }

    /// Whether a statement may take the place of one in another file. Two files that are used side by side may not clash.
    fn replaces(&self, new: Span, old: Span) -> bool {
        let is_used = |span: Span| self.used.iter().any(|&(_, used)| used == span.file as usize);
        new.file != old.file && !(is_used(new) && is_used(old) && old.file < new.file)
    }

    /// Lays one file's statements over those of its base.
    fn apply(&mut self, statements: Vec<Statement>) {
        let base = std::mem::take(&mut self.statements);
        let swept: FxHashSet<_> = statements.iter().filter_map(sweeps).collect();
        let dropped: FxHashSet<&str> =
            statements.iter().filter_map(dropped).map(|name| name.key.as_str()).collect();
        let mut known: FxHashMap<&str, &str> = base
            .iter()
            .filter_map(declared)
            .map(|name| (name.key.as_str(), name.text.as_str()))
            .collect();
        // An author's own name comes first.
        let unnamed: FxHashSet<&str> =
            base.iter().filter_map(stock_name).filter(|it| !known.contains_key(it)).collect();
        known.extend(unnamed.iter().map(|&name| (name, name)));
        for name in statements
            .iter()
            .filter_map(self::dropped)
            .filter(|name| !known.contains_key(name.key.as_str()))
        {
            self.unknown("rule in the base game", name, &mut known.values().copied());
        }
        let kept = base.into_iter().filter(|old| {
            !matches!(old.kind, Kind::Title(_) | Kind::Extends(_))
                && !declared(old).is_some_and(|name| dropped.contains(name.key.as_str()))
                && !stock_name(old).is_some_and(|it| unnamed.contains(it) && dropped.contains(it))
                && !family(old).is_some_and(|family| swept.contains(&family))
        });
        let mut merged: Vec<Statement> = kept.collect();
        let mut places: FxHashMap<String, usize> = merged
            .iter()
            .enumerate()
            .filter_map(|(at, old)| Some((text::fold(&identity(old)?), at)))
            .collect();
        let mut promoted = Vec::new();
        for statement in statements.iter().filter(|new| !matches!(new.kind, Kind::DropRule(_))) {
            let place = identity(statement).map_or(merged.len(), |what| {
                *places.entry(text::fold(&what)).or_insert(merged.len())
            });
            match merged.get_mut(place) {
                None => merged.push(statement.clone()),
                Some(old) if self.replaces(statement.span, old.span) => *old = statement.clone(),
                Some(old) => {
                    let problem = Problem::Duplicate(identity(statement).unwrap_or_default());
                    self.faults.push(
                        problem
                            .at(statement.span)
                            .hint("keep one of the two")
                            .note("the first is here", old.span),
                    );
                    continue;
                }
            }
            if let Kind::End(end) = &statement.kind {
                promoted.extend(end.before.as_ref().map(|before| (statement.span, before)));
            }
        }
        self.statements = merged;
        for (span, before) in promoted {
            self.move_before(span, before);
        }
    }

    fn move_before(&mut self, moved: Span, before: &Name) {
        let end_name = |statement: &Statement| {
            declared(statement).filter(|_| matches!(statement.kind, Kind::End(_))).cloned()
        };
        let from = self.statements.iter().position(|statement| statement.span == moved);
        let named = |statement: &Statement| matches!(&statement.kind, Kind::End(end) if end.name.as_ref().is_some_and(|name| name.key == before.key));
        match (from, self.statements.iter().position(named)) {
            (Some(from), Some(to)) if to < from => self.statements[to..=from].rotate_right(1),
            (Some(from), Some(to)) if from < to => self.statements[from..to].rotate_left(1),
            (_, Some(_)) => {}
            (_, None) => {
                let names: Vec<Name> = self.statements.iter().filter_map(end_name).collect();
                self.unknown("end rule", before, &mut names.iter().map(|name| name.text.as_str()));
            }
        }
    }

    fn unknown(&mut self, what: &'static str, name: &Name, known: &mut dyn Iterator<Item = &str>) {
        if !self.base_missing && self.faults.len() <= limits::MESSAGES {
            let hint = Hint::slip(&name.text, known)
                .unwrap_or_else(|| "a rule is named by writing `NAME:` before it".into());
            self.faults.push(Problem::unknown(what, &name.text).at(name.span).hint(hint));
        }
    }
}

/// Whether some statements are for other files to `use`, being no game and no start on one.
pub fn is_library(statements: &[Statement]) -> bool {
    let makes_a_game =
        |it: &Statement| matches!(it.kind, Kind::Board(_) | Kind::Extends(_) | Kind::Title(_));
    !statements.is_empty() && !statements.iter().any(makes_a_game)
}

fn dropped(statement: &Statement) -> Option<&Name> {
    if let Kind::DropRule(name) = &statement.kind { Some(name) } else { None }
}

/// What `drop` calls a statement that has no name.
fn stock_name(statement: &Statement) -> Option<&'static str> {
    Some(match statement.kind {
        Kind::MustCapture { .. } => "must-capture",
        Kind::Captives(_) => "captured-pieces",
        Kind::CaptureRule(_) => "capture-only",
        Kind::StuckPass => "stuck-players",
        Kind::OnlyAttacksCheck => "only-attacks",
        Kind::TurnOrder(_) => "turn-order",
        Kind::AfterTurn(_) => "after-each-turn",
        _ => return None,
    })
}

/// The name that a statement gives to something.
pub fn declared(statement: &Statement) -> Option<&Name> {
    match &statement.kind {
        Kind::Option(name, _)
        | Kind::Zone { name, .. }
        | Kind::Zones(name, _)
        | Kind::Track { name, .. }
        | Kind::Counter { name, .. }
        | Kind::Clock { name, .. } => Some(name),
        Kind::Define(definition) => Some(&definition.name),
        Kind::CellCounter(counter) => Some(&counter.name),
        Kind::Dice(dice) => Some(&dice.name),
        Kind::Piece(piece) => Some(&piece.name),
        Kind::End(end) => end.name.as_ref(),
        Kind::Prose(name, _) => name.as_ref(),
        _ => None,
    }
}

/// What a statement declares, in words. Two that declare the same thing cannot both stand.
fn identity(statement: &Statement) -> Option<String> {
    let named = |what: &str| {
        declared(statement).map(|name| format!("the {what} `{}`", text::excerpt(&name.text)))
    };
    let word = match &statement.kind {
        Kind::Zone { name, owner: Some(Who::Named(owner)), .. } => {
            return Some(format!("the zone `{}` of {}", name.text, owner.text));
        }
        Kind::Track { name, owner: Some(Who::Named(owner)), .. } => {
            return Some(format!("the track `{}` of {}", name.text, owner.text));
        }
        Kind::Zone { .. } => return named("zone"),
        Kind::Zones(..) => return named("family of zones"),
        Kind::Track { .. } => return named("track"),
        Kind::Option(..) => return named("option"),
        Kind::Define(_) => return named("definition"),
        Kind::Counter { .. } | Kind::CellCounter(_) => return named("counter"),
        Kind::Dice(_) => return named("source of chance"),
        Kind::Clock { .. } => return named("clock"),
        Kind::Piece(_) => return named("piece"),
        Kind::End(_) => return named("end rule"),
        Kind::Prose(..) => return named("rule text"),
        Kind::Look { aspect, subject, .. } => {
            return Some(format!("the {} of {}", aspect.word(), subject.text));
        }
        Kind::Point(name, _) => return Some(format!("the point `{}`", text::excerpt(&name.text))),
        Kind::Setup(owner, _) => return Some(format!("the set-up of {}", owner.text)),
        Kind::Turn(Some(player), _) => return Some(format!("the turn of {}", player.text)),
        Kind::Uses(_)
        | Kind::Hide(_)
        | Kind::Prefer { .. }
        | Kind::DropRule(_)
        | Kind::Line(_)
        | Kind::Lines(..) => return None,
        Kind::Title(_) => "game",
        Kind::Author(_) => "author",
        Kind::About(_) => "about",
        Kind::Credit(_) => "credit",
        Kind::Genre(_) => "family",
        Kind::Extends(_) => "extends",
        Kind::Board(_) => "board",
        Kind::Players(_) => "players",
        Kind::Phases(_) => "phases",
        Kind::Shuffle(_) => "shuffle number",
        Kind::TurnOrder(_) => "turn order",
        Kind::Turn(None, _) => "turn",
        Kind::AfterTurn(_) => "after each turn",
        Kind::MustCapture { .. } => "must capture",
        Kind::Captives(_) => "captured pieces",
        Kind::CaptureRule(_) => "capture only when",
        Kind::StuckPass => "stuck players pass",
        Kind::OnlyAttacksCheck => "only attacks give check",
    };
    Some(format!("`{word}`"))
}

/// The group of statements, such as each player's part of one zone, that a variant replaces together.
fn family(statement: &Statement) -> Option<(&'static str, String)> {
    match &statement.kind {
        Kind::Line(_) | Kind::Lines(..) => Some(("lines", String::new())),
        Kind::Turn(..) => Some(("turn", String::new())),
        Kind::Prefer { .. } => Some(("prefer", String::new())),
        Kind::Zone { name, .. } => Some(("zone", name.key.clone())),
        Kind::Track { name, .. } => Some(("track", name.key.clone())),
        _ => None,
    }
}

fn sweeps(statement: &Statement) -> Option<(&'static str, String)> {
    family(statement).filter(|_| {
        !matches!(
            statement.kind,
            Kind::Turn(Some(_), _)
                | Kind::Zone { owner: Some(_), .. }
                | Kind::Track { owner: Some(_), .. }
        )
    })
}
