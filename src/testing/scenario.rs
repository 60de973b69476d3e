//! Scenarios: a position, some moves, and what must then be so.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;
use toml::Spanned;

use super::coverage::Coverage;
use super::draft;
use crate::game::document::{Document, Setting};
use crate::notation::typed::Token;
use crate::text::{self, counted, listed, printable};
use crate::{Diagnostic, Error, Game, Move, Position};

/// A count of sequences that is mended may rise to this, or to four times what it was.
const MOST_RECOUNTED: u64 = 100_000;

pub type Options = BTreeMap<String, Setting>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    scenario: Vec<Spanned<Scenario>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Scenario {
    name: Option<String>,
    #[serde(default)]
    options: Options,
    position: Option<Spanned<String>>,
    moves: Option<Spanned<Moves>>,
    legal: Option<Spanned<Moves>>,
    illegal: Option<Spanned<Moves>>,
    only: Option<Spanned<Moves>>,
    count: Option<Spanned<usize>>,
    perft: Option<Spanned<Vec<u64>>>,
    to_move: Option<Spanned<String>>,
    reaches: Option<Spanned<String>>,
    result: Option<Spanned<String>>,
    reason: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "moves are written in quotes, as \"a1a2 b1b2\" or [\"a1a2\", \"b1b2\"]"
)]
enum Moves {
    Line(String),
    List(Vec<String>),
}

/// Where an expectation is written, and how things are instead.
type Miss = (Range<usize>, String);

/// How one scenario has fared.
pub struct Verdict {
    pub title: String,
    /// Where its expectations were tried; or as far as its moves could be played.
    pub position: Position,
    /// Why it could not be run.
    pub error: Option<Error>,
    pub misses: Vec<Diagnostic>,
    /// The moves that are legal, and should not be.
    pub unwanted: Vec<Move>,
    /// The moves that should be legal, and are not, as they are written.
    pub wanted: Vec<String>,
    scenario: Scenario,
}

impl Verdict {
    pub fn passes(&self) -> bool {
        self.error.is_none() && self.misses.is_empty()
    }

    /// Why it fails, if it does, for a terminal.
    pub fn report(&self, colour: bool) -> Option<String> {
        let report = match &self.error {
            Some(error) => error.render(colour),
            None if self.misses.is_empty() => return None,
            None => {
                let misses: String =
                    self.misses.iter().map(|it| it.render(colour) + "\n").collect();
                format!("{misses}\n{}{}", self.position.drawn(colour), self.position)
            }
        };
        Some(format!("{} fails.\n{report}", self.title))
    }

    /// The `file` that `document` was made from, with this scenario expecting what now happens.
    pub fn mended(&self, document: &Document, file: &str) -> Option<String> {
        if self.error.is_some() || self.misses.is_empty() {
            return None;
        }
        let mut mends = self.mends(document)?;
        mends.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        // A document has a sign for each of its file's, but not always one of the same length.
        let place = |offset: usize| {
            let signs = document.text(0..offset).chars().count();
            file.char_indices().nth(signs).map_or(file.len(), |(at, _)| at)
        };
        let mut mended = file.to_owned();
        for (span, value) in mends {
            mended.replace_range(place(span.start)..place(span.end), &value);
        }
        Some(mended)
    }

