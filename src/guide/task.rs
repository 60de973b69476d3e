//! What a player is asked to do now, and why.

use super::pieces::described;
use super::turn::Turn;
use crate::bits::Bits;
use crate::decision::Part;
use crate::equipment::arrangement::Piece;
use crate::text::listed;

pub struct Task {
    /// To follow "White to".
    pub what: String,
    /// A clause.
    pub why: Option<String>,
}

pub fn task(turn: &Turn) -> Task {
    let (position, equipment) = (turn.position, turn.equipment());
    let ruleset = position.game().ruleset();
    let question = ruleset.question(position.packed(), turn.chosen());
    let words: Vec<&str> = turn.next_parts().filter_map(word).collect();
    if !turn.is_begun() && turn.moves().len() == 1 && turn.moves()[0].text() == "pass" {
        let cause = ruleset.why_stuck(position.packed()).map(|cause| format!(": {cause}"));
        let why = format!("there is no other move{}", cause.unwrap_or_default());
        return Task { what: "pass".into(), why: Some(why) };
    }
    if let Some(loser) = turn.leaver() {
        let why = format!("{} lost, and the others play on", equipment.party(loser).does("have"));
        return Task { what: "go on".into(), why: Some(why) };
    }
    let mut tasks: Vec<String> = travel(turn).into_iter().chain(placing(turn)).collect();
    if turn.next_parts().any(|part| matches!(part, Part::Pick(..))) {
        tasks.push(match &question.picks[..] {
            picks @ [_, ..] if turn.prompt().is_none() => listed(picks, "or"),
            _ => "choose a marked square".into(),
        });
    }
    let promoted =
        turn.actor().filter(|_| turn.next_parts().any(|it| matches!(it, Part::Become(_))));
    if let Some(piece) = promoted {
        tasks.push(format!("choose what the {} becomes", equipment.kinds[piece.kind].name));
    } else {
        tasks.extend(saying(turn, words));
        tasks.extend(
            (turn.taken > 0 && turn.endings().next().is_some()).then(|| "end the turn".into()),
        );
    }
    if tasks.is_empty() {
        tasks.push("choose".into());
    }
    let ground = question.ground.filter(|_| turn.is_begun() && turn.prompt().is_none());
    let why = compulsion(turn).or(ground.map(|ground| format!("that is because {ground}")));
    Task { what: listed(tasks, "or"), why }
}

fn word(part: &Part) -> Option<&str> {
    if let Part::Word(word) = part { Some(word) } else { None }
}

fn only_captures(turn: &Turn) -> bool {
    turn.moves()
        .iter()
        .all(|legal| legal.parts.get(turn.taken).is_some_and(|it| it.victims().any()))
}

fn travel(turn: &Turn) -> Option<String> {
    let mover = |part: &Part| if let Part::Travel { from, .. } = part { Some(*from) } else { None };
    let pieces: Vec<Piece> = turn.next_parts().filter_map(mover).collect();
    let (first, position) = (*pieces.first()?, turn.position);
    let name = &turn.equipment().kinds[first.kind].name;
    let verb = if only_captures(turn) { "capture" } else { "move" };
    let is_again = position.undo().is_some_and(|before| {
        let moved = |part: &Part| matches!(part, Part::Travel { .. });
        position.last_move().is_some_and(|last| last.parts.iter().any(moved))
            && before.mover() == position.mover()
            && turn.equipment().players.len() > 1
    });
    Some(match turn.actor() {
        _ if !turn.hops.is_empty() => {
            let may_stop = turn.next_parts().any(|part| turn.rest_of(part).is_empty());
            format!("go on with the {name}{}", if may_stop { " or stop there" } else { "" })
        }
        Some(actor) if pieces.iter().all(|it| it.anchor == actor.anchor) => {
            format!("{verb} again with the {name}")
        }
        _ if pieces.iter().all(|it| it.owner != position.mover()) => {
            format!("move {}", described(turn.equipment(), turn.position.mover(), &pieces))
        }
        Some(actor) if pieces.iter().all(|it| it.kind != actor.kind) => {
            format!("move {}", described(turn.equipment(), turn.position.mover(), &pieces))
        }
        Some(_) => format!("{verb} again"),
        None if is_again => format!("{verb} again"),
        None => verb.into(),
    })
}

fn placing(turn: &Turn) -> Option<String> {
    let placed = |part: &Part| if let Part::Place(piece) = part { Some(*piece) } else { None };
    let pieces: Vec<Piece> = turn.next_parts().filter_map(placed).collect();
    let is_like_the_last =
        |it: Piece| pieces.iter().all(|piece| (piece.kind, piece.owner) == (it.kind, it.owner));
    match (pieces.first()?, turn.actor().is_some_and(is_like_the_last)) {
        (first, true) => Some(format!("place another {}", turn.equipment().kinds[first.kind].name)),
        (_, false) => {
            Some(format!("place {}", described(turn.equipment(), turn.position.mover(), &pieces)))
        }
    }
}

fn saying(turn: &Turn, mut words: Vec<&str>) -> Vec<String> {
    words.sort_unstable();
    words.dedup();
    match &words[..] {
        [] => Vec::new(),
        all if all.iter().all(|word| word.parse::<i32>().is_ok()) => {
            let lifts = turn.is_provisional() && turn.equipment().has_stacks;
            vec![if lifts { "choose how many pieces move" } else { "choose a number" }.into()]
        }
        [_, _, _, _, ..] => vec!["choose below".into()],
        _ => {
            let (passes, rest): (Vec<&str>, _) = words.iter().partition(|&&word| word == "pass");
            let quoted = rest.iter().map(|word| format!("“{word}”"));
            let others = (!rest.is_empty()).then(|| format!("choose {}", listed(quoted, "or")));
            others.into_iter().chain(passes.into_iter().map(String::from)).collect()
        }
    }
}

/// The rule that forbids the moves which capture nothing, where only captures are left.
fn compulsion(turn: &Turn) -> Option<String> {
    if turn.is_begun() || !only_captures(turn) {
        return None;
    }
    let is_quiet = |part: &Part| matches!(part, Part::Travel { victims, .. } if victims.is_empty());
    turn.position.refusal_among(is_quiet).map(|reason| format!("other moves are refused: {reason}"))
}
