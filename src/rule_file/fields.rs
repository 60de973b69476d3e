//! What a position's text means when it leaves a field out. The writer adds a field only where the
//! position differs from this.

use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::KindId;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::board::Board;
use crate::equipment::geometry::Geometry;
use crate::notation::outline::is_pawn;
use crate::primitives::Coord;
use crate::rules::Rules;
use crate::rules::core::Player;

/// `w`, `b`, `p3`, `p4`…, and `neutral`.
pub fn owner_code(rules: &Rules, owner: Player) -> String {
    match owner {
        _ if owner == rules.neutral() => "neutral".into(),
        0 => "w".into(),
        1 => "b".into(),
        _ => format!("p{}", owner + 1),
    }
}

/// The kind and owner that a symbol stands for, unless a field gives another owner.
pub fn read_symbol(rules: &Rules, written: &str) -> Option<(KindId, Player)> {
    (0..rules.players.len().min(2)).find_map(|owner| {
        Some(((0..rules.kinds.len()).find(|&kind| rules.symbol(kind, owner) == written)?, owner))
    })
}

/// The files and ranks that a position lists. Edges are left to a field of their own.
pub fn listed_size(board: &Board) -> Coord {
    if board.has_edges() { board.size() } else { (board.width, board.height) }
}

pub fn listed_cell(board: &Board, coord: Coord) -> Option<Cell> {
    if board.has_edges() { board.square_at(coord, 0) } else { board.at(coord) }
}

/// Whether the fields for castling, en passant and the two move counts are written.
pub fn is_full_fen(rules: &Rules) -> bool {
    rules.powers.iter().any(|kind| !kind.partners.is_empty())
        || rules.layers.en_passant.is_some()
        || !rules.clocks.is_empty()
}

/// Whether castling may start from any squares, so that our own text has X-FEN's letters too.
pub fn castles_from_anywhere(rules: &Rules) -> bool {
    rules.powers.iter().flat_map(|kind| &kind.move_rules).flatten().any(|rule| {
        rule.manner.as_ref().is_some_and(|manner| manner.onto.is_some())
            && rule.pattern.paths().iter().any(|path| path.origin.is_castling())
    })
}

/// Whether a chess program could make sense of the game's positions.
pub fn suits_fen(rules: &Rules) -> bool {
    rules.board.geometry == Geometry::Grid
        && !(rules.board.hex || rules.has_stacks)
        && rules.cell_counters.is_empty()
        && rules.dice.is_empty()
        && rules.players.len() == 2
}

/// Whether brackets can hold the hands, or the pieces waiting to be placed.
pub fn brackets_suffice(rules: &Rules) -> bool {
    rules.players.len() <= 2
        && rules.kinds.iter().all(|kind| kind.symbol != kind.symbol.to_lowercase())
}

/// The kind that other programs write as `*`: the only one that is neutral, and never a player's.
pub fn wall(rules: &Rules) -> Option<KindId> {
    let is_a_players = |kind: KindId| {
        let is_given = |player: Player| {
            rules.kinds[kind].home[player].any()
                || rules.hand(player, kind).is_some_and(|slot| rules.start.counters[slot] > 0)
                || rules.placements[player].iter().any(|placement| placement.kind == kind)
        };
        (0..rules.players.len()).any(is_given)
            || rules.powers.iter().flat_map(|it| &it.promotions).any(|it| it.2 == kind)
    };
    let mut walls = (0..rules.kinds.len()).filter(|&kind| !is_a_players(kind));
    let only = walls.next().filter(|_| walls.next().is_none() && rules.has_neutral_pieces());
    only.filter(|&kind| !rules.kinds[kind].is_big() && !rules.kinds[kind].is_on_edges)
}

/// The letter of a piece's file, in its owner's case.
pub fn file_letter(rules: &Rules, piece: &Piece) -> Option<char> {
    let file = rules.board.coord(piece.anchor).0;
    let letter =
        (b'a'..=b'z').nth(file as usize).map(char::from).filter(|it| !"kq".contains(*it))?;
    [letter.to_ascii_uppercase(), letter].get(piece.owner).copied()
}

