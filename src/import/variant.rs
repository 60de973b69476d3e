//! A variant as Fairy-Stockfish holds it: its parent's settings, with its own laid over them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::ini::Setting;
use super::keys::{self, Form, KING, PIECES, SIDES, Scope, Slot};
use super::squares::{Board, FILES, RANKS, Squares};
use super::values::{self, Value};
use crate::diagnostic::Span;
use crate::text::{did_you_mean, excerpt};

/// Something that the written file does not do, or does otherwise.
#[derive(Clone, Debug, PartialEq)]
pub struct Lack {
    pub text: String,
    pub place: Option<Span>,
    pub hint: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Piece {
    /// In upper case.
    pub letter: char,
    pub betza: String,
    pub name: Option<&'static str>,
    pub place: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub pieces: BTreeMap<Slot, Piece>,
    /// What a piece becomes when it is promoted as in shogi.
    pub promoted: BTreeMap<Slot, Slot>,
    /// How many of a piece a player may have and still promote to it.
    pub limits: BTreeMap<Slot, usize>,
    /// The settings, its own and its parents', that could not be read.
    pub unread: Vec<Lack>,
    /// Its own lines that a later one makes idle.
    pub overridden: Vec<Lack>,
    values: BTreeMap<String, Value>,
    places: BTreeMap<String, Span>,
}

/// What a key does.
#[derive(Clone, Debug)]
enum Effect {
    Piece(Slot),
    Set(Form, Vec<String>),
    Promoted,
    Limits,
    PromotionRank,
    DoubleStepRank,
    DoubleStepRankMin,
    DropOnTop,
    Nothing,
}

/// Every key, in the order in which a section's settings take effect: later ones win, and pieces
/// have their letters before any setting names them.
static EFFECTS: LazyLock<Vec<(String, Effect)>> = LazyLock::new(|| {
    let mut plain: Vec<(String, Form, Vec<String>)> = Vec::new();
    for &(scope, form, _, names) in keys::KEYS {
        for name in names.split_whitespace() {
            let sided = SIDES.map(|side| format!("{name}{side}"));
            match scope {
                Scope::Game => plain.push((name.into(), form, vec![name.into()])),
                Scope::SidesOrBoth => plain.push((name.into(), form, sided.to_vec())),
                Scope::Sides => {}
            }
            if scope != Scope::Game {
                plain.extend(sided.map(|key| (key.clone(), form, vec![key])));
            }
        }
    }
    for key in (0..=KING).flat_map(|slot| [0, 1].map(|side| keys::mobility_key(side, slot))) {
        plain.push((key.clone(), Form::Region, vec![key]));
    }
    let aliases = keys::ALIASES.map(|(alias, meant)| {
        let meant: Vec<_> =
            plain.iter().filter(|(key, ..)| meant.split(' ').any(|it| it == key)).collect();
        let targets = meant.iter().flat_map(|(.., targets)| targets.clone()).collect();
        (alias.to_owned(), Effect::Set(meant[0].1, targets))
    });
    let special = [
        ("promotionRank", Effect::PromotionRank),
        ("doubleStepRankMin", Effect::DoubleStepRankMin),
        ("doubleStepRank", Effect::DoubleStepRank),
        ("dropOnTop", Effect::DropOnTop),
        ("promotedPieceType", Effect::Promoted),
        ("promotionLimit", Effect::Limits),
    ];
    let mut plain = plain.into_iter().map(|(key, form, targets)| (key, Effect::Set(form, targets)));
    let mut effects: Vec<_> = plain.by_ref().take(2).collect();
    effects.extend((0..=KING).map(|slot| (keys::piece_key(slot), Effect::Piece(slot))));
    effects.extend(special.map(|(key, effect)| (key.into(), effect)));
    effects.extend(aliases);
    effects.extend(plain);
    effects.extend(keys::NOT_RULES.map(|key| (key.into(), Effect::Nothing)));
    effects
});

impl Default for Variant {
    /// The rules of chess, with no pieces.
    fn default() -> Self {
        let of_chess = |letter| if letter == 'k' { Some(KING) } else { "pnbrq".find(letter) };
        let mut values = BTreeMap::new();
        for &(scope, form, default, names) in keys::KEYS {
            let (white, black) = default.split_once('|').unwrap_or((default, default));
            let read = |text| values::read(form, text, &of_chess).expect("a default can be read");
            for name in names.split_whitespace() {
                if scope == Scope::Game {
                    values.insert(name.into(), read(default));
                } else {
                    values.insert(format!("{name}White"), read(white));
                    values.insert(format!("{name}Black"), read(black));
                }
            }
        }
        let (pieces, promoted, limits, places) = Default::default();
        Variant {
            pieces,
            promoted,
            limits,
            unread: Vec::new(),
            overridden: Vec::new(),
            values,
            places,
        }
    }
}

impl Variant {
    pub fn with(mut self, settings: &[Setting]) -> Variant {
        self.overridden.clear();
        let mut known: BTreeMap<usize, &Setting> = BTreeMap::new();
        for setting in settings {
            let is_offered = |key: &str| setting.place.is_none() || key != keys::BUILT_IN_ONLY;
            let is_meant = |key: &str| key.eq_ignore_ascii_case(&setting.key) && is_offered(key);
            let Some(order) = EFFECTS.iter().position(|(key, _)| is_meant(key)) else {
                let offered =
                    EFFECTS.iter().map(|(key, _)| key.as_str()).filter(|it| is_offered(it));
                let sided = format!("{}White", setting.key);
                let hint = match offered.clone().find(|key| key.eq_ignore_ascii_case(&sided)) {
                    Some(key) => Some(format!("give it for each side, as `{key}` is for White")),
                    None => did_you_mean(&setting.key, offered),
                };
                self.leave_out(setting, &excerpt(&setting.key), "there is no such setting", hint);
                continue;
            };
            if let Some(earlier) = known.insert(order, setting)
                && earlier.value != setting.value
            {
                let text =
                    format!("`{}` is set again below, and the last line counts", EFFECTS[order].0);
                self.overridden.push(Lack { text, place: earlier.place, hint: None });
            }
        }
        let mut lowest_double_step = 1;
        for (order, setting) in known {
            let (key, effect) = &EFFECTS[order];
            if let Err(cause) = self.apply(effect, setting, &mut lowest_double_step) {
                self.leave_out(setting, key, &cause, None);
            }
        }
        // A child inherits no squares for a double step from a parent that has switched it off.
        let regions = self.regions("doubleStepRegion");
        if !self.is("doubleStep") || regions.iter().all(|region| region.is_empty()) {
            self.values.insert("doubleStep".into(), Value::Switch(false));
            self.set_ranks("doubleStepRegion", Squares::NONE);
        }
        self
    }

