//! Gives each token a class, to colour it by.

use std::ops::Range;

use super::index::Token;
use super::role::{Role, Sort};
use super::{Analysis, vocabulary};
use crate::diagnostic::Span;
use crate::syntax::concrete::{self, Rule};
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Keyword,
    Comment,
    String,
    Number,
    Square,
    Betza,
    Operator,
    Piece,
    Player,
    Zone,
    /// An option, a counter or the like.
    Value,
    Function,
    BuiltIn,
    Local,
    Label,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Class::Keyword => "keyword",
            Class::Comment => "comment",
            Class::String => "string",
            Class::Number => "number",
            Class::Square => "square",
            Class::Betza => "betza",
            Class::Operator => "operator",
            Class::Piece => "piece",
            Class::Player => "player",
            Class::Zone => "zone",
            Class::Value => "value",
            Class::Function => "function",
            Class::BuiltIn => "built-in",
            Class::Local => "local",
            Class::Label => "label",
        }
    }

    pub(super) fn of(sort: Sort) -> Self {
        match sort {
            Sort::Piece => Class::Piece,
            Sort::Player => Class::Player,
            Sort::Point => Class::Square,
            Sort::Zone | Sort::Track => Class::Zone,
            Sort::Option | Sort::Counter | Sort::Dice | Sort::Attribute | Sort::Trait => {
                Class::Value
            }
            Sort::Definition | Sort::Steps => Class::Function,
            Sort::Phase | Sort::EndRule | Sort::RuleText => Class::Label,
            Sort::Parameter | Sort::Local => Class::Local,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Highlight {
    pub range: Range<usize>,
    pub class: Class,
    pub is_declaration: bool,
}

impl Analysis {
    /// In order. No two overlap, and none runs past the end of a line.
    pub fn highlights(&self) -> Vec<Highlight> {
        let (mut highlights, mut done) = (Vec::new(), 0);
        for token in self.index.own_tokens() {
            highlights.extend(self.comments(done..token.span.range().start));
            done = token.span.range().end;
            let is_declaration =
                token.symbol.is_some() && matches!(Role::at(token.place), Some(Role::Declares(_)));
            let range = self.range(token.span);
            highlights.extend(self.class(token).map(|class| Highlight {
                range,
                class,
                is_declaration,
            }));
        }
        highlights.extend(self.comments(done..self.drafts[0].text.len()));
        highlights
    }

    /// Those in a gap between tokens.
    fn comments(&self, gap: Range<usize>) -> impl Iterator<Item = Highlight> {
        let text = &*self.drafts[0].text;
        text[gap].split('\n').filter_map(move |line| {
            let range = self.range(Span::of_slice(text, &line[line.find('#')?..]));
            Some(Highlight { range, class: Class::Comment, is_declaration: false })
        })
    }

    fn class(&self, token: &Token) -> Option<Class> {
        use Rule::*;
        Some(match token.place.rule {
            name | label => return self.class_of_name(token),
            string | symbol => Class::String,
            digits | number | decimal => Class::Number,
            square | letter => Class::Square,
            minus if token.place.parent == rectangle => Class::Square,
            betza | atoms => Class::Betza,
            equals | plus | minus | times | divide | by_sign => Class::Operator,
            at_most | at_least | unequal | equal | less | more => Class::Operator,
            other => concrete::keyword(other).map(|_| Class::Keyword)?,
        })
    }

    fn class_of_name(&self, token: &Token) -> Option<Class> {
        let (key, role) = (text::fold(self.text(token.span)), Role::at(token.place)?);
        let declared = token.symbol.iter().flat_map(|it| self.index.declarations_of(it)).next();
        Some(match declared {
            Some(declaration) => Class::of(declaration.sort),
            None if matches!(role, Role::Look | Role::Word) => Class::String,
            None if vocabulary::built_in(token.place, &key).is_none() => {
                return vocabulary::is_keyword(&key).then_some(Class::Keyword);
            }
            None if role == Role::Function => Class::Function,
            // These are keywords before another word, and should not change colour without one.
            None if ["own", "enemy", "neutral"].contains(&&*key) => Class::Keyword,
            None => Class::BuiltIn,
        })
    }
}
