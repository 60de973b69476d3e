//! What there is to say of the word under the cursor.

use std::ops::Range;

use super::index::{Declaration, Symbol, Token};
use super::role::Sort;
use super::{Analysis, Inline, Part, vocabulary};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::Span;
use crate::rule_file::RuleFile;
use crate::ruleset::Ruleset;
use crate::syntax::concrete::Rule;
use crate::{primitives, render, text};

/// A longer declaration is cut short.
const LINES: usize = 16;

#[derive(Debug, PartialEq)]
pub struct Hover {
    pub range: Range<usize>,
    pub parts: Vec<Part>,
}

impl Analysis {
    pub fn hover(&self, at: usize, users: &[Analysis]) -> Option<Hover> {
        let token = self.token_at(at)?;
        let parts = match (&token.symbol, token.place.rule) {
            (Some(symbol), _) => {
                let game = self.declaring(symbol, users);
                let declarations = game.declarations_in_force(symbol);
                let described = declarations.iter().flat_map(|it| game.describe(it));
                described
                    .chain(declarations.first().into_iter().flat_map(|it| game.places(it)))
                    .collect()
            }
            (_, Rule::betza | Rule::atoms) => self.betza(token)?,
            (_, Rule::name | Rule::label) => {
                vocabulary::built_in(token.place, &text::fold(self.text(token.span)))?.parts()
            }
            _ => vocabulary::keyword(token.place)?.parts(),
        };
        Some(Hover { range: self.range(token.span), parts }).filter(|it| !it.parts.is_empty())
    }

    /// One declaration of a name, or for a zone or a track one for each player.
    pub(super) fn declarations_in_force(&self, symbol: &Symbol) -> Vec<&Declaration> {
        let all = || self.index.declarations_of(symbol);
        let mut found: Vec<_> = all().filter(|it| self.is_in_force(it)).collect();
        found.extend(all().next().filter(|_| found.is_empty()));
        if found.first().is_some_and(|it| !matches!(it.sort, Sort::Zone | Sort::Track)) {
            found.truncate(1);
        }
        found
    }

    /// The file's own count even if they cannot be read yet.
    pub(super) fn is_in_force(&self, declaration: &Declaration) -> bool {
        declaration.name.file == 0 || self.in_force.iter().any(|it| it.contains(declaration.name))
    }

    /// Its text, its comment, and its file if that is another.
    pub(super) fn describe(&self, declaration: &Declaration) -> Vec<Part> {
        let (extent, draft) = (declaration.extent, self.draft(declaration.extent));
        let most = if declaration.scope.is_some() { 1 } else { LINES };
        let mut lines: Vec<String> = self.text(extent).lines().map(text::printable).collect();
        if lines.len() > most {
            lines.truncate(most);
            lines[most - 1] += " …";
        }
        let mut parts = vec![Part::Code(lines.join("\n"))];
        parts.extend(comment(&draft.text, extent).map(Part::plain));
        if extent.file != 0 {
            let file = draft.document.file_name();
            let from = if draft.document.is_built_in { "From the built-in " } else { "From " };
            let words = vec![Inline::Text(from.into()), Inline::Code(text::printable(file))];
            parts.push(Part::Prose(words));
        }
        parts
    }

    /// The squares of a zone or a track, on the board.
    fn places(&self, declaration: &Declaration) -> Vec<Part> {
        let Symbol::Global(_, key) = &declaration.symbol else { return Vec::new() };
        if !matches!(declaration.sort, Sort::Zone | Sort::Track) {
            return Vec::new();
        }
        let (rules, is_it) = (self.rules(), |name: &str| text::fold(name) == *key);
        let marked =
            |squares: CellSet| squares.cells().map(|cell| (cell, "*".to_owned())).collect();
        let numbered = |sets: Vec<CellSet>| {
            let labels = (1..).zip(sets).flat_map(|(place, set)| {
                set.cells().map(move |cell| (cell, format!("{place}"))).collect::<Vec<_>>()
            });
            labels.collect::<Vec<_>>()
        };
        let zones = rules.zones.iter().filter(|it| is_it(&it.name));
        let mut pictures: Vec<_> = zones.map(|zone| (zone.owner, marked(zone.squares))).collect();
        pictures.extend(rules.routes.iter().filter(|it| is_it(&it.name)).map(|route| {
            (route.owner, numbered(route.stations.iter().map(|&it| CellSet::single(it)).collect()))
        }));
        let members = rules.looks.members.iter().filter(|it| is_it(&it.name));
        let members = numbered(members.map(|member| member.squares).collect());
        pictures.extend((!members.is_empty()).then_some((None, members)));
        let picture = |(owner, labels): (Option<usize>, Vec<_>)| {
            let whose =
                owner.map(|it| format!("Of {}:\n", rules.owner_name(it))).unwrap_or_default();
            Part::Picture(whose + render::text::labelled(&rules.board, &labels).trim_end())
        };
        pictures.into_iter().map(picture).collect()
    }

    /// A move in words and as a diagram, for the piece that has it and on this game's sort of board.
    fn betza(&self, token: &Token) -> Option<Vec<Part>> {
        let rules = self.rules();
        let is_holder =
            |it: &&Declaration| it.sort == Sort::Piece && it.extent.contains(token.span);
        let holder = self.index.declarations.iter().find(is_holder);
        let is_move = (token.place.parent, token.place.grandparent) == (Rule::motion, Rule::moves);
        let kind = rules
            .kinds
            .iter()
            .find(|kind| is_move && holder.is_some_and(|it| it.name == kind.span));
        let form = kind.map_or(&[(0, 0)][..], |kind| &kind.forms[0]);
        let squares: Vec<_> = form.iter().map(|&coord| primitives::square_name(coord)).collect();
        let symbol = kind.map(|kind| kind.symbol.as_str()).filter(|it| !it.is_empty());
        let clauses = format!("symbol {}; shape {}", symbol.unwrap_or("P"), squares.join(" "));
        let alone = RuleFile::of_one_move(self.text(token.span), &clauses, rules.board.hex).ok()?;
        let term = |term: crate::decision::Wording| {
            Part::Prose(vec![Inline::Code(term.written), Inline::Text(format!(": {}", term.words))])
        };
        let diagram = render::text::moves::diagrams(&alone, 0, false);
        let picture = (!diagram.is_empty()).then(|| Part::Picture(diagram.trim_end().into()));
        Some(alone.moves(0).into_iter().map(term).chain(picture).collect())
    }
}

/// The comment lines just above something that starts its line, and the comment that follows it.
fn comment(source: &str, extent: Span) -> Option<String> {
    let words = |line: &str| Some(text::printable(line.trim().strip_prefix('#')?.trim()));
    let mut above = source[..extent.range().start].rsplit('\n');
    let starts_line = above.next().is_some_and(|lead| lead.trim().is_empty());
    let mut lines: Vec<String> = above.filter(|_| starts_line).map_while(words).collect();
    lines.reverse();
    lines.extend(source[extent.range().end..].lines().next().and_then(words));
    (!lines.is_empty()).then(|| lines.join(" "))
}
