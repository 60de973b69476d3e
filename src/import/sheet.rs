//! A rule file as a list of statements, which can be written whole or as its difference from another.

/// The paragraphs of a file, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Board,
    Zones,
    Pieces,
    Setup,
    Counters,
    Definitions,
    Turn,
    Ends,
}

/// How a variant does without a statement of its base.
#[derive(Clone, Debug, PartialEq)]
pub enum Undo {
    Drop,
    /// By this statement.
    With(String),
    /// By the turn that it would have without saying.
    UsualTurn,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub part: Part,
    /// What it declares.
    pub name: String,
    /// That of an end rule lacks its name.
    pub text: String,
    pub undo: Undo,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    statements: Vec<Statement>,
    pub usual_turn: String,
}

const WIDTH: usize = 100;

/// `head { a; b }`, with each on a line of its own if that is long.
pub fn block(head: &str, lines: &[String]) -> String {
    let head = if head.is_empty() { "{".into() } else { format!("{head} {{") };
    let short = format!("{head} {} }}", lines.join("; "));
    match lines {
        [] => format!("{head} }}"),
        _ if short.len() <= 72 && !short.contains('\n') => short,
        _ => format!("{head}\n  {}\n}}", lines.join("\n").replace('\n', "\n  ")),
    }
}

impl Sheet {
    /// Adds something that `drop NAME` removes, unless it is there already.
    pub fn declare(&mut self, part: Part, name: &str, text: String) {
        self.state(part, name, text, Undo::Drop);
    }

    pub fn state(&mut self, part: Part, name: &str, text: String, undo: Undo) {
        if self.get(name).is_none() {
            self.statements.push(Statement { part, name: name.into(), text, undo });
        }
    }

    pub fn get(&self, name: &str) -> Option<&Statement> {
        self.statements.iter().find(|statement| statement.name == name)
    }

    pub fn ends(&self) -> impl Iterator<Item = &Statement> {
        self.statements.iter().filter(|statement| statement.part == Part::Ends)
    }

    pub fn whole(&self) -> String {
        self.over(&Sheet::default(), &[])
    }

    /// What a file must say that extends `base`. It also drops `prose`.
    pub fn over(&self, base: &Sheet, prose: &[&str]) -> String {
        let mut drops: Vec<&str> = prose.to_vec();
        let mut lines: Vec<(Part, String)> = Vec::new();
        for (at, new) in self.statements.iter().enumerate() {
            let old = base.get(&new.name);
            if old == Some(new) {
                continue;
            }
            let is_inherited =
                |later: &&Statement| later.part == Part::Ends && base.get(&later.name).is_some();
            let later = self.statements[at..].iter().find(is_inherited).filter(|_| old.is_none());
            lines.push((
                new.part,
                match (new.part, later) {
                    (Part::Ends, Some(later)) => {
                        ending(&format!("{} before {}", new.name, later.name), &new.text)
                    }
                    (Part::Ends, None) => ending(&new.name, &new.text),
                    _ => new.text.clone(),
                },
            ));
        }
        for old in base.statements.iter().filter(|old| self.get(&old.name).is_none()) {
            match &old.undo {
                Undo::Drop => drops.push(&old.name),
                Undo::With(text) => lines.push((old.part, text.clone())),
                Undo::UsualTurn => lines.push((old.part, self.usual_turn.clone())),
            }
        }
        lines.sort_by_key(|(part, _)| *part);
        let paragraph = |part: &[(Part, String)]| {
            part.iter().map(|(_, text)| format!("{text}\n")).collect::<String>()
        };
        let mut paragraphs: Vec<String> =
            lines.chunk_by(|a, b| a.0 == b.0).map(paragraph).collect();
        if !drops.is_empty() {
            let rows = drops.chunks(5).map(|row| format!("drop {}\n", row.join("; drop ")));
            paragraphs.push(rows.collect());
        }
        paragraphs.join("\n")
    }
}

fn ending(label: &str, rule: &str) -> String {
    match rule.split_once(" because ") {
        Some((rule, reason)) if label.len() + rule.len() + reason.len() + 11 > WIDTH => {
            format!("{label}: {rule}\n  because {reason}")
        }
        _ => format!("{label}: {rule}"),
    }
}

/// A step that is any one of `ways`.
pub fn either(ways: Vec<String>) -> String {
    if ways.len() == 1 { ways.concat() } else { format!("either {}", ways.join(" or ")) }
}
