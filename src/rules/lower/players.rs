//! Players, and the words that pick them out.

use super::scope::{Context, Scope};
use super::value::{KindMask, Value};
use super::{Lowered, Lowerer, pick};
use crate::diagnostic::{Problem, Span};
use crate::equipment::Seat;
use crate::equipment::board::Facing;
use crate::rules::core::{Cells, Layers, Number, Player, Test};
use crate::rules::plotter::no_facing;
use crate::syntax::ast::{self, Expr, ExprKind, Name, Side, StatementKind, Who};
use crate::{limits, text};

/// The players that a phrase may mean, each with the test of whether it does.
pub type Candidates = Vec<(Test, Player)>;

fn certainly(players: impl IntoIterator<Item = Player>) -> Candidates {
    players.into_iter().map(|player| (Test::Const(true), player)).collect()
}

impl Lowerer<'_> {
    pub fn players(&mut self) -> Lowered<()> {
        let Some((seats, _)) = self.each(pick!(StatementKind::Players(seats) => seats)).next()
        else {
            return Err(Problem::Missing("players")
                .at(Span::default())
                .hint("add a line such as `players White, Black`"));
        };
        if let Some(extra) = seats.get(limits::PLAYERS) {
            return Err(Problem::Limit { what: "the number of players", limit: limits::PLAYERS }
                .at(extra.name.span));
        }
        for (index, seat) in seats.iter().enumerate() {
            self.check_name(&seat.name, &["own", "enemy", "neutral", "each", "everyone"]);
            if self.find_player(&seat.name).is_some() {
                return Err(Problem::Duplicate(format!("the player `{}`", seat.name.text))
                    .at(seat.name.span));
            }
            let facing = self.facing(seat)?.or([Facing::UP, Facing::DOWN].get(index).copied());
            self.rules.players.push(Seat {
                name: seat.name.text.clone(),
                facing,
                span: seat.name.span,
                turn_span: seat.name.span,
                waiting: None,
            });
        }
        Ok(())
    }

    fn facing(&self, seat: &ast::Seat) -> Lowered<Option<Facing>> {
        let Some(((across, up), span)) = seat.facing else { return Ok(None) };
        match (across.abs(), up.abs()) {
            (0, 1) | (1, 0) => Ok(Some(Facing((across, up)))),
            (1, 1) if self.rules.board.hex => Ok(Some(Facing((across, up)))),
            _ => Err(Problem::unsupported("a player cannot face this way")
                .at(span)
                .hint("use up, down, left or right; on hexes also `up left` and the like")),
        }
    }

    pub fn facing_of(&self, player: Player, span: Span) -> Lowered<Facing> {
        let seat = &self.rules.players[player];
        seat.facing.ok_or_else(|| no_facing(&seat.name, span))
    }

    pub fn all_players(&self) -> std::ops::Range<Player> {
        0..self.rules.players.len()
    }

    pub fn find_player(&self, name: &Name) -> Option<Player> {
        self.rules.players.iter().position(|seat| text::fold(&seat.name) == name.key)
    }

    pub fn player(&self, name: &Name) -> Lowered<Player> {
        self.find_player(name).ok_or_else(|| {
            let names = || self.rules.players.iter().map(|seat| seat.name.as_str());
            let hint = self.suggest(&name.text, names()).unwrap_or_else(|| {
                format!("the players are {}", text::listed(names(), "and")).into()
            });
            Problem::unknown("player", &name.text).at(name.span).hint(hint)
        })
    }

    pub fn side_owners(&self, side: Side, span: Span, scope: &Scope) -> Lowered<Candidates> {
        Ok(match side {
            Side::Own => certainly([scope.side("own", span)?]),
            Side::Enemy => {
                let own = scope.side("enemy", span)?;
                certainly(self.all_players().filter(|&player| player != own))
            }
            Side::Neutral => certainly([self.rules.neutral()]),
        })
    }

    pub fn who(&mut self, who: &Who, scope: &Scope) -> Lowered<Candidates> {
        let test = match who {
            Who::Next(_) => Test::ToMove,
            Who::Last(_) => {
                self.mentions.last_player = true;
                Test::LastMover
            }
            Who::Named(name) => {
                return match (self.player(name), name.key.as_str()) {
                    (Err(_), "own") => self.side_owners(Side::Own, name.span, scope),
                    (Err(_), "enemy") => self.side_owners(Side::Enemy, name.span, scope),
                    (Err(_), "everyone") => Ok(certainly(self.all_players())),
                    (player, _) => Ok(certainly([player?])),
                };
            }
        };
        let word = text::fold(self.rules.sources.text(who.span()));
        scope
            .require(&[Context::End], &word, "in an end rule", who.span())
            .map_err(|fault| fault.hint("here, write `own` or `enemy`"))?;
        Ok(self.all_players().map(|player| (test(player), player)).collect())
    }

    /// Whether `test` holds for `who`: for any enemy, or for everyone.
    pub fn for_player(
        &mut self,
        who: &Who,
        scope: &Scope,
        test: fn(Player) -> Test,
    ) -> Lowered<Test> {
        let cases =
            self.who(who, scope)?.into_iter().map(|(when, player)| Test::all([when, test(player)]));
        let everyone = matches!(who, Who::Named(name) if name.key == "everyone");
        Ok(if everyone { Test::all(cases) } else { Test::one_of(cases) })
    }

    /// Those of `pieces` that belong to `owners`.
    pub fn owned(&self, pieces: Value, owners: &Candidates) -> Value {
        let Value::Pieces(cells, mask) = pieces else { return pieces };
        let theirs = Cells::union(
            owners
                .iter()
                .map(|(when, owner)| Cells::Layer(Layers::owner(*owner)).when(when.clone())),
        );
        let mut named = KindMask::of_owners(owners.iter().map(|(_, owner)| 1 << owner).sum());
        named.complete = owners.iter().all(|(when, _)| *when == Test::Const(true));
        let cells =
            if cells == Cells::Layer(Layers::OCCUPIED) { theirs } else { cells.and(theirs) };
        Value::Pieces(cells, mask.intersection(named))
    }

    /// `own X`, `enemy X` and `X of PLAYER`: their pieces, their counter, or squares or a test as they see them.
    pub fn relative(&mut self, inner: &Expr, owners: &Candidates, scope: &Scope) -> Lowered<Value> {
        let (mut sets, mut numbers, mut tests) = (Vec::new(), Vec::new(), Vec::new());
        for (when, owner) in owners {
            let side = Some(*owner).filter(|&owner| owner != self.rules.neutral());
            match self.value(inner, &Scope { side, turned: side.is_some(), ..scope.clone() })? {
                pieces if pieces.mask().is_some() => {
                    let pieces = self.value(inner, scope)?.merged(inner.span)?;
                    return Ok(self.owned(pieces, owners));
                }
                theirs @ (Value::Directions(_) | Value::Family(_))
                    if side.is_some() && matches!(owners[..], [(Test::Const(true), _)]) =>
                {
                    return Ok(theirs);
                }
                Value::Squares(cells) if side.is_some() => sets.push(cells.when(when.clone())),
                halves @ Value::Halves(_)
                    if side.is_some() && matches!(owners[..], [(Test::Const(true), _)]) =>
                {
                    return Ok(halves);
                }
                Value::Number(number) if side.is_some() => numbers.push(number.when(when.clone())),
                Value::Test(test) if side.is_some() => tests.push(Test::all([when.clone(), test])),
                other => return Err(other.mismatch("something that has an owner is", inner.span)),
            }
        }
        // Either reading of `enemy kennel` could be meant, so neither is guessed.
        if matches!(*inner.kind, ExprKind::Name(_)) && self.rules.players.len() > 1 {
            let [first, second] =
                [0, 1].map(|side| self.value(inner, &Scope { side: Some(side), ..scope.clone() }));
            if first.is_ok() && first == second {
                return Err(Problem::unsupported("this is the same for every player, so it has no owner")
                    .at(inner.span)
                    .hint("for the pieces on a zone, write `own in ZONE`; a zone can differ by player, as in `zone home = own rank 1`"));
            }
        }
        if !tests.is_empty() {
            return Ok(Value::Test(Test::one_of(tests)));
        }
        Ok(if numbers.is_empty() {
            Value::Squares(Cells::union(sets))
        } else {
            Value::Number(Number::sum(numbers))
        })
    }
}
