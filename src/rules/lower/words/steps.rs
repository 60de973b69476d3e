//! The steps of a turn, as instructions to the player.

use super::families::Member;
use super::set::Owner;
use super::{Clause, LONGEST_INLINE, Narrator, Phrase, Set, Voice, spaced};
use crate::english::{indefinite, looks_plural};
use crate::equipment::board::Facing;
use crate::rules::direction::Directions;
use crate::rules::plotter::Plotter;
use crate::ruleset::Item;
use crate::syntax::ast::{
    Body, Expr, ExprKind, Manner, Motion, Move, Name, Operator, OwnedKind, Portion, Side, Site,
    Step, StepKind, Taking,
};
use crate::text::listed;

const PROVISO: &str = "this is allowed only if ";
/// Alternatives that take more letters than this get a line each.
const LONGEST_CHOICE: usize = 70;

impl Narrator<'_, '_> {
    /// All of a step, as part of a sentence.
    pub fn in_a_line(&self, step: &Step, voice: &Voice) -> String {
        Item::in_a_line(&self.steps(step, &mut voice.clone()), true)
    }

    /// `voice` gains the names that later steps can use.
    pub(super) fn steps(&self, step: &Step, voice: &mut Voice) -> Vec<Item> {
        self.spend(1);
        // Within a turn it is clear who is to move.
        voice.next = voice.own.clone();
        let apart = |step: &Step| self.steps(step, &mut voice.clone());
        let line = match &step.kind {
            StepKind::Sequence(steps) => {
                let mut inner = voice.clone();
                return steps.iter().flat_map(|step| self.steps(step, &mut inner)).collect();
            }
            StepKind::Either(steps) => return self.alternatives(steps, "do one of these", voice),
            StepKind::Otherwise(steps) => {
                let ways = steps.iter().map(|step| alternative(apart(step))).collect();
                return vec![Item::list("do the first of these that you can", ways, true)];
            }
            StepKind::If(cases, otherwise) => {
                return self.branches(cases, otherwise.as_deref(), voice);
            }
            StepKind::Optionally(body) => return vec![Item::headed("if you wish", apart(body))],
            StepKind::Repeat(None, body) => {
                return vec![Item::headed("as many times as you like, or not at all", apart(body))];
            }
            StepKind::Repeat(Some(times), body) => {
                return match self.amount(times, voice) {
                    times if times.value == Some(1) => apart(body),
                    times if times.value == Some(2) => vec![Item::headed("twice", apart(body))],
                    times => vec![Item::headed(&format!("{} times over", times.text), apart(body))],
                };
            }
            StepKind::While(test, body) => {
                return vec![Item::headed(
                    &format!("for as long as {}", self.clause(test, voice).text()),
                    apart(body),
                )];
            }
            StepKind::Invoke(name, arguments) => return self.invoke(name, arguments, voice),
            StepKind::RepeatBetween(fewest, most, body) => {
                let [fewest, most] =
                    [fewest, most].map(|it| it.as_ref().map(|it| self.amount(it, voice).text));
                let times = match (fewest, most) {
                    (Some(fewest), Some(most)) => format!("from {fewest} to {most} times"),
                    (None, most) => format!("up to {} times", most.unwrap_or_default()),
                    (Some(fewest), None) => format!("{fewest} or more times"),
                };
                return vec![Item::headed(&times, apart(body))];
            }
            StepKind::ForEach(name, family, body) => {
                let inner = &mut voice.clone();
                let Member { any, called, .. } = self.member(name, family, inner);
                let heading = format!("for each {called} that is {any}");
                return vec![Item::headed(&heading, self.steps(body, inner))];
            }
            StepKind::Move(written) => {
                let Move { portion, pieces, by, manner, to } = &**written;
                let part = self.portion(portion.as_ref(), voice);
                let pieces =
                    pieces.as_ref().map_or(Set::any_piece(), |pieces| self.set(pieces, voice));
                let to = to.as_ref().map(|to| format!(" to {}", self.set(to, voice).one()));
                let by = by
                    .as_ref()
                    .map(|motion| format!(" (it {})", self.motion(motion, manner, voice)));
                let piece = pieces.or_owned_by(self.side(Side::Own, voice)).one();
                format!("move {part}{piece}{}{}", to.unwrap_or_default(), by.unwrap_or_default())
            }
            StepKind::Place(kind, site) => {
                format!(
                    "place {} on {}",
                    self.new_piece(kind, voice),
                    self.site(Some(kind), site, voice)
                )
            }
            StepKind::TakePart(how, portion, from) => format!(
                "{} {}{}",
                if *how == Taking::Capture { "capture" } else { "remove" },
                self.portion(Some(portion), voice),
                self.set(from, voice).pieces().each()
            ),
            StepKind::Restack { portion, from, to, under } => format!(
                "put {}{} {} {}",
                self.portion(portion.as_ref(), voice),
                self.set(from, voice).pieces().each(),
                if *under { "under" } else { "on top of" },
                self.set(to, voice).whole()
            ),
            StepKind::Push(pieces, along) => format!(
                "push {} one step{}, and capture any that leave the board",
                self.set(pieces, voice).pieces().whole(),
                self.directions(along, false, voice).0
            ),
            StepKind::Rotate(region, clockwise) => format!(
                "rotate {} {}",
                self.set(region, voice).whole(),
                clockwise.map_or("either way", |it| if it { "clockwise" } else { "anticlockwise" })
            ),
            StepKind::Roll(name, until) => {
                let until = until
                    .as_ref()
                    .map(|test| format!(", until {}", self.clause(test, voice).text()));
                format!("throw the {}{}", spaced(&name.text), until.unwrap_or_default())
            }
            StepKind::Draw { name, from } => {
                let called = format!("“{}”", spaced(&name.text));
                let mut dice = self
                    .lowerer
                    .rules
                    .dice
                    .iter()
                    .filter(|it| crate::text::fold(&it.name) == from.key);
                let drawn = match dice.any(|it| it.faces[0].kind.is_some()) {
                    true => Phrase::Set(Set::kind(&called, false, false, false)),
                    false => Phrase::Amount(super::Amount::called(called.clone())),
                };
                voice.locals.push((name.key.clone(), drawn));
                format!("draw from the {} at random, and call that {called}", spaced(&from.text))
            }
            StepKind::Drop(kind, site) => {
                let piece =
                    kind.as_ref().map_or("a piece".into(), |kind| self.new_piece(kind, voice));
                format!(
                    "put {piece} from {} hand on {}",
                    voice.own.possessive(),
                    self.site(kind.as_ref(), site, voice)
                )
            }
            StepKind::Take { how, one, pieces } => self.taking(*how, *one, pieces, voice),
            StepKind::Change(pieces, kind) => {
                format!(
                    "change {} into {}",
                    self.any_and_all(&self.set(pieces, voice).pieces()),
                    self.kinds(std::slice::from_ref(kind), voice)
                )
            }
            StepKind::Become(kinds) => {
                format!("change {} into {}", voice.actor.0, self.kinds(kinds, voice))
            }
            StepKind::Fill(squares, kind) => {
                let squares = self.set(squares, voice);
                let free = if squares.is_single() {
                    format!("{}, if it is free", squares.whole())
                } else {
                    squares.that_is("empty".into()).each()
                };
                format!("put {} on {free}", self.new_piece(kind, voice))
            }
            StepKind::Put(piece, on) => format!(
                "lift {} to {}",
                self.set(piece, voice).pieces().whole(),
                self.set(on, voice).whole()
            ),
            StepKind::Choose(name, from) | StepKind::Pick(name, from) => {
                let Member { any, called, is_piece } = self.member(name, from, voice);
                // A name stays with its squares when the piece leaves them.
                match is_piece && matches!(step.kind, StepKind::Choose(..)) {
                    true => format!("choose {any}; {called} is whatever stands in that place"),
                    false => format!("choose {any}, and call it {called}"),
                }
            }
            StepKind::Let(name, written) | StepKind::Follow(name, written) => {
                let (value, called) =
                    (self.phrase(written, voice), format!("“{}”", spaced(&name.text)));
                voice.ways.extend(self.is_direction(written, voice).then(|| name.key.clone()));
                voice.locals.push((name.key.clone(), value.renamed(&called)));
                match &value {
                    Phrase::Set(set)
                        if set.is_pieces() && matches!(step.kind, StepKind::Let(..)) =>
                    {
                        format!("let {called} be whatever stands in the place of {}", set.whole())
                    }
                    Phrase::Clause(test) => verdict(&called, test),
                    Phrase::Set(_) | Phrase::Amount(_) => {
                        format!("let {called} be {}", value.text())
                    }
                }
            }
            StepKind::Require(test, _) => match self.clause(test, voice) {
                always if always.value == Some(true) => return Vec::new(),
                never if never.value == Some(false) => "this is not allowed".into(),
                condition => format!("{PROVISO}{}", condition.text()),
            },
            StepKind::Maximise(amount) => {
                format!("make {} as great as you can", self.amount(amount, voice).text)
            }
            StepKind::Count { counter, operator, amount } => {
                if let (Phrase::Clause(test), ExprKind::Name(name)) =
                    (self.phrase(amount, voice), &*counter.kind)
                {
                    return vec![Item::new(verdict(&format!("“{}”", spaced(&name.text)), &test))];
                }
                let amount = match self.phrase(amount, voice) {
                    Phrase::Amount(amount) => amount.figures(),
                    other @ (Phrase::Set(_) | Phrase::Clause(_)) => other.text(),
                };
                let counter = self.phrase(counter, voice).text();
                match operator {
                    Some(Operator::Minus) => format!("take {amount} from {counter}"),
                    Some(_) => format!("add {amount} to {counter}"),
                    None => format!("set {counter} to {amount}"),
                }
            }
            StepKind::Ask(_) => return Vec::new(),
            StepKind::Say(word) => format!("say “{}”", word.text),
            StepKind::Begin(phase) => format!("begin the {} phase", spaced(&phase.text)),
            StepKind::GoAgain => "take another turn".into(),
            StepKind::HandOver(who) => {
                format!("give the next turn to {}", self.subject(who, voice).name)
            }
            StepKind::Pass => "pass".into(),
        };
        vec![Item::new(line)]
    }

