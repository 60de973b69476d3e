//! All that differs between two positions, exactly and briefly, whether or not players are shown it.

use super::trace::{MOST_NAMED, squares};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, Role};

/// Lines such as `e2: Pawn of White → empty`, and the squares that they name.
pub fn difference(
    equipment: &Equipment,
    before: &Arrangement,
    after: &Arrangement,
) -> (Vec<String>, CellSet) {
    let mut changes: Vec<(String, CellSet)> = Vec::new();
    let mut note = |change: String, cell: Cell| match changes.iter_mut().find(|it| it.0 == change) {
        Some((_, cells)) => *cells |= CellSet::single(cell),
        None => changes.push((change, CellSet::single(cell))),
    };
    let [old, new] = [before, after].map(|position| contents(equipment, position));
    let mut changed: Vec<Cell> = (0..old.len()).filter(|&cell| old[cell] != new[cell]).collect();
    // Where a piece has left is told before where it has come to.
    changed.sort_by_key(|&cell| new[cell].is_some());
    for cell in changed {
        let [old, new] = [&old, &new].map(|all| all[cell].as_deref().unwrap_or("empty"));
        note(format!("{old} → {new}"), cell);
    }
    for (place, counter) in equipment.cell_counters.iter().enumerate().filter(|it| !it.1.is_hidden)
    {
        let pairs = before.cell_counts[place].iter().zip(&after.cell_counts[place]).enumerate();
        for (cell, (old, new)) in pairs.filter(|(_, (old, new))| old != new) {
            note(format!("{} {old} → {new}", counter.name), cell);
        }
    }
    let line = |(change, cells): &(String, CellSet)| {
        format!("{}: {change}", squares(&equipment.board, *cells, MOST_NAMED))
    };
    let lines = changes.iter().map(line).chain(counters(equipment, before, after)).collect();
    (lines, changes.iter().fold(CellSet::EMPTY, |all, it| all | it.1))
}

/// By cell: its pieces from the top down.
fn contents(equipment: &Equipment, position: &Arrangement) -> Vec<Option<String>> {
    let name = |Piece { kind, owner, .. }: Piece| match &equipment.kinds[kind].name {
        kind if equipment.is_neutral(owner) => format!("neutral {kind}"),
        kind => format!("{kind} of {}", equipment.owner_name(owner)),
    };
    let mut cells = vec![None; equipment.board.span()];
    for &piece in &position.pieces {
        let beneath = position.beneath(piece.anchor).iter().rev().map(|it| it.piece());
        let names: Vec<String> = [piece].into_iter().chain(beneath).map(name).collect();
        let runs = names.chunk_by(|a, b| a == b).map(|run| match run.len() {
            1 => run[0].clone(),
            count => format!("{count} {}", run[0]),
        });
        let stack = runs.collect::<Vec<_>>().join(" on ");
        piece.body(equipment).cells().for_each(|cell| cells[cell] = Some(stack.clone()));
    }
    cells
}

fn counters(equipment: &Equipment, before: &Arrangement, after: &Arrangement) -> Vec<String> {
    let values = before.counters.iter().zip(&after.counters);
    let changed = equipment.counters.iter().zip(values).filter(|(_, (old, new))| old != new);
    changed
        .filter_map(|(counter, (&old, &new))| {
            let of = counter
                .owner
                .map(|it| format!(" of {}", equipment.owner_name(it)))
                .unwrap_or_default();
            match &counter.role {
                Role::Plain | Role::Clock | Role::Stock => {
                    Some(format!("{}{of}: {old} → {new}", counter.name))
                }
                Role::Hand(kind) => {
                    Some(format!("hand({}{of}): {old} → {new}", equipment.kinds[*kind].name))
                }
                Role::Phase(names) => {
                    Some(format!("phase: {} → {}", names[old as usize], names[new as usize]))
                }
                Role::Waiting(_) | Role::Streak | Role::Order(_) | Role::Die | Role::Kept => None,
            }
        })
        .collect()
}
