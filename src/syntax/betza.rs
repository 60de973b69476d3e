//! Reads Betza notation into terms. What the terms reach on a board is worked out in `rules`.

use gambol_grammar::betza::{self as grammar, Rule};
use pest::error::InputLocation;
use pest::iterators::Pair;

use crate::diagnostic::{Fault, Problem, Span};
use crate::{limits, text};

/// The range of a rider that goes any distance.
pub const UNLIMITED: u16 = u16::MAX;

#[derive(Clone, Debug)]
pub struct Betza {
    pub terms: Vec<Term>,
    pub span: Span,
}

/// One atom with its modifiers, or one stopping place of a bent move such as `[F?R]`.
#[derive(Clone, Debug)]
pub struct Term {
    pub legs: Vec<Leg>,
    /// Later legs have atoms of their own and head outward, instead of turning as their letters say.
    pub bent: bool,
    pub written: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Leg {
    pub atom: Atom,
    pub modifiers: Vec<(char, Span)>,
}

#[derive(Clone, Debug)]
pub struct Atom {
    /// The longer and the shorter side of each leap: two leaps for K and Q, otherwise one.
    pub leaps: Vec<(i32, i32)>,
    pub range: u16,
    pub written: String,
    pub span: Span,
}

impl Leg {
    pub fn find(&self, letter: char) -> Option<Span> {
        self.modifiers.iter().find(|&&(found, _)| found == letter).map(|&(_, span)| span)
    }

    pub fn has(&self, letter: char) -> bool {
        self.find(letter).is_some()
    }

    /// The direction letters, in order, and where they stand.
    pub fn directions(&self) -> Option<(String, Span)> {
        let letters: Vec<_> =
            self.modifiers.iter().filter(|(letter, _)| "fblrvsh".contains(*letter)).collect();
        let span = letters.first()?.1.to(letters.last()?.1);
        Some((letters.iter().map(|(letter, _)| letter).collect(), span))
    }
}

pub fn refuse(message: impl Into<String>, span: Span) -> Fault {
    Problem::Betza(message.into()).at(span)
}

/// Reads `written`, which stands at `span`.
pub fn parse(written: &str, span: Span, warnings: &mut Vec<Fault>) -> Result<Betza, Fault> {
    let pairs = grammar::parse(Rule::betza, written).map_err(|error| {
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        malformed(written, at, span)
    })?;
    let mut reader = TermReader { origin: span, warnings };
    let mut terms = Vec::new();
    for term in pairs.flat_map(Pair::into_inner).filter(|pair| pair.as_rule() == Rule::term) {
        reader.term(term, &mut terms)?;
    }
    Ok(Betza { terms, span })
}

fn malformed(written: &str, at: usize, span: Span) -> Fault {
    let known = [
        ("king", "K"),
        ("queen", "Q"),
        ("rook", "R"),
        ("bishop", "B"),
        ("knight", "N"),
        ("pawn", "fmW fcF"),
        ("diagonal", "F"),
        ("straight", "W"),
        ("forward", "fW"),
    ];
    if let Some((word, betza)) =
        known.iter().find(|(word, _)| written.to_lowercase().contains(word))
    {
        return refuse("a move is written in Betza notation, not in words", span)
            .hint(format!("for `{word}`, write `{betza}`"));
    }
    let dangling = written[..at].trim_end_matches(|letter: char| letter.is_ascii_lowercase()).len();
    match written[at..].chars().next() {
        Some(found) if !found.is_whitespace() => {
            refuse(format!("`{}` has no meaning here in a move", text::printable(&found.to_string())), span.part(at..at + found.len_utf8()))
                .hint("a move is atoms such as `W`, `fmF`, `N0`, `(4,1)` or `[F?R]`, side by side or with spaces between")
        }
        _ if dangling < at => refuse(format!("`{}` needs an atom after it", text::excerpt(&written[dangling..at])), span.part(dangling..at))
            .hint("atoms are capital letters, and modifiers are small ones just before them: `fmW`"),
        _ => refuse("this move stops too early", span.part(at..at)).hint("write a move like `fmW fcF` or `[F?R]`"),
    }
}

struct TermReader<'a> {
    origin: Span,
    warnings: &'a mut Vec<Fault>,
}

