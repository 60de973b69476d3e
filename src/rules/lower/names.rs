//! What each name means. An author's names come before the built-in words, so that a word added
//! later cannot change an existing game.

use super::scope::{Context, Scope};
use super::value::{KindMask, Value};
use super::{Lowered, Lowerer, unquotable};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Fault, Hint, Problem, Span};
use crate::equipment::board::is_dark;
use crate::equipment::{KindId, Role};
use crate::primitives;
use crate::rules::core::{CAPTOR, CAPTURED, Cells, Layers, Number, ORIGIN, SELF, Test};
use crate::rules::declarations::declared;
use crate::rules::function::Function;
use crate::syntax::ast::{Body, Clause, Definition, Expr, Name, Side, StatementKind as Kind, Who};
use crate::text;

pub const WORDS: [&str; 17] = [
    "own", "enemy", "neutral", "pieces", "piece", "empty", "board", "dark", "light", "self",
    "origin", "captured", "unmoved", "stuck", "yes", "no", "everyone",
];

/// Built-in words that a name may hide without a warning, as older files do.
pub const LATER_WORDS: [&str; 10] = [
    "nothing", "layers", "edges", "landing", "edge", "sides", "corners", "rows", "columns", "kinds",
];

#[derive(Clone)]
pub struct Declared<'a> {
    pub name: &'a Name,
    pub meaning: Meaning<'a>,
}

#[derive(Clone)]
pub enum Meaning<'a> {
    Kind(KindId),
    /// Its squares for particular players, or for all.
    Zone(Vec<(Option<&'a Who>, &'a Expr)>),
    Zones(&'a Expr),
    /// Its squares in order, for particular players or for all.
    Track(Vec<(Option<&'a Who>, &'a [Expr])>),
    Option(&'a Expr),
    Definition(&'a Definition),
    Counter,
    CellCounter {
        on_pieces: bool,
    },
    Dice,
    Attribute,
    /// A word that is the value of an attribute.
    Trait,
}

impl Meaning<'_> {
    pub fn describe(&self) -> &'static str {
        match self {
            Meaning::Kind(_) => "a piece",
            Meaning::Zone(_) => "a zone",
            Meaning::Zones(_) => "a family",
            Meaning::Track(_) => "a track",
            Meaning::Option(_) => "an option",
            Meaning::Definition(_) => "a definition",
            Meaning::Counter | Meaning::CellCounter { .. } => "a counter",
            Meaning::Dice => "a die or bag",
            Meaning::Attribute | Meaning::Trait => "an attribute",
        }
    }
}

impl<'a> Lowerer<'a> {
    pub fn declare_names(&mut self) {
        for statement in self.statements {
            let meaning = match &statement.kind {
                Kind::Piece(piece) => {
                    self.pieces.push(piece);
                    Meaning::Kind(self.pieces.len() - 1)
                }
                Kind::Zone { owner, squares, .. } => Meaning::Zone(vec![(owner.as_ref(), squares)]),
                Kind::Zones(_, zones) => Meaning::Zones(zones),
                Kind::Track { owner, stations, .. } => {
                    Meaning::Track(vec![(owner.as_ref(), stations)])
                }
                Kind::Option(_, value) => Meaning::Option(value),
                Kind::Define(definition) => Meaning::Definition(definition),
                Kind::Counter { .. } | Kind::Clock { .. } => Meaning::Counter,
                Kind::CellCounter(counter) => {
                    Meaning::CellCounter { on_pieces: counter.is_on_pieces }
                }
                Kind::Dice(_) => Meaning::Dice,
                _ => continue,
            };
            if let Some(name) = declared(statement) {
                self.check_name(
                    name,
                    &["own", "enemy", "neutral", "pieces", "empty", "self", "stuck"],
                );
                self.declare(name, meaning);
            }
        }
        self.declare_attributes();
    }

    pub fn declare(&mut self, name: &'a Name, meaning: Meaning<'a>) {
        match (self.names.get_mut(name.key.as_str()), meaning) {
            (None, meaning) => drop(self.names.insert(&name.key, Declared { name, meaning })),
            (Some(Declared { meaning: Meaning::Zone(parts), .. }), Meaning::Zone(more)) => {
                parts.extend(more)
            }
            (Some(Declared { meaning: Meaning::Track(parts), .. }), Meaning::Track(more)) => {
                parts.extend(more)
            }
            (Some(first), second) => {
                let problem = Problem::NameClash {
                    name: name.text.clone(),
                    first: first.meaning.describe(),
                    second: second.describe(),
                };
                self.faults.push(
                    problem
                        .at(name.span)
                        .hint("rename one of them")
                        .note("the other is here", first.name.span),
                );
            }
        }
    }

