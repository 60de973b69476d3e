//! Says why a piece cannot go where a player asked.

use super::eval::{Eval, Vars};
use crate::bits::Cell;
use crate::decision::Fuel;
use crate::engine::mutator::Obstacle;
use crate::engine::walker::{Landing, Walker};
use crate::engine::{Engine, State, Width};
use crate::equipment::arrangement::Piece;
use crate::rules::core::{Cells, MoveRule, Number, Test, Travel};
use crate::rules::pattern::Path;
use crate::rules::walk;
use crate::ruleset::Protection;
use crate::text::listed;

impl<B: Width> Eval<'_, B> {
    pub fn why_protected(&self, victim: &Piece, test: &Test, by: B) -> String {
        let rules = &self.engine.rules;
        if let Some((tests, words)) = &rules.capture_rule
            && tests.as_ptr_range().contains(&std::ptr::from_ref(test))
        {
            return format!("a piece can be captured only when {words}");
        }
        let vars = Vars::capture(by, self.engine.body_of(victim));
        let detail = Eval::new(self.engine, self.state, &vars, self.fuel).shortfall(test);
        let detail = detail.filter(|_| rules.powers[victim.kind].capturable_when.is_some());
        rules.protection(victim.kind) + &detail.map(|it| format!("; {it}")).unwrap_or_default()
    }

    /// Why none of `movers` has a move by `travel`.
    pub fn why_immobile(&self, travel: &Travel, movers: B) -> String {
        let (engine, name) = (self.engine, &self.engine.rules.kinds[travel.kind].name);
        // Whether one could land somewhere, were the other pieces and the enemies as `suppose` has them.
        let could_move = |suppose: &dyn Fn(&Walker<B>) -> (B, B)| {
            let mut lands = false;
            for piece in engine.pieces(self.state, movers) {
                let mut walker = Walker::new(engine, self.state, self.fuel, piece, travel.side);
                (walker.others, walker.enemies) = suppose(&walker);
                for move_rule in &travel.move_rules {
                    walker.pattern(&move_rule.pattern, walker.start(), &mut |_| lands = true);
                }
            }
            lands
        };
        if movers.is_empty() {
            format!("there is no {name} for this step to move")
        } else if could_move(&|actual| (actual.others, actual.enemies)) {
            format!("a condition on its moves or on capturing rules out every move of the {name}")
        } else if could_move(&|actual| (actual.others, actual.others)) {
            format!(
                "the {name} could move only by capturing a piece that is no enemy, and a move captures only enemies"
            )
        } else if could_move(&|_| (B::EMPTY, B::EMPTY)) {
            format!("other pieces block every move of the {name}")
        } else if travel
            .move_rules
            .iter()
            .flat_map(|move_rule| move_rule.pattern.paths())
            .any(Path::needs_a_piece)
        {
            format!("the {name} has nothing to capture or to jump over")
        } else {
            format!("every move of the {name} would leave the board")
        }
    }

    /// How many more squares must be attacked for a failing test to hold, if that would be enough.
    fn attacks_needed(&self, test: &Test) -> Option<u32> {
        let of_attacks = walk::Part::Test(test)
            .mentions(&|it| matches!(it, walk::Part::Cells(Cells::Attacked(_))));
        let lacking =
            |more: &Number, less: &Number| self.number(more).checked_sub(self.number(less));
        let needed = match test {
            Test::And(tests) => {
                match tests.iter().filter(|it| !self.test(it)).collect::<Vec<_>>()[..] {
                    [only] => return self.attacks_needed(only),
                    _ => None,
                }
            }
            Test::Within(pair) => Some(self.outside(pair).count() as i32),
            Test::Compare(comparison, pair) => match &**pair {
                [count @ Number::Squares(_), goal] => lacking(goal, count).and_then(|short| {
                    (short..=short.saturating_add(1))
                        .find(|&more| more > 0 && comparison.holds(more, short))
                }),
                _ => None,
            },
            _ => None,
        };
        needed.filter(|_| of_attacks).map(i32::unsigned_abs)
    }

    /// What keeps a failing test from holding, where that can be put simply.
    fn shortfall(&self, test: &Test) -> Option<String> {
        let these = |cells: B, verdict: &str| {
            let verb = if cells.count() == 1 { "is" } else { "are" };
            Some(format!(
                "{} {verb} {verdict}",
                listed(self.engine.rules.board.names(cells.widen()), "and")
            ))
        };
        let is_attack = |cells: &Cells| matches!(cells, Cells::Attacked(_));
        match test {
            Test::And(tests) => self.shortfall(tests.iter().find(|test| !self.test(test))?),
            Test::Within(pair) => these(
                self.outside(pair),
                match &pair[1] {
                    Cells::Union(parts) if parts.iter().all(is_attack) => "not attacked",
                    other if is_attack(other) => "not attacked",
                    _ => "not so",
                },
            ),
            Test::Not(inner) => {
                if let Test::Any(cells) = &**inner {
                    these(self.cells(cells), "against it")
                } else {
                    None
                }
            }
            Test::Compare(_, pair) => Some(format!(
                "that is now {} against {}",
                self.number(&pair[0]),
                self.number(&pair[1])
            )),
            _ => None,
        }
    }
}

