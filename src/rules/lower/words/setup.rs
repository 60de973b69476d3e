//! What a rule sheet says of the start of a game.

use super::{Narrator, spaced};
use crate::bits::{Bits, CellSet};
use crate::english::{self, indefinite, plural};
use crate::equipment::dice::{Dice, Face};
use crate::equipment::{KindId, Player, Role};
use crate::rules::shuffle::{Lot, Shuffle};
use crate::ruleset::Item;
use crate::text::listed;

impl Narrator<'_, '_> {
    fn several(&self, count: usize, kind: KindId) -> String {
        let name = &self.lowerer.rules.kinds[kind].name;
        if count == 1 {
            indefinite(name)
        } else {
            format!("{} {}", english::number(count as i32), plural(name))
        }
    }

    pub(super) fn setup(&self) -> Vec<Item> {
        let rules = &self.lowerer.rules;
        let mut items = Vec::new();
        for owner in 0..=rules.neutral() {
            let lead = match owner == rules.neutral() {
                true => "the neutral pieces are".into(),
                false => format!("{} with", self.party(owner).does("start")),
            };
            let holdings: Vec<String> =
                (0..rules.kinds.len()).flat_map(|kind| self.holdings(owner, kind)).collect();
            items.extend(match &holdings[..] {
                [] => None,
                [only] => Some(Item::new(match self.as_namesake(owner, only) {
                    Some(place) => format!("{} {place}", self.party(owner).does("start")),
                    None => format!("{lead} {only}"),
                })),
                _ => Some(Item::list(&lead, holdings.into_iter().map(Item::new).collect(), false)),
            });
        }
        for (player, placements) in
            rules.placements.iter().enumerate().filter(|(_, list)| !list.is_empty())
        {
            let alike = placements.chunk_by(|a, b| (a.kind, a.squares) == (b.kind, b.squares)).map(
                |alike| {
                    let on = self.fixed_squares(alike[0].squares);
                    let on = if on.is_everywhere() {
                        "anywhere".into()
                    } else {
                        format!("on {}", on.one())
                    };
                    format!("{} {on}", self.several(alike.len(), alike[0].kind))
                },
            );
            let pace = if placements.len() > 1 { ", one piece a turn" } else { "" };
            let (party, pieces) = (self.party(player), alike.collect::<Vec<_>>().join(", then "));
            items.push(Item::new(
                match self.as_namesake(player, &pieces).filter(|_| placements.len() == 1) {
                    Some(place) => format!("before play, {} is placed {place}", party.name),
                    None => format!("before play, {} {pieces}{pace}", party.does("place")),
                },
            ));
        }
        items.extend(rules.shuffle.iter().map(|shuffle| self.shuffle(shuffle)));
        for (counter, &first) in rules.counters.iter().zip(&rules.start.counters) {
            let owner = counter.owner.map(|owner| self.party(owner));
            let name = || super::Amount::counter(&spaced(&counter.name), owner.as_ref()).text;
            items.extend(match &counter.role {
                Role::Plain if first != 0 => {
                    Some(Item::new(format!("{} starts at {first}", name())))
                }
                Role::Phase(phases) => {
                    Some(Item::new(format!("the game starts in its {} phase", spaced(&phases[0]))))
                }
                Role::Plain
                | Role::Hand(_)
                | Role::Waiting(_)
                | Role::Clock
                | Role::Streak
                | Role::Order(_)
                | Role::Die
                | Role::Stock
                | Role::Kept => None,
            });
        }
        let mut tallies: Vec<_> =
            rules.tallies.iter().map(|&slot| spaced(&rules.counters[slot].name)).collect();
        tallies.dedup();
        items.extend(tallies.iter().map(|name| {
            Item::new(format!("positions that differ only in “{name}” count as the same"))
        }));
        items.extend(
            self.first_counts()
                .into_iter()
                .chain(rules.dice.iter().map(|dice| self.dice(dice)))
                .map(Item::new),
        );
        items
    }