    /// Refuses a name shaped like a square, and warns of one that hides any of `words`.
    pub fn check_name(&mut self, name: &Name, words: &[&str]) {
        if primitives::square(&name.text).is_some() {
            let hint = format!(
                "use a longer name, such as `{}_{}`",
                &name.text[..1],
                text::excerpt(&name.text[1..])
            );
            self.faults
                .push(Problem::SquareAsName(text::excerpt(&name.text)).at(name.span).hint(hint));
        } else if words.contains(&name.key.as_str()) {
            self.faults.push(
                Problem::Shadows(name.text.clone())
                    .at(name.span)
                    .hint("rename it, unless this game never needs the built-in word"),
            );
        }
    }

    pub fn is_declared(&self, name: &Name, scope: &Scope) -> bool {
        scope.local(name).is_some() || self.names.contains_key(name.key.as_str())
    }

    pub fn is_kind(&self, name: &Name) -> bool {
        self.names
            .get(name.key.as_str())
            .is_some_and(|declared| matches!(declared.meaning, Meaning::Kind(_)))
    }

    pub fn name(&mut self, name: &Name, scope: &Scope) -> Lowered<Value> {
        if let Some(value) = self.use_local(name, scope) {
            self.check_shadow(name)?;
            self.warn_if_departed(name, value);

            return Ok(value.clone());
        }
        let Some(Declared { name: declared, meaning }) = self.names.get(name.key.as_str()).cloned()
        else {
            return self.word(name, scope);
        };
        // Only a set-up or a step brings a piece into play, so naming one is not using it.
        if !matches!(meaning, Meaning::Kind(_)) {
            self.used.insert(name.key.clone());
        }
        let key = (declared.key.as_str(), scope.side);
        if let Some(value) = self.known.get(&key) {
            return Ok(value.clone());
        }
        let value = match meaning {
            Meaning::Zone(parts) => Value::Squares(
                self.expand(&name.text, name.span, |this| this.zone(name, &parts, scope.side))?,
            ),
            Meaning::Zones(zones) => self.expand(&name.text, name.span, |this| {
                this.zone_family(zones, &Scope::new(Context::Fixed, scope.side))
            })?,
            Meaning::Track(parts) => {
                Value::Directions(vec![self.expand(&name.text, name.span, |this| {
                    this.track(declared, &parts, scope.side)
                })?])
            }
            Meaning::Option(default) => {
                self.expand(&name.text, name.span, |this| this.option(name, default))?
            }
            Meaning::Definition(definition) => {
                return self.defined_value(definition, name, &[], scope);
            }
            Meaning::Kind(kind) => self.kind_value(kind),
            Meaning::Attribute => self.attribute_family(name)?,
            Meaning::Trait => self.trait_value(name),
            Meaning::Dice => return self.dice_value(name, scope).map(Value::Number),
            Meaning::CellCounter { on_pieces } => {
                let counted = Cells::Counted(self.cell_counter(name)?);
                match on_pieces {
                    true => Value::Pieces(Cells::Whole(Box::new(counted)), KindMask::ALL.some()),
                    false => Value::Squares(counted),
                }
            }
            Meaning::Counter => {
                let slot = self.counter(name, scope)?;
                self.mentions.clock |= self.rules.counters[slot].role == Role::Clock;
                return Ok(Value::Number(Number::Counter(slot)));
            }
        };
        self.known.insert(key, value.clone());
        Ok(value)
    }

    pub fn kind_value(&self, kind: KindId) -> Value {
        Value::Pieces(Cells::Layer(self.rules.layers.kind(kind)), KindMask::of_kind(kind))
    }

    fn option(&mut self, name: &Name, default: &Expr) -> Lowered<Value> {
        let mut value = self.value(default, &Scope::fixed())?;
        let mut span = default.span;
        if let Some(setting) = self.settings.get(&name.key) {
            let given = self.value(setting, &Scope::fixed())?;
            if given.describe() != value.describe() {
                return Err(given.mismatch(
                    match value {
                        Value::Number(_) | Value::Halves(_) => "a number is",
                        Value::Test(_) => "`yes` or `no` is",
                        _ => "squares are",
                    },
                    setting.span,
                ));
            }
            (value, span) = (given, setting.span);
        }
        if value.is_constant() {
            Ok(value)
        } else {
            Err(Problem::NotConstant("an option").at(span).hint("use `define` for that"))
        }
    }

    pub fn check_options(&mut self) {
        let used = self.used.clone();
        for (name, _) in self.each(super::pick!(Kind::Option(name, _) => name)) {
            let value = self.name(name, &Scope::fixed());
            self.report(value);
        }
        self.used = used;
    }

