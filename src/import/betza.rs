//! Moves as Fairy-Stockfish reads Betza notation, and the same moves in ours.

use crate::text::excerpt;

/// Right and forward, as the player faces.
pub type Leap = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Leaps,
    Lame,
    /// With its range, which is 0 if it has no end.
    Rides(u32),
    Hops(u32),
    Grasshops,
}

impl Manner {
    pub fn hops(self) -> bool {
        matches!(self, Manner::Hops(_) | Manner::Grasshops)
    }
}

/// One direction, either for capturing or for moving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub leap: Leap,
    pub manner: Manner,
    pub captures: bool,
    /// It is made only from the squares for a pawn's double step.
    pub initial: bool,
}

/// Each by its long side and its short one.
const ATOMS: [(char, Leap); 11] = [
    ('W', (1, 0)),
    ('F', (1, 1)),
    ('D', (2, 0)),
    ('N', (2, 1)),
    ('A', (2, 2)),
    ('H', (3, 0)),
    ('C', (3, 1)),
    ('Z', (3, 2)),
    ('G', (3, 3)),
    ('L', (3, 1)),
    ('J', (3, 2)),
];

/// The eight reflections of a leap that each name picks, numbered clockwise from ahead.
const DIRECTIONS: [(&str, &[usize]); 24] = [
    ("fh", &[6, 7, 0, 1]),
    ("bh", &[2, 3, 4, 5]),
    ("lh", &[4, 5, 6, 7]),
    ("rh", &[0, 1, 2, 3]),
    ("hr", &[0, 2, 4, 6]),
    ("hl", &[1, 3, 5, 7]),
    ("v", &[7, 0, 3, 4]),
    ("s", &[1, 2, 5, 6]),
    ("f", &[7, 0]),
    ("b", &[3, 4]),
    ("l", &[5, 6]),
    ("r", &[1, 2]),
    ("fs", &[6, 1]),
    ("bs", &[2, 5]),
    ("lv", &[4, 7]),
    ("rv", &[0, 3]),
    ("fl", &[6]),
    ("fr", &[1]),
    ("bl", &[5]),
    ("br", &[2]),
    ("lf", &[7]),
    ("rf", &[0]),
    ("lb", &[4]),
    ("rb", &[3]),
];

fn reflections((long, short): Leap) -> [Leap; 8] {
    let right = [(short, long), (long, short), (long, -short), (short, -long)];
    std::array::from_fn(|at| if at < 4 { right[at] } else { (-right[at - 4].0, -right[at - 4].1) })
}

fn picked(atom: Leap, name: &str) -> Vec<Leap> {
    let found = DIRECTIONS.iter().find(|(known, _)| *known == name);
    found.map_or(Vec::new(), |(_, picks)| picks.iter().map(|&at| reflections(atom)[at]).collect())
}

fn atom_of((right, forward): Leap) -> Leap {
    (right.abs().max(forward.abs()), right.abs().min(forward.abs()))
}

/// The steps, and a remark on each part of the text that gives no move or not the expected one.
pub fn read(text: &str) -> (Vec<Step>, Vec<String>) {
    let (mut steps, mut remarks) = (Vec::<Step>::new(), Vec::new());
    let mut letters = text.chars().filter(|letter| !letter.is_whitespace()).peekable();
    let mut modifiers = String::new();
    while let Some(letter) = letters.next() {
        let (atoms, is_rider) = match (letter, ATOMS.iter().find(|(known, _)| *known == letter)) {
            (_, Some((_, atom))) => (vec![*atom], false),
            ('K' | 'Q', _) => (vec![(1, 0), (1, 1)], letter == 'Q'),
            ('R', _) => (vec![(1, 0)], true),
            ('B', _) => (vec![(1, 1)], true),
            _ if "mcpgniefbvlrsh".contains(letter) => {
                modifiers.push(letter);
                continue;
            }
            _ => {
                let letter = excerpt(&letter.to_string());
                remarks
                    .push(format!("`{letter}` means nothing to Fairy-Stockfish, and is left out"));
                continue;
            }
        };
        let suffix = letters.next_if(|&next| next == letter || next.is_ascii_digit());
        let word = format!("{modifiers}{letter}{}", suffix.map(String::from).unwrap_or_default());
        let range = suffix.and_then(|suffix| suffix.to_digit(10));
        let new = steps_of(&atoms, &modifiers, is_rider || suffix.is_some(), range);
        if new.is_empty() {
            remarks
                .push(format!("`{}` gives no move in Fairy-Stockfish, nor here", excerpt(&word)));
        }
        for step in new {
            let replaces = |old: &&mut Step| {
                Step { manner: step.manner, ..**old } == step && family(old) == family(&step)
            };
            match steps.iter_mut().find(replaces) {
                Some(old) => *old = step,
                None => steps.push(step),
            }
        }
        modifiers.clear();
    }
    if !modifiers.is_empty() {
        remarks.push(format!("`{}` has no atom after it, and is left out", excerpt(&modifiers)));
    }
    if mixes_ranges(&steps) {
        remarks.push(
            "Fairy-Stockfish gives its slides and its hops each other's directions and ranges, \
             and here they keep their own"
                .into(),
        );
    }
    remarks.dedup();
    (steps, remarks)
}

