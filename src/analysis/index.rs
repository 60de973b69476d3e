//! Every token of some files, and what each name stands for. It goes by the text alone, and so
//! covers lines that cannot be read, and definitions that nothing uses.

use rustc_hash::FxHashMap;

use super::role::{Role, Sort, Space};
use super::vocabulary;
use crate::diagnostic::Span;
use crate::syntax::concrete::{self, Node, Place, Rule};
use crate::text;

/// What several mentions of a name have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// With its folded name. It may be declared many times, or in no file that is known.
    Global(Space, String),
    /// With its name where it is declared.
    Local(Span),
}

#[derive(Clone)]
pub struct Token {
    pub span: Span,
    pub place: Place,
    /// None for all but an author's names.
    pub symbol: Option<Symbol>,
}

pub struct Declaration {
    pub symbol: Symbol,
    pub sort: Sort,
    pub name: Span,
    /// The statement, line or step that it is.
    pub extent: Span,
    /// Where it is known, if that is not everywhere.
    pub scope: Option<Span>,
}

#[derive(Default)]
pub struct Index {
    /// By file.
    pub trees: Vec<Node>,
    /// By file, and in order within each.
    pub tokens: Vec<Token>,
    pub declarations: Vec<Declaration>,
    by_symbol: FxHashMap<Symbol, Vec<usize>>,
    /// The declarations that have a scope, by their folded names.
    locals: FxHashMap<String, Vec<usize>>,
}