    pub fn taking(&self, how: Taking, one: bool, pieces: &Expr, voice: &Voice) -> String {
        let pieces = self.set(pieces, voice);
        let pieces = if how == Taking::Capture {
            pieces.or_owned_by(self.side(Side::Enemy, voice))
        } else {
            pieces.pieces()
        };
        let which = if one { pieces.one() } else { self.any_and_all(&pieces) };
        match how {
            Taking::Capture => format!("capture {which}"),
            Taking::Remove => format!("remove {which}"),
            Taking::Flip => format!("turn to {} side {which}", voice.own.possessive()),
        }
    }

    /// For a step that does nothing if there are none.
    fn any_and_all(&self, pieces: &Set) -> String {
        let proviso =
            if pieces.is_single() && self.may_be_empty(pieces) { " (if there is one)" } else { "" };
        pieces.each() + proviso
    }

    fn alternatives(&self, steps: &[Step], heading: &str, voice: &Voice) -> Vec<Item> {
        let ways: Vec<Item> =
            steps.iter().map(|step| alternative(self.steps(step, &mut voice.clone()))).collect();
        let line = Item::in_a_line(&ways, false);
        let is_short = ways.iter().all(|way| way.items.is_empty() && !way.text.contains(','))
            && line.len() <= LONGEST_CHOICE;
        vec![if is_short {
            Item::new(format!("either {line}"))
        } else {
            Item::list(heading, ways, false)
        }]
    }