    pub fn defined_value(
        &mut self,
        definition: &Definition,
        name: &Name,
        arguments: &[Expr],
        scope: &Scope,
    ) -> Lowered<Value> {
        let Body::Value(body) = &definition.body else {
            return Err(Problem::WrongType { found: "a list of steps", expected: "a value is" }
                .at(name.span)
                .hint(format!(
                    "to ask whether they can be made, write `can {{ {} }}`",
                    name.text
                )));
        };
        let inner = self.bind(definition, name, arguments, scope)?;
        self.expand(&name.text, name.span, |this| this.value(body, &inner))
    }

    /// The scope of a definition's body when it is used with these arguments.
    pub fn bind(
        &mut self,
        definition: &Definition,
        name: &Name,
        arguments: &[Expr],
        scope: &Scope,
    ) -> Lowered<Scope> {
        self.used.insert(name.key.clone());
        if arguments.len() != definition.parameters.len() {
            let expected = text::counted(definition.parameters.len(), "value");
            let problem =
                Problem::Arguments { name: name.text.clone(), expected, found: arguments.len() };
            return Err(problem.at(name.span).note("it is defined here", definition.name.span));
        }
        let mut inner = scope.inside(Vec::new());
        for (parameter, argument) in definition.parameters.iter().zip(arguments) {
            self.check_name(parameter, &[]);
            let (value, choices) = self.using(|this| this.value(argument, scope));
            inner.name(parameter, value?, choices);
        }
        Ok(inner)
    }

    fn word(&mut self, name: &Name, scope: &Scope) -> Lowered<Value> {
        let (board, span) = (&self.rules.board, name.span);
        if let Some(cell) = board.named(&name.key) {
            return Ok(Value::Squares(Cells::constant(CellSet::single(cell))));
        }
        let everything = Value::Pieces(Cells::Layer(Layers::OCCUPIED), KindMask::ALL);
        let in_turn = || scope.require(&[Context::Turn], &name.key, "in the steps of a turn", span);
        Ok(match name.key.as_str() {
            "own" => self.owned(everything, &self.side_owners(Side::Own, span, scope)?),
            "enemy" => self.owned(everything, &self.side_owners(Side::Enemy, span, scope)?),
            "neutral" => self.owned(everything, &self.side_owners(Side::Neutral, span, scope)?),
            "pieces" | "piece" => everything,
            "empty" => Value::Squares(self.empty()),
            "board" => Value::Squares(Cells::constant(board.squares())),
            "edges" => Value::Squares(Cells::constant(self.edges(span)?)),
            "dark" => Value::Squares(Cells::constant(board.select(is_dark))),
            "light" => Value::Squares(Cells::constant(board.select(|coord| !is_dark(coord)))),
            "self" => Value::Pieces(
                Cells::Var(SELF),
                scope.actor.ok_or_else(|| {
                    Problem::OutOfPlace {
                        word: "self".into(),
                        place: "in a piece, or after a step that moves or places one",
                    }
                    .at(span)
                })?,
            ),
            "origin" => in_turn().map(|()| Value::Squares(Cells::Var(ORIGIN)))?,
            "captured" => in_turn().map(|()| Value::Squares(Cells::Var(CAPTURED)))?,
            "unmoved"
                if self.is_quoting
                    && !self.rules.powers.iter().all(|kind| kind.minds_first_move) =>
            {
                return Err(unquotable("unmoved", span));
            }
            "unmoved" => {
                self.rules.powers.iter_mut().for_each(|kind| kind.minds_first_move = true);
                Value::Pieces(Cells::Layer(self.unmoved_layer()), KindMask::ALL.some())
            }
            "stuck" => {
                scope
                    .require(&[Context::End], "stuck", "in an end rule", span)
                    .map_err(|fault| fault.hint("write `enemy is stuck`, or use `otherwise`"))?;
                Value::Test(self.for_player(&Who::Next(span), scope, Test::Stuck)?)
            }
            "yes" | "true" => Value::Test(Test::Const(true)),
            "no" | "false" => Value::Test(Test::Const(false)),
            "captor" | "victim" if scope.is_capture => Value::Pieces(
                Cells::Var(if name.key == "captor" { CAPTOR } else { SELF }),
                KindMask { owners: Some(u16::MAX), ..KindMask::ALL.some() },
            ),
            "captor" | "victim" => {
                let place = "in `capture only when …` or `capturable when …`";
                return Err(Problem::OutOfPlace { word: name.key.clone(), place }.at(span));
            }
            "nothing" => Value::Squares(Cells::union([])),
            "landing" => in_turn().map(|()| Value::Squares(Cells::Var(SELF)))?,
            "edge" => Value::Squares(Cells::constant(board.rim())),
            _ => return self.family_word(name).ok_or_else(|| self.unknown_name(name, scope)),
        })
    }

