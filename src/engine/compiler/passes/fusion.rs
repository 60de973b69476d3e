//! Joins a choice of one piece or square to the move or placement that uses it.

use super::masks::{as_mask, mentions, reads};
use crate::engine::compiler::View;
use crate::rules::Rules;
use crate::rules::core::{Cells, Choose, Effect, ORIGIN, Rule, SELF, Unit};
use crate::rules::walk::Part;

/// Stands in a turn's text for a choice that has been joined to the next. No author can say it.
const PICKED: &str = " ";

pub fn fuse(rules: &Rules, turn: Rule, view: View) -> Rule {
    let is_decision = |step: &Rule| matches!(step, Rule::Choose(choose) if !choose.is_implied);
    let fused = |decisions: bool| {
        turn.mapped(&|step| match step {
            Rule::Sequence(steps) => fuse_within(rules, steps, decisions),
            other => other,
        })
    };
    // Two turns that read alike must still do so, which they might not if only one were joined.
    let all = (view == View::Turns && turn.has_step(&is_decision)).then(|| fused(true));
    all.filter(|all| !all.has_step(&is_decision)).unwrap_or_else(|| fused(false))
}

fn fuse_within(rules: &Rules, mut steps: Vec<Rule>, decisions: bool) -> Rule {
    for place in (0..steps.len()).rev() {
        if let Rule::Choose(choose) = &steps[place]
            && (choose.is_implied || decisions)
            && let Some(fused) = fuse_first(rules, choose, &steps[place + 1..])
        {
            steps.splice(place.., fused);
        }
    }
    Rule::sequence(steps)
}

/// The steps that stand for `choose` and all of `rest`.
fn fuse_first(rules: &Rules, choose: &Choose, mut rest: &[Rule]) -> Option<Vec<Rule>> {
    let (var, mut from) = (choose.var, choose.from.clone());
    let is_small = rules.are_all_small();
    if !(choose.unit == Unit::Piece || choose.unit == Unit::Square && is_small) {
        return None;
    }
    let mut follows = false;
    loop {
        match rest.first()? {
            Rule::Do(Effect::Follow(named, true), _) if *named == var => follows = true,
            Rule::Require(test, ..) if is_small => {
                let may_use = |part: Part| !mentions(part, var) && !part.looks_ahead();
                from = from.and(as_mask(rules, test, var, &may_use)?)
            }
            _ => break,
        }
        rest = &rest[1..];
    }
    let fusion = Fusion { rules, choose, from, follows };
    let later = || rest[1..].iter();
    let is_wanted = later().any(|step| step.has_step(&|step| reads(step, var)));
    let first = fusion.join(&rest[0], is_wanted)?;
    let stops_following =
        |step: &&Rule| matches!(step, Rule::Do(Effect::Follow(it, _), _) if *it == var);
    let is_named = first.has_step(&|step| stops_following(&step));
    let later = later().filter(|step| is_wanted || is_named || !stops_following(step));
    Some([first].into_iter().chain(later.cloned()).collect())
}

struct Fusion<'a> {
    rules: &'a Rules,
    choose: &'a Choose,
    from: Cells,
    follows: bool,
}

impl Fusion<'_> {
    /// `rule`, each branch of which starts by using the choice, now making it too.
    fn join(&self, rule: &Rule, is_wanted: bool) -> Option<Rule> {
        let var = self.choose.var;
        let is_free = |part: Part| !mentions(part, var);
        let (first, chosen) = match rule {
            Rule::Either(rules) => {
                let joined = rules.iter().map(|rule| self.join(rule, is_wanted));
                return joined.collect::<Option<_>>().map(Rule::Either);
            }
            Rule::Sequence(steps) => {
                let (first, later) = steps.split_first()?;
                let is_read = later.iter().any(|step| step.has_step(&|step| reads(step, var)));
                let first = self.join(first, is_wanted || is_read)?;
                return Some(Rule::sequence([first].into_iter().chain(later.iter().cloned())));
            }
            Rule::Travel(travel) if is_free(Part::Cells(&travel.among)) => {
                // Each jump of a chain would have to land on the one square.
                let is_direct = travel.move_rules.iter().all(|it| it.chain.is_none());
                (is_direct && self.choose.unit == Unit::Square && !self.follows).then_some(())?;
                let mut travel = travel.clone();
                for move_rule in &mut travel.move_rules {
                    move_rule.to = self.in_place(&move_rule.to, self.from.clone())?;
                }
                // A move rule has the moving piece for `self`.
                (!mentions(Part::Cells(&self.from), SELF))
                    .then_some((Rule::Travel(travel), SELF))?
            }
            Rule::Travel(travel) => {
                let mut travel = travel.clone();
                travel.among = self.in_place(&travel.among, self.pieces())?;
                (Rule::Travel(travel), if self.follows { SELF } else { ORIGIN })
            }
            Rule::Place(place) if self.choose.unit == Unit::Square => {
                let mut place = place.clone();
                place.on = self.in_place(&place.on, self.from.clone())?;
                (Rule::Place(place), SELF)
            }
            _ => return None,
        };
        if !first.parts().into_iter().all(is_free) {
            return None;
        }
        let mut steps = vec![first];
        steps.extend((!self.choose.is_implied).then(|| Rule::effect(Effect::Say(PICKED.into()))));
        if is_wanted {
            steps.push(Rule::effect(Effect::Bind(var, Cells::Var(chosen))));
            steps.extend(self.follows.then_some(Rule::effect(Effect::Follow(var, true))));
        }
        Some(Rule::sequence(steps))
    }

    fn pieces(&self) -> Cells {
        match self.rules.layers.anchors {
            Some(_) => Cells::Whole(Box::new(self.from.clone())),
            None => self.from.clone(),
        }
    }

    /// A set that lies within the choice, with `all` in place of that.
    fn in_place(&self, cells: &Cells, all: Cells) -> Option<Cells> {
        let (chosen, others): (Vec<_>, Vec<_>) =
            cells.conjuncts().into_iter().partition(|it| **it == Cells::Var(self.choose.var));
        (!chosen.is_empty()).then(|| others.into_iter().cloned().fold(all, Cells::and))
    }
}
