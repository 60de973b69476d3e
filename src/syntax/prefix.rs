//! Follows the grammar through a line that is unfinished or wrong. The generated parser says only
//! where such a line fails; this says how it reads so far, and what could come next.

use gambol_grammar::shape::{self, Shape, Sort};

use super::tree::{Node, Rule};
use crate::diagnostic::Span;

/// Enough for a line of some thousands of words. A longer one is read as far as this goes.
const STEPS: usize = 3_000_000;

/// Where in the grammar a token stands. `EOI` is for a relative that it does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub rule: Rule,
    pub parent: Rule,
    pub grandparent: Rule,
    /// The sibling before it.
    pub after: Rule,
}

/// The reading of `span` as a `rule` that takes in the most, with nodes that may lack their ends.
pub fn furthest(source: &str, span: Span, rule: Rule) -> Vec<Node> {
    let mut walker = Walker::new(source, span);
    walker.call(rule, span.range().start);
    let mut open = vec![Node { rule, span, children: Vec::new() }];
    let close = |open: &mut Vec<Node>| {
        let Some(mut node) = open.pop() else { return };
        if let (Some(first), Some(parent)) = (node.children.first(), open.last_mut()) {
            node.span = first.span.to(node.last().span);
            parent.children.push(node);
        }
    };
    for event in walker.best {
        match event {
            Event::Open(rule) => open.push(Node { rule, span, children: Vec::new() }),
            Event::Token(rule, span) => {
                let innermost = open.len() - 1;
                open[innermost].children.push(Node { rule, span, children: Vec::new() });
            }
            Event::Close => close(&mut open),
        }
    }
    (1..open.len()).for_each(|_| close(&mut open));
    open.remove(0).children
}

/// The tokens that could follow `span`, if it is the start of a `rule` within a `parent`.
pub fn expected(source: &str, span: Span, rule: Rule, parent: Rule) -> Vec<Place> {
    let mut places = Vec::new();
    // What the grammar looks ahead for may be about to be typed, or may not.
    for (wanted_comes, barred_comes) in [(false, false), (true, false), (true, true)] {
        let mut walker =
            Walker { goes_on: true, wanted_comes, barred_comes, ..Walker::new(source, span) };
        walker.open.push((parent, Rule::EOI));
        walker.call(rule, span.range().start);
        places.append(&mut walker.expected);
    }
    places.sort_unstable();
    places.dedup();
    places
}

/// The word that a rule matches, in its main spelling, if it is a keyword.
pub fn keyword(rule: Rule) -> Option<&'static str> {
    shape::name(rule).strip_prefix("k_")
}

#[derive(Clone, Copy)]
enum Event {
    Open(Rule),
    Token(Rule, Span),
    Close,
}

#[derive(Default)]
struct Walker<'a> {
    /// The source, as far as it is read.
    text: &'a str,
    file: usize,
    /// More is to be typed, so the end of the text ends nothing.
    goes_on: bool,
    /// What is taken to be true of a look ahead, with `&` and with `!`, that runs off the end.
    wanted_comes: bool,
    barred_comes: bool,
    events: Vec<Event>,
    /// The nodes that are open, each with its last child.
    open: Vec<(Rule, Rule)>,
    marks: usize,
    is_in_token: bool,
    is_looking_ahead: bool,
    has_met_end: bool,
    steps: usize,
    best: Vec<Event>,
    /// How far `best` reaches, and how many keywords it has.
    score: (usize, usize),
    expected: Vec<Place>,
}

impl<'a> Walker<'a> {
    fn new(source: &'a str, span: Span) -> Self {
        let open = vec![(Rule::EOI, Rule::EOI); 2];
        let (text, file) = (&source[..span.range().end], span.file as usize);
        Walker { text, file, open, ..Walker::default() }
    }

    /// Where a match that starts at `at` ends. One that fails leaves no trace.
    fn walk(&mut self, shape: &Shape, at: usize) -> Option<usize> {
        self.steps += 1;
        let before = (self.events.len(), self.marks, *self.open.last()?);
        let end = if self.steps < STEPS { self.attempt(shape, at) } else { None };
        if end.is_none() {
            self.events.truncate(before.0);
            self.marks = before.1;
            *self.open.last_mut()? = before.2;
        }
        end
    }

