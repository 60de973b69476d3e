//! Writes a position as FEN, with further fields for whatever FEN cannot hold.

use super::checks::Checks;
use super::fields::{self, owner_code};
use crate::bits::{Bits, CellSet};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::tiling::tile;
use crate::equipment::{Role, Slot};
use crate::notation::outline::letter;
use crate::rules::Rules;
use crate::rules::core::Player;
use crate::ruleset::CastlingLetters;

/// How a position is written for other programs, where that differs from our own text.
pub struct Foreign {
    pub letters: CastlingLetters,
    pub checks: Option<Checks>,
}

pub fn write(
    rules: &Rules,
    position: &Arrangement,
    move_number: u32,
    foreign: Option<&Foreign>,
) -> String {
    let is_foreign = foreign.is_some();
    let mut words = vec![
        ranks(rules, position, is_foreign) + &brackets(rules, position, is_foreign),
        owner_code(rules, position.to_move),
    ];
    let castling = match foreign {
        Some(foreign) => Some(castling_by_files(rules, &position.pieces, foreign.letters)),
        None if fields::castles_from_anywhere(rules) => {
            Some(castling_by_files(rules, &position.pieces, CastlingLetters::Sides))
        }
        None => fields::is_full_fen(rules).then(|| castling(rules, &position.pieces)),
    };
    let mut ep_victim = position.ep_victim.filter(|&ep_victim| {
        Some(ep_victim) != fields::ep_victim_by_default(rules, position, position.en_passant)
    });
    let checks = foreign.and_then(|foreign| foreign.checks.as_ref());
    if let Some(castling) = &castling {
        let or_dash = |field: String| if field.is_empty() { "-".into() } else { field };
        let clock = rules.clocks.first().map_or(0, |clock| position.counters[clock.slot]);
        let passed = match ep_victim.take_if(|_| is_foreign) {
            Some(victim) => {
                let listed = position.en_passant | CellSet::single(victim);
                listed.cells().map(|cell| rules.board.name(cell)).collect()
            }
            None => rules.board.names(position.en_passant).concat(),
        };
        words.extend([or_dash(castling.clone()), or_dash(passed)]);
        words.extend(checks.map(|checks| checks.write(position)));
        words.extend([clock.to_string(), move_number.to_string()]);
    }
    let mut field = |name: &str, values: Vec<String>| {
        words.extend((!values.is_empty()).then(|| format!("{name}:{}", values.join(","))))
    };
    let anchors = |wanted: &dyn Fn(usize, &Piece) -> bool| {
        let pieces =
            position.pieces.iter().enumerate().filter(|(place, piece)| wanted(*place, piece));
        pieces.map(|(_, piece)| rules.board.name(piece.anchor)).collect()
    };
    for owner in 0..=rules.neutral() {
        let misread = |piece: &Piece| {
            fields::read_symbol(rules, &rules.symbol(piece.kind, owner))
                != Some((piece.kind, owner))
                && !(is_foreign && is_wall(rules, position, piece))
        };
        let squares = position.pieces.iter().filter(|piece| piece.owner == owner && misread(piece));
        field(
            &owner_code(rules, owner),
            rules.board.names(squares.fold(CellSet::EMPTY, |all, piece| all | piece.body(rules))),
        );
    }
    let on_edges = position.pieces.iter().filter(|piece| rules.kinds[piece.kind].is_on_edges);
    field(
        "edges",
        on_edges
            .map(|it| {
                format!("{}@{}", rules.symbol(it.kind, it.owner), rules.board.name(it.anchor))
            })
            .collect(),
    );
    field("forms", forms(rules, position));
    let default = fields::unmoved_by_default(rules, &position.pieces, castling.as_deref());
    let matters =
        |piece: &Piece| rules.powers[piece.kind].minds_first_move || rules.castles(piece.kind);
    field("moved", anchors(&|place, piece| matters(piece) && default[place] && !piece.unmoved));
    field("unmoved", anchors(&|place, piece| !default[place] && piece.unmoved));
    field("passer", ep_victim.map(|ep_victim| rules.board.name(ep_victim)).into_iter().collect());
    let last =
        Some(position.last_mover).filter(|&last| last != rules.player_before(position.to_move));
    field("last", last.map(|last| owner_code(rules, last)).into_iter().collect());
    let players = || 0..rules.players.len();
    field(
        "out",
        players()
            .filter(|player| position.retired >> player & 1 == 1)
            .map(|player| owner_code(rules, player))
            .collect(),
    );
    if rules.has_hands() && !fields::brackets_suffice(rules) {
        field(
            "hands",
            players().map(|player| hand(rules, position, player, false).to_uppercase()).collect(),
        );
    }
    let waiting: Vec<i32> = rules
        .players
        .iter()
        .map(|seat| seat.waiting.map_or(0, |slot| position.counters[slot]))
        .collect();
    if waiting.iter().any(|&count| count > 0)
        && (rules.has_hands() || !fields::brackets_suffice(rules))
    {
        field("placing", waiting.iter().map(i32::to_string).collect());
    }
    let goes_unsaid = |slot: Slot| {
        is_foreign && position.counters[slot] == rules.start.counters[slot]
            || checks.is_some_and(|checks| checks.slots.contains(&slot))
    };
    words.extend(counters(rules, position, &goes_unsaid));
    words.extend(counts(rules, position));
    words.join(" ")
}

