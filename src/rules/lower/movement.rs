//! A piece's moves and promotion.

use std::sync::Arc;

use super::scope::{Context, Scope};
use super::value::KindMask;
use super::{Lowered, Lowerer};
use crate::bits::CellSet;
use crate::diagnostic::{Problem, Span};
use crate::english;
use crate::equipment::KindId;
use crate::equipment::board::Facing;
use crate::rules::annotations::Purpose;
use crate::rules::core::{Cells, Crowning, Effect, MoveRule, ORIGIN, Player, Rule, SELF, Test};
use crate::rules::direction::Dir;
use crate::rules::pattern::{MovePattern, Path};
use crate::rules::plotter::Plotter;
use crate::rules::walk::Part;
use crate::syntax::ast::{Becomes, Clause, Manner, Moves, Name, Step};
use crate::syntax::betza::{Betza, refuse};

/// Ways of moving that have the same follow-up.
#[derive(Clone)]
pub struct Group<'a> {
    pub move_rules: Vec<MoveRule>,
    pub follow_up: FollowUp<'a>,
}

#[derive(Clone)]
pub enum FollowUp<'a> {
    Written(&'a Step),
    Lowered(Rule),
    /// The piece has become this kind on its way, and so its `becomes` does not apply.
    Crowned(KindId, Option<&'a Step>),
}

impl<'a> Lowerer<'a> {
    pub fn move_groups(&mut self, kind: KindId, side: Player) -> Vec<Group<'a>> {
        if let Some(groups) = self.moves.get(&(kind, side)) {
            return groups.clone();
        }
        // Stands in while the moves are lowered, in case one of them asks `can { move }`.
        self.moves.insert((kind, side), Vec::new());
        let clauses = self.move_clauses(kind);
        let clauses = self.report(clauses).unwrap_or_default();
        let letters =
            |betza: &Betza| betza.terms.iter().flat_map(|term| &term.legs).any(|leg| leg.has('e'));
        let takes_en_passant = clauses.iter().any(|(clause, _)| matches!(clause, Clause::Moves(moves) if moves.motion.betza().is_some_and(letters)));
        let mut groups =
            vec![Group { move_rules: Vec::new(), follow_up: FollowUp::Lowered(Rule::NOTHING) }];
        for (clause, span) in clauses {
            let (lowered, _) =
                self.site((*span, Some(side)), Purpose::Moves, |this| match clause {
                    Clause::Moves(moves) => this
                        .move_rules(moves, *span, kind, side, takes_en_passant)
                        .and_then(|mut move_rules| {
                            groups.extend(this.crowning(moves, &mut move_rules, (kind, side))?);
                            match &moves.then {
                                None => groups[0].move_rules.extend(move_rules),
                                Some(then) => groups
                                    .push(Group { move_rules, follow_up: FollowUp::Written(then) }),
                            }
                            Ok(())
                        }),
                    Clause::Castles(castles) => {
                        this.castling(castles, *span, (kind, side)).map(|ways| groups.extend(ways))
                    }
                    _ => Ok(()),
                });
            self.report(lowered);
        }
        groups.retain(|group| !group.move_rules.is_empty());
        self.moves.insert((kind, side), groups.clone());
        groups
    }

    /// A kind's clauses, with those that it borrows by `moves like`.
    fn move_clauses(&mut self, kind: KindId) -> Lowered<Vec<&'a (Clause, Span)>> {
        let mut clauses = Vec::new();
        for clause in &self.pieces[kind].clauses {
            match &clause.0 {
                Clause::MovesLike(model) => {
                    let borrowed = self.kind(model, &Scope::fixed())?;
                    let borrowed =
                        self.expand(&format!("moves like {}", model.text), model.span, |this| {
                            this.move_clauses(borrowed)
                        })?;
                    self.spend(borrowed.len() + 1, model.span)?;
                    clauses.extend(
                        borrowed
                            .into_iter()
                            .filter(|(clause, _)| matches!(clause, Clause::Moves(_))),
                    );
                }
                _ => clauses.push(clause),
            }
        }
        Ok(clauses)
    }

    fn move_rules(
        &mut self,
        moves: &Moves,
        span: Span,
        kind: KindId,
        side: Player,
        takes_en_passant: bool,
    ) -> Lowered<Vec<MoveRule>> {
        let scope = self.piece_scope(Context::Piece, kind, Some(side));
        let mut move_rules = self.motion(
            &moves.motion,
            &moves.manner,
            (kind, side, takes_en_passant),
            span,
            &scope,
        )?;
        let Some(pattern) = move_rules.first().map(|first| Arc::clone(&first.pattern)) else {
            return Ok(move_rules);
        };
        if moves.chain.is_some() && *pattern == MovePattern::Direct {
            return Err(Problem::unsupported("a move along a direction or a track cannot chain")
                .at(span)
                .hint("repeat it in the turn, as in `repeat { move self along way }`"));
        }
        let from = moves.from.as_ref().map(|from| self.cells(from, &scope)).transpose()?;
        let when = Test::all(
            from.map(touches).into_iter().chain([self.test_or_true(moves.when.as_ref(), &scope)?]),
        );
        let to = self.cells_or_all(moves.to.as_ref(), &scope)?;
        let looks_ahead = |rule: &MoveRule| rule.parts().into_iter().any(Part::looks_ahead);
        for move_rule in &mut move_rules {
            let is_free = move_rule.to == self.everywhere();
            move_rule.to = if is_free { to.clone() } else { move_rule.to.clone().and(to.clone()) };
            (move_rule.when, move_rule.chain) = (when.clone(), moves.chain);
        }
        if pattern.captures() && move_rules.iter().any(looks_ahead) {
            return Err(Problem::unsupported(
                "attacks are worked out from capturing moves, so such a move cannot depend on them",
            )
            .at(span)
            .hint("test it after the move instead: `then require no self in attacked by enemy`"));
        }
        let ends = !pattern.paths().is_empty() && pattern.paths().iter().all(Path::always_captures);
        if moves.chain.is_some_and(|chain| !chain.may_stop) && !ends {
            return Err(Problem::unsupported(
                "a chain that must go on has to capture with every jump, or it would never end",
            )
            .at(span)
            .hint("write `may chain`, which lets the piece stop anywhere"));
        }
        let narrator = self.narrator();
        let limits = narrator.move_limits(moves, kind).map(Arc::from);
        let follow_up = moves.then.as_ref().map(|then| narrator.follow_up(then, kind).into());
        let worded = |rule| MoveRule {
            limits: limits.clone(),
            follow_up: Option::clone(&follow_up),
            ..rule
        };
        Ok(move_rules.into_iter().map(worded).collect())
    }

    /// Leaves in `move_rules` the routes of a chain on which the piece stays as it is, and returns
    /// those on which it changes.
    fn crowning(
        &mut self,
        moves: &'a Moves,
        move_rules: &mut [MoveRule],
        (kind, side): (KindId, Player),
    ) -> Lowered<Option<Group<'a>>> {
        let Some((name, on)) = &moves.becoming else { return Ok(None) };
        let scope = Scope::new(Context::Fixed, Some(side));
        let crowned = self.kind_of_same_shape(name, KindMask::of_kind(kind), &scope)?;
        let on = self.fixed_cells(on, &scope, "where a piece changes within a chain")?;
        let chains: Vec<_> = (self.move_clauses(crowned)?.into_iter())
            .filter_map(|(clause, span)| match clause {
                Clause::Moves(moves) => Some((moves, moves.chain?, *span)),
                _ => None,
            })
            .collect();
        let is_bare = |it: &Moves| {
            let Manner { through, capturing, jumping, onto } = &it.manner;
            let limits = [&it.from, &it.to, &it.when, through, capturing, jumping, onto];
            limits.iter().all(|it| it.is_none()) && it.becoming.is_none() && it.then.is_none()
        };
        let (onward, chain, span) = match chains[..] {
            [(onward, chain, span)] if is_bare(onward) => (onward, chain, span),
            _ => {
                let message = format!("{} needs exactly one chain, with no conditions", name.text);
                return Err(Problem::unsupported(message).at(name.span).hint(
                    "the piece goes on by that; to change it afterwards instead, write `becomes`",
                ));
            }
        };
        let Some(MoveRule { pattern, .. }) =
            self.move_rules(onward, span, crowned, side, false)?.pop()
        else {
            return Ok(None);
        };
        let known = &mut self.rules.powers[kind].promotions;
        known.extend((!known.contains(&(side, on, crowned))).then_some((side, on, crowned)));
        let words = format!(
            "{} as soon as it lands on {}, and goes on as one",
            english::indefinite(&self.rules.kinds[crowned].name),
            self.narrator().fixed_squares(on).one()
        );
        let [kept, changed] = [false, true].map(|is_wanted| {
            let (pattern, words) = (Arc::clone(&pattern), words.clone());
            Some(Arc::new(Crowning { on, pattern, chain, is_wanted, words }))
        });
        move_rules.iter_mut().for_each(|it| it.crowning.clone_from(&kept));
        let changing = |it: &MoveRule| MoveRule { crowning: changed.clone(), ..it.clone() };
        Ok(Some(Group {
            move_rules: move_rules.iter().map(changing).collect(),
            follow_up: FollowUp::Crowned(crowned, moves.then.as_ref()),
        }))
    }

    fn plotter(
        &mut self,
        side: Option<Player>,
        kind: Option<KindId>,
        takes_en_passant: bool,
    ) -> Plotter<'_> {
        let rules = &mut self.rules;
        let seat = side.map(|side| &rules.equipment.players[side]);
        Plotter {
            board: &rules.equipment.board,
            directions: &mut rules.directions,
            facing: seat.map_or(Some(Facing::UP), |seat| seat.facing),
            player: seat.map_or("", |seat| &seat.name),
            piece: kind.map(|kind| &rules.equipment.kinds[kind]),
            takes_en_passant,
        }
    }

    pub fn pattern(
        &mut self,
        betza: &Betza,
        kind: KindId,
        side: Player,
        takes_en_passant: bool,
    ) -> Lowered<Arc<MovePattern>> {
        self.spend(1, betza.span)?;
        let pattern = self.plotter(Some(side), Some(kind), takes_en_passant).pattern(betza)?;
        self.spend(pattern.paths().iter().map(|path| path.legs.len()).sum(), betza.span)?;
        if pattern.paths().iter().any(|path| path.first_move_only) {
            self.unmoved_layer();
            self.rules.powers[kind].minds_first_move = true;
        }
        if pattern.paths().iter().any(|path| path.allows_en_passant) {
            self.rules.powers[kind].exposed_on = self.rules.board.cells;
        }
        if let Some(span) =
            betza.terms.iter().flat_map(|term| &term.legs).find_map(|leg| leg.find('e'))
        {
            if self.rules.kinds[kind].is_big() {
                return Err(refuse("a piece of several squares cannot capture en passant", span));
            }
            let layers = &mut self.rules.layers;
            layers.en_passant = layers.en_passant.or_else(|| Some(layers.add(2)));
        }
        Ok(Arc::new(pattern))
    }

    /// Betza that only gives directions and ranges, as `along` and `lines` take.
    pub fn bare_steps(&mut self, betza: &Betza, side: Option<Player>) -> Lowered<Vec<(Dir, u16)>> {
        for term in &betza.terms {
            let extra =
                term.legs[0].modifiers.iter().find(|(letter, _)| !"fblrvsho".contains(*letter));
            if extra.is_some() || term.legs.len() > 1 {
                let span = extra.map_or(term.span, |&(_, span)| span);
                return Err(refuse("only atoms, ranges and directions can stand here", span)
                    .hint("write for instance `W`, `fF` or `Q`"));
            }
        }
        let pattern = self.plotter(side, None, false).pattern(betza)?;
        Ok(pattern.paths().iter().map(|path| (path.legs[0].step, path.legs[0].range)).collect())
    }

    /// What follows every move of this kind: the first `becomes` that applies.
    pub fn promotion(&mut self, kind: KindId, scope: &Scope) -> Lowered<Rule> {
        let clauses = self.pieces[kind].clauses.iter().filter_map(|(clause, span)| {
            if let Clause::Becomes(becomes) = clause { Some((becomes, *span)) } else { None }
        });
        let (clauses, mut marks, mut branches): (Vec<_>, _, Vec<(Test, Rule)>) =
            (clauses.collect(), Vec::new(), Vec::new());
        let announced =
            clauses.iter().any(|(becomes, _)| becomes.optional || becomes.kinds.len() > 1);
        for (becomes, span) in clauses {
            let (applies, site) = self.site((span, scope.side), Purpose::Step, |this| {
                this.promotion_test(kind, becomes, scope)
            });
            let (test, zone) = applies?;
            marks.push(self.mark_promotion(
                site,
                &test,
                branches.iter().map(|(earlier, _)| earlier),
            ));
            let change = self.become_one_of(
                &becomes.kinds,
                announced,
                KindMask::of_kind(kind),
                zone,
                scope,
            )?;
            branches.push((
                test,
                Rule::either(becomes.optional.then_some(Rule::NOTHING).into_iter().chain([change])),
            ));
        }
        Ok(Rule::sequence(marks.into_iter().chain([Rule::branches(branches)])))
    }

    /// Whether a `becomes` applies; and where, if that is fixed.
    fn promotion_test(
        &mut self,
        kind: KindId,
        becomes: &Becomes,
        scope: &Scope,
    ) -> Lowered<(Test, Option<CellSet>)> {
        let on = becomes.on.as_ref().map(|on| self.cells(on, scope)).transpose()?;
        if let Some((zone, side)) = on.as_ref().and_then(Cells::as_constant).zip(scope.side) {
            for name in &becomes.kinds {
                let promotion = (side, zone, self.kind(name, scope)?);
                let known = &mut self.rules.powers[kind].promotions;
                known.extend((!known.contains(&promotion)).then_some(promotion));
            }
        }
        let zone = on.as_ref().and_then(Cells::as_constant).filter(|_| becomes.from.is_none());
        let on = on.map(touches);
        let from = becomes.from.as_ref().map(|from| self.cells(from, scope)).transpose()?;
        let places: Vec<Test> = on
            .into_iter()
            .chain(from.map(|from| Test::any(Cells::Var(ORIGIN).and(from))))
            .collect();
        let place = if places.is_empty() { Test::Const(true) } else { Test::one_of(places) };
        let test = Test::all([place, self.test_or_true(becomes.when.as_ref(), scope)?]);
        Ok((test, zone))
    }

    /// `zone` is where the change takes place, if that is fixed.
    pub fn become_one_of(
        &mut self,
        kinds: &[Name],
        announced: bool,
        from: KindMask,
        zone: Option<CellSet>,
        scope: &Scope,
    ) -> Lowered<Rule> {
        let mut choices = Vec::new();
        for name in kinds {
            let kind = self.kind_of_same_shape(name, from, scope)?;
            self.rules.powers[kind].exposed_on |= zone.unwrap_or(self.rules.equipment.board.cells);
            let announcement = announced.then_some(Rule::effect(Effect::Announce(kind)));
            choices.push(Rule::sequence(
                [Rule::effect(Effect::Change(Cells::Var(SELF), kind))]
                    .into_iter()
                    .chain(announcement),
            ));
        }
        Ok(Rule::either(choices))
    }

    pub fn kind_of_same_shape(
        &mut self,
        name: &Name,
        from: KindMask,
        scope: &Scope,
    ) -> Lowered<KindId> {
        let kind = self.kind_in_play(name, scope)?;
        self.rules.powers[kind].is_made_in_play = true;
        let kinds = &self.rules.kinds;
        match kinds.iter().enumerate().find(|(id, other)| {
            from.has_kind(*id)
                && (&other.forms, other.is_on_edges)
                    != (&kinds[kind].forms, kinds[kind].is_on_edges)
        }) {
            None => Ok(kind),
            Some((_, other)) => Err(Problem::unsupported(format!(
                "{} cannot become {}, which has another shape",
                other.name, kinds[kind].name
            ))
            .at(name.span)
            .hint("remove the one piece and place the other")),
        }
    }
}

pub fn touches(squares: Cells) -> Test {
    Test::any(Cells::Var(SELF).and(squares))
}