    fn attempt(&mut self, shape: &Shape, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        match *shape {
            Shape::Text(text) => rest.starts_with(text).then_some(at + text.len()),
            Shape::AnyCase(text) => {
                self.has_met_end |= rest.is_empty();
                rest.get(..text.len())?.eq_ignore_ascii_case(text).then_some(at + text.len())
            }
            Shape::Letter(is_wanted) => {
                self.has_met_end |= rest.is_empty();
                rest.chars().next().filter(|&it| is_wanted(it)).map(|it| at + it.len_utf8())
            }
            Shape::End => (rest.is_empty() && !self.goes_on).then_some(at),
            Shape::Call(rule) => self.call(rule, at),
            Shape::Ahead(inner) => self.looks_like(inner, at, self.wanted_comes).then_some(at),
            Shape::NotAhead(inner) => {
                (!self.looks_like(inner, at, self.barred_comes)).then_some(at)
            }
            Shape::Then(first, second) => {
                let middle = self.walk(first, at)?;
                let middle = self.skip(middle);
                self.walk(second, middle)
            }
            Shape::Or(first, second) => self.walk(first, at).or_else(|| self.walk(second, at)),
            Shape::Optional(inner) => self.walk(inner, at).or(Some(at)),
            Shape::Repeated(inner) => {
                let (mut end, mut next) = (at, at);
                while let Some(further) = self.walk(inner, next) {
                    (end, next) = (further, self.skip(further));
                }
                Some(end)
            }
            Shape::Mark => {
                self.marks += 1;
                Some(at)
            }
            Shape::Unmark => {
                self.marks = self.marks.checked_sub(1)?;
                Some(at)
            }
        }
    }

    fn looks_like(&mut self, shape: &Shape, at: usize, if_unknown: bool) -> bool {
        let (marks, was) = (self.marks, std::mem::replace(&mut self.is_looking_ahead, true));
        self.has_met_end &= was;
        let end = self.walk(shape, at);
        (self.marks, self.is_looking_ahead) = (marks, was);
        end.is_some() || if_unknown && self.has_met_end && !was && !self.is_in_token
    }

    /// Passes over spaces and comments, between tokens.
    fn skip(&mut self, at: usize) -> usize {
        const SPACE: Shape = Shape::Repeated(&Shape::Or(
            &Shape::Call(Rule::WHITESPACE),
            &Shape::Call(Rule::COMMENT),
        ));
        let is_plainly_none = self.text.as_bytes().get(at).is_none_or(u8::is_ascii_alphanumeric);
        if self.is_in_token || is_plainly_none { at } else { self.token(&SPACE, at).unwrap_or(at) }
    }

    fn token(&mut self, shape: &Shape, at: usize) -> Option<usize> {
        let was = std::mem::replace(&mut self.is_in_token, true);
        let end = self.walk(shape, at);
        self.is_in_token = was;
        end
    }

    fn call(&mut self, rule: Rule, at: usize) -> Option<usize> {
        let is_kept = !self.is_in_token && !self.is_looking_ahead;
        let end = match shape::of(rule) {
            (Sort::Token, shape) if !is_kept => return self.token(shape, at),
            (Sort::Token, shape) => self.kept_token(rule, shape, at)?,
            (Sort::Node, shape) if is_kept => {
                self.events.push(Event::Open(rule));
                self.open.push((rule, Rule::EOI));
                let end = self.walk(shape, at);
                self.open.pop();
                self.events.push(Event::Close);
                end?
            }
            (_, shape) => return self.walk(shape, at),
        };
        self.open.last_mut()?.1 = rule;
        Some(end)
    }

    fn kept_token(&mut self, rule: Rule, shape: &Shape, at: usize) -> Option<usize> {
        if let [.., (grandparent, _), (parent, after)] = self.open[..]
            && at == self.text.len()
        {
            self.expected.push(Place { rule, parent, grandparent, after });
        }
        let end = self.token(shape, at)?;
        self.events.push(Event::Token(rule, Span::new(self.file, at..end)));
        if end >= self.score.0 && !self.goes_on {
            // Any word could be a name, so the reading with more keywords is the likelier.
            let is_keyword =
                |it: &&Event| matches!(it, Event::Token(it, _) if keyword(*it).is_some());
            let score = (end, self.events.iter().filter(is_keyword).count());
            self.steps += self.events.len() / 8;
            if score > self.score {
                self.score = score;
                self.best.clone_from(&self.events);
            }
        }
        Some(end)
    }
}