    fn leave_out(&mut self, setting: &Setting, key: &str, cause: &str, hint: Option<String>) {
        let text = format!("`{key}` is left out: {cause}");
        self.unread.push(Lack { text, place: setting.place, hint });
    }

    fn apply(
        &mut self,
        effect: &Effect,
        setting: &Setting,
        lowest_double_step: &mut usize,
    ) -> Result<(), String> {
        let text = setting.value.as_str();
        let letters = |letter: char| self.slot(letter);
        let rank = || match values::read(Form::Rank, text, &letters)? {
            Value::Number(rank) => Ok::<_, String>(rank),
            _ => unreachable!("a rank is a number"),
        };
        match effect {
            Effect::Piece(slot) => self.declare(*slot, setting)?,
            Effect::Set(form, targets) => {
                let value = values::read(*form, text, &letters)?;
                for target in targets {
                    self.values.insert(target.clone(), value.clone());
                    self.places.extend(setting.place.map(|place| (target.clone(), place)));
                }
            }
            Effect::Promoted => {
                let target = |(slot, to): (Slot, String)| match to.chars().collect::<Vec<_>>()[..] {
                    ['-'] => Ok((slot, None)),
                    [letter] => Ok((slot, Some(values::piece(letter, &letters)?))),
                    _ => Err(format!("`{}` is not the letter of a piece", excerpt(&to))),
                };
                let pairs = values::pairs(text, &letters)?.into_iter().map(target);
                for (slot, to) in pairs.collect::<Result<Vec<_>, _>>()? {
                    self.promoted.remove(&slot);
                    self.promoted.extend(to.map(|to| (slot, to)));
                }
            }
            Effect::Limits => {
                let limit = |(slot, most): (Slot, String)| Ok((slot, values::count(&most)?));
                let pairs = values::pairs(text, &letters)?.into_iter().map(limit);
                let limits = pairs.collect::<Result<Vec<_>, String>>()?;
                self.limits.extend(limits);
                self.limits.retain(|_, most| *most > 0);
            }
            Effect::PromotionRank => {
                self.set_ranks("promotionRegion", Squares::ranks(rank()?..=RANKS - 1));
            }
            Effect::DoubleStepRankMin => {
                *lowest_double_step = rank()?;
                self.set_ranks("doubleStepRegion", Squares::ranks(*lowest_double_step..=1));
            }
            Effect::DoubleStepRank => {
                self.set_ranks("doubleStepRegion", Squares::ranks(*lowest_double_step..=rank()?));
            }
            Effect::DropOnTop => {
                if values::read(Form::Switch, text, &letters)? == Value::Switch(true) {
                    self.values.insert("enclosingDrop".into(), Value::Text("top".into()));
                }
            }
            Effect::Nothing => {}
        }
        Ok(())
    }

