//! The settings that Fairy-Stockfish has, with the kind of value that each takes and its default.

use Form::*;

/// A type of piece: an index into [`PIECES`], a custom piece, the king, or any at all.
pub type Slot = usize;

/// Each predefined piece by its key, with our name for it and its move as Fairy-Stockfish reads
/// Betza. A section's pieces are declared in this order, and a later one takes an earlier's letter.
pub const PIECES: [(&str, &str, &str); 36] = [
    ("pawn", "Pawn", "fmWfcF"),
    ("knight", "Knight", "N"),
    ("bishop", "Bishop", "B"),
    ("rook", "Rook", "R"),
    ("queen", "Queen", "Q"),
    ("fers", "Fers", "F"),
    ("alfil", "Alfil", "A"),
    ("fersAlfil", "Elephant", "FA"),
    ("silver", "Silver", "FfW"),
    ("aiwok", "Aiwok", "RNF"),
    ("bers", "Dragon", "RF"),
    ("archbishop", "Archbishop", "BN"),
    ("chancellor", "Chancellor", "RN"),
    ("amazon", "Amazon", "QN"),
    ("knibis", "Knibis", "mNcB"),
    ("biskni", "Biskni", "mBcN"),
    ("kniroo", "Kniroo", "mNcR"),
    ("rookni", "Rookni", "mRcN"),
    ("shogiPawn", "Pawn", "fW"),
    ("lance", "Lance", "fR"),
    ("shogiKnight", "Knight", "fN"),
    ("gold", "Gold", "WfF"),
    ("dragonHorse", "Horse", "BW"),
    ("clobber", "Stone", "cW"),
    ("breakthrough", "Pawn", "fmWfF"),
    ("immobile", "Stone", ""),
    ("cannon", "Cannon", "mRcpR"),
    ("janggiCannon", "Cannon", "pR"),
    ("soldier", "Soldier", "fsW"),
    ("horse", "Horse", "nN"),
    ("elephant", "Elephant", "nA"),
    ("janggiElephant", "Elephant", "nZ"),
    ("banner", "Banner", "RcpRnN"),
    ("wazir", "Wazir", "W"),
    ("commoner", "Commoner", "K"),
    ("centaur", "Centaur", "KN"),
];

pub const PAWN: Slot = 0;
pub const KNIGHT: Slot = 1;
pub const BISHOP: Slot = 2;
pub const ROOK: Slot = 3;
pub const FERS: Slot = 5;
pub const SILVER: Slot = 8;
pub const BERS: Slot = 10;
pub const SHOGI_PAWN: Slot = 18;
pub const JANGGI_CANNON: Slot = 27;
pub const SOLDIER: Slot = 28;
pub const HORSE: Slot = 29;
pub const ELEPHANT: Slot = 30;
pub const JANGGI_ELEPHANT: Slot = 31;
pub const WAZIR: Slot = 33;
pub const COMMONER: Slot = 34;
pub const KING: Slot = PIECES.len() + 25;
pub const ANY: Slot = KING + 1;

pub const SIDES: [&str; 2] = ["White", "Black"];

pub fn is_custom(slot: Slot) -> bool {
    (PIECES.len()..KING).contains(&slot)
}

pub fn piece_key(slot: Slot) -> String {
    match PIECES.get(slot) {
        Some((key, ..)) => (*key).into(),
        None if slot == KING => "king".into(),
        None => format!("customPiece{}", slot - PIECES.len() + 1),
    }
}

/// `mobilityRegionWhiteRook`.
pub fn mobility_key(side: usize, slot: Slot) -> String {
    let piece = piece_key(slot);
    format!("mobilityRegion{}{}{}", SIDES[side], piece[..1].to_uppercase(), &piece[1..])
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Switch,
    Count,
    File,
    Rank,
    Region,
    /// Letters of pieces.
    Types,
    /// The same, or `*` for all.
    TypesOrAll,
    OneOf(&'static [&'static str]),
    Text,
}

/// Whether a setting is for the game, or for each side with `White` or `Black` after its name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    Game,
    Sides,
    /// Its name alone sets both sides.
    SidesOrBoth,
}

const RESULT: Form = OneOf(&["win", "loss", "draw", "none"]);
const ENCLOSING: Form =
    OneOf(&["reversi", "ataxx", "quadwrangle", "snort", "anyside", "top", "none"]);
const EVERYWHERE: &str = "*1 *2 *3 *4 *5 *6 *7 *8 *9 *10";

