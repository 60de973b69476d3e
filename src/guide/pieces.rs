//! What there is to say of one piece on the board.

use super::threats::reach;
use super::turn::Turn;
use crate::author::piece_items;
use crate::bits::{Bits, CellSet};
use crate::english::{self, sentence};
use crate::equipment::arrangement::Piece;
use crate::equipment::{Equipment, KindId, Player};
use crate::ruleset::{Item, STILL};
use crate::{Error, Game};

/// A turn that takes more letters than this to tell, or that names its own variables, is left to the rule sheet.
const LONGEST_TURN: usize = 200;
const MOST_ENDS: usize = 2;

pub struct Portrait {
    /// How it moves, and its other rules, in sentences.
    pub rules: Vec<Item>,
    /// Where it could go, if it were its owner's turn.
    pub reach: CellSet,
}

pub fn portrait(turn: &Turn, piece: Piece) -> Result<Portrait, Error> {
    Ok(Portrait { rules: rules(turn.position.game(), piece.kind), reach: reach(turn, piece)? })
}

/// Its own rules, and the author's sentences that name it, or else the turn, which may do more with it.
fn rules(game: &Game, kind: KindId) -> Vec<Item> {
    let name = game.equipment().kinds[kind].name.to_lowercase();
    let forms = [english::plural(&name), name];
    let names_it = |said: &String| {
        let lower = said.to_lowercase();
        lower.split(|it: char| !it.is_alphanumeric()).any(|word| forms.iter().any(|it| it == word))
    };
    let (mut own, is_still) = (piece_items(game, kind), game.ruleset().moves(kind).is_empty());
    // That it has no moves of its own would read as if it never moved.
    own.retain(|item| item.text != sentence(STILL));
    let mut more: Vec<String> = authors_sentences(game).into_iter().filter(names_it).collect();
    if more.is_empty() {
        // The turn's one step follows the line that says who starts.
        let step = game.profile().sheet.turn.get(1).filter(|_| is_still);
        more.extend(turn_in_brief(game).or(step.map(|it| sentence(&it.text))));
    }
    let more = more.into_iter().map(Item::new).collect();
    let all = if is_still { [more, own] } else { [own, more] }.concat();
    if all.is_empty() { vec![Item::new(sentence(STILL))] } else { all }
}

/// The steps of a turn, if it has several.
fn turn_in_brief(game: &Game) -> Option<String> {
    let steps = game.profile().sheet.turn.iter().find(|item| !item.items.is_empty())?;
    let line = Item::in_a_line(&steps.items, steps.in_order);
    Some(match line.chars().count() <= LONGEST_TURN && !line.contains('“') {
        true => sentence(&format!("in a turn: {line}")),
        false => "A turn has several steps, which Rules lists.".into(),
    })
}

/// What a newcomer reads first: the author's words, and what those may leave out.
pub fn aims(game: &Game) -> Vec<String> {
    let prose = game.ruleset().prose();
    let about = game.about().filter(|about| !prose.iter().any(|it| it.starts_with(about)));
    let is_brief = prose.iter().map(String::len).sum::<usize>() < LONGEST_TURN;
    let ends = game.profile().sheet.ends.iter().take(MOST_ENDS).cloned();
    let derived = turn_in_brief(game).into_iter().chain(ends).filter(|_| is_brief);
    about.map(String::from).into_iter().chain(prose).chain(derived).collect()
}

pub fn authors_sentences(game: &Game) -> Vec<String> {
    let prose = game.ruleset().prose();
    prose.iter().flat_map(|it| it.split_inclusive(". ")).map(|it| it.trim().into()).collect()
}

/// "White's Pawn", or only "Hound" where that says whose it is.
pub fn title(equipment: &Equipment, kind: KindId, owner: Player) -> String {
    let (name, side) = (&equipment.kinds[kind].name, equipment.owner_name(owner));
    let is_eponymous =
        [name, &english::plural(name)].iter().any(|it| it.eq_ignore_ascii_case(side));
    match equipment.is_neutral(owner) {
        true => format!("{name} ({side})"),
        false if is_eponymous => name.clone(),
        false => format!("{} {name}", equipment.party(owner).possessive()),
    }
}

/// What `player` handles: "a Coin", "a piece", "a Flat of Black", or for the Fox "the Fox".
pub fn described(equipment: &Equipment, player: Player, pieces: &[Piece]) -> String {
    let (first, name) = (pieces[0], &equipment.kinds[pieces[0].kind].name);
    let noun = match pieces.iter().all(|it| it.kind == first.kind) {
        true if name.eq_ignore_ascii_case(equipment.owner_name(first.owner)) => {
            return format!("the {name}");
        }
        true => english::indefinite(name),
        false => "a piece".into(),
    };
    let is_foreign = first.owner != player && !equipment.is_neutral(first.owner);
    match is_foreign && pieces.iter().all(|it| it.owner == first.owner) {
        true => format!("{noun} of {}", equipment.party(first.owner).name),
        false => noun,
    }
}

/// What the marks on the `attacked` squares of each big piece mean, in sentences.
pub fn peril(turn: &Turn, attacked: CellSet) -> Vec<String> {
    let (equipment, ruleset) = (turn.equipment(), turn.position.game().ruleset());
    let note = |piece: &Piece| {
        let (body, name) = (piece.body(equipment), &equipment.kinds[piece.kind].name);
        let [marked, all] = [body & attacked, body].map(|it| english::number(it.count() as i32));
        let is_alone = turn.board.pieces.iter().filter(|it| it.kind == piece.kind).count() == 1;
        let which = (!is_alone).then(|| format!(" on {}", equipment.board.name(piece.anchor)));
        let verb = if (body & attacked).is_single() { "is" } else { "are" };
        let seen = format!(
            "{marked} of the {all} squares of the {name}{} {verb} attacked (⊗)",
            which.unwrap_or_default()
        );
        let remark = match ruleset.protection(turn.position.packed(), *piece) {
            None => ", which is enough to capture it".into(),
            Some(protection) => match protection.attacks_needed {
                Some(more) => format!(": a capture needs {} more", english::number(more as i32)),
                None => format!(", but {}", protection.rule),
            },
        };
        sentence(&(seen + &remark))
    };
    turn.board
        .pieces
        .iter()
        .filter(|piece| piece.body(equipment).meets(attacked))
        .map(note)
        .collect()
}