impl TermReader<'_> {
    fn span(&self, pair: &Pair<Rule>) -> Span {
        self.origin.part(pair.as_span().start()..pair.as_span().end())
    }

    fn term(&mut self, pair: Pair<Rule>, terms: &mut Vec<Term>) -> Result<(), Fault> {
        let (span, written, first) = (self.span(&pair), pair.as_str(), terms.len());
        let modifiers = self.modifiers(&pair)?;
        for body in pair.into_inner() {
            match body.as_rule() {
                Rule::atom => {
                    let atom = self.atom(body)?;
                    let legs = modifiers.split(|&(letter, _)| letter == 'a');
                    let legs = legs
                        .map(|leg| Leg { atom: atom.clone(), modifiers: leg.to_vec() })
                        .collect();
                    terms.push(term(legs, false, span)?);
                }
                Rule::bent => self.bent(body, &modifiers, span, terms)?,
                _ => {}
            }
        }
        terms[first..].iter_mut().for_each(|term| term.written = text::excerpt(written));
        Ok(())
    }

    /// `[F?R]` is two terms: the first leg alone, and both legs.
    fn bent(
        &mut self,
        pair: Pair<Rule>,
        outer: &[(char, Span)],
        span: Span,
        terms: &mut Vec<Term>,
    ) -> Result<(), Fault> {
        if let Some(&(letter, at)) = outer.iter().find(|(letter, _)| "ayjnpg".contains(*letter)) {
            return Err(refuse(format!("`{letter}` cannot stand before a bracket"), at)
                .hint("put it on the leg that it is meant for"));
        }
        let is_mode = |&&(letter, _): &&(char, Span)| "mce".contains(letter);
        let mut legs: Vec<Leg> = Vec::new();
        for part in pair.into_inner() {
            if part.as_rule() == Rule::part {
                let mut modifiers = self.modifiers(&part)?;
                if let Some(&(letter, at)) =
                    modifiers.iter().find(|(letter, _)| !"njpg".contains(*letter))
                {
                    return Err(refuse(format!("`{letter}` cannot stand inside a bracket"), at)
                        .hint("put it before the bracket: `fm[F?R]`"));
                }
                if legs.is_empty() {
                    modifiers.extend(outer.iter().filter(|modifier| !is_mode(modifier)));
                }
                for atom in part.into_inner().filter(|pair| pair.as_rule() == Rule::atom) {
                    legs.push(Leg { atom: self.atom(atom)?, modifiers: modifiers.clone() });
                }
            } else if part.as_str() == "?" || part.as_rule() == Rule::close {
                let mut stopped = legs.clone();
                if let Some(last) = stopped.last_mut() {
                    last.modifiers.extend(outer.iter().filter(is_mode));
                }
                terms.push(term(stopped, true, span)?);
            }
        }
        Ok(())
    }

    fn modifiers(&self, pair: &Pair<Rule>) -> Result<Vec<(char, Span)>, Fault> {
        let letters = pair.clone().into_inner().filter(|pair| pair.as_rule() == Rule::modifier);
        letters
            .map(|pair| match char::from(pair.as_str().as_bytes()[0]) {
                letter if "fblrvshmcnjpgieoay".contains(letter) => Ok((letter, self.span(&pair))),
                letter => Err(refuse(
                    format!("`{letter}` is not a modifier that Gambol knows"),
                    self.span(&pair),
                )
                .hint("the modifiers are m c n j p g i e o a y, and the directions f b l r v s h")),
            })
            .collect()
    }

    fn atom(&mut self, pair: Pair<Rule>) -> Result<Atom, Fault> {
        let mut atom = Atom {
            leaps: Vec::new(),
            range: 1,
            written: pair.as_str().into(),
            span: self.span(&pair),
        };
        let mut doubled = false;
        for part in pair.into_inner() {
            let (written, span) = (part.as_str(), self.span(&part));
            match part.as_rule() {
                Rule::letter => (atom.leaps, atom.range) = self.letter(written, span)?,
                Rule::leap => atom.leaps = vec![leap(part, span)?],
                _ if doubled => {
                    let letter = &atom.written[..1];
                    return Err(refuse(
                        format!(
                            "`{letter}{letter}` already goes any distance, so `{}` cannot follow",
                            text::excerpt(written)
                        ),
                        span,
                    )
                    .hint(format!(
                        "write `{letter}2` for one or two steps, or `{letter}0` for any number"
                    )));
                }
                Rule::again => (doubled, atom.range) = (true, UNLIMITED),
                _ => atom.range = range(written, &atom, span)?,
            }
        }
        Ok(atom)
    }

    fn letter(&mut self, letter: &str, span: Span) -> Result<(Vec<(i32, i32)>, u16), Fault> {
        for (swapped, name, plain) in [('L', "camel", 'C'), ('J', "zebra", 'Z')] {
            if letter.starts_with(swapped) {
                let hint = format!("write `{plain}`, which all programs read alike");
                self.warnings.push(Problem::SwappedLetter(swapped, name).at(span).hint(hint));
            }
        }
        let leaps = match letter {
            "W" | "R" => vec![(1, 0)],
            "F" | "B" => vec![(1, 1)],
            "K" | "Q" => vec![(1, 0), (1, 1)],
            "D" => vec![(2, 0)],
            "N" => vec![(2, 1)],
            "A" => vec![(2, 2)],
            "H" => vec![(3, 0)],
            "C" | "L" => vec![(3, 1)],
            "Z" | "J" => vec![(3, 2)],
            "G" => vec![(3, 3)],
            _ => {
                return Err(refuse(format!("`{letter}` is not an atom"), span)
                    .hint("the atoms are W F D N A H C Z G and K Q R B; write any other leap like `(4,1)`"));
            }
        };
        Ok((leaps, if "RBQ".contains(letter) { UNLIMITED } else { 1 }))
    }
}