/// Settings that share a scope, a form and a default. Letters here are those of chess.
pub const KEYS: &[(Scope, Form, &str, &str)] = &[
    (Scope::Game, File, "h", "maxFile"),
    (Scope::Game, Rank, "8", "maxRank"),
    (Scope::Game, Text, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "startFen"),
    (Scope::Game, Text, "-", "castlingWins"),
    (
        Scope::Game,
        Switch,
        "true",
        "castling checking connectDiagonal connectHorizontal connectVertical doubleStep dropChecks \
         mandatoryPawnPromotion",
    ),
    (
        Scope::Game,
        Switch,
        "false",
        "adjudicateFullBoard bikjangRule blastOnCapture cambodianMoves capturesToHand \
         castlingDroppedPiece checkCounting chess960 dropLoop dropOppositeColoredBishop \
         dropPromoted dupleCheck extinctionClaim extinctionPseudoRoyal firstRankPawnDrops flagMove \
         flagPieceBlockedWin flagPieceSafe flyingGeneral freeDrops gating immobilityIllegal \
         makpongRule mandatoryPiecePromotion moveRepetitionIllegal mustCapture mustDrop \
         nFoldValueAbsolute oppositeCastling perpetualCheckIllegal petrifyBlastPieces \
         pieceDemotion pieceDrops piecePromotionOnCapture promotionZonePawnDrops seirawanGating \
         shatarMateRule shogiPawnDropMateIllegal sittuyinPromotion sittuyinRookDrop \
         stalematePieceCount twoBoards wallOrMove",
    ),
    (Scope::SidesOrBoth, Switch, "false", "pass passOnStalemate"),
    (
        Scope::Game,
        Count,
        "0",
        "collinearN connectN connectNxN extinctionOpponentPieceCount extinctionPieceCount",
    ),
    (Scope::Game, Count, "1", "dropNoDoubledCount flagPieceCount"),
    (Scope::Game, Count, "3", "nFoldRule"),
    (Scope::Game, Count, "50", "nMoveRule"),
    (Scope::Game, File, "a", "castlingRookQueensideFile"),
    (Scope::Game, File, "c", "castlingQueensideFile"),
    (Scope::Game, File, "e", "castlingKingFile"),
    (Scope::Game, File, "g", "castlingKingsideFile"),
    (Scope::Game, File, "l", "castlingRookKingsideFile"),
    (Scope::Game, Rank, "1", "castlingRank soldierPromotionRank"),
    (Scope::Game, Region, "-", "diagonalLines enclosingDropStart"),
    (Scope::Sides, Region, "*8|*1", "promotionRegion"),
    (Scope::Sides, Region, "*2|*7", "doubleStepRegion"),
    (Scope::Sides, Region, "-", "connectRegion1 connectRegion2 tripleStepRegion"),
    (Scope::Sides, Region, EVERYWHERE, "dropRegion"),
    (Scope::SidesOrBoth, Region, EVERYWHERE, "enPassantRegion wallingRegion"),
    (Scope::SidesOrBoth, Region, "-", "flagRegion"),
    (Scope::Game, Types, "-", "dropNoDoubled mutuallyImmuneTypes petrifyOnCaptureTypes"),
    (Scope::Game, TypesOrAll, "-", "blastImmuneTypes extinctionPieceTypes"),
    (Scope::Game, TypesOrAll, "*", "connectPieceTypes mustDropType"),
    (Scope::SidesOrBoth, TypesOrAll, "*", "flagPiece"),
    (Scope::SidesOrBoth, Types, "p", "enPassantTypes nMoveRuleTypes promotionPawnTypes"),
    (Scope::SidesOrBoth, Types, "-", "promotionPieceTypes"),
    (Scope::SidesOrBoth, Types, "k", "castlingKingPiece"),
    (Scope::SidesOrBoth, Types, "r", "castlingRookPieces"),
    (Scope::Game, RESULT, "draw", "nFoldValue stalemateValue"),
    (Scope::Game, RESULT, "loss", "checkmateValue"),
    (Scope::Game, RESULT, "win", "connectValue"),
    (Scope::Game, RESULT, "none", "extinctionValue"),
    (Scope::Game, ENCLOSING, "none", "enclosingDrop flipEnclosedPieces"),
    (Scope::Game, OneOf(&["axf", "none"]), "none", "chasingRule"),
    (Scope::Game, OneOf(&["makruk", "cambodian", "asean", "none"]), "none", "countingRule"),
    (
        Scope::Game,
        OneOf(&["arrow", "duck", "edge", "past", "static", "none"]),
        "none",
        "wallingRule",
    ),
    (
        Scope::Game,
        OneOf(&["janggi", "unweighted", "whitedrawodds", "blackdrawodds", "none"]),
        "none",
        "materialCounting",
    ),
];

/// Names that stand for other settings, and give way to them.
pub const ALIASES: [(&str, &str); 6] = [
    ("whiteFlag", "flagRegionWhite"),
    ("blackFlag", "flagRegionBlack"),
    ("whiteDropRegion", "dropRegionWhite"),
    ("blackDropRegion", "dropRegionBlack"),
    ("castlingRookPiece", "castlingRookPieces"),
    ("pawnTypes", "promotionPawnTypes enPassantTypes nMoveRuleTypes"),
];

/// Only a built-in variant may have this.
pub const BUILT_IN_ONLY: &str = "freeDrops";

/// These tell a display or the engine's evaluation what to do, and are no part of the rules.
pub const NOT_RULES: [&str; 5] =
    ["pieceToCharTable", "pieceValueEg", "pieceValueMg", "pocketSize", "variantTemplate"];
