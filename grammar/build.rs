//! Writes game.pest out as data, for `shape::of`.

use std::path::Path;
use std::{env, fs, io};

use pest_meta::ast::{Expr, RuleType};
use pest_meta::parser::{self, Rule};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=game.pest");
    let grammar = fs::read_to_string("game.pest")?;
    // pest_derive reports a fault in the grammar better than this could.
    let rules = parser::parse(Rule::grammar_rules, &grammar).ok();
    let rules = rules.and_then(|pairs| parser::consume_rules(pairs).ok()).unwrap_or_default();
    let arm = |rule: &pest_meta::ast::Rule| {
        let sort = match rule.ty {
            RuleType::Silent => "Silent",
            RuleType::Atomic => "Token",
            RuleType::Normal => "Node",
            other => panic!("{other:?} rules have no shape yet"),
        };
        format!("Rule::r#{0} => ({0:?}, Sort::{sort}, &{1}),\n", rule.name, shape(&rule.expr))
    };
    let arms: String = rules.iter().map(arm).collect();
    let code = format!("match rule {{ Rule::EOI => (\"EOI\", Sort::Node, &End),\n{arms} }}");
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("shapes.rs"), code)
}

fn shape(expr: &Expr) -> String {
    match expr {
        Expr::Str(text) => format!("Text({text:?})"),
        Expr::Insens(text) => format!("AnyCase({text:?})"),
        Expr::Ident(name) => named(name),
        Expr::PosPred(inner) => format!("Ahead(&{})", shape(inner)),
        Expr::NegPred(inner) => format!("NotAhead(&{})", shape(inner)),
        Expr::Seq(first, second) => format!("Then(&{}, &{})", shape(first), shape(second)),
        Expr::Choice(first, second) => format!("Or(&{}, &{})", shape(first), shape(second)),
        Expr::Opt(inner) => format!("Optional(&{})", shape(inner)),
        Expr::Rep(inner) => format!("Repeated(&{})", shape(inner)),
        Expr::RepOnce(inner) => format!("Then(&{0}, &Repeated(&{0}))", shape(inner)),
        Expr::Push(inner) if **inner == Expr::Str(String::new()) => "Mark".into(),
        other => panic!("{other:?} has no shape yet"),
    }
}

fn named(name: &str) -> String {
    let class = match name {
        "SOI" => return "Text(\"\")".into(),
        "EOI" => return "End".into(),
        "DROP" => return "Unmark".into(),
        "NEWLINE" => return "Text(\"\\n\")".into(),
        "ANY" => "|_| true".into(),
        "ASCII_DIGIT" => "|it| it.is_ascii_digit()".into(),
        "ASCII_ALPHA" => "|it| it.is_ascii_alphabetic()".into(),
        "ASCII_ALPHA_LOWER" => "|it| it.is_ascii_lowercase()".into(),
        "ASCII_ALPHA_UPPER" => "|it| it.is_ascii_uppercase()".into(),
        "ALPHABETIC" | "MARK" | "SPACE_SEPARATOR" => format!("pest::unicode::{name}"),
        _ => return format!("Call(Rule::r#{name})"),
    };
    format!("Letter({class})")
}
