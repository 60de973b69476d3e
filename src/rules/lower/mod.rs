//! Lowers declarations to [`Rules`]. Each declaration is lowered apart, so that one run finds many faults.

mod annotate;
mod attributes;
mod board;
mod castling;
mod cell_counters;
mod chance;
mod counters;
mod counting;
mod departures;
mod describe;
mod directions;
mod end;
mod expression;
mod families;
mod flags;
mod functions;
mod kinds;
mod looks;
mod loops;
mod motion;
mod movement;
mod names;
mod naming;
mod players;
mod quotes;
mod repetition;
mod scope;
mod setup;
mod shifts;
mod shown;
mod shuffle;
mod squares;
mod stacks;
mod step;
mod summaries;
mod turn;
mod value;
mod words;

#[cfg(test)]
pub use names::{LATER_WORDS, WORDS};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rules;
use super::annotations::{Annotations, Query, Watch};
use super::core::Player;
use super::declarations::Declarations;
use crate::diagnostic::{Fault, Hint, Problem, Source, Sources, Span};
use crate::equipment::board::Board;
use crate::equipment::{Equipment, KindId};
use crate::syntax::ast::{Expr, Piece, Statement, StatementKind};
use crate::syntax::{self, Tokens};
use crate::{limits, text};
use names::Declared;
use value::Value;

type Lowered<T> = Result<T, Fault>;

struct Lowerer<'a> {
    statements: &'a [Statement],
    tokens: &'a [Tokens],
    /// Options set from outside, by key.
    settings: &'a FxHashMap<String, Expr>,
    rules: Rules,
    faults: Vec<Fault>,
    names: FxHashMap<&'a str, Declared<'a>>,
    pieces: Vec<&'a Piece>,
    used: FxHashSet<String>,
    /// The kinds whose names a turn has also given to something.
    shadowed: FxHashSet<String>,
    /// Zones and options, by key and point of view.
    known: FxHashMap<(&'a str, Option<Player>), Value>,
    moves: FxHashMap<(KindId, Player), Vec<movement::Group<'a>>>,
    /// The definitions being written out, to catch one that uses itself.
    expanding: Vec<String>,
    departures: departures::Departures,
    streaks: Vec<repetition::Streak>,
    mentions: flags::Mentions,
    shown: shown::Shown,
    /// The steps being lowered are only tried out.
    is_probing: bool,
    /// What is being lowered is only for a sentence, and must not change the game.
    is_quoting: bool,
    /// A step can change a piece's owner.
    has_flips: bool,
    depth: usize,
    size: usize,
    annotator: Option<annotate::Annotator>,
}

/// The rules, and every error and warning in file order. The rules are whole only if there is no error.
pub fn lower(
    mut declarations: Declarations,
    settings: &[(String, String)],
    fallback_title: &str,
) -> (Rules, Vec<Fault>) {
    let settings = read_settings(&mut declarations, settings);
    let Declarations { statements, sources, tokens, mut faults, lost_words, base_missing, .. } =
        declarations;
    let mut lowerer = Lowerer::new(&statements, &tokens, &settings, sources);
    if !base_missing {
        lowerer.game(fallback_title);
    }
    // What was lost to a syntax error may have declared the very thing that now seems missing.
    let follows_from_loss = |fault: &Fault| match fault.problem() {
        Problem::Unknown { name, .. } => lost_words.contains(&text::fold(name)),
        Problem::Missing(word) => {
            lost_words.iter().any(|lost| text::closest(lost, [*word]).is_some())
        }
        problem => problem.is_warning() && !lost_words.is_empty(),
    };
    faults.extend(lowerer.faults.into_iter().filter(|fault| !follows_from_loss(fault)));
    faults.sort_by_key(|fault| fault.span());
    faults.dedup_by_key(|fault| (fault.span(), fault.problem().is_warning()));
    (lowerer.rules, faults)
}

pub struct Annotated {
    /// They play as the game's own do, and their positions are the same.
    pub rules: Rules,
    pub annotations: Annotations,
    /// To the query, if there was one.
    pub answer: Option<Result<Watch, Fault>>,
}

/// Lowers again some declarations that have no errors, with marks for a trace to follow.
pub fn annotate(
    mut declarations: Declarations,
    settings: &[(String, String)],
    query: Option<&Query>,
) -> Annotated {
    let settings = read_settings(&mut declarations, settings);
    let parsed =
        query.map(|query| (query, read_value(&mut declarations, "expression".into(), query.text)));
    let Declarations { statements, sources, tokens, .. } = declarations;
    let mut lowerer = Lowerer::new(&statements, &tokens, &settings, sources);
    lowerer.annotator = Some(Default::default());
    lowerer.game("");
    let answer = parsed.map(|(query, (_, expr))| lowerer.query(&expr?, query));
    Annotated {
        annotations: lowerer.annotator.unwrap_or_default().annotations,
        rules: lowerer.rules,
        answer,
    }
}

/// Makes a source of a value that is given from outside, so that its faults are shown like any other.
fn read_value(declarations: &mut Declarations, name: String, text: &str) -> (Span, Lowered<Expr>) {
    let file = declarations.sources.add(Source { name, text: text.into(), extended_at: None });
    let (expr, tokens) = match syntax::parse_value(text, file) {
        Ok((expr, tokens)) => (Ok(expr), tokens),
        Err(fault) => (Err(fault), Tokens::default()),
    };
    declarations.tokens.push(tokens);
    (Span::new(file, 0..text.len()), expr)
}

