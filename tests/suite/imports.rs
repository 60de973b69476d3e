//! Imports go one way.
//!
//! An import is any path, in a `use`, in code or in a macro's arguments, outside a module
//! named `tests`. Methods are called without a path, and so are not seen.
//!
//! - Stages import only from those before them in the table of docs/architecture.md, which is read
//!   downwards, and along each row.
//! - The core, and the stages after `rules`, use nothing of `syntax` but its parsers and its formatter.
//! - The stages after `rule_file` use nothing from `syntax` up to it, and only the two modules
//!   that read rules name `rule_file` itself. `analysis` is exempt from this rule and the last.
//! - The modules in one folder make no circle. A subfolder is one node, with all of its files.
//!
//! A folder's `mod.rs` is the parent of the rest, and not a node among them: it may use any of them,
//! and each may use what it defines. A name that it takes from one of them with `use`, public or
//! not, counts as that module's. In the folders above, it is part of its own folder's node. All of
//! this holds for `lib.rs` too.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::iter::Peekable;
use std::path::Path;

use proc_macro2::token_stream::IntoIter;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

/// The segments of a path. Once it is resolved, they are those of a module, from the crate's root.
type Segments = Vec<String>;
type Tokens = Peekable<IntoIter>;

#[derive(Default)]
struct Module {
    paths: Vec<Segments>,
    /// The path behind each name that a `use` brings in.
    names: BTreeMap<String, Segments>,
}

impl Module {
    fn read(&mut self, stream: TokenStream) {
        let tokens = &mut stream.into_iter().peekable();
        while let Some(token) = tokens.next() {
            match token {
                TokenTree::Group(group) => self.read(group.stream()),
                TokenTree::Ident(word) if word == "mod" => {
                    if tokens.next().is_some_and(|name| name.to_string() == "tests") {
                        tokens.next();
                    }
                }
                TokenTree::Ident(word) if word == "use" => self.read_use(Vec::new(), tokens),
                TokenTree::Ident(word) => {
                    let mut path = vec![word.to_string()];
                    while skip_colons(tokens)
                        && let Some(word) = next_word(tokens)
                    {
                        path.push(word);
                    }
                    if path.len() > 1 {
                        self.paths.push(path);
                    }
                }
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
    }

    fn read_use(&mut self, mut path: Segments, tokens: &mut Tokens) {
        let is_list = |token: &TokenTree| matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
        if let Some(TokenTree::Group(list)) = tokens.next_if(is_list) {
            let items = &mut list.stream().into_iter().peekable();
            while items.peek().is_some() {
                self.read_use(path.clone(), items);
                items.find(|token| token.to_string() == ",");
            }
            return;
        }
        path.extend(next_word(tokens).filter(|word| word != "self"));
        if skip_colons(tokens) {
            return self.read_use(path, tokens);
        }
        let alias = next_word(tokens).and_then(|_as| next_word(tokens));
        // In `use x::x`, the first `x` is not the name that is brought in.
        if let Some(name) = alias.or(path.last().cloned()).filter(|name| *name != path[0]) {
            self.names.insert(name, path.clone());
        }
        self.paths.push(path);
    }
}

fn next_word(tokens: &mut Tokens) -> Option<String> {
    tokens.next_if(|token| matches!(token, TokenTree::Ident(_))).map(|word| word.to_string())
}

fn skip_colons(tokens: &mut Tokens) -> bool {
    let starts = |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ':' && mark.spacing() == Spacing::Joint);
    tokens.next_if(starts).is_some() && tokens.next_if(|token| token.to_string() == ":").is_some()
}

struct Crate(BTreeMap<Segments, Module>);

impl Crate {
    /// From each file's path within `src`, and its text.
    fn new<T: AsRef<str>>(files: &[(T, T)]) -> Self {
        let module = |(file, text): &(T, T)| {
            let segments = file.as_ref().trim_end_matches(".rs").split(['/', '\\']);
            let mut module = Module::default();
            module.read(text.as_ref().parse().unwrap());
            (
                segments.filter(|name| !["mod", "lib"].contains(name)).map(String::from).collect(),
                module,
            )
        };
        Crate(files.iter().map(module).collect())
    }

    fn child(&self, parent: &[String], name: &str) -> Option<Segments> {
        Some([parent, &[name.into()]].concat()).filter(|child| self.0.contains_key(child))
    }

    /// The last module along a path that is written in `home`.
    fn resolve(&self, home: &[String], path: &[String]) -> Segments {
        let mut at = home.to_vec();
        for (index, segment) in path.iter().enumerate() {
            if segment == "crate" {
                at.clear();
            } else if segment == "super" {
                at.pop();
            } else if let Some(child) = self.child(&at, segment) {
                at = child;
            } else {
                let behind = self.0[&at]
                    .names
                    .get(segment)
                    .map(|behind| [behind, &path[index + 1..]].concat());
                let target = behind.map(|behind| self.resolve(&at, &behind));
                // To use what a module passes on from outside itself is still to depend on it.
                return target.filter(|target| index == 0 || target.starts_with(&at)).unwrap_or(at);
            }
        }
        at
    }

    fn imports(&self) -> BTreeSet<(&Segments, Segments)> {
        let paths = self
            .0
            .iter()
            .flat_map(|(home, module)| module.paths.iter().map(move |path| (home, path)));
        paths.map(|(home, path)| (home, self.resolve(home, path))).collect()
    }

