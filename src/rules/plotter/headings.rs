//! What Betza's direction letters select.

use crate::diagnostic::{Fault, Span};
use crate::primitives::Coord;
use crate::syntax::betza::refuse;

/// The letters pair up differently for each family of steps.
#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Orthogonal,
    Diagonal,
    Oblique,
    /// Steps on hexes or along lines, which are told apart only by which way they lean.
    Leaning,
    /// The turn from one leg of a move to the next.
    Turn,
}

impl Family {
    pub fn of((long, short): Coord) -> Self {
        match short {
            0 => Family::Orthogonal,
            _ if short == long => Family::Diagonal,
            _ => Family::Oblique,
        }
    }

    /// The pairs that mean one thing, and the pairs that other programs read in different ways.
    fn pairs(self) -> (&'static str, &'static str) {
        match self {
            Family::Orthogonal => ("", ""),
            Family::Diagonal => ("fl lf fr rf bl lb br rb", "fs sf bs sb lv vl rv vr"),
            Family::Oblique => {
                ("fl lf fr rf bl lb br rb fs bs lv rv fh bh lh rh hr hl", "sf sb vl vr vs sv")
            }
            Family::Leaning => ("fl lf fr rf bl lb br rb", ""),
            Family::Turn => ("fl lf fr rf bl lb br rb fs bs", "sf sb"),
        }
    }
}

/// A union of direction words such as `f` and `bs`.
pub struct Selection {
    family: Family,
    words: Vec<String>,
}

impl Selection {
    /// Pairs `letters` greedily from the left; doubling a letter stops a pair.
    pub fn read(letters: &str, span: Span, family: Family, atom: &str) -> Result<Self, Fault> {
        let (pairs, disputed) = family.pairs();
        let among = |list: &str, pair: &str| list.split(' ').any(|known| known == pair);
        let (mut words, mut rest) = (Vec::new(), letters);
        while !rest.is_empty() {
            let pair = rest.get(..2).unwrap_or("?");
            if among(disputed, pair) {
                return Err(disputed_pair(pair, span, family, atom));
            }
            let doubled = pair.len() == 2 && pair[..1] == pair[1..];
            let (word, after) = rest.split_at(if doubled || among(pairs, pair) { 2 } else { 1 });
            if word.trim_matches('h').is_empty() {
                return Err(refuse(format!("`h` has no meaning here on `{atom}`"), span).hint(
                    "`h` picks half of the leaps of an atom like N: fh, bh, lh, rh, hr or hl",
                ));
            }
            words.push(word.to_owned());
            rest = after;
        }
        Ok(Selection { family, words })
    }

    /// Whether the step (right, forward) is selected.
    pub fn has(&self, step: Coord) -> bool {
        self.words.iter().any(|word| match self.family {
            Family::Orthogonal | Family::Diagonal => word.chars().all(|letter| leans(letter, step)),
            Family::Oblique => oblique(word, step),
            Family::Leaning => match word.as_str() {
                "l" | "r" | "s" | "ll" | "rr" | "ss" => {
                    step.1 == 0 && word.chars().all(|letter| leans(letter, step))
                }
                "ff" | "bb" | "vv" => step.0 == 0 && word.chars().all(|letter| leans(letter, step)),
                _ => word.chars().all(|letter| leans(letter, step)),
            },
            Family::Turn => {
                let names = |letters: &str| word.contains(|letter| letters.contains(letter));
                (names("lrs"), names("fbv")) == (step.0 != 0, step.1 != 0)
                    && word.chars().all(|letter| leans(letter, step))
            }
        })
    }
}

fn leans(letter: char, (right, forward): Coord) -> bool {
    match letter {
        'f' => forward > 0,
        'b' => forward < 0,
        'l' => right < 0,
        'r' => right > 0,
        'v' => forward != 0,
        's' => right != 0,
        _ => true,
    }
}

fn oblique(word: &str, step: Coord) -> bool {
    let narrow = step.1.abs() > step.0.abs();
    let leaning = word.chars().all(|letter| leans(letter, step));
    match word {
        "hr" => narrow == (step.0 * step.1 > 0),
        "hl" => narrow != (step.0 * step.1 > 0),
        _ if word.ends_with('h') => leaning,
        // The last letter is the way that the long side of the leap points.
        _ => leaning && narrow == word.ends_with(['f', 'b', 'v']),
    }
}

fn disputed_pair(pair: &str, span: Span, family: Family, atom: &str) -> Fault {
    let (first, second) = pair.split_at(1);
    let narrower = if "sv".contains(first) { second } else { first };
    let both = format!("`{first}{atom}{second}{atom}`");
    let hint = match family {
        Family::Turn => format!(
            "write `{second}{first}` for the turn between the two, or `{second}{second}{first}` for both"
        ),
        Family::Diagonal => {
            format!("write `{narrower}{atom}` for those two diagonals, or `{atom}` for all four")
        }
        _ if "sv".contains(second) => {
            format!("write `{atom}` for all eight leaps, or `v{atom}` or `s{atom}` for four")
        }
        _ => format!("write `{second}{first}{atom}` for those two leaps, or {both} for both sets"),
    };
    refuse(format!("programs disagree on what `{pair}{atom}` means"), span).hint(hint)
}