fn read_settings(
    declarations: &mut Declarations,
    settings: &[(String, String)],
) -> FxHashMap<String, Expr> {
    let mut values = FxHashMap::default();
    for (name, value) in settings {
        let (name, value) = (text::tidy(name.trim()), text::tidy(value));
        let (span, parsed) =
            read_value(declarations, format!("the setting of {}", text::excerpt(&name)), &value);
        let options = || {
            declarations.statements.iter().filter_map(|statement| match &statement.kind {
                StatementKind::Option(name, _) => Some(name.text.as_str()),
                _ => None,
            })
        };
        let parsed = if options().any(|option| text::fold(option) == text::fold(&name)) {
            parsed
        } else {
            let hint = match text::listed(options(), "and") {
                none if none.is_empty() => "this game has no options".into(),
                all => format!("this game has {all}"),
            };
            Err(Problem::unknown("option", &name).at(span).hint(hint))
        };
        match parsed {
            Ok(expr) => drop(values.insert(text::fold(&name), expr)),
            Err(fault) => declarations.faults.push(fault),
        }
    }
    values
}

impl<'a> Lowerer<'a> {
    fn new(
        statements: &'a [Statement],
        tokens: &'a [Tokens],
        settings: &'a FxHashMap<String, Expr>,
        sources: Sources,
    ) -> Self {
        let board = Board::full(limits::BOARD_SIDE, limits::BOARD_SIDE);
        Lowerer {
            statements,
            tokens,
            settings,
            rules: Rules {
                sources,
                equipment: Equipment { board, ..Equipment::default() },
                ..Rules::default()
            },
            faults: Vec::new(),
            names: FxHashMap::default(),
            pieces: Vec::new(),
            used: FxHashSet::default(),
            shadowed: FxHashSet::default(),
            known: FxHashMap::default(),
            moves: FxHashMap::default(),
            expanding: Vec::new(),
            departures: Default::default(),
            streaks: Vec::new(),
            mentions: Default::default(),
            shown: Default::default(),
            is_probing: false,
            is_quoting: false,
            has_flips: false,
            depth: 0,
            size: 0,
            annotator: None,
        }
    }

    fn game(&mut self, fallback_title: &str) {
        self.declare_names();
        let (board, players) = (self.board(), self.players());
        // Nothing else has a meaning without these.
        if [self.report(board), self.report(players)].contains(&None) || self.kinds().is_none() {
            return;
        }
        let captives = self.captives();
        self.report(captives);
        self.counters();
        self.cell_counters();
        self.dice();
        self.check_options();
        self.zones();
        self.tracks();
        self.setup();
        self.piece_rules();
        let capture_rule = self.capture_rule();
        self.report(capture_rule);
        self.turns();
        self.ends();
        self.report(self.check_swaps());
        self.keep_streaks();
        self.keep_turns();
        let digits = self.lay_out_digits();
        self.report(digits);
        self.looks();
        self.describe(fallback_title);
        if self.faults.iter().all(|fault| fault.problem().is_warning()) {
            self.set_flags();
            self.preferences();
            self.warn_of_unused();
            self.put_into_words();
        }
    }

    /// Keeps the fault, if there is one, and carries on.
    fn report<T>(&mut self, result: Lowered<T>) -> Option<T> {
        result.map_err(|fault| self.faults.push(fault)).ok()
    }

    /// The statements that `pick` takes, with their spans.
    fn each<T, F>(&self, pick: F) -> impl Iterator<Item = (T, Span)> + use<'a, T, F>
    where
        F: Fn(&'a StatementKind) -> Option<T>,
    {
        self.statements
            .iter()
            .filter_map(move |statement| Some((pick(&statement.kind)?, statement.span)))
    }

    fn spend(&mut self, size: usize, span: Span) -> Lowered<()> {
        self.size += size;
        if self.size > limits::RULE_SIZE {
            let problem = Problem::Limit {
                what: "the size of the rules, written out in full,",
                limit: limits::RULE_SIZE,
            };
            return Err(problem.at(span));
        }
        Ok(())
    }

    /// Runs `lower` one level deeper.
    fn nested<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        self.spend(1, span)?;
        if self.depth >= limits::OPERATOR_DEPTH {
            return Err(too_deep(span));
        }
        self.depth += 1;
        let lowered = lower(self);
        self.depth -= 1;
        lowered
    }

    /// Runs `lower` to write out the definition `name`, which is used at `span`.
    fn expand<T>(
        &mut self,
        name: &str,
        span: Span,
        lower: impl FnOnce(&mut Self) -> Lowered<T>,
    ) -> Lowered<T> {
        let key = text::fold(name);
        if self.expanding.contains(&key) {
            return Err(Problem::Circular(text::excerpt(name)).at(span));
        }
        if self.expanding.len() >= limits::NESTING {
            return Err(Problem::Limit {
                what: "this chain of definitions",
                limit: limits::NESTING,
            }
            .at(span));
        }
        self.expanding.push(key);
        let lowered = lower(self);
        self.expanding.pop();
        lowered
    }

    /// Hints cost a search each, and only so many faults are shown.
    fn suggest<'n>(
        &self,
        word: &str,
        candidates: impl IntoIterator<Item = &'n str>,
    ) -> Option<Hint> {
        (self.faults.len() < 10 * limits::MESSAGES).then(|| Hint::slip(word, candidates)).flatten()
    }
}

fn too_deep(span: Span) -> Fault {
    Problem::Limit { what: "the depth of this rule", limit: limits::OPERATOR_DEPTH }.at(span)
}

fn unquotable(word: &str, span: Span) -> Fault {
    Problem::unsupported(format!("a sentence cannot quote `{word}` here"))
        .at(span)
        .hint("quote options, counts and counters")
}

/// Picks the statements that match a pattern: `pick!(Kind::Board(board) => board)`.
macro_rules! pick {
    ($pattern:pat => $value:expr) => {
        |kind| if let $pattern = kind { Some($value) } else { None }
    };
}
use pick;
