//! What PGN says of a game besides its moves: tags, comments, glyphs and variations.

use serde::{Deserialize, Serialize};

use super::tags::{RESULT, heading, today};

/// The tags that tell of the end of the main line.
const ENDING_TAGS: [&str; 3] = [RESULT, "Termination", "PlyCount"];

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Notes {
    pub tags: Vec<(String, String)>,
    /// A tree of moves, whose first node is the position before any.
    pub nodes: Vec<NotedMove>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NotedMove {
    /// As a save has it.
    pub text: String,
    /// The comments that lead up to it.
    pub before: Vec<String>,
    /// Such as `!?`, or `$22` for one that has no sign.
    pub glyphs: Vec<String>,
    pub after: Vec<String>,
    /// The places of the next move, and then of its alternatives.
    pub children: Vec<usize>,
}

impl Default for Notes {
    fn default() -> Self {
        Notes { tags: Vec::new(), nodes: vec![NotedMove::default()] }
    }
}

impl Notes {
    /// Those of a game that is played today.
    pub fn dated() -> Self {
        Notes { tags: vec![("Date".into(), today())], ..Notes::default() }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| tag.1.as_str())
    }

    pub fn heading(&self) -> Option<String> {
        heading(|name| self.tag(name))
    }

    pub fn set_tag(&mut self, name: &str, value: impl ToString) {
        self.tags.retain(|tag| !tag.0.eq_ignore_ascii_case(name));
        self.tags.push((name.into(), value.to_string()));
    }

    /// Whether the nodes make a tree, as those that come from outside may not.
    pub fn is_tree(&self) -> bool {
        let mut is_child = vec![false; self.nodes.len()];
        let mut children = self.nodes.iter().flat_map(|node| &node.children);
        let mut is_new = |child: usize| {
            is_child.get_mut(child).is_some_and(|is_child| !std::mem::replace(is_child, true))
        };
        is_new(0) && children.all(|&child| is_new(child))
    }

    /// Whether it has anything that a plain list of moves lacks.
    pub fn says_more(&self) -> bool {
        let is_noted = |node: &NotedMove| {
            node.before.len() + node.glyphs.len() + node.after.len() > 0 || node.children.len() > 1
        };
        !self.tags.is_empty() || self.nodes.iter().any(is_noted)
    }

    /// Adds a move after `parent`, as its last alternative. Returns its place.
    pub(super) fn add(&mut self, parent: usize, text: &str) -> usize {
        let place = self.nodes.len();
        self.nodes.push(NotedMove { text: text.into(), ..NotedMove::default() });
        self.nodes[parent].children.push(place);
        place
    }

    /// Whether these moves are one of its lines, to the end.
    pub fn has_line(&self, moves: &[&str]) -> bool {
        // A variation may start with the same move as its line.
        let ends = moves.iter().fold(vec![0], |places, &text| {
            let children = places.into_iter().flat_map(|place| &self.nodes[place].children);
            children.copied().filter(|&child| self.nodes[child].text == text).collect()
        });
        ends.into_iter().any(|place| self.nodes[place].children.is_empty())
    }

    /// Makes these moves the main line. Whatever they replace stays, as a variation.
    pub fn follow(&mut self, moves: &[&str]) {
        let (mut parent, mut place, mut is_changed) = (0, 0, false);
        for &text in moves {
            parent = place;
            let children = &self.nodes[parent].children;
            let known = children.iter().position(|&child| self.nodes[child].text == text);
            let rank = known.unwrap_or(children.len());
            if known.is_none() {
                self.add(parent, text);
            }
            self.nodes[parent].children[..=rank].rotate_right(1);
            (place, is_changed) = (self.nodes[parent].children[0], is_changed || known != Some(0));
        }
        // A variation takes the place of a move, so the last one is repeated in front of the rest.
        if let Some(last) = moves.last().filter(|_| !self.nodes[place].children.is_empty()) {
            let again = self.add(parent, last);
            self.nodes[again].children = std::mem::take(&mut self.nodes[place].children);
            is_changed = true;
        }
        if is_changed {
            self.tags
                .retain(|tag| !ENDING_TAGS.iter().any(|name| name.eq_ignore_ascii_case(&tag.0)));
        }
    }
}