    /// Gives White these squares, and Black their mirror image.
    fn set_ranks(&mut self, key: &str, white: Squares) {
        let board = Board { files: FILES, ranks: self.number("maxRank") + 1, holes: Squares::NONE };
        self.values.insert(format!("{key}Black"), Value::Region(board.mirrored(white)));
        self.values.insert(format!("{key}White"), Value::Region(white));
    }

    fn declare(&mut self, slot: Slot, setting: &Setting) -> Result<(), String> {
        let (letter, betza) = match setting.value.split_once(':') {
            Some((letter, betza)) => (letter.trim(), Some(betza.trim())),
            None => (setting.value.as_str(), None),
        };
        let letter = match letter.chars().collect::<Vec<_>>()[..] {
            ['-'] => {
                self.remove(slot);
                return Ok(());
            }
            [letter] if letter.is_ascii_alphabetic() => letter.to_ascii_uppercase(),
            _ => return Err(format!("`{}` is not one letter, or `-`", excerpt(letter))),
        };
        let betza = match (betza, PIECES.get(slot)) {
            (Some(_), Some(_)) => {
                return Err("only the king and custom pieces take a move".into());
            }
            (Some(betza), None) => betza,
            (None, Some((.., betza))) => betza,
            (None, None) if slot == KING => "K",
            (None, None) => return Err("it needs a move after its letter, as in `p:fW`".into()),
        };
        let former = self.pieces.get(&slot).filter(|piece| piece.letter == letter);
        let name = setting.piece_name.or(former.and_then(|piece| piece.name));
        if let Some(holder) = self.slot(letter) {
            self.remove(holder);
        }
        if keys::is_custom(slot) && betza.contains('e') {
            self.change_types("enPassantTypes", |types| types.push(slot));
        }
        self.pieces.insert(slot, Piece { letter, betza: betza.into(), name, place: setting.place });
        Ok(())
    }

    fn remove(&mut self, slot: Slot) {
        self.pieces.remove(&slot);
        self.change_types("promotionPieceTypes", |types| types.retain(|&other| other != slot));
    }

    fn change_types(&mut self, key: &str, change: impl Fn(&mut Vec<Slot>)) {
        for side in SIDES {
            if let Some(Value::Types(types)) = self.values.get_mut(&format!("{key}{side}")) {
                change(types);
            }
        }
    }

    /// The piece that has this letter, in either case.
    pub fn slot(&self, letter: char) -> Option<Slot> {
        let letter = letter.to_ascii_uppercase();
        self.pieces.iter().find(|(_, piece)| piece.letter == letter).map(|(&slot, _)| slot)
    }

    /// The line that last set a key, for the game or for a side.
    pub fn place(&self, key: &str) -> Option<Span> {
        ["", "White", "Black"]
            .iter()
            .find_map(|side| self.places.get(&format!("{key}{side}")).copied())
    }

    pub fn is(&self, key: &str) -> bool {
        self.values[key] == Value::Switch(true)
    }

    pub fn switches(&self, key: &str) -> [bool; 2] {
        SIDES.map(|side| self.is(&format!("{key}{side}")))
    }

    pub fn number(&self, key: &str) -> usize {
        let Value::Number(number) = self.values[key] else { unreachable!("{key} is a number") };
        number
    }

    pub fn text(&self, key: &str) -> &str {
        let Value::Text(text) = &self.values[key] else { unreachable!("{key} is text") };
        text
    }

    pub fn region(&self, key: &str) -> Squares {
        let Value::Region(region) = self.values[key] else { unreachable!("{key} is a region") };
        region
    }

    pub fn regions(&self, key: &str) -> [Squares; 2] {
        SIDES.map(|side| self.region(&format!("{key}{side}")))
    }

    pub fn types(&self, key: &str) -> &[Slot] {
        let Value::Types(types) = &self.values[key] else { unreachable!("{key} is pieces") };
        types
    }

    pub fn types_of(&self, key: &str, side: usize) -> &[Slot] {
        self.types(&format!("{key}{}", SIDES[side]))
    }

    /// Where each side's piece of a type may go.
    pub fn mobility(&self, slot: Slot) -> [Squares; 2] {
        [0, 1].map(|side| match self.values.get(&keys::mobility_key(side, slot)) {
            Some(Value::Region(region)) if !region.is_empty() => *region,
            _ => Squares::ALL,
        })
    }
}
