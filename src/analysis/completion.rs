//! The words that could be written at the cursor.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::highlight::Class;
use super::index::Declaration;
use super::role::{Role, Sort};
use super::{Analysis, Files, Part, vocabulary};
use crate::diagnostic::Span;
use crate::equipment::looks::COLOURS;
use crate::game::{art, builtin};
use crate::syntax::concrete::{self, Node, Place, QUOTATION_MARKS, Rule};

#[derive(Debug, Default)]
pub struct Completions {
    /// What any of them replaces: the word as far as the cursor.
    pub range: Range<usize>,
    /// The likeliest first, whatever has been typed of the word.
    pub items: Vec<Completion>,
}

#[derive(Debug)]
pub struct Completion {
    pub label: String,
    pub class: Class,
    pub help: Vec<Part>,
}

impl Completion {
    fn bare(label: impl Into<String>, class: Class) -> Self {
        Completion { label: label.into(), class, help: Vec::new() }
    }
}

/// Other spellings of keywords, which read better in places.
const SPELLINGS: [(&str, &str); 3] = [("dice", "die"), ("rank", "ranks"), ("file", "files")];

impl Analysis {
    pub fn completions(&self, at: usize, files: &dyn Files) -> Completions {
        let (text, at) = (&*self.drafts[0].text, self.tidy_offset(at));
        let word = text[..at].trim_end_matches(concrete::is_word_part).len();
        let (start, mut items) = match self.string_round(at) {
            Some(string) => self.in_string(string, word..at, files),
            None if self.is_in_comment(at) => (at, Vec::new()),
            None => {
                // A rule's name may have dashes.
                let is_label = |it: char| concrete::is_word_part(it) || it == '-';
                let label = text[..at].trim_end_matches(is_label).len();
                let is_dropped = |&it: &Place| Role::at(it) == Some(Role::Dropped);
                let dashed =
                    Some(label).filter(|&it| it < word && self.expected(it).iter().any(is_dropped));
                let start = dashed.unwrap_or(word);
                (start, self.words(&self.expected(start), start, false))
            }
        };
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.label.clone()));
        Completions { range: self.range(Span::new(0, start..at)), items }
    }

    fn is_in_comment(&self, at: usize) -> bool {
        let tokens = self.index.own_tokens();
        let before = tokens[..tokens.partition_point(|it| it.span.range().start < at)].last();
        let gap = &self.drafts[0].text[before.map_or(0, |it| it.span.range().end.min(at))..at];
        gap.rsplit('\n').next().is_some_and(|line| line.contains('#'))
    }

    /// The string that the cursor is in, from its opening mark to the cursor.
    fn string_round(&self, at: usize) -> Option<Span> {
        let mut node = &self.index.trees[0];
        while node.rule != Rule::string {
            let is_round = |it: &&Node| it.span.range().start < at && at <= it.span.range().end;
            node = node.children.iter().find(is_round)?;
        }
        let written = self.text(node.span);
        let is_closed = written.chars().count() > 1 && written.ends_with(QUOTATION_MARKS);
        (at < node.span.range().end || !is_closed).then_some(Span { end: at as u32, ..node.span })
    }

    fn in_string(
        &self,
        string: Span,
        word: Range<usize>,
        files: &dyn Files,
    ) -> (usize, Vec<Completion>) {
        let typed = self.text(string).trim_start_matches(QUOTATION_MARKS);
        let places = self.expected(string.range().start);
        let place = places.iter().find(|place| place.rule == Rule::string);
        match place.map(|place| (place.grandparent, place.parent)) {
            Some((_, statement @ (Rule::extends | Rule::uses))) => {
                let folder = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
                let own = self.document().file_name();
                let mut names = files.listing(folder, self.document());
                names.retain(|name| !folder.is_empty() || name != own);
                if statement == Rule::extends && folder.is_empty() {
                    names.extend(builtin::names().into_iter().map(String::from));
                }
                let items = names.into_iter().map(|name| Completion::bare(name, Class::String));
                (word.end - (typed.len() - folder.len()), items.collect())
            }
            Some((statement @ (Rule::prose | Rule::about | Rule::saying), _))
                if typed
                    .rsplit_once('{')
                    .is_some_and(|(_, quoted)| !quoted.contains(['}', ':'])) =>
            {
                let start = word.end - typed.rsplit('{').next().unwrap_or_default().len();
                let quoted = Span::new(0, start..word.start);
                let places =
                    concrete::expected(&self.drafts[0].text, quoted, Rule::lone_expr, Rule::string);
                (word.start, self.words(&places, word.start, statement == Rule::saying))
            }
            _ => (word.end, Vec::new()),
        }
    }

    /// The tokens that could start at `at`.
    fn expected(&self, at: usize) -> Vec<Place> {
        let (list, at) = (innermost_list(&self.index.trees[0], at as u32), at as u32);
        let rule = match list.rule {
            Rule::piece => Rule::lone_clause,
            Rule::setup => Rule::lone_entry,
            Rule::block => Rule::lone_step,
            _ => Rule::lone_statement,
        };
        let from = |start: u32| {
            concrete::expected(
                &self.drafts[0].text,
                Span { file: 0, start, end: at },
                rule,
                list.rule,
            )
        };
        let body = list.children.iter().position(|it| it.rule == Rule::open).map_or(0, |it| it + 1);
        let mut earlier = list.children[body..].iter().rev().filter(|it| it.span.start < at);
        let line = earlier.next().filter(|it| it.rule != Rule::end);
        // A line that ends with an operator goes on, though it is broken until the rest is there.
        let unfinished = earlier.find(|it| it.rule != Rule::end);
        let unfinished = unfinished.filter(|it| concrete::unbroken(it.rule).is_some());
        let continued = unfinished.map(|it| from(it.span.start)).filter(|it| !it.is_empty());
        continued.unwrap_or_else(|| from(line.map_or(at, |it| it.span.start)))
    }

    fn words(&self, places: &[Place], at: usize, has_result: bool) -> Vec<Completion> {
        // Any number could start `2 dice`, but a line seldom does.
        let is_dice = |it: &Place| (it.grandparent, it.parent) == (Rule::dice, Rule::quantity);
        let roles: Vec<(Role, Place)> = places
            .iter()
            .filter(|it| !is_dice(it))
            .filter_map(|&it| Some((Role::at(it)?, it)))
            .collect();
        // Any term can be written where a counter is changed, but a counter is likeliest.
        let is_changed = |it: &&Place| {
            it.parent == Rule::term && matches!(it.grandparent, Rule::add | Rule::assign)
        };
        let changed: Vec<_> =
            places.iter().filter(is_changed).map(|&it| (Role::Counter, it)).collect();
        let mut items = self.declared(&changed, at);
        items.extend(self.declared(&roles, at));
        let described = |class: Class| {
            move |(word, entry): (&str, vocabulary::Entry)| Completion {
                label: word.into(),
                class,
                help: entry.parts(),
            }
        };
        if places.iter().any(|it| matches!(it.rule, Rule::betza | Rule::atoms)) {
            items.extend(vocabulary::words("betza").map(described(Class::Betza)));
        }
        for &place in places {
            let Some((word, entry)) = concrete::keyword(place.rule).zip(vocabulary::keyword(place))
            else {
                continue;
            };
            let others =
                SPELLINGS.iter().filter(|(main, _)| *main == word).map(|(_, other)| *other);
            items.extend(
                [word].into_iter().chain(others).map(|it| described(Class::Keyword)((it, entry))),
            );
        }
        for (role, place) in roles {
            let (sort, class) = match role {
                Role::Value => ("name", Class::BuiltIn),
                Role::Function => ("call", Class::Function),
                Role::Player if place.parent == Rule::setup => ("owner", Class::BuiltIn),
                Role::Player if place.parent == Rule::player => ("player", Class::BuiltIn),
                Role::Drawn | Role::Coloured => ("subject", Class::BuiltIn),
                Role::Dropped => ("drop", Class::Label),
                Role::Look => {
                    items.extend(self.looks(at));
                    continue;
                }
                _ => continue,
            };
            let fits = |word: &str| match word {
                "winner" | "loser" => has_result,
                "own" | "enemy" | "everyone" => place.grandparent != Rule::outcome,
                "true" | "false" | "piece" => false,
                _ => true,
            };
            items.extend(
                vocabulary::words(sort).filter(|(word, _)| fits(word)).map(described(class)),
            );
        }
        items
    }

    /// The author's names that suit any of these roles, with those of the nearest block first.
    fn declared(&self, roles: &[(Role, Place)], at: usize) -> Vec<Completion> {
        // A scope that ends with the last word typed takes in the next one.
        let passed = self.drafts[0].text[..at].trim_end().len() as u32;
        let is_seen = |it: &Declaration, role: Role| match (it.scope, role) {
            (Some(scope), _) => {
                let since = self.drafts[0].text.get(scope.range().start - 1..at);
                let has_begun = since.is_some_and(|since| since.contains(|it| it != ' '));
                role.sees_locals() && scope.file == 0 && has_begun && passed <= scope.end
            }
            (None, Role::Declares(Sort::Attribute)) => {
                it.name.file != 0 || it.name.start != at as u32
            }
            // A new name is the author's to think of, and a line that starts with one is seldom a rule's.
            (None, Role::Declares(Sort::EndRule)) => false,
            (None, Role::Declares(_) | Role::Dropped) => it.name.file != 0,
            (None, _) => self.is_in_force(it),
        };
        let is_wanted = |it: &&Declaration| {
            roles.iter().any(|&(role, _)| role.suits(it.sort) && is_seen(it, role))
        };
        let (locals, globals): (Vec<_>, Vec<_>) =
            self.index.declarations.iter().filter(is_wanted).partition(|it| it.scope.is_some());
        let item = |it: &Declaration| Completion {
            label: self.text(it.name).into(),
            class: Class::of(it.sort),
            help: self.describe(it),
        };
        locals.into_iter().rev().chain(globals).map(item).collect()
    }

    /// Colours after `colour`, and pictures and styles after `art`.
    fn looks(&self, at: usize) -> Vec<Completion> {
        let earlier = self.index.own_tokens().iter().rev().filter(|it| it.span.range().end <= at);
        let names =
            match earlier.map(|it| it.place.rule).find(|&it| concrete::keyword(it).is_some()) {
                Some(Rule::k_colour) => COLOURS.iter().map(|&(name, _)| name).collect(),
                Some(Rule::k_art) => {
                    art::names().chain(vocabulary::words("style").map(|it| it.0)).collect()
                }
                _ => Vec::new(),
            };
        names.into_iter().map(|name| Completion::bare(name, Class::String)).collect()
    }
}

/// The file, or the piece, set-up or block whose braces are closest round `at`.
fn innermost_list(file: &Node, at: u32) -> &Node {
    let (mut list, mut node) = (file, file);
    while let Some(child) = node.children.iter().rfind(|it| it.span.start < at) {
        let is_open = child.find(Rule::open).is_some_and(|open| open.span.end <= at);
        if is_open && child.find(Rule::close).is_none_or(|close| at <= close.span.start) {
            list = child;
        }
        node = child;
    }
    list
}
