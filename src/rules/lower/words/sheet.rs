//! Puts a rule sheet together, with its board, its turn and its ends.

use super::{FUEL, Narrator, Voice, spaced};
use crate::bits::Bits;
use crate::english::{self, Party, capitalised};
use crate::equipment::Seat;
use crate::equipment::board::{Facing, is_dark};
use crate::equipment::geometry::Geometry;
use crate::rules::Captives;
use crate::rules::core::{Effect, Player, Rule, Slot};
use crate::rules::lower::pick;
use crate::rules::pattern::Path;
use crate::rules::plotter::heading;
use crate::ruleset::{Item, Sheet};
use crate::syntax::ast::{Delay, EndRule, ExprKind, Outcome, StatementKind as Kind, Step, Who};
use crate::text::listed;

impl Narrator<'_, '_> {
    pub fn sheet(self) -> Sheet {
        let rules = &self.lowerer.rules;
        let pieces = (0..rules.kinds.len()).map(|kind| self.piece(kind)).collect();
        let (setup, turn, ends) = (self.setup(), self.turn(), self.ends());
        let board = self.board();
        let terms = self.terms.into_inner().into_iter().map(|(_, term)| term).collect();
        Sheet { board, setup, pieces, turn, terms, ends }
    }

    fn ends(&self) -> Vec<String> {
        let written = || self.lowerer.each(pick!(Kind::End(end) => end)).map(|(end, _)| end);
        let usual = match self.lowerer.rules.stuck_players_pass {
            true => "The game is drawn if no player has a legal move.",
            false => "You lose if, at the start of your turn, you have no legal move.",
        };
        let usual = (!written().any(|end| self.covers_being_stuck(end))).then(|| usual.into());
        written().filter_map(|end| Some(self.end_rule(end)? + delay(end))).chain(usual).collect()
    }

    /// Whether it holds in every game that would otherwise end for want of a move.
    #[allow(clippy::wildcard_enum_match_arm)]
    fn covers_being_stuck(&self, end: &EndRule) -> bool {
        match &*end.when.kind {
            ExprKind::Name(name) => name.key == "stuck" && self.meaning(name).is_none(),
            ExprKind::Stuck(Who::Next(_)) => true,
            ExprKind::Stuck(who) => self.is_everyone(who) && self.lowerer.rules.stuck_players_pass,
            _ => false,
        }
    }

    /// Which way is forward for each player, if any rule has spoken of that.
    fn facings(&self) -> Option<String> {
        let rules = &self.lowerer.rules;
        let mut paths = rules
            .powers
            .iter()
            .flat_map(|kind| &kind.move_rules[0])
            .flat_map(|move_rule| move_rule.pattern.paths());
        let is_directed = |path: &Path| {
            path.origin
                .written
                .split('a')
                .next()
                .is_some_and(|leg| leg.contains(|letter| heading(letter).is_some()))
        };
        let facing = |(player, seat): (Player, &Seat)| {
            let Facing((right, up)) = seat.facing?;
            let ways =
                [(up > 0, "up"), (up < 0, "down"), (right < 0, "left"), (right > 0, "right")];
            let way = listed(ways.iter().filter(|(is_so, _)| *is_so).map(|(_, way)| way), "and");
            Some(format!("{way} for {}", self.party(player).name))
        };
        let facings: Vec<String> = rules.players.iter().enumerate().filter_map(facing).collect();
        let ranks = if self.has_turned.get() {
            "; each player counts their ranks in that direction"
        } else {
            ""
        };
        ((self.has_turned.get() || paths.any(is_directed)) && !facings.is_empty())
            .then(|| format!("forward is {}{ranks}", listed(facings, "and")))
    }

    pub(super) fn refuelled(&self) -> &Self {
        self.fuel.set(FUEL);
        self
    }

