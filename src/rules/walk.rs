//! Looks through the parts of a core expression or rule.

use super::core::{Cells, Effect, End, Fate, MoveRule, Number, Rule, Test};
use crate::diagnostic::Span;

#[derive(Clone, Copy)]
pub enum Part<'a> {
    Cells(&'a Cells),
    Number(&'a Number),
    Test(&'a Test),
}

impl<'a> Part<'a> {
    pub fn children(self) -> Vec<Part<'a>> {
        let sets = |sets: &'a [Cells]| sets.iter().map(Part::Cells).collect();
        match self {
            Part::Cells(Cells::Union(parts)) => sets(parts),
            Part::Cells(Cells::Flanked(parts, _)) | Part::Number(Number::Distance(parts, _)) => {
                sets(&parts[..])
            }
            Part::Cells(
                Cells::And(pair)
                | Cells::Minus(pair)
                | Cells::Reach(pair, _)
                | Cells::Flood(pair, _)
                | Cells::Flanking(pair, _),
            )
            | Part::Test(Test::Within(pair)) => sets(&pair[..]),
            Part::Cells(
                Cells::Whole(inner)
                | Cells::Rows(inner, ..)
                | Cells::Gaps(inner, ..)
                | Cells::Crowded(inner, ..)
                | Cells::Spread(inner, _)
                | Cells::First(inner, _),
            ) => {
                vec![Part::Cells(inner)]
            }
            Part::Cells(Cells::When(pair)) => vec![Part::Test(&pair.0), Part::Cells(&pair.1)],
            Part::Cells(Cells::Ahead(ahead)) => [&ahead.from, &ahead.through]
                .into_iter()
                .map(Part::Cells)
                .chain(ahead.steps.as_ref().map(Part::Number))
                .collect(),
            Part::Cells(Cells::Nth(place, _)) | Part::Number(Number::Nth(place, _)) => {
                vec![Part::Number(place)]
            }
            Part::Cells(Cells::Where(each)) => vec![Part::Cells(&each.of), Part::Test(&each.body)],
            Part::Number(Number::Sum(each)) => {
                vec![Part::Cells(&each.of), Part::Number(&each.body)]
            }
            Part::Number(
                Number::Squares(of)
                | Number::Index(of, _)
                | Number::CellCount(_, of)
                | Number::Attribute(of, _)
                | Number::Stacked(of, ..)
                | Number::Groups(of, _)
                | Number::Pieces(of)
                | Number::Extreme { of, .. },
            )
            | Part::Test(Test::Any(of) | Test::SafeOn(of)) => vec![Part::Cells(of)],
            Part::Number(Number::Arithmetic(_, pair)) | Part::Test(Test::Compare(_, pair)) => {
                pair.iter().map(Part::Number).collect()
            }
            Part::Number(Number::When(pair)) => vec![Part::Test(&pair.0), Part::Number(&pair.1)],
            Part::Test(Test::Not(inner)) => vec![Part::Test(inner)],
            Part::Test(Test::And(tests) | Test::Or(tests)) => {
                tests.iter().map(Part::Test).collect()
            }
            Part::Cells(
                Cells::Const(_)
                | Cells::Layer(_)
                | Cells::Var(_)
                | Cells::Attacked(_)
                | Cells::Counted(_),
            )
            | Part::Number(
                Number::Const(_) | Number::Counter(_) | Number::Captures | Number::Var(_),
            )
            | Part::Test(
                Test::Const(_)
                | Test::ToMove(_)
                | Test::LastMover(_)
                | Test::Stuck(_)
                | Test::InCheck(_)
                | Test::Can(_)
                | Test::Repeated(..)
                | Test::Hypothetical
                | Test::Novel(_),
            ) => Vec::new(),
        }
    }

    /// Whether this or anything within it is `wanted`.
    pub fn mentions(self, wanted: &impl Fn(Part) -> bool) -> bool {
        wanted(self) || self.children().into_iter().any(|child| child.mentions(wanted))
    }

    /// Whether working it out means trying moves.
    pub fn looks_ahead(self) -> bool {
        self.mentions(&|part| {
            matches!(
                part,
                Part::Cells(Cells::Attacked(_))
                    | Part::Test(
                        Test::Stuck(_) | Test::InCheck(_) | Test::SafeOn(_) | Test::Can(_)
                    )
            )
        })
    }

    /// The number of parts, and how deep they go.
    pub fn measure(self) -> (usize, usize) {
        let children = self.children().into_iter().map(Part::measure);
        children.fold((1, 1), |(size, depth), child| (size + child.0, depth.max(child.1 + 1)))
    }
}

impl Rule {
    /// Whether this or any step within it is `wanted`.
    pub fn has_step(&self, wanted: &impl Fn(&Rule) -> bool) -> bool {
        let mut found = false;
        self.each_step(&mut |step| found = found || wanted(step));
        found
    }

    /// Visits this and every step within it.
    pub fn each_step<'a>(&'a self, visit: &mut dyn FnMut(&'a Rule)) {
        visit(self);
        match self {
            Rule::Sequence(rules) | Rule::Either(rules) | Rule::FirstOf(rules) => {
                rules.iter().for_each(|rule| rule.each_step(visit))
            }
            Rule::If(branches, _) => branches.iter().for_each(|(_, rule)| rule.each_step(visit)),
            Rule::Repeat(rule) | Rule::While(_, rule, ..) => rule.each_step(visit),
            Rule::Require(..)
            | Rule::Travel(_)
            | Rule::Place(_)
            | Rule::Choose(_)
            | Rule::ChooseNumber(..)
            | Rule::Throw(_)
            | Rule::Do(_, _) => {}
        }
    }
}

impl Rule {
    /// The same, with each step as `change` has it, from the inside out.
    pub fn mapped(&self, change: &dyn Fn(Rule) -> Rule) -> Rule {
        let all = |rules: &[Rule]| rules.iter().map(|rule| rule.mapped(change)).collect::<Vec<_>>();
        change(match self {
            Rule::Sequence(rules) => Rule::sequence(all(rules)),
            Rule::Either(rules) => Rule::Either(all(rules)),
            Rule::FirstOf(rules) => Rule::FirstOf(all(rules)),
            Rule::If(cases, span) => Rule::If(
                cases.iter().map(|(test, rule)| (test.clone(), rule.mapped(change))).collect(),
                *span,
            ),
            Rule::Repeat(body) => Rule::Repeat(Box::new(body.mapped(change))),
            Rule::While(test, body, rounds, span) => {
                Rule::While(test.clone(), Box::new(body.mapped(change)), *rounds, *span)
            }
            Rule::Require(..)
            | Rule::Travel(_)
            | Rule::Place(_)
            | Rule::Choose(_)
            | Rule::ChooseNumber(..)
            | Rule::Throw(_)
            | Rule::Do(_, _) => self.clone(),
        })
    }

    /// Where a step is written, unless it only joins others.
    pub fn span(&self) -> Option<Span> {
        match self {
            Rule::Sequence(_) | Rule::Either(_) | Rule::FirstOf(_) | Rule::Repeat(_) => None,
            Rule::If(_, span)
            | Rule::While(.., span)
            | Rule::Require(.., span)
            | Rule::ChooseNumber(.., span)
            | Rule::Do(_, span) => Some(*span),
            Rule::Travel(travel) => Some(travel.span),
            Rule::Place(place) => Some(place.span),
            Rule::Choose(choose) => Some(choose.span),
            Rule::Throw(throw) => Some(throw.span),
        }
    }

    /// Gives `span` to those of its steps that have none.
    pub fn locate(&mut self, span: Span) {
        match self {
            Rule::Do(_, own) | Rule::If(_, own) | Rule::While(.., own)
                if *own != Span::default() => {}
            Rule::Sequence(rules) | Rule::Either(rules) | Rule::FirstOf(rules) => {
                rules.iter_mut().for_each(|rule| rule.locate(span))
            }
            Rule::Repeat(body) => body.locate(span),
            Rule::Do(_, own) => *own = span,
            Rule::If(cases, own) => {
                *own = span;
                cases.iter_mut().for_each(|(_, rule)| rule.locate(span))
            }
            Rule::While(_, body, _, own) => {
                *own = span;
                body.locate(span)
            }
            Rule::Require(..)
            | Rule::Travel(_)
            | Rule::Place(_)
            | Rule::Choose(_)
            | Rule::ChooseNumber(..)
            | Rule::Throw(_) => {}
        }
    }

    /// The values that this step works out, without those of the steps within it.
    pub fn parts(&self) -> Vec<Part<'_>> {
        match self {
            Rule::Sequence(_) | Rule::Either(_) | Rule::FirstOf(_) | Rule::Repeat(_) => Vec::new(),
            Rule::If(cases, _) => cases.iter().map(|(test, _)| Part::Test(test)).collect(),
            Rule::While(test, ..) | Rule::Require(test, ..) => vec![Part::Test(test)],
            Rule::Travel(travel) => (travel.move_rules.iter().flat_map(MoveRule::parts))
                .chain([Part::Cells(&travel.among)])
                .chain(travel.portion.as_ref().map(Part::Number))
                .collect(),
            Rule::Place(place) => place.onto.iter().chain([&place.on]).map(Part::Cells).collect(),
            Rule::Choose(choose) => vec![Part::Cells(&choose.from)],
            Rule::ChooseNumber(_, bounds, _) => bounds.iter().map(Part::Number).collect(),
            Rule::Throw(throw) => vec![Part::Test(&throw.until)],
            Rule::Do(effect, _) => effect.parts(),
        }
    }
}