    fn unknown_name(&self, name: &Name, scope: &Scope) -> Fault {
        let hint = if let Some(player) = self.find_player(name) {
            let player = &self.rules.players[player].name;
            let pieces = format!("pieces of {player}");
            Some(
                Hint::from(format!("{player} is a player; their pieces are `{pieces}`"))
                    .writing(pieces),
            )
        } else if Function::named(&name.key).is_some() {
            Some(format!("write `{}(…)`, with brackets", name.key).into())
        } else {
            let declared = self.names.values().map(|declared| declared.name.text.as_str());
            let locals = scope.locals.iter().map(|local| local.key.as_str());
            big_square_hint(&name.key).or_else(|| {
                self.suggest(
                    &name.text,
                    declared
                        .chain(locals)
                        .chain(self.rules.board.own_names.iter().map(String::as_str))
                        .chain(WORDS)
                        .chain(LATER_WORDS),
                )
            })
        };
        Problem::unknown("piece, zone or option", &name.text)
            .at(name.span)
            .hint(hint.unwrap_or_else(|| "declare it, or check its spelling".into()))
    }

    /// The kind that a name stands for where only a kind can stand.
    pub fn kind(&mut self, name: &Name, scope: &Scope) -> Lowered<KindId> {
        let local = self.use_local(name, scope);
        match (local, self.names.get(name.key.as_str()).map(|declared| &declared.meaning)) {
            (Some(value), _) => {
                self.check_shadow(name)?;
                value.as_kind().ok_or_else(|| value.mismatch("one kind of piece is", name.span))
            }
            (None, Some(&Meaning::Kind(kind))) => Ok(kind),
            (None, Some(other)) => {
                Err(Problem::WrongType { found: other.describe(), expected: "a piece is" }
                    .at(name.span))
            }
            (None, None) => Err(Problem::unknown("piece", &name.text).at(name.span).hint(
                self.suggest(&name.text, self.pieces.iter().map(|piece| piece.name.text.as_str()))
                    .unwrap_or_else(|| {
                        format!("declare it with `piece {} {{ … }}`", text::excerpt(&name.text))
                            .into()
                    }),
            )),
        }
    }

    /// A kind that a set-up or a step brings into play.
    pub fn kind_in_play(&mut self, name: &Name, scope: &Scope) -> Lowered<KindId> {
        let kind = self.kind(name, scope)?;
        self.used.insert(self.pieces[kind].name.key.clone());
        Ok(kind)
    }

    pub fn warn_of_unused(&mut self) {
        // A variant need not use all that its base declares.
        for Declared { name, meaning } in
            self.names.values().filter(|declared| declared.name.span.file == 0)
        {
            if !self.used.contains(&name.key) {
                let what = meaning.describe().split_once(' ').unwrap_or_default().1;
                let hint = match meaning {
                    Meaning::Kind(_) => "put it in a `setup`, or remove it",
                    _ => "use it in a rule, or remove it",
                };
                let fault = Problem::Unused { what, name: name.text.clone() }.at(name.span);
                let removals = self.declarations_of(name).map(|span| (span, String::new()));
                self.faults.push(fault.hint(hint).fix(format!("Remove `{}`", name.text), removals));
            }
        }
    }

    /// The statements, and the lines of pieces, that declare a name in the game's own file.
    fn declarations_of(&self, name: &'a Name) -> impl Iterator<Item = Span> + use<'a> {
        let is_it = |other: &Name| other.key == name.key;
        let statements = self.statements.iter().filter(move |it| {
            !matches!(it.kind, Kind::End(_) | Kind::Prose(..)) && declared(it).is_some_and(is_it)
        });
        let clauses = self.pieces.clone().into_iter().flat_map(|piece| &piece.clauses);
        let attributes = clauses
            .filter(move |(it, _)| matches!(it, Clause::Attribute(other, _) if is_it(other)));
        let spans = statements.map(|it| it.span).chain(attributes.map(|&(_, span)| span));
        spans.filter(|span| span.file == 0)
    }
}

/// `gh78` is how some rule sheets write the square g7-h8.
fn big_square_hint(key: &str) -> Option<Hint> {
    let (files, ranks) = key.split_at(key.find(|letter: char| !letter.is_ascii_lowercase())?);
    let (first, last) = (files.chars().next()?, files.chars().next_back()?);
    if files.len() > 26 || !files.chars().eq(first..=last) {
        return None;
    }
    let count = files.len();
    let low = (1..=26).find(|&low| {
        (low..low + count).map(|rank| rank.to_string()).collect::<String>() == ranks
    })?;
    let block = format!("{first}{low}-{last}{}", low + count - 1);
    Some(
        Hint::from(format!("a block of squares is written by its corners: `{block}`"))
            .writing(block),
    )
}