    fn board(&self) -> Vec<Item> {
        let rules = &self.lowerer.rules;
        let (board, cells, (files, ranks)) =
            (&rules.board, rules.board.squares().count() as i32, rules.board.size());
        let size = format!("{files} squares wide and {ranks} high");
        let is_all_dark = board.grid().all(|coord| board.at(coord).is_some() == is_dark(coord));
        let mut lines = vec![match cells {
            _ if board.geometry == Geometry::Triangles => {
                format!("the board has {cells} triangles, and a piece steps across a side")
            }
            _ if board.layers() > 1 => format!(
                "the board has {} layers, from A at the bottom, each {size}; moves and rows run between layers too",
                english::number(board.layers())
            ),
            _ if board.has_lines() => format!(
                "the board has {cells} points, and pieces move along the lines between them"
            ),
            _ if board.hex => format!("the board has {cells} hexes"),
            _ if cells == files * ranks => format!("the board is {size}"),
            _ if is_all_dark => format!("the board is {size}, and only its dark squares are used"),
            _ => format!("the board has {cells} squares"),
        }];
        lines.extend(board.wraps_files.then(|| "its left edge is joined to its right".into()));
        lines.extend(board.wraps_ranks.then(|| "its top is joined to its bottom".into()));
        lines.extend(board.has_edges().then(|| "a piece on an edge stops every straight step across it; b2n is the edge north of b2, and b2e the one to its east".into()));
        lines.extend(self.facings());
        lines.extend(rules.zones.iter().map(|zone| {
            let whose = zone.owner.map_or("the".into(), |owner| self.party(owner).possessive());
            let verb = if english::looks_plural(&zone.name) { "are" } else { "is" };
            format!(
                "{whose} {} {verb} {}",
                spaced(&zone.name),
                self.fixed_squares(zone.squares).whole()
            )
        }));
        lines.extend(rules.routes.iter().map(|route| {
            let whose = route.owner.map_or("the".into(), |owner| self.party(owner).possessive());
            let names: Vec<String> = route.stations.iter().map(|&cell| board.name(cell)).collect();
            let end = if route.is_loop { ", and round again" } else { "" };
            format!("{whose} {} runs {}{end}", spaced(&route.name), names.join(" "))
        }));
        lines.extend(self.lowerer.each(pick!(Kind::Zones(name, zones) => (name, zones))).map(
            |((name, zones), _)| {
                format!(
                    "the {} are {}",
                    spaced(&name.text),
                    self.refuelled().set(zones, &Voice::mover()).whole()
                )
            },
        ));
        lines.into_iter().map(Item::new).collect()
    }

    fn turn(&self) -> Vec<Item> {
        let (lowerer, rules) = (self.lowerer, &self.lowerer.rules);
        let order: Vec<Player> =
            rules.turn_order().map_or(lowerer.all_players().collect(), |(_, order)| order.to_vec());
        let mut items = match order[..] {
            [_] => Vec::new(),
            [first, _] => vec![Item::new(format!("{} first", self.party(first).does("move")))],
            _ => vec![Item::new(format!(
                "the order of play is {}, and then round again",
                listed(order.iter().map(|&player| self.party(player).name), "and")
            ))],
        };
        let written: Vec<_> = lowerer
            .each(pick!(Kind::Turn(name, step) => (name, step)))
            .map(|(turn, _)| turn)
            .collect();
        let steps = |step: &Step| self.refuelled().steps(step, &mut Voice::mover());
        let mut others: Vec<Player> = lowerer.all_players().collect();
        for (name, step) in &written {
            let Some(player) = name.as_ref().and_then(|name| lowerer.find_player(name)) else {
                continue;
            };
            others.retain(|&other| other != player);
            items.push(Item::headed(&format!("as {}", self.party(player).name), steps(step)));
        }
        let usual = match written.iter().find(|(name, _)| name.is_none()) {
            Some((_, step)) => steps(step),
            None if others.iter().any(|&player| self.may_hold(player)) => vec![Item::new(
                "either move one of your pieces, or put one from your hand on an empty square"
                    .into(),
            )],
            None => vec![Item::new("move one of your pieces".into())],
        };
        let whose = match others.len() == rules.players.len() {
            true => "on your turn".into(),
            false => {
                format!("as {}", listed(others.iter().map(|&player| self.party(player).name), "or"))
            }
        };
        items.extend((!others.is_empty()).then(|| Item::headed(&whose, usual)));
        items.extend(
            lowerer
                .each(pick!(Kind::AfterTurn(step) => step))
                .map(|(step, _)| Item::headed("at the end of every turn", steps(step))),
        );
        let is_written = !written.is_empty();
        items.extend(
            is_written
                .then(|| Item::new("a turn is legal only if you can carry out all of it".into())),
        );
        let compulsion =
            lowerer.each(pick!(Kind::MustCapture { most } => *most)).map(|(most, _)| {
                if most {
                    "you must capture as many pieces as you can"
                } else {
                    "you must capture if you can"
                }
            });
        items.extend(
            rules
                .capture_rule
                .iter()
                .map(|(_, words)| Item::new(format!("a piece can be captured only when {words}"))),
        );
        let captives = match &rules.captives {
            Captives::ToSquare(squares) => {
                let each = squares.iter().enumerate().map(|(owner, &cell)| {
                    format!("{} for {}", rules.board.name(cell), self.party(owner).name)
                });
                items.push(Item::new(format!(
                    "a captured piece goes on top of its owner's square, which is {}",
                    listed(each, "and")
                )));
                None
            }
            Captives::LeavePlay => None,
            Captives::ToCaptor => Some("a captured piece goes into its captor's hand"),
            Captives::ToOwner => Some("a captured piece goes back into its owner's hand"),
        };
        let passing = rules.stuck_players_pass.then_some("if you have no legal move, you pass");
        let check = (rules.captures_by_steps && !rules.checks_by_steps && rules.has_royals())
            .then_some("only a move that would capture a piece directly gives check to it");
        items.extend(
            compulsion
                .chain(captives)
                .chain(passing)
                .chain(check)
                .map(|line| Item::new(line.into())),
        );
        items
    }