    /// New values for the expectations that were missed, if every miss can be mended so.
    /// A move under `moves`, `legal` or `illegal` is its author's point, and so is never mended. Nor
    /// is a list that has comments within it.
    fn mends(&self, document: &Document) -> Option<Vec<(Range<usize>, String)>> {
        let (scenario, position) = (&self.scenario, &self.position);
        let moves = || position.few_moves().ok().flatten();
        let value = |span: Range<usize>| {
            fn holding<T>(key: &Option<Spanned<T>>, span: &Range<usize>) -> Option<Range<usize>> {
                key.as_ref().map(Spanned::span).filter(|own| own.contains(&span.start))
            }
            let is_plain = |own: &Range<usize>| !document.text(own.clone()).contains('#');
            Some(if let Some(own) = holding(&scenario.only, &span).filter(is_plain) {
                (own, draft::move_list(&moves()?))
            } else if let Some(own) = holding(&scenario.count, &span) {
                (own, moves()?.len().to_string())
            } else if let Some(own) = holding(&scenario.perft, &span).filter(is_plain) {
                let count = |(depth, &old): (u32, &u64)| {
                    position.perft_up_to(depth, old.saturating_mul(4).max(MOST_RECOUNTED)).ok()?
                };
                let counts = (1..).zip(scenario.perft.as_ref()?.get_ref()).map(count);
                (own, format!("{:?}", counts.collect::<Option<Vec<u64>>>()?))
            } else if let Some(own) = holding(&scenario.to_move, &span) {
                (own, draft::quoted(position.to_move()))
            } else if let Some(own) = holding(&scenario.reaches, &span) {
                (own, draft::quoted(position.to_string()))
            } else if let Some(own) = holding(&scenario.result, &span) {
                (own, draft::quoted(draft::result(position).ok()?))
            } else {
                let own = holding(&scenario.reason, &span)?;
                match position.outcome().ok()? {
                    Some(outcome) => (own, draft::quoted(outcome.reason())),
                    None => (whole_key(document, own)?, String::new()),
                }
            })
        };
        let mut mends: Vec<(Range<usize>, String)> = Vec::new();
        for span in self.misses.iter().map(|miss| miss.span().range()) {
            if mends.iter().all(|(own, _)| !own.contains(&span.start)) {
                mends.push(value(span)?);
            }
        }
        Some(mends)
    }
}

/// A value with its key, if that starts a line.
fn whole_key(document: &Document, value: Range<usize>) -> Option<Range<usize>> {
    let before = document.text(0..value.start);
    let line = before.rfind('\n').filter(|&at| !before[at..].contains(['{', ',']))?;
    Some(line + 1..value.end)
}

pub fn run(
    document: &Document,
    game: &Game,
    load: &dyn Fn(&Options) -> Result<Game, Error>,
    coverage: &mut Coverage,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Vec<Verdict>, Error> {
    let File { scenario: scenarios } = document.parse()?;
    if scenarios.is_empty() {
        return Err(document.fault(
            0..0,
            "this file has no scenarios".into(),
            "start each with `[[scenario]]`",
        ));
    }
    let judge = |(index, scenario): (usize, Spanned<Scenario>)| {
        let title =
            scenario.get_ref().name.as_ref().map_or(format!("Scenario {}", index + 1), |name| {
                format!("Scenario \"{}\"", printable(name))
            });
        let mut trial = Trial {
            document,
            scenario: scenario.get_ref(),
            position: game.start(),
            coverage,
            warnings,
            checks: 0,
            misses: Vec::new(),
            unwanted: Vec::new(),
            wanted: Vec::new(),
        };
        let error = trial.run(load).err().or_else(|| {
            let hint = "add one of legal, illegal, only, count, perft, to_move, reaches, result and reason";
            (trial.checks == 0 && trial.misses.is_empty())
                .then(|| document.fault(scenario.span(), "this scenario expects nothing".into(), hint))
        });
        let Trial { position, misses, unwanted, wanted, .. } = trial;
        let misses = misses.into_iter().map(|(span, text)| document.diagnostic(span, text, None));
        Verdict {
            title,
            position,
            error,
            misses: misses.collect(),
            unwanted,
            wanted,
            scenario: scenario.into_inner(),
        }
    };
    Ok(scenarios.into_iter().enumerate().map(judge).collect())
}

struct Trial<'a> {
    document: &'a Document,
    scenario: &'a Scenario,
    position: Position,
    coverage: &'a mut Coverage,
    warnings: &'a mut Vec<Diagnostic>,
    checks: usize,
    misses: Vec<Miss>,
    unwanted: Vec<Move>,
    wanted: Vec<String>,
}