fn is_wall(rules: &Rules, position: &Arrangement, piece: &Piece) -> bool {
    rules.is_neutral(piece.owner)
        && position.beneath(piece.anchor).is_empty()
        && fields::wall(rules) == Some(piece.kind)
}

fn ranks(rules: &Rules, position: &Arrangement, is_foreign: bool) -> String {
    let (board, wall) = (&rules.board, "*".to_owned());
    let mut symbols = vec![None; board.span()];
    for piece in &position.pieces {
        let own = stack(rules, position, piece);
        let is_promoted_pawn = letter(rules, piece.kind) != rules.kinds[piece.kind].symbol;
        let symbol = match own.strip_prefix('+') {
            Some(plain) if is_foreign && is_promoted_pawn => format!("{plain}~"),
            _ if is_foreign && is_wall(rules, position, piece) => wall.clone(),
            _ => own,
        };
        piece.body(rules).cells().for_each(|cell| symbols[cell] = Some(symbol.clone()));
    }
    let (width, height) = fields::listed_size(board);
    let rank = |rank: i32| {
        let squares: Vec<Option<&String>> = (0..width)
            .map(|file| match fields::listed_cell(board, (file, rank)) {
                Some(cell) => symbols[cell].as_ref(),
                None => is_foreign.then_some(&wall),
            })
            .collect();
        let runs = squares.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].cloned().unwrap_or_else(|| run.len().to_string())).collect::<String>()
    };
    (0..height).rev().map(rank).collect::<Vec<_>>().join("/")
}

/// A symbol; or, for a piece that has others beneath it, all of them in brackets from the bottom up.
fn stack(rules: &Rules, position: &Arrangement, top: &Piece) -> String {
    let beneath = position.beneath(top.anchor);
    if beneath.is_empty() {
        return rules.symbol(top.kind, top.owner);
    }
    let all: Vec<_> =
        beneath.iter().map(|it| (it.kind(), it.owner())).chain([(top.kind, top.owner)]).collect();
    let run = |alike: &[(usize, Player)]| {
        let ((kind, owner), count) = (alike[0], alike.len());
        let symbol = rules.symbol(kind, owner);
        let is_clear = fields::read_symbol(rules, &symbol) == Some(alike[0]);
        let whose =
            if is_clear { String::new() } else { format!("{{{}}}", owner_code(rules, owner)) };
        format!("{}{symbol}{whose}", if count > 1 { count.to_string() } else { String::new() })
    };
    format!("({})", all.chunk_by(|a, b| a == b).map(run).collect::<String>())
}

/// In the order of their symbols; or for other programs, in that of the rules.
fn hand(rules: &Rules, position: &Arrangement, player: Player, is_foreign: bool) -> String {
    let mut kinds: Vec<_> = (0..rules.kinds.len())
        .filter_map(|kind| Some((rules.symbol(kind, player), rules.hand(player, kind)?)))
        .collect();
    if !is_foreign {
        kinds.sort_unstable();
    }
    kinds
        .into_iter()
        .map(|(symbol, slot)| symbol.repeat(position.counters[slot] as usize))
        .collect()
}

fn brackets(rules: &Rules, position: &Arrangement, is_foreign: bool) -> String {
    let waiting = |player: Player| -> String {
        let (count, placements) = (
            rules.players[player].waiting.map_or(0, |slot| position.counters[slot]),
            &rules.placements[player],
        );
        placements[placements.len() - count as usize..]
            .iter()
            .map(|placement| rules.symbol(placement.kind, player))
            .collect()
    };
    let held: String = (0..rules.players.len())
        .map(|player| {
            if rules.has_hands() {
                hand(rules, position, player, is_foreign)
            } else {
                waiting(player)
            }
        })
        .collect();
    if fields::brackets_suffice(rules) && (rules.has_hands() || !held.is_empty()) {
        format!("[{held}]")
    } else {
        String::new()
    }
}

fn castling(rules: &Rules, pieces: &[Piece]) -> String {
    let ready = |pair: [usize; 2]| pair.iter().all(|&place| pieces[place].unmoved);
    "KQkq"
        .chars()
        .filter(|&letter| fields::castling_pair(rules, pieces, letter).is_some_and(ready))
        .collect()
}