    fn shuffle(&self, shuffle: &Shuffle) -> Item {
        let rules = &self.lowerer.rules;
        let lots: Vec<&Lot> = shuffle.lots().collect();
        let is_alike = |a: &&Lot, b: &&Lot| {
            a.kinds.len() == 1 && (&a.kinds, a.owner, a.squares) == (&b.kinds, b.owner, b.squares)
        };
        let entry = |alike: &[&Lot]| {
            let Lot { kinds, owner, squares, copies, .. } = alike[0];
            let pieces = match kinds.iter().all(|&kind| kind == kinds[0]) {
                true => self.several(kinds.len() * alike.len(), kinds[0]),
                false => {
                    let each = kinds.iter().map(|&kind| self.several(1, kind));
                    format!("{}, in that order,", listed(each, "and"))
                }
            };
            let whose = |owner: Player| match owner == rules.neutral() {
                true => "nobody".into(),
                false => self.party(owner).name,
            };
            let copy = |&(owner, rotated): &(Player, bool)| {
                format!(", {} for {}", if rotated { "rotated" } else { "mirrored" }, whose(owner))
            };
            let (on, copies) = (self.fixed_squares(*squares), copies.iter().map(copy));
            let on =
                if on.is_everywhere() { String::new() } else { format!(" within {}", on.whole()) };
            Item::new(format!(
                "for {}, {pieces} somewhere{on}{}",
                whose(*owner),
                copies.collect::<String>()
            ))
        };
        let lead = "before play, chance sets out on free squares";
        Item::list(lead, lots.chunk_by(is_alike).map(entry).collect(), true)
    }

    fn first_counts(&self) -> Vec<String> {
        let rules = &self.lowerer.rules;
        let mut lines = Vec::new();
        for (counter, counts) in rules.cell_counters.iter().zip(&rules.start.cell_counts) {
            let values: std::collections::BTreeSet<i32> =
                counts.iter().copied().filter(|&it| it > 0).collect();
            lines.extend(values.into_iter().map(|value| {
                let squares =
                    CellSet::of(rules.board.cells.cells().filter(|&cell| counts[cell] == value));
                format!(
                    "{} starts with {value} {}",
                    self.fixed_squares(squares).each(),
                    spaced(&counter.name)
                )
            }));
        }
        lines
    }

    fn dice(&self, dice: &Dice) -> String {
        let rules = &self.lowerer.rules;
        let face = |face: &Face| {
            let shown = face.kind.map_or(face.text.clone(), |kind| rules.kinds[kind].name.clone());
            if face.weight == 1 { shown } else { format!("{shown} ({} times)", face.weight) }
        };
        let (name, faces) = (spaced(&dice.name), listed(dice.faces.iter().map(face), "and"));
        match (dice.stock, dice.slots.len()) {
            (Some(_), _) => format!("“{name}” is a bag that holds {faces}"),
            (None, 1) => format!("“{name}” is a die with the faces {faces}"),
            (None, count) => format!(
                "“{name}” are {} dice, each with the faces {faces}",
                english::number(count as i32)
            ),
        }
    }

    /// Where it is, if `pieces` is the one piece that its owner is named for: "the Fox starts on d4".
    fn as_namesake<'t>(&self, owner: Player, pieces: &'t str) -> Option<&'t str> {
        pieces.strip_prefix(&indefinite(self.lowerer.rules.owner_name(owner)))?.strip_prefix(' ')
    }

    /// An owner's pieces of one kind at the start: those on the board, and those in hand.
    fn holdings(&self, owner: Player, kind: KindId) -> Vec<String> {
        let rules = &self.lowerer.rules;
        let pieces =
            rules.start.pieces.iter().filter(|piece| (piece.kind, piece.owner) == (kind, owner));
        let bodies: Vec<CellSet> = pieces.map(|piece| piece.body(rules)).collect();
        let buried = rules
            .start
            .buried
            .iter()
            .filter(|piece| (piece.kind(), piece.owner()) == (kind, owner));
        let buried: Vec<CellSet> = buried.map(|piece| CellSet::single(piece.cell())).collect();
        let (is_stacked, bodies) = (!buried.is_empty(), [bodies, buried].concat());
        let places = match bodies.len() > 1 && rules.kinds[kind].is_big() {
            false if is_stacked => {
                let squares = bodies.iter().fold(CellSet::EMPTY, |all, body| all | *body);
                let stack = |cell| {
                    format!(
                        "{} on {}",
                        bodies.iter().filter(|body| body.has(cell)).count(),
                        rules.board.name(cell)
                    )
                };
                format!("({})", listed(squares.cells().map(stack), "and"))
            }
            true => {
                let each = bodies
                    .iter()
                    .map(|body| format!("one on {}", self.fixed_squares(*body).whole()));
                format!("({})", each.collect::<Vec<_>>().join("; "))
            }
            false => format!(
                "on {}",
                self.fixed_squares(bodies.iter().fold(CellSet::EMPTY, |all, body| all | *body))
                    .whole()
            ),
        };
        let standing =
            (!bodies.is_empty()).then(|| format!("{} {places}", self.several(bodies.len(), kind)));
        let held = rules
            .hand(owner, kind)
            .map(|slot| rules.start.counters[slot] as usize)
            .filter(|&held| held > 0);
        standing
            .into_iter()
            .chain(held.map(|held| format!("{} in hand", self.several(held, kind))))
            .collect()
    }
}
