//! The limits that docs/language.md states. Each is well above real use.

pub const FILE_BYTES: usize = 1 << 20;
/// A saved game, which is some millions of moves.
pub const SAVE_BYTES: usize = 1 << 26;
/// One picture of a piece.
pub const ART_BYTES: usize = 1 << 19;
/// All the pictures of a game.
pub const ALL_ART_BYTES: usize = 1 << 23;
/// Brackets within brackets, and definitions that use definitions.
pub const NESTING: usize = 64;
/// Operators in a row, such as `a + b + c`, summed over the brackets around them.
pub const OPERATOR_DEPTH: usize = 256;
/// Of a thread that reads or plays rules, which is enough for those depths.
pub const STACK_BYTES: usize = 16 << 20;
pub const EXTENDS_DEPTH: usize = 16;
pub const USED_FILES: usize = 64;
pub const BOARD_SIDE: i32 = 26;
pub const PLAYERS: usize = 8;
pub const PIECE_KINDS: usize = 64;
pub const COUNTERS: usize = 64;
pub const HAND: i32 = 9999;
/// Names from `choose` and `let` that are in use at once.
pub const NAMED_SETS: usize = 8;
pub const NAMED_NUMBERS: usize = 8;
/// The numbers that `for each` or a test goes through, when they are written out.
pub const FAMILY: usize = 1000;
pub const TRACK: usize = 2000;
/// The distance to what cannot be reached.
pub const FAR: i32 = 1000;
pub const POINTS: usize = 200;
/// The most that a number on a square or a piece can be: unless its author says, and at all.
pub const CELL_COUNT: i32 = 255;
pub const LARGEST_CELL_COUNT: i32 = 65_535;
pub const CELL_COUNTERS: usize = 8;
/// The pieces that lie beneath others.
pub const BURIED: usize = 2000;
/// Dice that are thrown together.
pub const DICE: i32 = 10;
/// The faces of a die, and the different results of one throw.
pub const THROWS: usize = 1000;
/// The earlier occurrences of a position that `repeated … while` can look back to.
pub const RECALLED: usize = 4;
pub const BETZA_LEGS: usize = 5;
/// Size of the rules once every definition and move is written out for every player.
pub const RULE_SIZE: usize = 1_000_000;
/// With more whole turns than this, a position is shown, tested and compared by its decisions.
pub const FEW_TURNS: usize = 10_000;
/// The whole turns that can be listed for one position.
pub const MOST_TURNS: usize = 1_000_000;
pub const DECISIONS_PER_TURN: usize = 2_000;
/// Elementary steps to judge a position, or to find that one action is legal.
pub const WORK_PER_MOVE: i64 = 30_000_000;
/// Copying a turn in the making costs a step for so many bytes, so that work also bounds memory.
pub const BYTES_PER_STEP: usize = 20;
/// `stuck` and `can` within one another.
pub const LOOKAHEAD: u32 = 16;
/// Messages of each severity that are shown for one game.
pub const MESSAGES: usize = 30;

/// Whether a number is at either end of its range, where sums stop.
pub fn is_extreme(number: i32) -> bool {
    number == i32::MAX || number == i32::MIN
}

/// Those that docs/zillions.md states.
pub mod zillions {
    /// Brackets and macro calls within one another.
    pub const NESTING: usize = 400;
    /// The words, texts and lists that a file's macros may make.
    pub const FORMS: usize = 5_000_000;
    pub const INCLUDES: usize = 64;
    pub const VARIANTS: usize = 1000;
    /// The words and lists of all a variant's goals.
    pub const GOAL_SIZE: usize = 100_000;
    /// The folders in a path.
    pub const PATH_PARTS: usize = 64;
    pub const POSITIONS: usize = 704;
    /// The positions of a board's grids, with those that are killed.
    pub const GRID: usize = 10_000;
    pub const DIMENSIONS: usize = 8;
    pub const DIRECTIONS: usize = 500;
    pub const ZONES: usize = 2000;
    /// With those who are neutral or random.
    pub const OWNERS: usize = 32;
    pub const TURNS: usize = 2000;
    pub const KINDS: usize = 1000;
    pub const MOVE_TYPES: usize = 1000;
    pub const ATTRIBUTES: usize = 32;
    /// In one block, and as many position flags.
    pub const FLAGS: usize = 64;
    pub const PRIZES: usize = 64;
    pub const STORE: i32 = 1_000_000;
    /// One bitmap's width or height.
    pub const BITMAP_SIDE: u32 = 2048;
    /// One bitmap's file, and the pixels of all a game's bitmaps.
    pub const BITMAP_BYTES: usize = 1 << 24;
    pub const ALL_PIXELS: u64 = 16_000_000;
}