impl Trial<'_> {
    fn run(&mut self, load: &dyn Fn(&Options) -> Result<Game, Error>) -> Result<(), Error> {
        let scenario = self.scenario;
        let game = match scenario.options.is_empty() {
            true => self.position.game().clone(),
            false => load(&scenario.options)?,
        };
        self.position = self.document.start(&game, scenario.position.as_ref())?;
        if let Some(text) = &scenario.position {
            self.warnings.extend(self.document.warnings(&self.position, text));
        }
        for (typed, span) in self.each(&scenario.moves) {
            let Some(played) = self.parse(&typed, span)? else { return Ok(()) };
            self.position = self.position.play(&played)?;
        }
        self.coverage.reached(&self.position)?;
        self.check_moves()?;
        self.check_position()?;
        self.check_result()
    }

    /// Each move of a list, with where it stands.
    fn each(&self, moves: &Option<Spanned<Moves>>) -> Vec<(String, Range<usize>)> {
        let Some(moves) = moves else { return Vec::new() };
        let texts: Vec<String> = match moves.get_ref() {
            Moves::Line(line) => line.split_whitespace().map(str::to_owned).collect(),
            Moves::List(list) => list.clone(),
        };
        let mut rest = moves.span();
        let locate = |text: String| {
            let span = self
                .document
                .text(rest.clone())
                .find(&text)
                .map_or(moves.span(), |at| rest.start + at..rest.start + at + text.len());
            rest.start = span.end;
            (text, span)
        };
        texts.into_iter().map(locate).collect()
    }

    /// The move, or else a miss that says why it is illegal.
    fn parse(&mut self, typed: &str, span: Range<usize>) -> Result<Option<Move>, Error> {
        match self.position.parse_move(typed) {
            Ok(legal) => {
                self.coverage.played(&legal);
                return Ok(Some(legal));
            }
            Err(error @ Error::Move { .. }) => {
                self.misses.push((span, error.to_string()));
                self.wanted.push(typed.into());
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    fn expect(&mut self, holds: bool, span: Range<usize>, instead: impl FnOnce() -> String) {
        self.checks += 1;
        self.misses.extend((!holds).then(|| (span, instead())));
    }

    fn check_moves(&mut self) -> Result<(), Error> {
        let scenario = self.scenario;
        for (typed, span) in self.each(&scenario.legal) {
            self.checks += 1;
            self.parse(&typed, span)?;
        }
        for (typed, span) in self.each(&scenario.illegal) {
            // A slip of the pen is illegal too, and would pass for ever.
            if !self.could_be_a_move(&typed) {
                return Err(self.document.fault(
                    span,
                    format!("`{}` could never be a move of this game", text::excerpt(&typed)),
                    "check its squares",
                ));
            }
            let legal = self.position.meanings(&typed)?;
            self.expect(legal.is_empty(), span, || {
                format!("{} is legal", crate::game::examples(&legal))
            });
            self.unwanted.extend(legal);
        }
        if let Some(only) = &scenario.only {
            let mut others = self.position.moves()?;
            for (typed, span) in self.each(&scenario.only) {
                let listed = self.parse(&typed, span)?;
                others.retain(|legal| Some(legal) != listed.as_ref());
            }
            self.expect(others.is_empty(), only.span(), || {
                format!("the player can also play {}", crate::game::examples(&others))
            });
            self.unwanted.extend(others);
        }
        if let Some(count) = &scenario.count {
            let moves = self.position.moves()?;
            let found = || {
                format!(
                    "the player has {}: {}",
                    counted(moves.len(), "move"),
                    crate::game::examples(&moves)
                )
            };
            self.expect(moves.len() == *count.get_ref(), count.span(), found);
        }
        for (perft, (depth, &expected)) in scenario
            .perft
            .iter()
            .flat_map(|perft| (1..).zip(perft.get_ref()).map(move |count| (perft, count)))
        {
            let nodes = self.position.perft_up_to(depth, expected)?;
            self.expect(nodes == Some(expected), perft.span(), || {
                format!(
                    "the count at depth {depth} is {}",
                    nodes.map_or("higher".into(), |nodes| nodes.to_string())
                )
            });
            if nodes != Some(expected) {
                break;
            }
        }
        Ok(())
    }

    fn could_be_a_move(&self, typed: &str) -> bool {
        let equipment = self.position.game().equipment();
        let words = &self.position.game().profile().words;
        // Stored scenarios may give only the start of a word.
        let said = |word: &str| words.iter().any(|known| known.starts_with(word));
        let names_kind = |word: &str| {
            equipment
                .kinds
                .iter()
                .any(|kind| [&kind.symbol, &kind.name].iter().any(|name| text::fold(name) == word))
        };
        let is_face =
            |word: &str| self.position.game().info().has_chance && word.parse::<u32>().is_ok();
        let tokens = self.position.tokens(typed);
        !tokens.is_empty()
            && tokens.iter().all(|token| match token {
                Token::Square(square) => equipment.board.contains(*square),
                Token::Word(word) => {
                    ["pass", "out", "+"].contains(&word.as_str())
                        || names_kind(word)
                        || said(word)
                        || is_face(word)
                }
            })
    }

    fn check_position(&mut self) -> Result<(), Error> {
        let (position, game) = (self.position.clone(), self.position.game().clone());
        if let Some(player) = &self.scenario.to_move {
            self.expect(
                self.document.player(&game, player)? == position.mover(),
                player.span(),
                || format!("{} is to move", position.to_move()),
            );
        }
        if let Some(reaches) = &self.scenario.reaches {
            // Only the fields that are written are compared.
            let (expected, found) =
                (self.document.start(&game, Some(reaches))?.to_string(), position.to_string());
            let fields = reaches
                .get_ref()
                .split_whitespace()
                .filter(|field| !field.contains([':', '=']))
                .count();
            let named = |field: &&str| {
                field.split_inclusive([':', '=']).next().is_some_and(|name| {
                    name != *field && text::fold(reaches.get_ref()).contains(&text::fold(name))
                })
            };
            let written = |text: &str| {
                text.split(' ')
                    .enumerate()
                    .filter(|(index, field)| *index < fields || named(field))
                    .map(|(_, field)| field)
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            self.expect(written(&expected) == written(&found), reaches.span(), || {
                format!("the position is {found}")
            });
        }
        Ok(())
    }

    fn check_result(&mut self) -> Result<(), Error> {
        let (game, outcome) = (self.position.game().clone(), self.position.outcome()?);
        let instead = || {
            outcome.as_ref().map_or("the game is not over".into(), |outcome| {
                format!(
                    "the game is over. {} (the reason is `{}`)",
                    outcome.summary(),
                    outcome.reason()
                )
            })
        };
        if let Some(result) = &self.scenario.result {
            let holds =
                match (game.player(result.get_ref()), result.get_ref().to_lowercase().as_str()) {
                    (Ok(player), _) => {
                        outcome.as_ref().and_then(|outcome| outcome.winner())
                            == Some(game.players()[player])
                    }
                    (_, "none") => outcome.is_none(),
                    (_, "draw") => outcome.as_ref().is_some_and(|outcome| outcome.is_draw()),
                    (_, "loss") => outcome
                        .as_ref()
                        .is_some_and(|outcome| outcome.winner().is_none() && !outcome.is_draw()),
                    _ => {
                        let hint = format!(
                            "write {}",
                            listed(game.players().into_iter().chain(["draw", "none"]), "or")
                        );
                        return Err(self.document.fault(
                            result.span(),
                            format!("`{}` is not a result", text::excerpt(result.get_ref())),
                            hint,
                        ));
                    }
                };
            self.expect(holds, result.span(), instead);
        }
        if let Some(reason) =
            self.scenario.reason.as_ref().filter(|reason| !reason.get_ref().trim().is_empty())
        {
            let plain = |words: &str| {
                words
                    .split_whitespace()
                    .map(|word| text::fold(word).trim_end_matches('s').to_owned())
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            self.expect(
                outcome.as_ref().is_some_and(|outcome| {
                    plain(outcome.reason()).contains(&plain(reason.get_ref()))
                }),
                reason.span(),
                instead,
            );
        }
        Ok(())
    }
}