impl Effect {
    fn parts(&self) -> Vec<Part<'_>> {
        match self {
            Effect::Capture(cells, _)
            | Effect::Remove(cells)
            | Effect::Convert(cells, _)
            | Effect::Change(cells, _)
            | Effect::Fill(cells, ..)
            | Effect::Shift(cells, ..)
            | Effect::Bind(_, cells) => vec![Part::Cells(cells)],
            Effect::Relocate(piece, to, _) => vec![Part::Cells(piece), Part::Cells(to)],
            Effect::Restack(restack) => {
                let on = if let Fate::Put { on, .. } = &restack.fate { Some(on) } else { None };
                let sets = on.into_iter().chain([&restack.from]).map(Part::Cells);
                sets.chain(restack.count.as_ref().map(Part::Number)).collect()
            }
            Effect::CellCount(_, cells, _, number) => {
                vec![Part::Cells(cells), Part::Number(number)]
            }
            Effect::BindNumber(_, number)
            | Effect::Count(_, number)
            | Effect::Maximise(number, _)
            | Effect::SayNumber(number) => vec![Part::Number(number)],
            Effect::Follow(..)
            | Effect::NextPlayer(_)
            | Effect::Say(_)
            | Effect::Ask(_)
            | Effect::Mark(_)
            | Effect::Announce(_) => Vec::new(),
        }
    }
}

impl MoveRule {
    /// The values that it works out, each with the piece as `SELF`.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let manner =
            self.manner.iter().flat_map(|it| [&it.through, &it.capturing, &it.jumping, &it.onto]);
        manner
            .flatten()
            .chain([&self.to])
            .map(Part::Cells)
            .chain([Part::Test(&self.when)])
            .collect()
    }
}

impl End {
    pub fn minds_repetition(&self) -> bool {
        self.cases.iter().any(|(test, _)| {
            Part::Test(test).mentions(&|part| matches!(part, Part::Test(Test::Repeated(..))))
        })
    }
}
