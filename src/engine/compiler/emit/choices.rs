//! The operations that offer a choice, and the templates of what follows it.

use super::assembler::{Assembler, intern};
use super::steps::{Steps, parts_of};
use crate::bits::{Bits, CellSet};
use crate::engine::compiler::passes::{self, as_mask, mentions, split_fixed, touching};
use crate::engine::compiler::{
    ActionKind, Branch, Conditions, END, HOLD, Index, Movement, Mover, Op, Outcome, STOP, Set,
    Template,
};
use crate::engine::program::{Chooser, Pc, Program};
use crate::rules::Captives;
use crate::rules::core::{Cells, KindId, Layers, MoveRule, Number, Place, SELF, Test, Travel};
use crate::rules::walk::Part;

impl<'p> Steps<'_, 'p> {
    pub fn choice(&mut self, pc: Pc, chooser: &'p Chooser, next: Pc) {
        let outcomes = self.splitter.outcomes(pc, chooser, next);
        match chooser {
            Chooser::Travel(travel) => self.travel(travel, outcomes),
            Chooser::Place(place) => outcomes.into_iter().for_each(|it| self.place(place, it)),
            Chooser::Pick(choose) => {
                for outcome in outcomes {
                    let (var, source) = (choose.var, self.assembler.unit(&choose.unit));
                    self.assembler.variable(var);
                    let pick = Template {
                        does: ActionKind::Pick,
                        var,
                        source,
                        class: Template::PICKS,
                        ..Template::default()
                    };
                    let template = self.template(pick, &outcome);
                    let from =
                        within(parts_of(&choose.from, &choose.unit), &outcome.to, self.board());
                    self.assembler.step(|it| {
                        let from = it.set(&from);
                        it.emit(Op::Pick { from, template })
                    });
                }
            }
            Chooser::Setup => {}
        }
    }

    fn board(&self) -> CellSet {
        self.assembler.rules.board.cells
    }

    pub fn place(&mut self, place: &Place, outcome: passes::Outcome) {
        let class = Template::placing(place.kind);
        let (does, kind, owner, hand) = (ActionKind::Place, place.kind, place.owner, place.hand);
        let template = Template { does, kind, owner, hand, class, ..Template::default() };
        let (template, board) = (self.template(template, &outcome), self.board());
        self.assembler.step(|it| {
            let (on, past) = (within(place.on.clone(), &outcome.to, board), it.label());
            if let Some(slot) = hand.filter(|_| on.as_constant().is_none()) {
                let is_held = Number::Counter(slot)
                    .compare(crate::primitives::Comparison::More, Number::Const(0));
                it.test(&is_held, Branch { when: false, to: past });
            }
            let (on, onto) =
                (it.set(&on), place.onto.as_ref().map_or(it.nothing, |onto| it.set(onto)));
            it.emit(Op::Place { on, onto, template });
            it.bind(past);
        })
    }

    fn travel(&mut self, travel: &Travel, mut outcomes: Vec<passes::Outcome>) {
        let (rules, board) = (self.assembler.rules, self.board());
        let (kind, owner, mut move_rules) = (travel.kind, travel.owner, travel.move_rules.clone());
        let shared = common_limit(&mut move_rules, board).filter(|_| rules.is_small(kind));
        let move_rules = if shared.is_some() { &move_rules } else { &travel.move_rules };
        let (class, source) = (Template::moving(kind), self.assembler.code.movers.len() as Index);
        let template = Template {
            does: ActionKind::Travel,
            kind,
            owner,
            side: travel.side,
            class,
            source,
            ..Template::default()
        };
        // The usual outcome is the one that needs least, of those that most moves have.
        outcomes.sort_by_key(|it| {
            let size = |cells| split_fixed(cells, board).0.count();
            let flow = self.splitter.flows[it.next];
            std::cmp::Reverse((
                size(&it.from) * size(&it.to),
                flow.is_sure(),
                it.captures != Some(true),
            ))
        });
        let mut templates = Vec::new();
        for outcome in &outcomes {
            templates.push(self.template(template.clone(), outcome));
            let says = travel.portion.as_ref().is_some_and(|it| !matches!(it, Number::Const(_)));
            let allows_en_passant =
                move_rules.iter().flat_map(|it| it.pattern.paths()).any(|it| it.allows_en_passant);
            if let Some(added) = self.assembler.code.templates.last_mut() {
                added.flow.notes |= says;
                added.heeds_pins &= !(allows_en_passant && rules.powers[added.becomes].royal);
                added.is_bare &= travel.portion.is_none();
                if travel.move_rules.iter().flat_map(|it| &it.manner).any(|it| it.onto.is_some()) {
                    (added.is_simple, added.is_bare, added.heeds_pins) = (false, false, false);
                }
            }
        }
        if outcomes.is_empty() {
            return;
        }
        self.assembler.step(|it| {
            let (start, past, piece) = (it.here(), it.label(), it.sets.take());
            let pieces =
                Cells::Layer(rules.layers.kind(kind)).and(Cells::Layer(Layers::owner(owner)));
            let is_fixed = |cells: &Cells| cells.as_constant().is_some();
            let needs_work = !is_fixed(&travel.among)
                || shared.is_some()
                || outcomes.iter().any(|it| !is_fixed(&it.from) || !is_fixed(&it.to))
                || move_rules
                    .iter()
                    .any(|rule| it.movement_needs_work(rule, kind) || has_common_manner(rule));
            if needs_work {
                it.test(&Test::Any(pieces.clone()), Branch { when: false, to: past });
            }
            let among = match travel.among.as_constant() {
                Some(among) => it.fixed_set(among),
                None => {
                    let among = it.set(&pieces.and(travel.among.clone()));
                    it.skip_if_empty(among, past);
                    among
                }
            };
            let outcomes = outcomes.iter().zip(templates).map(|(outcome, template)| Outcome {
                from: it.mask(&outcome.from),
                to: it.mask(
                    &shared.iter().fold(outcome.to.clone(), |to, limit| within(to, limit, board)),
                ),
                captures: outcome.captures,
                template,
            });
            let outcomes = outcomes.collect();
            let mut movements: Vec<Movement> =
                move_rules.iter().map(|rule| it.movement(rule, kind)).collect();
            let layers = [rules.layers.kind(kind) as u16, Layers::owner(owner) as u16];
            it.emit(Op::Travel { layers, among, mover: source });
            let has_routines =
                travel.portion.is_some() || movements.iter().any(Movement::is_by_piece);
            if has_routines {
                it.jump(past);
            }
            movements.iter_mut().for_each(|movement| it.movement_routine(movement, piece));
            let portion = travel.portion.as_ref().map(|portion| {
                (
                    it.naming(SELF, piece, |it| it.value(portion)),
                    !matches!(portion, Number::Const(_)),
                )
            });
            it.bind(past);
            it.code.movers.push(Mover {
                kind,
                owner,
                side: travel.side,
                start,
                piece,
                portion,
                movements,
                outcomes,
            });
        })
    }

    fn template(&mut self, template: Template, outcome: &passes::Outcome) -> Index {
        let notes = outcome.notes.iter().filter_map(|note| self.assembler.note(note)).collect();
        let becomes = outcome.becomes.unwrap_or(template.kind);
        let promotion = outcome.promotion();
        let proviso = outcome.proviso.clone().map(|it| intern(&mut self.provisos, (it, self.span)));
        self.add_template(Template { becomes, notes, promotion, proviso, ..template }, outcome.next)
    }

    /// Finishes a template with the steps that follow it.
    pub fn add_template(&mut self, template: Template, pc: Pc) -> Index {
        let (rules, flow, next) = (self.assembler.rules, self.splitter.flows[pc], self.owned(pc));
        let Template { does, kind, becomes, owner, .. } = template;
        let has_piece = matches!(does, ActionKind::Travel | ActionKind::Place);
        let is_royal = |kind: KindId| rules.powers[kind].royal;
        let is_alone =
            has_piece && !rules.has_stacks && !rules.cell_counters.iter().any(|it| it.is_on_pieces);
        let heeds_pins = is_alone
            && Some(owner) == self.mover
            && flow.is_sure()
            && !flow.alters_board
            && !rules.board.has_edges()
            && rules.kinds[kind].forms.len() == 1
            && (does == ActionKind::Travel || !is_royal(kind) && !rules.kinds[kind].is_big())
            && (kind == becomes || !is_royal(kind) && !is_royal(becomes));
        let turns_are_bare = rules.players.len() == 2
            && rules.turn_order().is_none()
            && rules.clocks.is_empty()
            && rules.layers.unmoved.is_none()
            && rules.layers.en_passant.is_none()
            && rules.captives == Captives::LeavePlay
            && rules.kept.is_none()
            && rules.remembers.is_none();
        let is_alone = is_alone && rules.kinds[kind].forms.len() == 1;
        self.assembler.code.templates.push(Template {
            layers: [Layers::owner(owner), rules.layers.kind(kind), rules.layers.kind(becomes)],
            next,
            flow,
            is_sure: flow.is_sure(),
            heeds_pins,
            proviso: template.proviso.filter(|_| is_alone),
            family: match does {
                ActionKind::Travel => Template::TRAVELS,
                ActionKind::Idle | ActionKind::Ended => Template::ENDINGS,
                ActionKind::Place | ActionKind::Pick => template.class,
            },
            ignores_check: pc == Program::DONE,
            is_simple: is_alone,
            is_big: has_piece && rules.kinds[kind].is_big(),
            is_bare: is_alone && turns_are_bare && next == END && template.hand.is_none(),
            ..template
        });
        self.assembler.code.templates.len() as Index - 1
    }
}