impl<B: Width> Engine<B> {
    /// Against the player to move, or the next if the piece is the mover's own.
    pub fn protection(&self, state: &State<B>, piece: Piece) -> Option<Protection> {
        let (fuel, body) = (Fuel::new(), self.body_of(&piece));
        let captor =
            (state.mover() + usize::from(piece.owner == state.mover())) % self.rules.players.len();
        let vars = Vars::capture(B::EMPTY, body);
        let eval = Eval::new(self, state, &vars, &fuel);
        let own = &self.rules.powers[piece.kind].capturable;
        let (_, test) = eval.protected(body, captor, B::EMPTY)?;
        own.as_ptr_range().contains(&std::ptr::from_ref(test)).then(|| Protection {
            rule: self.rules.protection(piece.kind),
            attacks_needed: eval.attacks_needed(test),
        })
    }

    pub fn why_stopped(&self, obstacle: &Obstacle<B>) -> String {
        let (kinds, board) = (&self.rules.kinds, &self.rules.board);
        match obstacle {
            Obstacle::NotOneSquare(count) => {
                format!("pieces can be stacked on only one square, and are given {count}")
            }
            Obstacle::CannotLie(kind, cell) => {
                format!("the {} cannot lie on {}", kinds[*kind].name, board.name(*cell))
            }
            Obstacle::OnAnEdge => "a piece on an edge cannot be pushed".into(),
            Obstacle::Walled => "a piece on an edge is in the way".into(),
            Obstacle::InTheWay(Piece { kind, anchor, .. }) => {
                format!("the {} on {} is in the way", kinds[*kind].name, board.name(*anchor))
            }
            Obstacle::NoRoom(pieces, to) => self.why_not_put(pieces, *to),
        }
    }

    fn why_not_put(&self, pieces: &[Piece], to: B) -> String {
        let [piece] = pieces else {
            let found = if pieces.is_empty() { "there is none" } else { "there are several" };
            return format!("exactly one piece must be shifted, and {found}");
        };
        let (name, squares) =
            (&self.rules.kinds[piece.kind].name, self.rules.board.names(to.widen()));
        let size = self.body_of(piece).count();
        match to.count() {
            0 => format!("there is no square to put the {name} on"),
            count if count > size => {
                format!("the {name} can be put in only one place, and is given {count} squares")
            }
            _ => format!("the {name} has no room on {}", listed(squares, "and")),
        }
    }

    /// Why none of a piece's own moves takes its anchor to `to`; `None` if no more can be said than
    /// that it does not move like that.
    pub fn why_not(&self, state: &State<B>, piece: Piece, to: Cell) -> Option<String> {
        let (rules, fuel, vars) = (&self.rules, Fuel::new(), Vars::default());
        let side = if piece.owner == rules.neutral() { state.mover() } else { piece.owner };
        let (name, landing) =
            (&rules.kinds[piece.kind].name, self.body(piece.kind, piece.form, to));
        let actual = Walker::new(self, state, &fuel, piece, side);
        let arrives = |move_rule: &MoveRule, unmoved: bool, others: B, enemies: B| {
            let mut walker = Walker::new(self, state, &fuel, Piece { unmoved, ..piece }, side);
            (walker.others, walker.enemies) = (others, enemies);
            let mut arrived = false;
            walker.pattern(&move_rule.pattern, walker.start(), &mut |at: Landing<B>| {
                arrived |= at.anchor == to
            });
            arrived
        };
        let (met, target) = (landing & actual.others, landing & !self.body_of(&piece));
        let named = |cells: B| self.pieces(state, cells).next().map(|it| rules.piece_on(&it));
        let move_rules = &rules.powers[piece.kind].move_rules[side];
        let fitting = |unmoved, met| {
            move_rules.iter().find(|move_rule| arrives(move_rule, unmoved, met, met))
        };
        if let Some(move_rule) = move_rules
            .iter()
            .find(|move_rule| arrives(move_rule, piece.unmoved, actual.others, actual.enemies))
        {
            let opening =
                Eval::new(self, state, &vars, &fuel).opening(move_rule, self.body_of(&piece));
            let limits = move_rule
                .limits
                .as_ref()
                .filter(|_| !opening.is_some_and(|opening| landing.within(opening)));
            return limits.map(|limits| format!("the {name} may do that only {limits}"));
        }
        fitting(true, B::EMPTY).or(fitting(true, target))?;
        if let Some(friend) = named(met & !actual.enemies) {
            return Some(format!("{friend} is in the way, and is no enemy"));
        }
        Some(match (fitting(piece.unmoved, met), fitting(true, met)) {
            (None, Some(_)) => format!("the {name} can do that only on its first move"),
            // A big rider meets with its front what its back was to land on.
            (None, None)
                if met.any()
                    && target.count() > 1
                    && fitting(true, B::EMPTY)
                        .is_some_and(|move_rule| move_rule.pattern.captures()) =>
            {
                format!("{} is in the way", named(met)?)
            }
            (None, None) if met.any() => format!("the {name} cannot capture that way"),
            (None, None) => format!("the {name} goes that way only to capture"),
            (Some(move_rule), _) => {
                let mut others = (actual.others & !met).cells().map(B::single);
                format!(
                    "{} is in the way",
                    named(others.find(|&other| !arrives(
                        move_rule,
                        piece.unmoved,
                        met | other,
                        met
                    ))?)?
                )
            }
        })
    }
}
