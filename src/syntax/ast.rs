//! The syntax tree of a rule file.

use super::betza::Betza;
use crate::diagnostic::{Fault, Span};
use crate::primitives::{Axis, Chain, Comparison, Coord, Novelty};

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    /// The text without its letter case.
    pub key: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StatementKind {
    Title(String),
    Author(String),
    About(Text),
    Credit(String),
    Prose(Option<Name>, Text),
    Look {
        aspect: Aspect,
        subject: Name,
        values: Vec<Name>,
    },
    Extends(String),
    Uses(String),
    /// The family that lists put the game in.
    Genre(String),
    Hide(Vec<Name>),
    Prefer {
        more: bool,
        amount: Expr,
        worth: Option<Expr>,
    },
    DropRule(Name),
    Option(Name, Expr),
    Board(Board),
    Lines(Betza, Option<Expr>),
    Line(Vec<Vec<Name>>),
    Point(Name, (f64, f64)),
    Players(Vec<Seat>),
    Zone {
        name: Name,
        owner: Option<Who>,
        squares: Expr,
    },
    Zones(Name, Expr),
    Track {
        name: Name,
        owner: Option<Who>,
        stations: Vec<Expr>,
    },
    Define(Definition),
    Counter {
        name: Name,
        per_player: bool,
        is_ignored_by_repeated: bool,
        initial: Option<Expr>,
    },
    Clock {
        name: Name,
        since_capture: bool,
        since_move_of: Vec<Name>,
    },
    CellCounter(CellCounter),
    Dice(Dice),
    Phases(Vec<Name>),
    Piece(Piece),
    Setup(Name, Setup),
    /// Which of the set-ups that `somewhere` allows.
    Shuffle(Expr),
    TurnOrder(Vec<Name>),
    Turn(Option<Name>, Step),
    AfterTurn(Step),
    MustCapture {
        most: bool,
    },
    Captives(Captives),
    CaptureRule(Expr),
    StuckPass,
    OnlyAttacksCheck,
    End(EndRule),
}

/// A number on each square, or on each piece.
#[derive(Clone, Debug)]
pub struct CellCounter {
    pub name: Name,
    pub is_on_pieces: bool,
    pub most: Option<Expr>,
    pub initial: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Dice {
    pub name: Name,
    pub count: Option<Expr>,
    pub faces: Vec<Faces>,
    /// What is drawn stays out.
    pub is_bag: bool,
}

/// So many of each of some faces.
#[derive(Clone, Debug)]
pub struct Faces {
    pub weight: Option<Expr>,
    pub values: Family,
}

/// Where captured pieces go.
#[derive(Clone, Debug)]
pub enum Captives {
    Captor,
    Owner,
    Square(Expr),
}

/// What a statement that only affects pictures sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Aspect {
    Art,
    Glyph,
    Colour,
}

