//! Gives every rule of a game its operations.

mod assembler;
mod choices;
mod conditions;
// What the core gains must be given its operations here, and cannot fall to a default.
#[deny(clippy::wildcard_enum_match_arm)]
mod effects;
mod memos;
mod numbers;
mod sets;
mod steps;

use super::passes::{self, Flows, Splitter, mentions};
use super::{
    Branch, Case, Code, Entries, HOLD, Op, Proviso, Question, STOP, Template, Value, View,
};
use crate::engine::program::{Op as Step, Pc, Program};
use crate::rules::Rules;
use crate::rules::core::{CAPTOR, Cells, Effect, Layers, Number, Place, Player, SELF, Verdict};
use crate::rules::walk::Part;
use assembler::{Assembler, Label};
use steps::Steps;

pub fn compile(rules: &Rules, view: View) -> Code {
    whole_game(Assembler::new(rules, view))
}

/// A program for one set or number that the rules do not themselves ask for.
pub fn compile_value(rules: &Rules, part: Part) -> Code {
    let mut assembler = Assembler::new(rules, View::Turns);
    let start = assembler.here();
    assembler.scope.is_judging = true;
    let result = assembler.step(|it| match part {
        Part::Cells(cells) => it.set(cells),
        Part::Number(number) => it.number(number),
        Part::Test(test) => it.number(&Number::When(Box::new((test.clone(), Number::Const(1))))),
    });
    assembler.scope.is_judging = false;
    assembler.jump(HOLD);
    assembler.code.asked = Some(Value { start, result });
    assembler.set_registers_aside();
    if part.looks_ahead() { whole_game(assembler) } else { assembler.finish() }
}

fn whole_game(mut assembler: Assembler) -> Code {
    let (rules, view, mut program, mut following) =
        (assembler.rules, assembler.code.view, Program::new(), 0);
    let sure = passes::Flow { turns: 1, actions: 1, ..passes::Flow::default() };
    let (class, family) = (Template::ENDINGS, Template::ENDINGS);
    let ended = Template { is_sure: true, flow: sure, class, family, ..Template::default() };
    assembler.code.templates.push(ended);
    assembler.guards();
    assembler.attackers();
    assembler.ends();
    let mut turns = Vec::new();
    for turn in &rules.turns {
        let ((turn, compels_capture), first) = (passes::rewrite(rules, turn, view), program.len());
        turns.push((program.add(&turn), program.throws_from(first), compels_capture));
    }
    let probes: Vec<Pc> = rules.probes.iter().map(|(_, probe)| program.add(probe)).collect();
    for effect in program.effects() {
        if let Effect::Follow(var, _) = effect {
            following |= 1 << var;
        }
    }
    let starts: Vec<Pc> = turns.iter().map(|turn| turn.0).collect();
    let flows = Flows::new(rules, &program, &starts, &probes);
    let splitter = Splitter { rules, program: &program, flows: &flows, view, following };
    let mut steps = Steps::new(assembler, splitter);
    for (mover, (start, throws, compels_capture)) in turns.into_iter().enumerate() {
        let entries = steps.turn(mover, start, &throws);
        steps.assembler.code.turns.push(Entries { compels_capture, ..entries });
    }
    let code = &mut steps.assembler.code;
    let says_first = |pc: Pc| {
        matches!(program[pc], Step::Do(Effect::Say(_) | Effect::SayNumber(_), _))
            && flows[pc].decides
    };
    code.has_long_turns =
        code.templates.iter().any(|it| it.flow.decides) || (0..program.len()).any(says_first);
    for (&(mover, _), start) in rules.probes.iter().zip(probes) {
        (steps.mover, steps.span) = (Some(mover), rules.players[mover].turn_span);
        let start = steps.owned(start);
        steps.assembler.code.probe_starts.push(start);
        steps.finish();
    }
    for (proviso, span) in steps.provisos {
        steps.assembler.span = span;
        steps.assembler.proviso(proviso);
    }
    steps.assembler.finish()
}

impl Steps<'_, '_> {
    fn turn(&mut self, mover: Player, start: Pc, throws: &[Pc]) -> Entries {
        let (rules, turn) = (self.assembler.rules, self.assembler.label());
        (self.mover, self.span) = (Some(mover), rules.players[mover].turn_span);
        let previous = rules.player_before(mover);
        let (found, judged) = (self.assembler.label(), self.assembler.here());
        self.assembler.precheck(mover, None, found);
        self.assembler.jump(turn);
        self.assembler.bind(found);
        self.assembler.emit(Op::MayEnd);
        self.assembler.jump(turn);
        let continued = self.assembler.here();
        self.assembler.precheck(mover, Some(previous), found);
        self.assembler.bind(turn);
        self.enter(start);
        self.finish();
        let mut placements = Vec::new();
        for (place, placement) in rules.placements[mover].iter().enumerate() {
            let earlier = rules.placements[mover][..place].last();
            if earlier
                .is_some_and(|it| (it.kind, it.squares) == (placement.kind, placement.squares))
            {
                placements.push(placements[place - 1]);
                continue;
            }
            placements.push(self.assembler.here());
            let (kind, on, span) = (placement.kind, Cells::constant(placement.squares), self.span);
            let place =
                Place { kind, owner: mover, on, onto: None, hand: None, limits: None, span };
            self.place(&place, passes::Outcome::whole(rules, false, Program::DONE));
            self.assembler.emit(Op::Stop);
        }
        self.finish();
        let throws = throws.iter().map(|pc| self.throws.get(pc).copied()).collect();
        Entries { turn, judged, continued, previous, placements, throws, compels_capture: false }
    }
}

