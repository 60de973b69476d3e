//! Gives a name another spelling wherever it is meant, if that changes nothing else.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::index::{Declaration, Symbol, Token};
use super::role::{Sort, Space};
use super::{Analysis, Document, Edit};
use crate::diagnostic::{Problem, Span};
use crate::syntax::concrete::{self, Rule};
use crate::{primitives, syntax, text};

/// Each file that changes, by its identity, with its edits in order.
pub type Changes = BTreeMap<String, (Document, Vec<Edit>)>;

/// A word's rule and its parent's, and the first word that stands for the same thing.
type Reading = (Rule, Rule, Option<usize>);

impl Analysis {
    /// The range of the name at `at`, or why it cannot be renamed.
    pub fn renamable(&self, at: usize) -> Result<Range<usize>, String> {
        let (token, symbol) = self.name_at(at)?;
        self.check_is_authors(symbol).map(|()| self.range(token.span))
    }

    /// `others` are the games that might build on this file or its bases.
    pub fn rename(&self, at: usize, new: &str, others: &[Analysis]) -> Result<Changes, String> {
        let ((token, symbol), new) = (self.name_at(at)?, text::tidy(new.trim()));
        check_spelling(symbol, &new)?;
        let games = self.sharing(symbol, others);
        if games.iter().all(|game| game.index.declarations_of(symbol).next().is_none()) {
            return Err(format!("nothing declares `{}`", text::excerpt(self.text(token.span))));
        }
        let mut changes = Changes::new();
        for game in &games {
            game.check_is_authors(symbol)?;
            game.check_is_free(symbol, &new)?;
            let names = game.mentions(symbol).map(|span| (span, new.clone()));
            let symbols =
                game.index.declarations_of(symbol).filter_map(|it| game.kept_symbol(it, &new));
            for (span, text) in names.chain(symbols) {
                let draft = game.draft(span);
                let file = changes.entry(draft.document.identity.clone());
                let (_, edits) = file.or_insert_with(|| (draft.document.clone(), Vec::new()));
                edits.push(draft.edit(span.range(), &text));
            }
        }
        for (_, edits) in changes.values_mut() {
            edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
            edits.dedup();
        }
        games.iter().try_for_each(|game| game.check_reads_alike(&game.after(&changes), &new))?;
        Ok(changes)
    }

    fn name_at(&self, at: usize) -> Result<(&Token, &Symbol), String> {
        let token = self.token_at(at);
        let name = token.and_then(|token| Some((token, token.symbol.as_ref()?)));
        name.ok_or_else(|| "only a name that a rule file declares can be renamed".into())
    }

    fn check_is_authors(&self, symbol: &Symbol) -> Result<(), String> {
        match self.mentions(symbol).find(|&span| self.draft(span).document.is_built_in) {
            Some(span) => Err(format!(
                "`{}` is a name in the built-in {}, which cannot be changed",
                self.text(span),
                self.draft(span).document.file_name()
            )),
            None => Ok(()),
        }
    }

    fn check_is_free(&self, symbol: &Symbol, new: &str) -> Result<(), String> {
        let Symbol::Global(space, _) = symbol else { return Ok(()) };
        let wanted = Symbol::Global(*space, text::fold(new));
        match self.index.declarations_of(&wanted).next().filter(|_| wanted != *symbol) {
            Some(other) => Err(format!("`{new}` is already declared, {}", self.place(other.name))),
            None => Ok(()),
        }
    }

    /// A piece's symbol is by default its first letter. If that changes, the old one is written out.
    fn kept_symbol(&self, piece: &Declaration, new: &str) -> Option<(Span, String)> {
        let initial = |name: &str| name.chars().take(1).collect::<String>().to_uppercase();
        let old = initial(self.text(piece.name));
        let is_given =
            |it: &Token| it.place.rule == Rule::k_symbol && piece.extent.contains(it.span);
        let is_lost = piece.sort == Sort::Piece
            && old != initial(new)
            && old.chars().all(char::is_alphabetic)
            && !self.index.tokens.iter().any(is_given);
        let source = &self.draft(piece.name).text;
        is_lost.then(|| syntax::added_clause(source, piece.name, &format!("symbol {old}")))
    }

    /// This game as it would be after some changes.
    fn after(&self, changes: &Changes) -> Analysis {
        let changed = |document: &Document| match changes.get(&document.identity) {
            Some((_, edits)) => {
                Document { text: Edit::apply(edits, &document.text).into(), ..document.clone() }
            }
            None => document.clone(),
        };
        Analysis::of(changed(self.document()), &mut |name, from| {
            let mut asked = self.requests.iter();
            let request = asked.find(|it| it.name == name && it.from.identity == from.identity);
            request.ok_or("it is not known")?.answer.as_ref().map(changed).map_err(String::clone)
        })
    }

    /// No word is reserved, so a new name could be read as a keyword, or hide another name or be
    /// hidden. Reading the result finds all such cases.
    fn check_reads_alike(&self, after: &Analysis, new: &str) -> Result<(), String> {
        let (old_words, new_words) = (self.readings(), after.readings());
        let differs = |place: &usize| {
            new_words.get(*place).is_none_or(|(_, reading)| *reading != old_words[*place].1)
        };
        if let Some(place) = (0..old_words.len()).find(differs) {
            let place = self.place(old_words[place].0);
            return Err(format!("`{new}` would change what the rule means {place}"));
        }
        let errors = |game: &Analysis| {
            let errors = game.reports().into_iter().filter(|report| !report.is_warning);
            errors.map(|report| report.message).collect::<Vec<_>>()
        };
        let (old_errors, new_errors, file) =
            (errors(self), errors(after), self.document().file_name());
        match new_errors.iter().find(|it| !old_errors.contains(it)) {
            Some(error) if new_errors.len() > old_errors.len() => {
                Err(format!("`{new}` would give {file} an error: {error}"))
            }
            _ if self.in_force.len() != after.in_force.len() => {
                Err(format!("`{new}` would change what {file} replaces or drops"))
            }
            _ => Ok(()),
        }
    }

    fn readings(&self) -> Vec<(Span, Reading)> {
        let is_word = |token: &&Token| {
            self.text(token.span).starts_with(concrete::is_word_part)
                && token.place.parent != Rule::symbol_is
                && token.place.rule != Rule::string
        };
        let mut firsts = FxHashMap::default();
        let word = |(place, token): (usize, &Token)| {
            let first = token.symbol.clone().map(|symbol| *firsts.entry(symbol).or_insert(place));
            (token.span, (token.place.rule, token.place.parent, first))
        };
        self.index.tokens.iter().filter(is_word).enumerate().map(word).collect()
    }

    fn place(&self, span: Span) -> String {
        let (_, line, _) = self.rules().sources.locate(span);
        format!("on line {line} of {}", self.draft(span).document.file_name())
    }
}

fn check_spelling(symbol: &Symbol, new: &str) -> Result<(), String> {
    let rule = if let Symbol::Global(Space::Label, _) = symbol { Rule::label } else { Rule::name };
    let shown = text::excerpt(new);
    if !concrete::is_token(rule, new) {
        Err(format!(
            "`{shown}` cannot be a name, which is a letter and then letters, digits or `_`"
        ))
    } else if rule == Rule::name && primitives::square(new).is_some() {
        Err(Problem::SquareAsName(shown).to_string())
    } else {
        Ok(())
    }
}