    fn may_hold(&self, player: Player) -> bool {
        let rules = &self.lowerer.rules;
        let is_filled = |slot: Slot| {
            let fills = |rule: &Rule| matches!(rule, Rule::Do(Effect::Count(counter, _), _) if *counter == slot);
            rules.captives.are_held()
                || rules.start.counters[slot] > 0
                || rules.turns.iter().any(|turn| turn.has_step(&fills))
        };
        (0..rules.kinds.len()).filter_map(|kind| rules.hand(player, kind)).any(is_filled)
    }

    /// Nothing, if the options rule it out.
    fn end_rule(&self, end: &EndRule) -> Option<String> {
        let (mover, you) = (Voice::of(Party::to_move()), Voice::of(Party::you()));
        let (result, moment, voice) = match &end.outcome {
            Outcome::Draw => ("the game is drawn".into(), "", mover),
            Outcome::Best { most, score } => {
                let score = self.refuelled().amount(score, &Voice::mover()).text;
                let which = if *most { "highest" } else { "lowest" };
                let among = if self.lowerer.rules.players.len() > 2 {
                    " among those who are not out"
                } else {
                    ""
                };
                let when = self.clause(&end.when, &mover);
                let words = format!(
                    "If {}, the game is scored. Your score is {score}. The {which}{among} wins, and a tie for it is a draw.",
                    when.text()
                );
                return (when.value != Some(false)).then_some(words);
            }
            Outcome::Decided { subject, wins } => {
                let verb = if *wins { "win" } else { "lose" };
                let player = if let Some(Who::Named(name)) = subject {
                    self.lowerer.find_player(name)
                } else {
                    None
                };
                let (moment, voice) = match (player, subject) {
                    (Some(player), _) => ("", self.player_voice(player)),
                    (_, Some(Who::Next(_))) => {
                        (", at the start of your turn,", you.before_move_by(Party::you()))
                    }
                    (_, Some(Who::Last(_))) => {
                        (", after your turn,", you.after_move_by(Party::you()))
                    }
                    _ => ("", you),
                };
                (voice.own.does(verb), moment, voice)
            }
        };
        let when = self.refuelled().clause(&end.when, &voice);
        match when.value {
            Some(holds) => holds.then(|| capitalised(&format!("{result} at once."))),
            None => Some(capitalised(&format!("{result} if{moment} {}.", when.text()))),
        }
    }
}

/// When a rule that waits is tried, to follow the rest of its words.
fn delay(end: &EndRule) -> &'static str {
    match (end.delay, end.may_tie()) {
        (None, _) => "",
        (Some(Delay::Reply), false) => " This must still be so after a reply.",
        (Some(Delay::Reply), true) => {
            " This must still be so after a reply, and if it is then so for another player too, the game is drawn."
        }
        (Some(Delay::Round), false) => " This is judged only when a round of turns is over.",
        (Some(Delay::Round), true) => {
            " This is judged only when a round of turns is over, and if it is then so for several players, the game is drawn."
        }
    }
}