fn term(legs: Vec<Leg>, bent: bool, span: Span) -> Result<Term, Fault> {
    if legs.len() > limits::BETZA_LEGS {
        return Err(Problem::Limit {
            what: "the number of legs in this move",
            limit: limits::BETZA_LEGS,
        }
        .at(span));
    }
    Ok(Term { legs, bent, written: String::new(), span })
}

fn leap(pair: Pair<Rule>, span: Span) -> Result<(i32, i32), Fault> {
    let sides: Vec<i32> =
        pair.into_inner().map(|side| side.as_str().parse().unwrap_or(i32::MAX)).collect();
    match (sides[0].max(sides[1]), sides[0].min(sides[1])) {
        (0, _) => Err(refuse("this leap goes nowhere", span)
            .hint("to let a player pass, write `turn { either move or pass }`")),
        (long, _) if long >= limits::BOARD_SIDE => {
            Err(refuse("this leap is longer than any board", span))
        }
        leap => Ok(leap),
    }
}

fn range(digits: &str, atom: &Atom, span: Span) -> Result<u16, Fault> {
    let bare = atom.written.trim_end_matches(|digit: char| digit.is_ascii_digit());
    match digits.strip_prefix('0') {
        Some("") => Ok(UNLIMITED),
        Some(rest) => Err(refuse(
            format!("programs disagree on what `{}` means", text::excerpt(&atom.written)),
            span,
        )
        .hint(format!(
            "write `{bare}{}` for a limited range, or `{bare}0` for any distance",
            text::excerpt(rest)
        ))),
        None => Ok(digits.parse().unwrap_or(UNLIMITED)),
    }
}
