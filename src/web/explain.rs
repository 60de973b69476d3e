//! Answers a player's questions: about a piece, a refused click, attacks and options.

use serde::Deserialize;

use super::cache::Source;
use super::refusal::Refusal;
use super::replies::{GameOption, Objection, Portrait, Threats};
use super::session::{Moment, Session, square};
use super::{Reply, Service};
use crate::english::sentence;
use crate::guide::{self, Turn};
use crate::render::svg::{Figure, Painter};
use crate::ruleset::{Item, VARIANT};
use crate::text::listed;

/// Of the pieces under attack, only so many are named.
const MOST_NAMED: usize = 6;

#[derive(Deserialize)]
pub struct About {
    table: Session,
    square: String,
    #[serde(default)]
    flipped: bool,
}

pub fn portrait(service: &Service, request: About) -> Reply<Portrait> {
    let position = request.table.position(service)?;
    let (turn, game) = (Turn::new(&position, &request.table.begun)?, position.game());
    let equipment = game.equipment();
    let piece = turn.board.piece_at(equipment, square(equipment, &request.square)?);
    let piece = *piece.ok_or_else(|| Refusal::invalid("no piece is there"))?;
    let guide::Portrait { rules, reach } = guide::portrait(&turn, piece)?;
    // Diagrams are of the first player's piece, so they are turned for one that faces it.
    let facing =
        |owner: usize| equipment.players.get(owner).and_then(|seat| seat.facing).map(|it| it.0);
    let is_opposed =
        facing(piece.owner).zip(facing(0)).is_some_and(|(own, first)| own == (-first.0, -first.1));
    let painter = Painter::new(game, request.flipped != is_opposed, "board");
    let shown = painter.shown;
    let diagrams =
        painter.card(Figure::new(piece.kind, piece.owner), &game.ruleset().diagrams(piece.kind));
    Ok(Portrait {
        rules: rules.into_iter().map(|item| Item::in_a_line(&[item], true)).collect(),
        diagrams: diagrams.into_string(),
        reach: equipment.board.names(reach & shown),
    })
}

/// A click or a drag that took no step.
#[derive(Deserialize)]
pub struct Attempt {
    from: Option<String>,
    to: Option<String>,
    /// The figure that is being placed, if one has been taken from a hand.
    placed: Option<String>,
}

impl Attempt {
    /// The turn so far and then this, as it would be typed.
    pub fn text(&self, turn: &Turn) -> Result<String, Refusal> {
        let equipment = turn.position.game().equipment();
        let cell =
            |name: &Option<String>| name.as_ref().map(|it| square(equipment, it)).transpose();
        let placed = self.placed.as_ref().and_then(|name| Figure::named(equipment, name));
        Ok(turn.attempted((cell(&self.from)?, cell(&self.to)?), placed.map(|it| it.kind)))
    }
}

#[derive(Deserialize)]
pub struct Miss {
    table: Session,
    #[serde(flatten)]
    attempt: Attempt,
}

pub fn objection(service: &Service, Miss { table, attempt }: Miss) -> Reply<Objection> {
    let position = table.position(service)?;
    let (turn, equipment) = (Turn::new(&position, &table.begun)?, position.game().equipment());
    let cause = turn.objection(&attempt.text(&turn)?)?;
    let starts_with_square = |cause: &str| {
        cause.split(' ').next().is_some_and(|word| equipment.board.named(word).is_some())
    };
    let reason = cause.map(|it| if starts_with_square(&it) { it + "." } else { sentence(&it) });
    Ok(Objection { reason })
}

pub fn threats(service: &Service, Moment { table }: Moment) -> Reply<Threats> {
    let position = table.position(service)?;
    let (turn, equipment) = (Turn::new(&position, &table.begun)?, position.game().equipment());
    let (all, is_cut) = guide::threats(&turn)?;
    let name = |cell| equipment.board.name(cell);
    let mut victims: Vec<_> = all.iter().map(|threat| threat.victim).collect();
    victims.sort_by_key(|piece| (piece.owner, piece.anchor));
    victims.dedup();
    let named = victims.iter().take(MOST_NAMED).map(|piece| equipment.piece_on(piece));
    let more = (victims.len() > MOST_NAMED).then(|| format!("{} more", victims.len() - MOST_NAMED));
    let found = match victims.is_empty() {
        true => "No piece could be taken in one turn.".into(),
        false => format!("Under attack: {}.", listed(named.chain(more), "and")),
    };
    let caveat = if is_cut { " Long turns were not followed to their ends." } else { "" };
    Ok(Threats {
        threats: all.iter().map(|it| (name(it.victim.anchor), it.attacker.map(name))).collect(),
        words: found + caveat,
    })
}

pub fn options(service: &Service, source: Source) -> Reply<Vec<GameOption>> {
    let opened = service.cache.open(&service.folder, &source)?;
    let profile = opened.game.profile();
    let own =
        profile.options.iter().filter(|(name, _)| name != VARIANT || profile.variants.is_empty());
    let usual = (!source.options.is_empty())
        .then(|| {
            Source { options: Default::default(), ..source.clone() }.load(&service.folder).ok()
        })
        .flatten();
    let usual = &usual.as_ref().unwrap_or(&opened.game).profile().options;
    let option = |(name, value): &(String, String)| {
        let with = |other: &str| {
            let mut source = source.clone();
            source.options.insert(name.clone(), other.into());
            source.load(&service.folder).ok()
        };
        let (sort, about) = guide::explain_option(&opened.game, value, &with);
        GameOption {
            name: name.clone(),
            value: value.clone(),
            usual: usual.iter().find(|it| it.0 == *name).map_or(value, |it| &it.1).clone(),
            sort,
            about,
        }
    };
    Ok(own.map(option).collect())
}