    fn faults(&self, stages: &[&str]) -> Vec<String> {
        let stage = |module: &[String]| stages.iter().position(|stage| is_within(module, stage));
        let is_above_stages = |module: &[String]| {
            self.0.keys().any(|other| other.starts_with(module) && stage(other).is_some())
        };
        let mut faults: Vec<String> = (self.0.keys().filter(|module| !is_above_stages(module)))
            .map(|module| format!("{} is in no stage of docs/architecture.md", module.join("/")))
            .collect();
        let mut siblings = Siblings::new();
        for (from, to) in self.imports() {
            let import = format!("{} imports {}", from.join("/"), to.join("/"));
            if stage(from).is_some() && stage(from) < stage(&to) {
                faults.push(format!("{import}, which is a later stage"));
            }
            // Its subject is the language itself.
            let is_behind_ruleset = is_within(from, "analysis");
            let is_lowered =
                is_within(from, "rules/core") || stage(from) > stage(&["rules".into()]);
            let is_parser =
                to == ["syntax"] || to == ["syntax", "betza"] || to == ["syntax", "format"];
            if is_lowered && is_within(&to, "syntax") && !is_parser && !is_behind_ruleset {
                faults.push(format!("{import}, which is only for lowering"));
            }
            let language = stage(&["syntax".into()])..=stage(&["rule_file".into()]);
            let reads_rules = ["game/loader", "cli/piece"].iter().any(|it| is_within(from, it));
            if stage(from) > *language.end()
                && language.contains(&stage(&to))
                && !is_behind_ruleset
                && !(reads_rules && is_within(&to, "rule_file"))
            {
                faults.push(format!("{import}, which is behind the ruleset"));
            }
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            // At the top, the order of the stages leaves no room for a circle.
            if shared > 0
                && let (Some(from_node), Some(to_node)) = (from.get(..=shared), to.get(..=shared))
            {
                siblings
                    .entry(from_node.join("/"))
                    .or_default()
                    .entry(to_node.join("/"))
                    .or_insert(import);
            }
        }
        faults.extend(circles(&siblings));
        faults
    }
}

fn is_within(module: &[String], folder: &str) -> bool {
    Path::new(&module.join("/")).starts_with(folder)
}

/// From each node to those that it imports, with one import that shows it.
type Siblings = BTreeMap<String, BTreeMap<String, String>>;

/// The shortest circle through each edge that is on one.
fn circles(siblings: &Siblings) -> BTreeSet<String> {
    let shortest = |from: &String, to: &String| {
        let (mut routes, mut seen) = (VecDeque::from([vec![to]]), BTreeSet::from([to]));
        while let Some(mut route) = routes.pop_front() {
            let end = route[route.len() - 1];
            if end == from {
                let least = (0..route.len()).min_by_key(|&index| route[index])?;
                route.rotate_left(least);
                route.push(route[0]);
                let imports = route.windows(2).map(|pair| &siblings[pair[0]][pair[1]]);
                return Some(
                    imports.fold("a circle:".to_owned(), |text, import| text + "\n    " + import),
                );
            }
            let next = siblings.get(end).into_iter().flat_map(BTreeMap::keys);
            routes.extend(
                next.filter(|next| seen.insert(next)).map(|next| [&route[..], &[next]].concat()),
            );
        }
        None
    };
    let edges = siblings.iter().flat_map(|(from, next)| next.keys().map(move |to| (from, to)));
    edges.filter_map(|(from, to)| shortest(from, to)).collect()
}

#[test]
fn imports_go_one_way() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Stage"));
    let cells = rows.map_while(|row| row.split('|').nth(1));
    let stages: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let file = |entry: walkdir::Result<walkdir::DirEntry>| {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(root.join("src")).unwrap().to_str().unwrap().to_owned();
        let is_test = name.split(['/', '\\', '.']).any(|part| part == "tests");
        let is_module = name.ends_with(".rs") && name != "main.rs" && !is_test;
        is_module.then(|| (name, fs::read_to_string(&path).unwrap()))
    };
    let files: Vec<_> =
        walkdir::WalkDir::new(root.join("src")).into_iter().filter_map(file).collect();
    let faults = Crate::new(&files).faults(&stages);
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn each_kind_of_wrong_import_is_found() {
    let files = [
        ("lib.rs", "pub use game::Game;"),
        ("stray.rs", ""),
        ("syntax/mod.rs", "fn f() { matches!(x, crate::Game { .. }) }"),
        ("syntax/ast.rs", "// crate::game::Game\nmod tests { use crate::game; }"),
        ("rules/mod.rs", "use b::B;"),
        ("rules/a.rs", "use super::{B as Bee, Rules};"),
        ("rules/b/mod.rs", ""),
        ("rules/b/c.rs", "use crate::{rules::{self}}; fn f() { rules::a::f() }"),
        ("rule_file.rs", "use crate::syntax::{ast::*, parse};"),
        ("game.rs", "use crate::{rule_file::RuleFile, rules::Rules};"),
        ("game/loader.rs", "use crate::rule_file::RuleFile;"),
    ];
    assert_eq!(
        Crate::new(&files).faults(&["syntax", "rules", "rule_file", "game"]),
        [
            "stray is in no stage of docs/architecture.md",
            "game imports rule_file, which is behind the ruleset",
            "game imports rules, which is behind the ruleset",
            "rule_file imports syntax/ast, which is only for lowering",
            "syntax imports game, which is a later stage",
            "a circle:\n    rules/a imports rules/b\n    rules/b/c imports rules/a",
        ]
    );
}