impl Assembler<'_> {
    /// Jumps to `found` if an end rule may hold.
    fn precheck(&mut self, mover: Player, after: Option<Player>, found: Label) {
        let (ends, mut tests) = (&self.rules.ends, passes::precheck(self.rules, mover, after));
        tests.sort_by_key(|(_, rule)| ends[*rule].adjudication);
        let (past, first) =
            (self.label(), tests.partition_point(|(_, rule)| !ends[*rule].adjudication));
        self.begin();
        self.scope.is_judging = true;
        self.step(|it| {
            for (place, (test, rule)) in tests.iter().enumerate() {
                it.span = ends[*rule].span;
                if place == first {
                    it.emit(Op::If(Question::Adjudicates, Branch { when: false, to: past }));
                }
                it.test(test, Branch { when: true, to: found });
            }
        });
        self.scope.is_judging = false;
        self.bind(past);
    }

    fn ends(&mut self) {
        self.scope.is_judging = true;
        for end in &self.rules.ends {
            self.span = end.span;
            let mut cases = Vec::new();
            for (test, verdict) in &end.cases {
                let scores =
                    if let Verdict::Best { scores, .. } = verdict { &scores[..] } else { &[] };
                self.begin();
                let test = self.condition(test);
                cases.push(Case { test, scores: scores.iter().map(|it| self.value(it)).collect() });
            }
            self.code.ends.push(cases);
        }
        self.scope.is_judging = false;
        for preference in &self.rules.preferences {
            let amounts = preference.amounts.iter().map(|amount| self.value(amount)).collect();
            self.code.preferences.push(amounts);
        }
    }

    /// These are asked in the middle of other steps, and so have registers of their own.
    fn guards(&mut self) {
        let (rules, outer) = (self.rules, self.scope.clone());
        let (victim, captor) = (self.sets.reserve(), self.sets.reserve());
        (self.code.guards.victim, self.code.guards.captor) = (victim, captor);
        self.scope.sets[..=CAPTOR].fill(self.nothing);
        (self.scope.sets[SELF], self.scope.sets[CAPTOR]) = (victim, captor);
        self.scope.knows_captures = false;
        for (kind, powers) in
            rules.powers.iter().enumerate().filter(|it| !it.1.capturable.is_empty())
        {
            self.span = rules.kinds[kind].span;
            let by_owner = powers.capturable.iter().map(|test| self.condition(test)).collect();
            self.code.guards.kinds.push((kind, by_owner));
            self.code.guards.layers.push(rules.layers.kind(kind));
        }
        let common = rules.capture_rule.iter().flat_map(|(tests, _)| tests);
        for test in common.clone() {
            let condition = self.condition(test);
            self.code.guards.common.push(condition);
            self.code.guards.layers = vec![Layers::OCCUPIED];
        }
        let mut tests = rules.powers.iter().flat_map(|it| &it.capturable).chain(common);
        self.code.guards.mind_captor = tests.any(|test| mentions(Part::Test(test), CAPTOR));
        self.scope = outer;
        self.set_registers_aside();
    }

    fn proviso(&mut self, passes::Proviso { test, watched, attackers }: passes::Proviso) {
        self.begin();
        let start = self.here();
        let watched = self.step(|it| {
            it.test(&test, Branch { when: false, to: STOP });
            it.set(&watched)
        });
        self.jump(HOLD);
        self.code.provisos.push(Proviso { start, watched, attackers });
    }

    fn attackers(&mut self) {
        let (rules, piece) = (self.rules, self.sets.reserve());
        self.code.attackers.piece = piece;
        for player in 0..rules.players.len() {
            let mut by_kind = Vec::new();
            for (kind, powers) in rules.powers.iter().enumerate() {
                self.span = rules.kinds[kind].span;
                let capturing = powers.move_rules[player].iter().filter(|it| it.pattern.captures());
                let mut movements: Vec<_> =
                    capturing.map(|rule| self.movement_by_piece(rule, kind)).collect();
                movements.iter_mut().for_each(|movement| self.movement_routine(movement, piece));
                by_kind.push(movements);
            }
            self.code.attackers.movements.push(by_kind);
        }
    }
}
