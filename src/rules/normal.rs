//! The order of statements in a game's normal form.

use crate::syntax::ast::StatementKind as Kind;

/// Within a group statements are sorted, but for end rules, whose order matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Option,
    Board,
    Players,
    Zone,
    Counter,
    Definition,
    Piece,
    Setup,
    Turn,
    TurnRule,
    End,
}

impl Group {
    /// `None` for a statement that does not affect play.
    pub fn of(kind: &Kind) -> Option<Group> {
        Some(match kind {
            Kind::Title(_)
            | Kind::Author(_)
            | Kind::About(_)
            | Kind::Credit(_)
            | Kind::Prose(..)
            | Kind::Look { .. }
            | Kind::Extends(_)
            | Kind::Uses(_)
            | Kind::Genre(_)
            | Kind::Hide(_)
            | Kind::Prefer { .. }
            | Kind::DropRule(_) => return None,
            Kind::Option(..) => Group::Option,
            Kind::Board(_) | Kind::Lines(..) | Kind::Line(_) | Kind::Point(..) => Group::Board,
            Kind::Players(_) => Group::Players,
            Kind::Zone { .. } | Kind::Zones(..) | Kind::Track { .. } => Group::Zone,
            Kind::Counter { .. }
            | Kind::CellCounter(_)
            | Kind::Dice(_)
            | Kind::Clock { .. }
            | Kind::Phases(_) => Group::Counter,
            Kind::Define(_) => Group::Definition,
            Kind::Piece(_) => Group::Piece,
            Kind::Setup(..) | Kind::Shuffle(_) => Group::Setup,
            Kind::Turn(..) | Kind::TurnOrder(_) => Group::Turn,
            Kind::AfterTurn(_)
            | Kind::MustCapture { .. }
            | Kind::Captives(_)
            | Kind::CaptureRule(_)
            | Kind::OnlyAttacksCheck
            | Kind::StuckPass => Group::TurnRule,
            Kind::End(_) => Group::End,
        })
    }
}
