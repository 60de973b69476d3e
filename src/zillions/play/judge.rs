//! Whether a goal has been met.

use super::machine::Machine;
use super::program::Program;
use super::situation::Progress;
use crate::bits::Bits;
use crate::decision::Ending;
use crate::zillions::rules::board::{NOWHERE, Site};
use crate::zillions::rules::code::{Direction, Kind, Place};
use crate::zillions::rules::goals::{Condition, Goal, Occupant, Verdict};
use crate::zillions::rules::players::Owner;

/// A position, with what has been found out about it.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub program: &'a Program,
    pub machine: &'a Machine,
    pub progress: &'a Progress,
    pub is_repeated: bool,
    /// The player to move has no move, and no pass that would change anything.
    pub is_stalemate: bool,
    pub is_checkmate: bool,
}

impl Judge<'_> {
    /// By the first goal that holds: of those that ask about moves, or of the rest.
    pub fn ending(&self, about_moves: bool) -> Option<Ending> {
        let goals = self.program.rules.goals.iter().enumerate();
        goals.filter(|(_, goal)| (goal.stage > 0) == about_moves).find_map(|(rule, goal)| {
            Some(Ending { rule: Some(rule), ..self.result(goal.verdict, self.subject(goal)?) })
        })
    }

    /// The player for whom a goal holds. Of several, it is the one who has just moved.
    fn subject(&self, goal: &Goal) -> Option<Owner> {
        let (previous, players) =
            (self.progress.entry(self.program).previous, || goal.players.iter().copied());
        let mut in_order =
            players().filter(|&it| it == previous).chain(players().filter(|&it| it != previous));
        in_order.find(|&player| {
            !self.progress.is_out(player) && self.holds(goal, &goal.condition, player)
        })
    }

    /// The same, with the part of the goal that holds.
    pub fn reason<'g>(&self, goal: &'g Goal) -> Option<(Owner, &'g Condition)> {
        let (player, mut part) = (self.subject(goal)?, &goal.condition);
        while let Condition::Any(parts) = part {
            part = parts.iter().find(|part| self.holds(goal, part, player))?;
        }
        Some((player, part))
    }

    fn seats(&self) -> impl Iterator<Item = usize> {
        (0..self.program.rules.players.seats).filter(|&seat| !self.progress.is_out(seat as Owner))
    }

    /// Against one seat, a random or neutral player is the opponent.
    fn result(&self, verdict: Verdict, player: Owner) -> Ending {
        let others: Vec<usize> = self.seats().filter(|&seat| seat != usize::from(player)).collect();
        let other = if let [only] = others[..] { Some(only) } else { None };
        let own = self.program.rules.players.is_seat(player).then_some(player.into());
        let (winner, loser) = match verdict {
            Verdict::Win => (own, other.filter(|_| own.is_none())),
            Verdict::Loss => (other, own),
            Verdict::Draw => (None, None),
            Verdict::Count => return self.count_result(),
        };
        Ending { winner, loser, rule: None }
    }

    fn count_result(&self) -> Ending {
        let counts: Vec<_> =
            self.seats().map(|seat| (self.count(seat as Owner, &[]), seat)).collect();
        let most = counts.iter().max().copied();
        let leader = most.filter(|most| counts.iter().filter(|it| it.0 == most.0).count() == 1);
        Ending { winner: leader.map(|leader| leader.1), ..Ending::default() }
    }

    /// An owner's pieces of some kinds; or, with none listed, of all but the dummies.
    pub fn count(&self, owner: Owner, kinds: &[Kind]) -> u32 {
        let (rules, position) = (&self.program.rules, &self.machine.position);
        let of = |kind: Kind| {
            let slot = rules.slot(owner, kind);
            position.count(slot).saturating_add(if rules.options.counts_stores {
                position.store(slot)
            } else {
                0
            })
        };
        let real =
            (0..).zip(&rules.pieces).filter(|(_, piece)| !piece.is_dummy).map(|(kind, _)| kind);
        self.machine.fuel.spend(if kinds.is_empty() { rules.pieces.len() } else { kinds.len() });
        match kinds {
            [] => real.map(of).fold(0, u32::saturating_add),
            kinds => kinds.iter().copied().map(of).fold(0, u32::saturating_add),
        }
    }

    fn holds(&self, goal: &Goal, condition: &Condition, player: Owner) -> bool {
        let (program, entry, fuel) =
            (self.program, self.progress.entry(self.program), &self.machine.fuel);
        fuel.spend(1)
            && match condition {
                Condition::All(parts) => parts.iter().all(|part| self.holds(goal, part, player)),
                Condition::Any(parts) => parts.iter().any(|part| self.holds(goal, part, player)),
                Condition::Not(inner) => !self.holds(goal, inner, player),
                Condition::Stalemated => {
                    // Where passing is free, as in Go, the count is made once everyone has passed.
                    let is_agreed =
                        goal.verdict == Verdict::Count && self.progress.has_passed_round(program);
                    player == entry.chooser && (self.is_stalemate || is_agreed)
                }
                Condition::Checkmated(_) => player == entry.chooser && self.is_checkmate,
                Condition::Repetition => player == entry.previous && self.is_repeated,
                Condition::Captured(kinds) => kinds
                    .iter()
                    .any(|&kind| program.role(player, kind).prize & self.progress.prizes != 0),
                Condition::Count { count, whose, kinds } => {
                    let owners = program
                        .rules
                        .players
                        .owners()
                        .filter(|&owner| whose.includes(owner, player));
                    owners.map(|owner| self.count(owner, kinds)).fold(0, u32::saturating_add)
                        == *count
                }
                Condition::Absolute { occupants, areas } => areas.iter().all(|area| {
                    let mut sites = area.sites(&program.rules.board.zone_sites, player).cells();
                    sites.any(|site| {
                        fuel.spend(occupants.len())
                            && occupants.iter().any(|it| self.fits(it, site as Site, player))
                    })
                }),
                Condition::Relative(chain) => (0..program.rules.sites() as Site)
                    .any(|site| self.lies_from(chain, site, player, |_| {})),
            }
    }

    /// Whether the occupants of a `relative-config` lie from `site` on. `visit` is shown those found.
    #[inline(always)]
    fn lies_from(
        &self,
        chain: &[(Vec<Direction>, Occupant)],
        mut site: Site,
        player: Owner,
        mut visit: impl FnMut(Site),
    ) -> bool {
        let step = |site, &direction| {
            Some(self.program.side(player).find(Place::Toward(direction), site))
                .filter(|&it| it != NOWHERE)
        };
        chain.iter().all(|(way, occupant)| {
            self.machine.fuel.spend(1 + way.len())
                && way.iter().try_fold(site, step).is_some_and(|next| {
                    site = next;
                    visit(site);
                    self.fits(occupant, site, player)
                })
        })
    }

    /// The sites that show a goal to be met.
    pub fn decisive(&self, goal: &Goal) -> Vec<Site> {
        let subject = self.subject(goal).filter(|_| goal.verdict != Verdict::Count);
        subject.map_or_else(Vec::new, |player| self.witness(goal, &goal.condition, player))
    }

    fn witness(&self, goal: &Goal, condition: &Condition, player: Owner) -> Vec<Site> {
        let (rules, mut sites) = (&self.program.rules, Vec::new());
        match condition {
            Condition::All(parts) | Condition::Any(parts) => {
                let holding = parts.iter().filter(|part| self.holds(goal, part, player));
                sites.extend(holding.flat_map(|part| self.witness(goal, part, player)));
            }
            Condition::Absolute { occupants, areas } => {
                let all =
                    areas.iter().flat_map(|it| it.sites(&rules.board.zone_sites, player).cells());
                let is_met = |&site: &Site| occupants.iter().any(|it| self.fits(it, site, player));
                sites.extend(all.map(|site| site as Site).filter(is_met));
            }
            Condition::Relative(chain) => {
                for start in 0..rules.sites() as Site {
                    let known = sites.len();
                    if !self.lies_from(chain, start, player, |site| sites.push(site)) {
                        sites.truncate(known);
                    }
                }
            }
            Condition::Checkmated(_) => {
                let words = 0..self.program.words;
                sites.extend(words.flat_map(|word| self.machine.position.royals(player, word)));
            }
            Condition::Not(_)
            | Condition::Stalemated
            | Condition::Repetition
            | Condition::Captured(_)
            | Condition::Count { .. } => {}
        }
        sites
    }

    #[inline(always)]
    fn fits(&self, occupant: &Occupant, site: Site, player: Owner) -> bool {
        let piece = self.machine.position.at(site);
        (piece.kind == occupant.kind && occupant.whose.includes(piece.owner, player))
            != occupant.is_negated
    }
}
