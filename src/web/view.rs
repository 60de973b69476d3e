//! All that the page needs to show a position and offer its moves.

use serde::Deserialize;

use super::replies::{self, Held, Played, View};
use super::scenery::scenery;
use super::scenes::Stage;
use super::session::{MOST_MOVES, Replay, Session};
use super::settings::settings;
use super::steps::steps;
use super::{Reply, Service};
use crate::bits::{Bits, CellSet};
use crate::decision::Judging;
use crate::english::{self, sentence};
use crate::guide::{self, Signs, Turn};
use crate::render::svg::{Figure, Painter};
use crate::render::text::contents::Contents;
use crate::render::text::{Labels, Tally};
use crate::{Error, Notation};

#[derive(Deserialize)]
pub struct Request {
    table: Session,
    #[serde(default)]
    flipped: bool,
    /// The key of the scenery that the page has already.
    scenery: Option<String>,
    #[serde(default)]
    is_arranging: bool,
    #[serde(default)]
    is_algebraic: bool,
    /// The first move of each other line, after its place.
    #[serde(default)]
    branches: Vec<(usize, String)>,
}

pub fn view(service: &Service, request: Request) -> Reply<View> {
    shown(&request.table.replay(service)?, &request)
}

fn shown(replay: &Replay, request: &Request) -> Reply<View> {
    let (position, game) = (replay.position(), &replay.opened.game);
    let (equipment, painter) =
        (game.equipment(), Painter::for_page(game, request.flipped, "board"));
    let (turn, stage) =
        (Turn::new(position, &request.table.begun)?, Stage { equipment, painter: &painter });
    let key = format!("{}-{}", replay.opened.stamp, request.flipped);
    let contents = Contents::new(equipment, &turn.board, Labels::Clearest);
    let words = |cell| Some((equipment.board.name(cell), contents.words(cell)?));
    let marks = position.marks();
    let attacked = if turn.is_begun() { CellSet::EMPTY } else { marks.attacked };
    let unseen = painter
        .bitmaps
        .remedy
        .iter()
        .map(|remedy| format!("The author's art is not shown: {remedy}."));
    let (recent, is_choice) = (stage.recent(&turn)?, position.is_choice()?);
    let task = is_choice.then(|| guide::task(&turn));
    Ok(View {
        scenery: (request.scenery.as_ref() != Some(&key))
            .then(|| scenery(&painter, equipment, key)),
        position: position.to_string(),
        cursor: replay.cursor,
        history: history(replay, request.is_algebraic)?,
        branches: branches(replay, request),
        most_moves: MOST_MOVES,
        fault: replay.fault.clone(),
        warnings: position
            .warnings()
            .iter()
            .map(|it| sentence(&it.message()))
            .chain(unseen)
            .collect(),
        mover: position.mover(),
        is_chance: position.is_chance(),
        check: marks.checked.any(),
        result: position.outcome()?.map(|outcome| outcome.summary().to_owned()),
        under: painter.marks_under(recent.squares, marks.checked).into_string(),
        picture: stage.picture(&turn.board, attacked),
        story: recent.story,
        trail: recent.trail,
        happened: recent.sentences,
        decisive: equipment.board.names(position.decisive()? & painter.shown),
        perils: guide::peril(&turn, attacked),
        contents: equipment.board.cells.cells().filter_map(words).collect(),
        tallies: turn.tallies()?.into_iter().map(tally).collect(),
        taken: if turn.is_begun() { request.table.begun.len() } else { 0 },
        reason: task.as_ref().and_then(|task| task.why.as_deref()).map(sentence),
        task: task.map_or("throw".into(), |task| task.what),
        prompt: turn.prompt(),
        steps: if is_choice { steps(&turn, &stage)? } else { Vec::new() },
        settings: request.is_arranging.then(|| settings(position)),
    })
}

fn history(replay: &Replay, is_algebraic: bool) -> Result<Vec<Played>, Error> {
    let mut history = Vec::new();
    for (before, after) in replay.line.iter().zip(&replay.line[1..]) {
        let Some(last) = after.last_move() else { continue };
        let (text, opened) = (last.to_string(), &replay.opened);
        let shown =
            if is_algebraic { opened.algebraic(before, last, after)? } else { text.clone() };
        // Algebraic notation has signs of its own.
        let signs = (shown == text).then(|| opened.signs(before, &text, after)).transpose()?;
        history.push(Played {
            mover: before.mover(),
            text,
            written: shown,
            is_throw: last.is_throw(),
            signs: signs.map(written).unwrap_or_default(),
        });
    }
    Ok(history)
}

/// Those that are legal.
fn branches(replay: &Replay, request: &Request) -> Vec<(usize, String, String)> {
    let written = |(place, text): &(usize, String)| {
        let before = replay.line.get(*place)?;
        let legal = before.move_spelt(text, Judging::TIMELESS).ok()??;
        Some((*place, text.clone(), before.write_move(&legal, Notation::Algebraic).ok()?))
    };
    request.branches.iter().filter(|_| request.is_algebraic).filter_map(written).collect()
}

fn written(Signs { captures, castles, checks, mates }: Signs) -> Vec<(String, String)> {
    let count = if captures > 1 { captures.to_string() } else { String::new() };
    let signs = [
        (castles, "0-0".into(), "castles".into()),
        (
            captures > 0,
            format!("×{count}"),
            format!("captures {}", english::number(captures as i32)),
        ),
        (checks && !mates, "+".into(), "check".into()),
        (mates, "#".into(), "checkmate".into()),
    ];
    signs.into_iter().filter(|it| it.0).map(|(_, sign, meaning)| (sign, meaning)).collect()
}

fn tally(Tally { owner, held, notes, dice, .. }: Tally) -> replies::Tally {
    let counted =
        |(kind, count)| Held { figure: Figure::new(kind, owner.unwrap_or_default()).name(), count };
    replies::Tally {
        owner,
        held: held.into_iter().map(counted).collect(),
        notes: [notes, dice].concat(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::ruleset::tests::Race;
    use crate::web::cache::Opened;

    #[test]
    fn a_game_with_no_rule_file_is_shown() {
        let game = Race::game(Some(1));
        let line = vec![game.start(), game.start().play_text("gate-lane").unwrap()];
        let opened = Opened::new(game, String::new()).into();
        let request =
            serde_json::from_value(json!({ "table": { "source": { "game": "" } } })).unwrap();
        let Ok(view) = shown(&Replay { opened, line, cursor: 1, fault: None }, &request) else {
            panic!("it was refused")
        };
        let view = json!(view);
        assert_eq!(view["trail"]["routes"], json!([["gate", "lane"]]));
        assert_eq!(view["picture"]["pieces"][0]["at"], "lane");
        assert_eq!(
            [&view["steps"][0]["from"], &view["steps"][0]["to"], &view["steps"][1]["completes"]],
            ["ford", "wood", "throw"]
        );
    }
}