impl Movement {
    pub fn is_by_piece(&self) -> bool {
        self.conditions.is_some_and(|it| it.routine.is_some())
    }
}

impl Assembler<'_> {
    /// The fixed squares that a piece must touch to go some way, if that is its only condition.
    fn fixed_start(&self, when: &Test, kind: KindId) -> Option<CellSet> {
        let is_fixed =
            |part: Part| matches!(part, Part::Cells(Cells::Const(_)) | Part::Test(Test::Const(_)));
        let mask = || as_mask(self.rules, when, SELF, &is_fixed)?.as_constant();
        let exact = (self.rules.is_small(kind) || *when == Test::Const(true)).then(mask).flatten();
        exact.or_else(|| touching(when, SELF))
    }

    fn movement_needs_work(&self, rule: &MoveRule, kind: KindId) -> bool {
        !depends_on_piece(rule, self.fixed_start(&rule.when, kind).is_some())
            && (rule.manner.is_some()
                || rule.to.as_constant().is_none()
                || self.fixed_start(&rule.when, kind).is_none())
    }

    /// Emits those of a way's conditions that are the same for all pieces.
    pub fn movement(&mut self, rule: &MoveRule, kind: KindId) -> Movement {
        let is_shared = self.movement_needs_work(rule, kind);
        let mut movement = self.movement_by_piece(rule, kind);
        if is_shared {
            let to = self.set(&movement.rule.to.clone().when(movement.rule.when.clone()));
            let past = self.label();
            if rule.manner.is_some() {
                self.skip_if_empty(to, past);
            }
            let manner = self.perhaps(|this| this.manner(rule));
            self.bind(past);
            movement.conditions = Some(Conditions { routine: None, to, manner });
        } else if let Some(conditions) = &mut movement.conditions
            && has_common_manner(rule)
        {
            conditions.manner = self.manner(rule);
        }
        movement
    }

    /// A way whose fixed conditions have been taken out of its rule, and whose others await a routine.
    pub fn movement_by_piece(&self, rule: &MoveRule, kind: KindId) -> Movement {
        let (board, start) = (self.rules.board.cells, self.fixed_start(&rule.when, kind));
        let (to, rest) = split_fixed(&rule.to, board);
        let when = if start.is_some() { Test::Const(true) } else { rule.when.clone() };
        let has_conditions = start.is_none() || rest.is_some() || rule.manner.is_some();
        Movement {
            rule: MoveRule { when, to: rest.unwrap_or(Cells::constant(board)), ..rule.clone() },
            from: start.unwrap_or(board),
            to,
            conditions: has_conditions.then_some(Conditions {
                routine: Some(STOP),
                to: self.board,
                manner: None,
            }),
        }
    }

    /// Emits the routine that a way awaits, if it does. That finds its piece in `piece`.
    pub fn movement_routine(&mut self, movement: &mut Movement, piece: Set) {
        if !movement.is_by_piece() {
            return;
        }
        let (routine, common) = (Some(self.here()), movement.conditions.and_then(|it| it.manner));
        let (to, manner) = self.step(|it| {
            it.naming(SELF, piece, |it| {
                it.test(&movement.rule.when, Branch { when: false, to: STOP });
                (it.set(&movement.rule.to), common.or_else(|| it.manner(&movement.rule)))
            })
        });
        self.jump(HOLD);
        movement.conditions = Some(Conditions { routine, to, manner });
    }

    fn manner(&mut self, rule: &MoveRule) -> Option<[Option<Set>; 4]> {
        Some(manner_sets(rule)?.map(|cells| cells.map(|cells| self.set(cells))))
    }
}