/// The places in `pieces` of the two that castle under one letter. `K` is the outermost partner
/// towards the higher files, `Q` that towards the lower, and any other letter a partner's file.
pub fn castling_pair(rules: &Rules, pieces: &[Piece], letter: char) -> Option<[usize; 2]> {
    let owner = Player::from(letter.is_ascii_lowercase());
    let own = || pieces.iter().enumerate().filter(move |(_, piece)| piece.owner == owner);
    let (king_place, king) =
        own().find(|(_, piece)| !rules.powers[piece.kind].partners.is_empty())?;
    let (king_file, king_rank) = rules.board.coord(king.anchor);
    let mut partners = own().filter(|(_, piece)| {
        rules.powers[king.kind].partners.contains(&piece.kind)
            && rules.board.coord(piece.anchor).1 == king_rank
    });
    let side = match letter {
        'K' | 'k' => 1,
        'Q' | 'q' => -1,
        _ => {
            let partner = partners.find(|(_, piece)| file_letter(rules, piece) == Some(letter));
            return partner.map(|(place, _)| [king_place, place]);
        }
    };
    let distance = |piece: &Piece| (rules.board.coord(piece.anchor).0 - king_file) * side;
    let (distance, partner) = partners.map(|(place, piece)| (distance(piece), place)).max()?;
    (distance > 0).then_some([king_place, partner])
}

/// Whether Fairy-Stockfish's castling field tells if this piece has moved, as it does for gating and
/// for the leaps of Cambodian chess.
pub fn has_first_move_letter(rules: &Rules, piece: &Piece) -> bool {
    let back_rank = [0, rules.board.height - 1].get(piece.owner).copied();
    rules.powers[piece.kind].minds_first_move
        && !is_pawn(rules, piece.kind)
        && back_rank == Some(rules.board.coord(piece.anchor).1)
}

/// The place of such a piece, if `letter` is its file.
pub fn first_mover(rules: &Rules, pieces: &[Piece], letter: char) -> Option<usize> {
    pieces
        .iter()
        .position(|it| has_first_move_letter(rules, it) && file_letter(rules, it) == Some(letter))
}

/// The first of a castling pair that has left its set-up squares, if its kind has any.
pub fn strayed<'a>(rules: &Rules, pieces: &'a [Piece], pair: [usize; 2]) -> Option<&'a Piece> {
    let has_home = |piece: &Piece| rules.kinds[piece.kind].home[piece.owner].any();
    pair.into_iter()
        .map(|place| &pieces[place])
        .find(|piece| has_home(piece) && !piece.is_at_home(rules))
}

/// Which pieces have not moved, given the castling field if there is one.
pub fn unmoved_by_default(rules: &Rules, pieces: &[Piece], castling: Option<&str>) -> Vec<bool> {
    let letters = || castling.unwrap_or_default().chars().filter(char::is_ascii_alphabetic);
    let first_movers: Vec<usize> =
        letters().filter_map(|letter| first_mover(rules, pieces, letter)).collect();
    let listed: Vec<usize> = letters()
        .filter(|&letter| first_mover(rules, pieces, letter).is_none())
        .filter_map(|letter| castling_pair(rules, pieces, letter))
        .filter(|&pair| strayed(rules, pieces, pair).is_none())
        .flatten()
        .chain(first_movers.iter().copied())
        .collect();
    let by_field = |piece: &Piece| {
        castling.is_some() && piece.owner < 2 && rules.castles(piece.kind)
            || !first_movers.is_empty() && has_first_move_letter(rules, piece)
    };
    pieces
        .iter()
        .enumerate()
        .map(
            |(place, piece)| {
                if by_field(piece) { listed.contains(&place) } else { piece.is_at_home(rules) }
            },
        )
        .collect()
}

/// The first piece ahead of the squares of en passant, as the player before this one faces.
pub fn ep_victim_by_default(
    rules: &Rules,
    position: &Arrangement,
    passed: CellSet,
) -> Option<Cell> {
    let ahead = rules.players[rules.player_before(position.to_move)].facing?.0;
    let mut squares = std::iter::successors(passed.cells().next(), |&cell| {
        rules.board.offset(cell, ahead, (false, false))
    });
    squares.find_map(|cell| position.piece_at(rules, cell)).map(|piece| piece.anchor)
}

/// How far a turn is taken to have got: to just after the first throw of any dice that are up.
pub fn usual_stage(rules: &Rules, position: &Arrangement) -> i32 {
    let is_up = |&dice: &usize| rules.dice[dice].shown(&position.counters).next().is_some();
    rules.throws[position.to_move].iter().position(is_up).map_or(0, |throw| 2 * throw as i32 + 2)
}

/// What a piece's counter is if the text does not say.
pub fn usual_count(rules: &Rules, position: &Arrangement, counter: usize, cell: Cell) -> i32 {
    let piece = position.pieces.iter().find(|piece| piece.anchor == cell);
    piece
        .filter(|_| rules.cell_counters[counter].is_on_pieces)
        .map_or(0, |it| rules.first_counts[counter][it.kind])
}
