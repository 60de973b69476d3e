//! The fields of a position that hold numbers on squares and pieces, dice and bags.

use super::{Read, Reader};
use crate::equipment::{Role, Slot};
use crate::rule_file::fields::{usual_count, usual_stage};
use crate::rules::Rules;
use crate::{limits, text};

/// The names of those fields that are written with `=`.
pub(super) fn names(rules: &Rules) -> impl Iterator<Item = &str> {
    let kept = rules
        .counters
        .iter()
        .filter(|counter| counter.role == Role::Kept)
        .map(|it| it.name.as_str());
    let dice = rules.dice.iter().map(|dice| dice.name.as_str());
    rules.cell_counters.iter().map(|counter| counter.name.as_str()).chain(dice).chain(kept)
}

impl<'a> Reader<'a> {
    fn given(&self, name: &str) -> Option<&'a str> {
        self.named.get(&(text::fold(name) + "=")).copied()
    }

    pub(super) fn cell_counts(&mut self) -> Read<()> {
        let rules = self.rules;
        for (index, counter) in rules.cell_counters.iter().enumerate() {
            let given = self.given(&counter.name);
            let mut counts: Vec<i32> = match given {
                None if !counter.is_on_pieces => rules.start.cell_counts[index].clone(),
                _ => (0..rules.board.span())
                    .map(|cell| usual_count(rules, &self.position, index, cell))
                    .collect(),
            };
            let mut seen = Vec::new();
            for entry in
                given.filter(|list| *list != "-").into_iter().flat_map(|list| list.split(','))
            {
                let (name, count) = entry.split_once(':').ok_or_else(|| {
                    self.fault("this needs a square and a number, as in `b2:3`", entry)
                })?;
                let cell = if counter.is_on_pieces { self.anchor(name)? } else { self.cell(name)? };
                if seen.contains(&cell) {
                    return Err(self.fault("this square is given twice", name));
                }
                seen.push(cell);
                counts[cell] = self.number(count, 0, counter.most)?;
            }
            self.position.cell_counts.push(counts);
        }
        Ok(())
    }

    pub(super) fn dice(&mut self) -> Read<()> {
        let rules = self.rules;
        for dice in &rules.dice {
            let Some(given) = self.given(&dice.name) else { continue };
            let up = |written: &str| {
                let place = dice.faces.iter().position(|face| face.text == text::fold(written));
                place
                    .map(|place| place as i32 + 1)
                    .ok_or_else(|| self.fault(format!("`{}` has no such face", dice.name), written))
            };
            let mut shown = given.split(',').map(up).collect::<Read<Vec<i32>>>()?;
            if shown.len() != dice.slots.len() {
                return Err(self.fault(
                    format!("this needs {}", text::counted(dice.slots.len(), "face")),
                    given,
                ));
            }
            shown.sort_unstable_by(|a, b| b.cmp(a));
            self.position.counters[dice.slots.clone()].copy_from_slice(&shown);
        }
        for entry in self.list("bags") {
            let parts: Vec<&str> = entry.split('/').collect();
            let bag = rules.dice.iter().find(|it| {
                text::fold(&it.name) == text::fold(parts[0]) && it.faces.len() == parts.len() - 1
            });
            let first: Slot = bag.and_then(|bag| bag.stock).ok_or_else(|| {
                self.fault("this needs a bag's name, and a number for each of its faces, as in `tiles/4/0/2`", entry)
            })?;
            for (slot, left) in (first..).zip(&parts[1..]) {
                self.position.counters[slot] = self.number(left, 0, limits::HAND)?;
            }
        }
        if let Some(kept) = &rules.kept {
            self.position.counters[kept.stage] = usual_stage(rules, &self.position);
        }
        for (slot, counter) in
            rules.counters.iter().enumerate().filter(|(_, it)| it.role == Role::Kept)
        {
            let (low, high) = match (&rules.kept, &rules.shuffle) {
                (_, Some(shuffle)) if slot == shuffle.pending => (0, shuffle.throws.len() as i32),
                (Some(kept), _) if slot == kept.stage => {
                    (0, 2 * rules.throws[self.position.to_move].len() as i32)
                }
                (Some(kept), _) if slot == kept.next_player => (0, rules.players.len() as i32),
                _ => (i32::MIN, i32::MAX),
            };
            if let Some(given) = self.given(&counter.name) {
                self.position.counters[slot] = self.number(given, low, high)?;
            }
        }
        Ok(())
    }
}