    /// A branch that the options rule out is left out.
    fn branches(
        &self,
        cases: &[(Expr, Step)],
        otherwise: Option<&Step>,
        voice: &Voice,
    ) -> Vec<Item> {
        let (mut items, mut last) = (Vec::new(), otherwise);
        for (test, body) in cases {
            let condition = self.clause(test, voice);
            if condition.value == Some(true) {
                last = Some(body);
                break;
            } else if condition.value.is_none() {
                let lead = if items.is_empty() { "if" } else { "otherwise, if" };
                items.push(Item::headed(
                    &format!("{lead} {}", condition.text()),
                    self.steps(body, &mut voice.clone()),
                ));
            }
        }
        match last.map(|body| self.steps(body, &mut voice.clone())) {
            Some(steps) if items.is_empty() => return steps,
            Some(steps) => items.push(Item::headed("otherwise", steps)),
            None => {}
        }
        items
    }

    fn invoke(&self, name: &Name, arguments: &[Expr], voice: &Voice) -> Vec<Item> {
        let Some(definition) = self.definition(name) else {
            return vec![Item::new(spaced(&name.text))];
        };
        let values: Vec<Phrase> =
            arguments.iter().map(|argument| self.phrase(argument, voice)).collect();
        let by_name = vec![Item::new(format!("do {}", self.called(definition, &values)))];
        let Body::Steps(body) = &definition.body else { return by_name };
        let mut inner =
            self.inside(definition, values.clone(), &self.passing(definition, arguments, voice));
        let ways = inner.ways.clone();
        match self.unfolding(name, || self.steps(body, &mut inner)) {
            Some(steps) if Item::in_a_line(&steps, true).len() <= LONGEST_INLINE => return steps,
            Some(_) => self.explain(definition, (&values, &ways), |inner| {
                self.steps(body, &mut inner.clone())
            }),
            None => {}
        }
        by_name
    }

    /// "a Queen or a Rook"
    pub(super) fn kinds(&self, names: &[Name], voice: &Voice) -> String {
        listed(names.iter().map(|name| indefinite(&self.kind_name(name, voice))), "or")
    }

    /// As it is declared, or as the parameter of this name has it.
    fn kind_name(&self, name: &Name, voice: &Voice) -> String {
        let Phrase::Set(kind) = self.name(name, voice) else { return name.text.clone() };
        kind.kind_name().unwrap_or(&name.text).into()
    }