/// A piece has one step of each family in a direction, and the last that is written counts.
fn family(step: &Step) -> u8 {
    match step.manner {
        Manner::Leaps | Manner::Lame => 0,
        Manner::Rides(_) => 1,
        Manner::Hops(_) | Manner::Grasshops => 2,
    }
}

fn steps_of(atoms: &[Leap], modifiers: &str, rides: bool, range: Option<u32>) -> Vec<Step> {
    let has = |letter| modifiers.contains(letter);
    let manner = match range.unwrap_or(u32::from(has('g'))) {
        1 if has('p') || has('g') => Manner::Grasshops,
        range if has('p') || has('g') => Manner::Hops(range),
        range if rides => Manner::Rides(range),
        _ if has('n') => Manner::Lame,
        _ => Manner::Leaps,
    };
    let names = direction_names(modifiers);
    let mut steps = Vec::new();
    for &atom in atoms {
        let is_possible = match manner {
            Manner::Leaps => true,
            Manner::Lame => matches!(atom, (2, _) | (3, 2)),
            Manner::Rides(_) => matches!(atom, (1, _) | (2, 1)),
            Manner::Hops(_) | Manner::Grasshops => atom.0 == 1,
        };
        let leaps: Vec<Leap> = match names.is_empty() {
            _ if !is_possible => Vec::new(),
            true => reflections(atom).to_vec(),
            // Two letters before a straight atom are two directions.
            false if atoms.len() == 1 && atom.1 == 0 => {
                names.concat().chars().flat_map(|name| picked(atom, &name.to_string())).collect()
            }
            false => names.iter().flat_map(|name| picked(atom, name)).collect(),
        };
        let uses = [(false, has('m') || !has('c')), (true, (has('c') || !has('m')) && !has('i'))];
        for (captures, _) in uses.into_iter().filter(|(_, is_used)| *is_used) {
            steps.extend(leaps.iter().map(|&leap| Step {
                leap,
                manner,
                captures,
                initial: has('i'),
            }));
        }
    }
    steps
}

/// Letters pair from the left, and a doubled one stands alone.
fn direction_names(modifiers: &str) -> Vec<String> {
    let (upright, level) = (|letter| "fbvh".contains(letter), |letter| "lrsh".contains(letter));
    let mut letters = modifiers.chars().peekable();
    let mut names = Vec::new();
    while let Some(first) = letters.find(|&letter| upright(letter) || level(letter)) {
        let pairs = |&next: &char| {
            next == first || upright(first) && level(next) || level(first) && upright(next)
        };
        let second = letters.next_if(pairs).filter(|&second| second != first);
        names.push([first].into_iter().chain(second).collect());
    }
    names
}

/// Fairy-Stockfish keeps one set of squares for all that a piece does along a kind of line.
fn mixes_ranges(steps: &[Step]) -> bool {
    let range = |step: &Step| match step.manner {
        Manner::Rides(range) | Manner::Hops(range) => Some(range),
        Manner::Grasshops => Some(0),
        Manner::Leaps | Manner::Lame => None,
    };
    let line = |step: &Step| (step.leap.0.abs(), step.leap.1.abs(), step.captures, step.initial);
    let long: Vec<&Step> = steps.iter().filter(|step| range(step).is_some()).collect();
    long.iter().any(|one| {
        long.iter().filter(|other| line(other) == line(one) && family(other) != family(one)).any(
            |other| {
                let is_twin = |twin: &&Step| {
                    (line(twin), twin.leap, range(twin), family(twin))
                        == (line(one), one.leap, range(one), family(other))
                };
                !long.iter().any(is_twin)
            },
        )
    })
}

