//! What is beside the board: hands, counters and scores.

use crate::equipment::arrangement::Arrangement;
use crate::equipment::{Equipment, KindId, Player, Role};
use crate::{english, limits, text};

/// One player's part, or that of the counters that belong to nobody.
pub struct Tally {
    pub owner: Option<Player>,
    /// The pieces in hand, and the next of those that wait to be placed before play.
    pub held: Vec<(KindId, i32)>,
    /// The same in words.
    held_words: Vec<String>,
    /// The rest.
    pub notes: Vec<String>,
}

impl Tally {
    pub fn is_empty(&self) -> bool {
        self.held.is_empty() && self.notes.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Labels {
    Clearest,
    /// Those that stored snapshots have.
    Snapshot,
}

pub fn tallies(
    equipment: &Equipment,
    position: &Arrangement,
    scores: &[i32],
    labels: Labels,
) -> Vec<Tally> {
    let is_score = |slot: usize| text::fold(&equipment.counters[slot].name) == "score";
    // What decides the game is called the score, unless a counter has that name.
    let score_label = match equipment.score_counter {
        _ if labels == Labels::Snapshot || !(0..equipment.counters.len()).any(is_score) => {
            Some("score")
        }
        Some(slot) if is_score(slot) => None,
        _ => Some("deciding score"),
    };
    let tally = |owner: Option<Player>| {
        let (mut held, mut held_words, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let counters = equipment.counters.iter().zip(&position.counters);
        for (counter, &value) in
            counters.filter(|(counter, _)| counter.owner == owner && !counter.is_hidden)
        {
            match &counter.role {
                Role::Plain if labels == Labels::Clearest && limits::is_extreme(value) => {
                    notes.push(format!("{} {value} (the limit)", counter.name))
                }
                Role::Plain | Role::Clock => notes.push(format!("{} {value}", counter.name)),
                Role::Phase(names) => notes.push(format!("phase {}", names[value as usize])),
                Role::Hand(kind) if value > 0 => {
                    held.push((*kind, value));
                    let name = &equipment.kinds[*kind].name;
                    let name = if value > 1 && labels == Labels::Clearest {
                        english::plural(name)
                    } else {
                        name.clone()
                    };
                    held_words.push(format!("{value} {name} in hand"));
                }
                Role::Waiting(kinds) if value > 0 => {
                    let waiting = &kinds[kinds.len() - value as usize..];
                    let alike = waiting.iter().filter(|&&other| other == waiting[0]);
                    held.push((waiting[0], alike.count() as i32));
                    held_words.push(format!("{value} to place"));
                }
                _ => {}
            }
        }
        held_words.sort_unstable();
        notes.sort_unstable();
        notes.extend(
            owner
                .and_then(|player| scores.get(player))
                .zip(score_label)
                .map(|(score, label)| format!("{label} {score}")),
        );
        notes.dedup();
        notes.extend(
            owner.filter(|player| position.retired >> player & 1 == 1).map(|_| "out".to_owned()),
        );
        Tally { owner, held, held_words, notes }
    };
    (0..equipment.players.len()).map(Some).chain([None]).map(tally).collect()
}

pub fn lines(equipment: &Equipment, tallies: &[Tally]) -> String {
    let line = |tally: &Tally| {
        let name = tally.owner.map(|player| format!("{}: ", equipment.owner_name(player)));
        format!(
            "{}{}\n",
            name.unwrap_or_default(),
            [&tally.held_words[..], &tally.notes].concat().join(", ")
        )
    };
    tallies.iter().filter(|tally| !tally.is_empty()).map(line).collect()
}
