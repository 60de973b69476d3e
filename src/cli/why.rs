//! `gambol why`

use anstyle::{AnsiColor, Style};
use clap::Args;
use serde_json::{Value as Json, json};

use super::arguments::{Start, Written};
use super::eval::{seen_json, tree};
use super::output::{Done, Output};
use crate::Game;
use crate::ruleset::trace::{Step, Trace, Value, without_repeats};
use crate::text::{self, counted, printable, wrapped};

const PLACE: Style = AnsiColor::Blue.on_default();
const RULE: Style = Style::new().bold();
const REFUSAL: Style = AnsiColor::Red.on_default().bold();

#[derive(Args)]
#[command(after_help = "Examples:
  gambol why elephant-hunt a1a3
  gambol why chess --moves 'f2f3 e7e5 g2g4 d8h4'")]
pub struct Arguments {
    #[command(flatten)]
    start: Start,

    /// A move, legal or not. With none, it says why the game is or is not over
    #[arg(value_name = "MOVE")]
    typed: Option<String>,

    #[command(flatten)]
    written: Written,

    /// Show all that every step saw, and not only those that refuse
    #[arg(long)]
    values: bool,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let notation = arguments.written.notation;
    let position = arguments.start.position_as(notation)?;
    let explanation = match &arguments.typed {
        Some(typed) => position.why(typed, notation)?,
        None => position.why_over()?,
    };
    let (game, trace) = (position.game(), &explanation.trace);
    let picture = match (&explanation.played, &arguments.typed) {
        (Some(played), _) => position.followed_by(played).drawn(out.colour),
        (None, Some(_)) => position.drawn_with(explanation.refused_squares(), out.colour),
        (None, None) => position.drawn_with(position.decisive()?, out.colour),
    };
    let steps = |steps: &[Step]| steps.iter().map(|step| step_json(game, step)).collect::<Vec<_>>();
    let json = json!({
        "verdict": explanation.verdict,
        "move": explanation.played.as_ref().map(|played| played.text()),
        "over": position.outcome()?.is_some(),
        "steps": steps(&trace.steps),
        "ways": trace.ways.iter().map(|way| steps(way)).collect::<Vec<_>>(),
    });
    let story = story(game, trace, arguments.values || arguments.typed.is_none());
    out.result(&json, &format!("{picture}\n{}\n\n{story}", wrapped("", &explanation.verdict)))
}

fn story(game: &Game, trace: &Trace, shows_all: bool) -> String {
    let told = |steps: &[Step]| {
        steps.iter().flat_map(|step| lines(game, step, shows_all)).collect::<Vec<_>>()
    };
    let mut all = told(&trace.steps);
    for (number, way) in (1..).zip(&trace.ways) {
        let gap = if all.is_empty() { "" } else { "\n" };
        all.push(format!("{gap}{RULE}Way {number}{RULE:#}"));
        all.extend(told(way));
    }
    if trace.more_ways > 0 {
        all.push(format!("\nAt least {} failed too.", counted(trace.more_ways, "more way")));
    }
    all.join("\n")
}

fn lines(game: &Game, step: &Step, shows_all: bool) -> Vec<String> {
    let board = &game.equipment().board;
    let mut lines = vec![match step.span.map(|span| game.ruleset().sources().locate(span)) {
        Some((file, line, _)) => {
            format!("{PLACE}{}:{line}:{PLACE:#} {RULE}{}{RULE:#}", printable(file), step.title)
        }
        None => format!("({})", step.title),
    }];
    for seen in &without_repeats(&step.seen) {
        if shows_all || step.refusal.is_some() {
            lines.extend(tree(board, seen, 2));
        } else if let Value::Test(_) = seen.value {
            // A test that let the move through is told in one line.
            let parts = text::listed(
                seen.parts
                    .iter()
                    .filter(|part| !matches!(part.value, Value::Named(_)))
                    .map(|part| part.equation(board)),
                "and",
            );
            let why = if parts.is_empty() { parts } else { format!(", as {parts}") };
            lines.push(format!("    {}{why}", seen.equation(board)));
        }
    }
    lines.extend(step.notes.iter().map(|note| format!("  > {note}")));
    lines.extend(step.refusal.iter().map(|reason| format!("  {REFUSAL}! {reason}{REFUSAL:#}")));
    lines
}

fn step_json(game: &Game, step: &Step) -> Json {
    let (board, place) =
        (&game.equipment().board, step.span.map(|span| game.ruleset().sources().locate(span)));
    json!({
        "file": place.map(|it| it.0),
        "line": place.map(|it| it.1),
        "column": place.map(|it| it.2),
        "text": step.title,
        "values": step.seen.iter().map(|seen| seen_json(board, seen)).collect::<Vec<_>>(),
        "notes": step.notes,
        "refusal": step.refusal,
        "squares": board.names(step.squares),
    })
}