/// Each player's rights from the higher files down, and then the files of other unmoved pieces.
fn castling_by_files(rules: &Rules, pieces: &[Piece], letters: CastlingLetters) -> String {
    let pair = |letter| fields::castling_pair(rules, pieces, letter);
    let mut field = String::new();
    for (owner, sides) in ["KQ", "kq"].into_iter().enumerate() {
        let own = pieces.iter().enumerate().filter(|(_, it)| it.owner == owner && it.unmoved);
        let mut said = Vec::new();
        for (place, piece) in own.clone().rev() {
            let file = fields::file_letter(rules, piece);
            let names_it = |&letter: &char| {
                pair(letter).is_some_and(|[king, partner]| partner == place && pieces[king].unmoved)
            };
            let side = sides.chars().find(names_it);
            let file =
                file.filter(|it| names_it(it) && !fields::has_first_move_letter(rules, piece));
            let letter =
                if letters == CastlingLetters::Files { file.or(side) } else { side.or(file) };
            said.extend(letter.and_then(pair).into_iter().flatten());
            field.extend(letter);
        }
        let rest = own.filter(|(place, it)| {
            !said.contains(place) && fields::has_first_move_letter(rules, it)
        });
        field.extend(rest.filter_map(|(_, piece)| fields::file_letter(rules, piece)));
    }
    field
}

/// Each big piece as `anchor/form`, for the kinds whose squares would be divided otherwise.
fn forms(rules: &Rules, position: &Arrangement) -> Vec<String> {
    let mut big: Vec<&Piece> =
        position.pieces.iter().filter(|piece| rules.kinds[piece.kind].is_big()).collect();
    big.sort_by_key(|piece| (&rules.kinds[piece.kind].symbol, piece.owner, piece.anchor));
    let groups = big.chunk_by(|a, b| (a.kind, a.owner) == (b.kind, b.owner));
    let unclear = groups.filter(|group| {
        let squares = group.iter().fold(CellSet::EMPTY, |all, piece| all | piece.body(rules));
        let mut laid = tile(&rules.board, &rules.kinds[group[0].kind], squares).unwrap_or_default();
        laid.sort_unstable();
        !laid.into_iter().eq(group.iter().map(|piece| (piece.anchor, piece.form)))
    });
    unclear
        .flatten()
        .map(|piece| format!("{}/{}", rules.board.name(piece.anchor), piece.form + 1))
        .collect()
}

fn counters(
    rules: &Rules,
    position: &Arrangement,
    goes_unsaid: &dyn Fn(Slot) -> bool,
) -> Vec<String> {
    let slots: Vec<usize> = (0..rules.counters.len())
        .filter(|&slot| rules.clocks.first().is_none_or(|clock| clock.slot != slot))
        .collect();
    let same = |&a: &usize, &b: &usize| {
        (&rules.counters[a].name, &rules.counters[a].role)
            == (&rules.counters[b].name, &rules.counters[b].role)
    };
    let mut fields: Vec<String> = slots
        .chunk_by(same)
        .filter_map(|group| {
            let (counter, value) = (&rules.counters[group[0]], position.counters[group[0]]);
            match &counter.role {
                Role::Plain | Role::Clock if !group.iter().all(|&slot| goes_unsaid(slot)) => {
                    let values: Vec<String> =
                        group.iter().map(|&slot| position.counters[slot].to_string()).collect();
                    Some(format!("{}={}", counter.name, values.join(",")))
                }
                Role::Phase(names) if !goes_unsaid(group[0]) => {
                    Some(format!("phase:{}", names[value as usize]))
                }
                Role::Order(order)
                    if value != crate::equipment::first_place(order, position.to_move) =>
                {
                    Some(format!("order:{}", value + 1))
                }
                _ => None,
            }
        })
        .collect();
    fields.sort_unstable();
    fields
}

/// Numbers on squares and pieces, dice and bags.
fn counts(rules: &Rules, position: &Arrangement) -> Vec<String> {
    let mut fields = Vec::new();
    for (index, (counter, counts)) in
        rules.cell_counters.iter().zip(&position.cell_counts).enumerate()
    {
        let told = rules
            .board
            .cells
            .cells()
            .filter(|&cell| counts[cell] != fields::usual_count(rules, position, index, cell));
        let told: Vec<String> =
            told.map(|cell| format!("{}:{}", rules.board.name(cell), counts[cell])).collect();
        if !told.is_empty() {
            fields.push(format!("{}={}", counter.name, told.join(",")));
        } else if !counter.is_on_pieces && *counts != rules.start.cell_counts[index] {
            fields.push(format!("{}=-", counter.name));
        }
    }
    let mut bags = Vec::new();
    for dice in &rules.dice {
        let shown: Vec<&str> =
            dice.shown(&position.counters).map(|face| face.text.as_str()).collect();
        fields.extend((!shown.is_empty()).then(|| format!("{}={}", dice.name, shown.join(","))));
        let left =
            dice.left(&position.counters).into_iter().flatten().map(|left| format!("/{left}"));
        bags.extend(dice.stock.map(|_| dice.name.clone() + &left.collect::<String>()));
    }
    fields.extend((!bags.is_empty()).then(|| format!("bags:{}", bags.join(","))));
    for (slot, counter) in rules.counters.iter().enumerate().filter(|(_, it)| it.role == Role::Kept)
    {
        let is_stage = rules.kept.as_ref().is_some_and(|kept| kept.stage == slot);
        let (value, usual) = (
            position.counters[slot],
            if is_stage { fields::usual_stage(rules, position) } else { 0 },
        );
        fields.extend((value != usual).then(|| format!("{}={value}", counter.name)));
    }
    fields
}