impl Index {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let (texts, mut index): (Vec<_>, _) = (texts.collect(), Index::default());
        for (file, text) in texts.iter().enumerate() {
            let tree = concrete::tree(text, file);
            index.visit(text, &tree, &tree, tree.span.end);
            index.trees.push(tree);
        }
        let written = |span: Span| &texts[span.file as usize][span.range()];
        index.settle_attributes(written);
        for token in std::mem::take(&mut index.tokens) {
            index.resolve(token.clone(), written(token.span));
        }
        index
    }

    /// A name that a step in `node` gives lasts until `reach`.
    fn visit(&mut self, text: &str, parent: &Node, node: &Node, reach: u32) {
        let mut after = Rule::EOI;
        for child in &node.children {
            let place =
                Place { rule: child.rule, parent: node.rule, grandparent: parent.rule, after };
            after = child.rule;
            if child.rule == Rule::string {
                self.string(text, child, place);
            } else if !child.children.is_empty() {
                self.visit(text, node, child, reach_within(node, child).unwrap_or(reach));
            } else if child.span.start < child.span.end {
                let symbol = match Role::at(place) {
                    Some(Role::Declares(sort)) if declares(node) => {
                        Some(self.declare_at(text, [parent, node, child], sort, reach))
                    }
                    _ => None,
                };
                self.tokens.push(Token { span: child.span, place, symbol });
            }
        }
        // It is a word of its own only if nothing else has that name, which is settled later.
        if node.rule == Rule::attribute
            && let Some(word) = node.find(Rule::expr).and_then(lone_name)
        {
            self.declare(&text[word.range()], Sort::Trait, word, node.span, None);
        }
    }

    /// A string is cut into pieces round what it quotes.
    fn string(&mut self, text: &str, string: &Node, place: Place) {
        let mut rest = string.span;
        for quoted in &string.children {
            self.tokens.push(Token {
                span: Span { end: quoted.span.start, ..rest },
                place,
                symbol: None,
            });
            self.visit(text, string, quoted, quoted.span.end);
            rest.start = quoted.span.end;
        }
        self.tokens.push(Token { span: rest, place, symbol: None });
    }

    fn declare_at(&mut self, text: &str, nodes: [&Node; 3], sort: Sort, reach: u32) -> Symbol {
        let [parent, node, name] = nodes;
        let has_steps = sort == Sort::Definition && node.has(Rule::block);
        let extent = if matches!(sort, Sort::Player | Sort::Parameter) { parent } else { node };
        let scope = match node.rule {
            _ if sort.space().is_some() => None,
            Rule::parameters => Some(parent.span),
            Rule::for_each | Rule::over => {
                let head = node.find(Rule::family).unwrap_or(node);
                Some(Span { start: head.span.end + 1, ..node.span })
            }
            _ => Some(Span { start: node.span.end + 1, end: reach, ..node.span }),
        };
        let sort = if has_steps { Sort::Steps } else { sort };
        self.declare(&text[name.span.range()], sort, name.span, extent.span, scope)
    }

    fn declare(
        &mut self,
        written: &str,
        sort: Sort,
        name: Span,
        extent: Span,
        scope: Option<Span>,
    ) -> Symbol {
        let symbol = match sort.space() {
            Some(space) => Symbol::Global(space, text::fold(written)),
            None => Symbol::Local(name),
        };
        self.declarations.push(Declaration { symbol: symbol.clone(), sort, name, extent, scope });
        symbol
    }

    /// An attribute may only start a counter off, and its value may be any other name.
    fn settle_attributes<'a>(&mut self, written: impl Fn(Span) -> &'a str) {
        let rank = |sort: Sort| [Sort::Attribute, Sort::Trait].iter().position(|&it| it == sort);
        let mut best: FxHashMap<Symbol, Option<usize>> = FxHashMap::default();
        for it in &self.declarations {
            let known = best.entry(it.symbol.clone()).or_insert(rank(it.sort));
            *known = rank(it.sort).min(*known);
        }
        let is_switch = |word: &str| ["yes", "no", "true", "false"].contains(&&*text::fold(word));
        self.declarations.retain(|it| {
            best[&it.symbol] == rank(it.sort)
                && !(it.sort == Sort::Trait && is_switch(written(it.name)))
        });
        for (place, it) in self.declarations.iter().enumerate() {
            self.by_symbol.entry(it.symbol.clone()).or_default().push(place);
            if it.scope.is_some() {
                self.locals.entry(text::fold(written(it.name))).or_default().push(place);
            }
        }
    }

    fn resolve(&mut self, mut token: Token, written: &str) {
        let (Some(role), None) = (Role::at(token.place), &token.symbol) else {
            return self.tokens.push(token);
        };
        let key = text::fold(written);
        token.symbol = self.lookup(&key, role, token.span);
        let is_band = matches!(token.place.parent, Rule::band | Rule::range);
        if token.symbol.is_none() {
            if is_band && key.len() == 1 {
                token.place.rule = Rule::letter;
            } else if let Some(sides) = self.dimensions(&token, written) {
                return self.tokens.extend(sides);
            } else if vocabulary::built_in(token.place, &key).is_none() && role != Role::Unknown {
                token.symbol = role.spaces().first().map(|&space| Symbol::Global(space, key));
            }
        }
        self.tokens.push(token);
    }

    fn lookup(&self, key: &str, role: Role, at: Span) -> Option<Symbol> {
        let locals = self.locals.get(key).into_iter().flatten().map(|&it| &self.declarations[it]);
        let local = locals.rev().find(|it| it.scope.is_some_and(|scope| scope.contains(at)));
        let mut globals = role.spaces().iter().map(|&space| Symbol::Global(space, key.into()));
        (local.filter(|_| role.sees_locals()).map(|it| it.symbol.clone()))
            .or_else(|| globals.find(|symbol| self.by_symbol.contains_key(symbol)))
    }

    /// The parts of `filesxranks` or `sizex8`, which the grammar sees as one word.
    fn dimensions(&self, word: &Token, written: &str) -> Option<[Token; 3]> {
        let part = |range: std::ops::Range<usize>| {
            let (text, span) = (&written[range.clone()], word.span.part(range));
            let symbol = self.lookup(&text::fold(text), Role::Number, span);
            let rule = match symbol {
                Some(_) => Rule::name,
                None => text.parse::<u32>().ok().map(|_| Rule::digits)?,
            };
            Some(Token { span, place: Place { rule, ..word.place }, symbol })
        };
        let signs = written.match_indices(['x', 'X']).take(8);
        signs.filter(|_| word.place.parent == Rule::dimensions).find_map(|(at, _)| {
            let place = Place { rule: Rule::by_sign, ..word.place };
            let sign = Token { span: word.span.part(at..at + 1), place, symbol: None };
            Some([part(0..at)?, sign, part(at + 1..written.len())?])
        })
    }

    pub fn declarations_of(&self, symbol: &Symbol) -> impl Iterator<Item = &Declaration> {
        self.by_symbol.get(symbol).into_iter().flatten().map(|&it| &self.declarations[it])
    }

    /// Those of the file itself.
    pub fn own_tokens(&self) -> &[Token] {
        &self.tokens[..self.tokens.partition_point(|token| token.span.file == 0)]
    }

    /// The token of the file itself that a cursor is on, or else the word that it has just passed.
    pub fn token_at(&self, at: usize) -> Option<&Token> {
        let (tokens, at) = (self.own_tokens(), at as u32);
        let near = tokens[tokens.partition_point(|it| it.span.end < at)..].iter().take(2);
        let is_word = |it: &&Token| {
            let rule = it.place.rule;
            concrete::keyword(rule).is_some()
                || matches!(
                    rule,
                    Rule::name | Rule::label | Rule::betza | Rule::atoms | Rule::square
                )
        };
        near.filter(|it| it.span.start <= at).max_by_key(|it| (is_word(it), it.span.start))
    }
}

/// One word on a line is no end rule or attribute, though either could start so.
fn declares(node: &Node) -> bool {
    match node.rule {
        Rule::end_rule => node.has(Rule::colon) || node.has(Rule::before),
        Rule::attribute => node.has(Rule::equals),
        _ => true,
    }
}

/// How far the names that `child` gives last, if `node` puts an end to them.
fn reach_within(node: &Node, child: &Node) -> Option<u32> {
    match node.rule {
        Rule::block => Some(node.find(Rule::close).map_or(node.span.end, |it| it.span.start)),
        Rule::sequence if node.children.len() > 1 => Some(node.span.end),
        Rule::step | Rule::choice if node.children.len() > 1 => Some(child.span.end),
        Rule::optionally | Rule::then => Some(child.span.end),
        _ => None,
    }
}

fn lone_name(node: &Node) -> Option<Span> {
    match &node.children[..] {
        [] => (node.rule == Rule::name).then_some(node.span),
        [only] => lone_name(only),
        _ => None,
    }
}