fn manner_sets(rule: &MoveRule) -> Option<[Option<&Cells>; 4]> {
    let manner = rule.manner.as_ref()?;
    Some([&manner.through, &manner.capturing, &manner.jumping, &manner.onto].map(Option::as_ref))
}

/// Whether a move rule has a manner that all its pieces need, and that is the same for all.
fn has_common_manner(rule: &MoveRule) -> bool {
    let is_common = |cells: &&Cells| !mentions(Part::Cells(cells), SELF);
    rule.when == Test::Const(true)
        && manner_sets(rule).is_some_and(|sets| sets.iter().flatten().all(is_common))
}

fn within(cells: Cells, mask: &Cells, board: CellSet) -> Cells {
    if mask.as_constant() == Some(board) { cells } else { cells.and(mask.clone()) }
}

/// With `starts_fixed`, its `when` has been seen to.
fn depends_on_piece(rule: &MoveRule, starts_fixed: bool) -> bool {
    let is_open = |part: &Part| !(starts_fixed && matches!(part, Part::Test(_)));
    rule.parts().into_iter().filter(is_open).any(|part| mentions(part, SELF))
}

/// Takes from some ways a limit on their landings that varies, if it is the same for all their pieces.
fn common_limit(move_rules: &mut [MoveRule], board: CellSet) -> Option<Cells> {
    let limit = split_fixed(&move_rules.first()?.to, board).1?;
    for move_rule in move_rules {
        let (fixed, rest) = split_fixed(&move_rule.to, board);
        if move_rule.chain.is_some() || rest.as_ref() != Some(&limit) {
            return None;
        }
        move_rule.to = Cells::constant(fixed);
    }
    Some(limit).filter(|limit| !mentions(Part::Cells(limit), SELF))
}