impl Aspect {
    pub fn word(self) -> &'static str {
        match self {
            Aspect::Art => "art",
            Aspect::Glyph => "glyph",
            Aspect::Colour => "colour",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Board {
    pub dimensions: Option<Dimensions>,
    /// The number of layers.
    pub depth: Option<Expr>,
    pub hexagon: Option<Expr>,
    pub triangle: Option<Expr>,
    pub on_a_side: bool,
    pub triangles: bool,
    /// With edges; and whether those round the outside count.
    pub edges: Option<bool>,
    pub hex: bool,
    pub dark: bool,
    pub wraps_files: bool,
    pub wraps_ranks: bool,
    pub only: Vec<Expr>,
    pub without: Vec<Expr>,
}

/// `8x8`. With no height, the width is one word that may hold both, as `filesxranks` does.
#[derive(Clone, Debug)]
pub struct Dimensions {
    pub width: Expr,
    pub height: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Seat {
    pub name: Name,
    pub facing: Option<(Coord, Span)>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    Value(Expr),
    Steps(Step),
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub name: Name,
    pub clauses: Vec<(Clause, Span)>,
}

#[derive(Clone, Debug)]
pub enum Clause {
    Symbol(Name),
    Size(Dimensions),
    Shape(Expr),
    Turns,
    Flips,
    Royal,
    Moves(Box<Moves>),
    MovesLike(Name),
    Castles(Box<Castles>),
    /// `None` is `never capturable`.
    Capturable(Option<Expr>),
    Becomes(Box<Becomes>),
    Drops(Box<Drops>),
    ReturnsAs(Name),
    Attribute(Name, Expr),
    /// On one edge, or on so many in a row.
    Lies(Option<Expr>),
}

#[derive(Clone, Debug)]
pub struct Castles {
    pub how: Castling,
    pub partner: Name,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Castling {
    /// So many squares towards the partner.
    By(Expr),
    /// Where the piece lands, and where its partner does.
    To(Expr, Expr),
}

#[derive(Clone, Debug)]
pub struct Moves {
    pub motion: Motion,
    pub manner: Manner,
    pub chain: Option<Chain>,
    /// What the piece changes into within a chain, and where.
    pub becoming: Option<(Name, Expr)>,
    pub from: Option<Expr>,
    pub to: Option<Expr>,
    pub when: Option<Expr>,
    pub then: Option<Step>,
}

/// How a piece gets to where it goes.
#[derive(Clone, Debug)]
pub enum Motion {
    Betza(Betza),
    /// To any free place.
    Anywhere,
    /// So many steps, or else as far as the directions go.
    Along(Along, Option<Expr>),
    /// Straight to one of some squares, whatever lies between.
    Lifted,
}

impl Motion {
    pub fn betza(&self) -> Option<&Betza> {
        if let Motion::Betza(betza) = self { Some(betza) } else { None }
    }
}

/// What a move makes of the pieces that it meets.
#[derive(Clone, Debug, Default)]
pub struct Manner {
    pub through: Option<Expr>,
    pub capturing: Option<Expr>,
    pub jumping: Option<Expr>,
    pub onto: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub struct Move {
    pub portion: Option<Portion>,
    pub pieces: Option<Expr>,
    /// In place of the piece's own moves.
    pub by: Option<Motion>,
    pub manner: Manner,
    pub to: Option<Expr>,
}

/// So many pieces from one end of a stack.
#[derive(Clone, Debug)]
pub struct Portion {
    pub from_bottom: bool,
    pub count: Expr,
    pub span: Span,
}

/// What a name ranges over. With `last`, it is the numbers from `first` to that.
#[derive(Clone, Debug)]
pub struct Family {
    pub first: Expr,
    pub last: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Over {
    pub quantifier: Quantifier,
    pub name: Name,
    pub family: Family,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantifier {
    Any,
    All,
    No,
    /// Those for which the body holds.
    Each,
    Sum,
}

#[derive(Clone, Debug)]
pub struct Becomes {
    pub kinds: Vec<Name>,
    pub optional: bool,
    pub on: Option<Expr>,
    pub from: Option<Expr>,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Drops {
    pub on: Option<Expr>,
    pub when: Option<Expr>,
    pub then: Option<Step>,
}

#[derive(Clone, Debug)]
pub enum Setup {
    Entries(Vec<Entry>),
    Copy { of: Name, rotated: bool },
}

#[derive(Clone, Debug)]
pub enum Entry {
    Standing {
        kinds: Vec<Name>,
        on: Expr,
    },
    Anywhere {
        count: Option<Expr>,
        kind: Name,
        on: Option<Expr>,
    },
    /// The kinds keep their order. `word` is the `somewhere`.
    Somewhere {
        count: Option<Expr>,
        kinds: Vec<Name>,
        word: Name,
        on: Option<Expr>,
    },
    InHand {
        count: Option<Expr>,
        kind: Name,
    },
    /// With `on_top`, the squares may be taken already.
    Stacked {
        count: Option<Expr>,
        kind: Name,
        on: Expr,
        on_top: bool,
    },
}

#[derive(Clone, Debug)]
pub struct EndRule {
    pub name: Option<Name>,
    pub before: Option<Name>,
    pub adjudication: bool,
    pub outcome: Outcome,
    pub delay: Option<Delay>,
    pub when: Expr,
    pub saying: Option<Saying>,
    /// The rule without its name and its sentence.
    pub span: Span,
}

impl EndRule {
    /// Whether it is a draw if the rule holds for several players.
    pub fn may_tie(&self) -> bool {
        self.delay.is_some() && matches!(self.outcome, Outcome::Decided { subject: None, .. })
    }
}

/// What an end rule waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Delay {
    /// Its subject's next turn.
    Reply,
    /// The end of a round of turns.
    Round,
}

/// The author's sentence for an ending.
#[derive(Clone, Debug)]
pub struct Saying {
    pub text: Text,
    /// It says who has won, and not only why.
    pub is_whole: bool,
}

/// An author's words, which may quote values.
pub type Text = Vec<Passage>;

#[derive(Clone, Debug)]
pub enum Passage {
    Plain(String),
    /// Something in braces, which in rule text need not be a quote at all.
    Braced {
        written: String,
        quote: Result<Quote, Fault>,
    },
}

#[derive(Clone, Debug)]
pub struct Quote {
    pub value: Expr,
    pub form: QuoteForm,
    /// Where the value is written, with any space round it.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum QuoteForm {
    Figures,
    Words,
    /// The value picks one of these, in which `#` stands for it.
    Choice(Vec<String>),
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// With no subject, the rule is tried for each player.
    Decided {
        subject: Option<Who>,
        wins: bool,
    },
    Best {
        most: bool,
        score: Expr,
    },
    Draw,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    Sequence(Vec<Step>),
    Either(Vec<Step>),
    Otherwise(Vec<Step>),
    If(Vec<(Expr, Step)>, Option<Box<Step>>),
    Optionally(Box<Step>),
    Repeat(Option<Expr>, Box<Step>),
    While(Expr, Box<Step>),
    /// The fewest and the most times, of which one may be left open.
    RepeatBetween(Option<Expr>, Option<Expr>, Box<Step>),
    ForEach(Name, Family, Box<Step>),
    Move(Box<Move>),
    Place(OwnedKind, Site),
    Drop(Option<OwnedKind>, Site),
    /// Takes part of each of some stacks off the board.
    TakePart(Taking, Portion, Expr),
    Restack {
        portion: Option<Portion>,
        from: Expr,
        to: Expr,
        under: bool,
    },
    Push(Expr, Along),
    /// Clockwise or not; with neither, as the player likes.
    Rotate(Expr, Option<bool>),
    /// With a test that the throw must meet.
    Roll(Name, Option<Expr>),
    Draw {
        name: Name,
        from: Name,
    },
    Take {
        how: Taking,
        one: bool,
        pieces: Expr,
    },
    Change(Expr, Name),
    Become(Vec<Name>),
    Fill(Expr, OwnedKind),
    Put(Expr, Expr),
    Choose(Name, Family),
    /// A choice of a piece, whose name follows it.
    Pick(Name, Family),
    Let(Name, Expr),
    Follow(Name, Expr),
    Require(Expr, Option<String>),
    Maximise(Expr),
    /// With an operator the amount is added or subtracted; without, it replaces the value.
    Count {
        counter: Expr,
        operator: Option<Operator>,
        amount: Expr,
    },
    Say(Name),
    Ask(String),
    Begin(Name),
    GoAgain,
    HandOver(Who),
    Pass,
    Invoke(Name, Vec<Expr>),
}

/// Where a new piece may go.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub on: Option<Expr>,
    /// The pieces that it may be stacked on.
    pub onto: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Taking {
    Capture,
    Remove,
    Flip,
}

#[derive(Clone, Debug)]
pub struct OwnedKind {
    pub side: Option<Side>,
    pub kind: Name,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Own,
    Enemy,
    Neutral,
}

#[derive(Clone, Debug)]
pub enum Who {
    Next(Span),
    Last(Span),
    Named(Name),
}

impl Who {
    pub fn span(&self) -> Span {
        match self {
            Who::Next(span) | Who::Last(span) => *span,
            Who::Named(name) => name.span,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(i32),
    /// An odd number of halves.
    Halves(i32),
    Square(Coord),
    Rectangle(Coord, Coord),
    Name(Name),
    Player(Who),
    List(Vec<Expr>),
    /// Operators of one precedence, applied from the left.
    Chain(Expr, Vec<(Operator, Expr)>),
    Compare(Expr, Comparison, Expr),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Expr),
    Any(Expr),
    No(Expr),
    All(Expr),
    Of(Expr, Who),
    Sided(Side, Expr),
    AttackedBy(Who),
    /// So many times; with a test that each turn of `own` in that time has met.
    Repeated(Expr, Option<Expr>),
    Novel(Novelty),
    Stuck(Who),
    InCheck(Option<Who>),
    ToMove(Who),
    Band {
        axis: Axis,
        first: Expr,
        last: Option<Expr>,
    },
    Edge {
        far: bool,
        depth: Option<Expr>,
    },
    Extreme {
        highest: bool,
        axis: Axis,
        of: Expr,
    },
    During(Name),
    /// Whether two phrases mean one player.
    Is(Who, Who),
    /// With `axes`, only one of each two that are opposite.
    Directions {
        along: Along,
        axes: bool,
    },
    Tiles(Expr, Expr),
    Over(Over),
    Can(Step),
    Call {
        name: Name,
        arguments: Vec<Expr>,
        along: Option<Along>,
    },
}

#[derive(Clone, Debug)]
pub enum Along {
    Betza(Betza),
    Compass(Vec<Coord>),
    Value(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    In,
    Except,
    Plus,
    Minus,
    Times,
    Divide,
}