    fn new_piece(&self, OwnedKind { side, kind }: &OwnedKind, voice: &Voice) -> String {
        let name = self.kind_name(kind, voice);
        match side.map(|side| self.side(side, voice)) {
            None if looks_plural(&name) => name,
            None => indefinite(&name),
            Some(Owner::Party(party, _)) => format!("{} for {}", indefinite(&name), party.name),
            Some(Owner::Enemy) => format!("an enemy {name}"),
            Some(Owner::Neutral) => format!("a neutral {name}"),
        }
    }

    /// To go before the stack that it is part of.
    fn portion(&self, portion: Option<&Portion>, voice: &Voice) -> String {
        let Some(Portion { from_bottom, count, .. }) = portion else { return String::new() };
        let (end, count) = (if *from_bottom { "bottom" } else { "top" }, self.amount(count, voice));
        if count.value == Some(1) {
            format!("the {end} piece of ")
        } else {
            format!("the {end} {} pieces of ", count.text)
        }
    }

    fn site(&self, kind: Option<&OwnedKind>, Site { on, onto }: &Site, voice: &Voice) -> String {
        let mut kinds = self.lowerer.rules.kinds.iter();
        if kind.is_some_and(|it| {
            kinds.any(|kind| kind.is_on_edges && crate::text::fold(&kind.name) == it.kind.key)
        }) {
            let among = on.as_ref().map(|on| format!(" among {}", self.set(on, voice).whole()));
            return format!("any free edge{}", among.unwrap_or_default());
        }
        let free = (on.is_some() || onto.is_none()).then(|| self.free(on.as_ref(), voice));
        let stacked = onto.as_ref().map(|onto| format!("top of {}", self.set(onto, voice).one()));
        free.into_iter().chain(stacked).collect::<Vec<_>>().join(", or on ")
    }

    /// Where a piece may be put down.
    pub fn free(&self, on: Option<&Expr>, voice: &Voice) -> String {
        let on = on.map_or(Set::any_square(), |on| self.set(on, voice));
        let empty = Set::any_square().that_is("empty".into());
        match on {
            _ if on.is_everywhere() || on == empty => "any empty square".into(),
            _ if on.is_single() => on.one(),
            _ => empty.within(&on, true).one(),
        }
    }

    /// To follow "it".
    pub(super) fn motion(&self, motion: &Motion, manner: &Manner, voice: &Voice) -> String {
        let how = match motion {
            Motion::Betza(betza) => self.pattern(betza),
            Motion::Anywhere => "moves to any free place".into(),
            Motion::Lifted => "goes straight there, whatever lies between".into(),
            Motion::Along(along, exactly) => {
                let way = self.directions(along, true, voice).0;
                let way = way.trim_start_matches(" (").strip_suffix(')').unwrap_or_default();
                let steps = exactly.as_ref().map(|steps| self.amount(steps, voice).text);
                format!(
                    "goes {way}{}",
                    steps.map(|steps| format!(", by exactly {steps}")).unwrap_or_default()
                )
            }
        };
        [how].into_iter().chain(self.manner(manner, voice)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn manner(&self, manner: &Manner, voice: &Voice) -> Vec<String> {
        let parts = [
            ("passing only empty squares and", &manner.through),
            ("capturing only", &manner.capturing),
            ("jumping only", &manner.jumping),
            ("perhaps stopping on top of", &manner.onto),
        ];
        let words = |(verb, set): (&str, &Option<Expr>)| {
            let set = self.set(set.as_ref()?, voice);
            Some(format!(
                "{verb} {}",
                if set.is_pieces() { set.counted() } else { format!("what is on {}", set.one()) }
            ))
        };
        parts.into_iter().filter_map(words).collect()
    }

    fn pattern(&self, betza: &crate::syntax::betza::Betza) -> String {
        let mut plotter = Plotter {
            board: &self.lowerer.rules.board,
            directions: &mut Directions::default(),
            facing: Some(Facing::UP),
            player: "",
            piece: None,
            takes_en_passant: false,
        };
        let pattern = plotter.pattern(betza).ok();
        let mut terms: Vec<&str> = pattern
            .iter()
            .flat_map(|pattern| pattern.paths())
            .map(|path| path.origin.words.as_str())
            .collect();
        terms.dedup();
        terms.join("; or ")
    }
}

/// For a step that gives a test's result a name.
fn verdict(called: &str, test: &Clause) -> String {
    match test.value {
        Some(true) => format!("let {called} hold"),
        Some(false) => format!("let {called} not hold"),
        None => format!("let {called} hold if {}", test.text()),
    }
}

/// Some steps as one way among others.
fn alternative(mut steps: Vec<Item>) -> Item {
    match (steps.len(), steps.first().and_then(|first| first.text.strip_prefix(PROVISO))) {
        (0, _) => Item::new("do nothing".into()),
        (1, _) => steps.remove(0),
        (_, Some(condition)) => Item::headed(&format!("if {condition}"), steps[1..].to_vec()),
        (_, None) => Item::list("these steps", steps, true),
    }
}