/// The steps in our notation. Those that only capture get `e` if `en_passant` is set.
pub fn write(steps: &[Step], en_passant: bool) -> String {
    let mut groups: Vec<(Manner, Leap, &str, Vec<Leap>)> = Vec::new();
    for step in steps {
        let purpose = match step.captures {
            _ if steps.contains(&Step { captures: !step.captures, ..*step }) => "",
            true if en_passant => "ce",
            true => "c",
            false => "m",
        };
        let manner = if step.manner == Manner::Rides(1) { Manner::Leaps } else { step.manner };
        let key = (manner, atom_of(step.leap), purpose);
        match groups.iter_mut().find(|group| (group.0, group.1, group.2) == key) {
            Some(group) => group.3.push(step.leap),
            None => groups.push((key.0, key.1, key.2, vec![step.leap])),
        }
    }
    let mut words = Vec::new();
    for (manner, atom, purpose, leaps) in &groups {
        let is_whole = |atom: Leap| {
            groups.iter().any(|group| {
                (group.0, group.1, group.2) == (*manner, atom, purpose)
                    && reflections(atom).iter().all(|leap| group.3.contains(leap))
            })
        };
        let is_royal = atom.0 == 1 && is_whole((1, 0)) && is_whole((1, 1));
        for direction in directions(*atom, leaps) {
            let word = format!("{direction}{}", spelling(*manner, *atom, purpose, is_royal));
            if !words.contains(&word) {
                words.push(word);
            }
        }
    }
    words.join(" ")
}

/// The steps' directions and ranges alone, for `along`. There are none for hops and lame leaps.
pub fn ways(steps: impl Iterator<Item = Step>) -> Option<String> {
    let both: Vec<Step> =
        steps.flat_map(|step| [false, true].map(|captures| Step { captures, ..step })).collect();
    let is_plain = |step: &Step| matches!(step.manner, Manner::Leaps | Manner::Rides(_));
    both.iter().all(is_plain).then(|| write(&both, false))
}

fn spelling(manner: Manner, atom: Leap, purpose: &str, is_royal: bool) -> String {
    let letter = ATOMS.iter().find(|(_, known)| *known == atom).map_or('W', |(letter, _)| *letter);
    let far = |range: u32| match (range, letter) {
        (0, _) if is_royal => "Q".into(),
        (0, 'W') => "R".into(),
        (0, 'F') => "B".into(),
        (0, _) => format!("{letter}{letter}"),
        _ => format!("{}{range}", if is_royal { 'Q' } else { letter }),
    };
    match manner {
        Manner::Leaps => format!("{purpose}{}", if is_royal { 'K' } else { letter }),
        // One step straight, and then two outward diagonally.
        Manner::Lame if letter == 'Z' => format!("afsaf{purpose}W"),
        Manner::Lame => format!("{purpose}n{letter}"),
        Manner::Rides(range) => format!("{purpose}{}", far(range)),
        Manner::Hops(range) => format!("{purpose}p{}", far(range)),
        Manner::Grasshops => format!("{purpose}g{}", far(0)),
    }
}

/// Whether [`write`] can give these steps their directions.
pub fn is_writable(steps: &[Step]) -> bool {
    let is_lame_zebra = |step: &&Step| step.manner == Manner::Lame && atom_of(step.leap) == (3, 2);
    steps
        .iter()
        .filter(is_lame_zebra)
        .all(|step| reflections((3, 2)).iter().all(|&leap| steps.contains(&Step { leap, ..*step })))
}

/// The prefixes that between them pick these leaps.
fn directions(atom: Leap, leaps: &[Leap]) -> Vec<String> {
    if reflections(atom).iter().all(|leap| leaps.contains(leap)) {
        return vec![String::new()];
    }
    let is_usable = |name: &str| match atom {
        (_, 0) => name.len() == 1,
        (long, short) if long == short => name.chars().all(|letter| "fblr".contains(letter)),
        _ => true,
    };
    let (mut left, mut names) = (leaps.to_vec(), Vec::new());
    for (name, _) in DIRECTIONS.iter().filter(|(name, _)| is_usable(name)) {
        let picks = picked(atom, name);
        if picks.iter().all(|leap| left.contains(leap)) {
            left.retain(|leap| !picks.contains(leap));
            names.push((*name).to_owned());
        }
    }
    if atom.1 == 0 {
        names.sort_by_key(|name| "fbvlrs".find(name.as_str()));
        return vec![names.concat()];
    }
    names
}
