//! What a game says of itself, and its rules in words.

/// The option that picks one of the games in a file that has several.
pub const VARIANT: &str = "variant";

/// What a rule sheet says first of a piece that has no way of moving.
pub const STILL: &str = "it has no moves of its own";

/// Games in one language write their moves and positions alike.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Language {
    #[default]
    Gambol,
    Zillions,
}

#[derive(Debug, Default)]
pub struct Profile {
    pub title: String,
    pub language: Language,
    /// The values that [`VARIANT`] can have, if the file has several games.
    pub variants: Vec<String>,
    /// The author's paragraphs.
    pub history: Vec<String>,
    pub strategy: Vec<String>,
    pub author: Option<String>,
    pub credit: Option<String>,
    /// What lists put it under.
    pub family: Option<String>,
    /// Each option's name and value.
    pub options: Vec<(String, String)>,
    /// The statements that decide play, in a fixed order and spelling. The fingerprint is made from
    /// them, so two games that play differently must differ here.
    pub normal_form: Vec<String>,
    /// Folded: what a move may say under any options, beside the names of squares and kinds.
    pub words: Vec<String>,
    /// Each as the file has it, with its name.
    pub end_rules: Vec<String>,
    /// So many of those, at the end, are the language's own and are not written in the file.
    pub usual_ends: usize,
    pub sheet: Sheet,
}

/// The rules in plain words, with the options filled in.
#[derive(Debug, Default)]
pub struct Sheet {
    pub board: Vec<Item>,
    pub setup: Vec<Item>,
    /// By kind: all but the terms of its moves.
    pub pieces: Vec<Vec<Item>>,
    pub turn: Vec<Item>,
    /// The definitions that are too long to be written out where they are used.
    pub terms: Vec<Item>,
    /// Whole sentences, in the order in which they are tried.
    pub ends: Vec<String>,
}

/// A sentence without its capital and its full stop, or the heading of a list.
#[derive(Clone, Debug)]
pub struct Item {
    pub text: String,
    pub items: Vec<Item>,
    /// The items follow one another, and are not alternatives or parts.
    pub in_order: bool,
}

impl Item {
    pub fn new(text: String) -> Self {
        Item { text, items: Vec::new(), in_order: false }
    }

    pub fn list(heading: &str, items: Vec<Item>, in_order: bool) -> Self {
        Item { text: heading.into(), items, in_order }
    }

    /// Some steps under a heading such as "if you wish", which a single one just follows.
    pub fn headed(heading: &str, mut steps: Vec<Item>) -> Self {
        match steps.pop() {
            None => Item::new(format!("{heading}, do nothing")),
            // Run together, two conditions would leave it unclear which one an "otherwise" answers.
            Some(only) if steps.is_empty() && only.text.starts_with("if ") => {
                Item::list(heading, vec![only], false)
            }
            Some(only) if steps.is_empty() => {
                Item { text: format!("{heading}, {}", only.text), ..only }
            }
            Some(last) => Item::list(heading, steps.into_iter().chain([last]).collect(), true),
        }
    }

    /// Steps or alternatives, as part of one sentence.
    pub fn in_a_line(items: &[Item], in_order: bool) -> String {
        let line = |item: &Item| match item.items[..] {
            [] => item.text.clone(),
            _ => format!("{} ({})", item.text, Item::in_a_line(&item.items, item.in_order)),
        };
        items.iter().map(line).collect::<Vec<_>>().join(if in_order { ", then " } else { ", or " })
    }
}
