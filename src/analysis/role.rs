//! What a name is for, going by its place in the grammar.

use crate::syntax::concrete::{self, Place, Rule};

/// What a declaration makes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Piece,
    Player,
    Phase,
    Point,
    Zone,
    Track,
    Option,
    Definition,
    Steps,
    Counter,
    Dice,
    Attribute,
    /// A word that is the value of an attribute.
    Trait,
    EndRule,
    RuleText,
    Parameter,
    Local,
}

/// Names in different spaces do not clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Player,
    Phase,
    Point,
    Label,
}

impl Sort {
    /// None if it is known only in one block.
    pub fn space(self) -> Option<Space> {
        Some(match self {
            Sort::Parameter | Sort::Local => return None,
            Sort::Player => Space::Player,
            Sort::Phase => Space::Phase,
            Sort::Point => Space::Point,
            Sort::EndRule | Sort::RuleText => Space::Label,
            _ => Space::Value,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Declares(Sort),
    Value,
    Number,
    Kind,
    Player,
    Phase,
    Point,
    Dice,
    Counter,
    Function,
    Steps,
    EndRule,
    /// What `drop` removes.
    Dropped,
    /// What `art` or `glyph` is for.
    Drawn,
    Coloured,
    /// A picture, a style or a colour.
    Look,
    /// A word of the author's that means nothing more.
    Word,
    /// It comes after the fault in a broken line.
    Unknown,
}

impl Role {
    /// None if the token is no name.
    pub fn at(Place { rule, parent, after, .. }: Place) -> Option<Self> {
        if !matches!(rule, Rule::name | Rule::label) {
            return None;
        }
        Some(match (parent, after) {
            (Rule::piece, _) => Role::Declares(Sort::Piece),
            (Rule::seat, _) => Role::Declares(Sort::Player),
            (Rule::phases, _) => Role::Declares(Sort::Phase),
            (Rule::point, _) => Role::Declares(Sort::Point),
            (Rule::zone | Rule::zones, _) => Role::Declares(Sort::Zone),
            (Rule::track, Rule::k_track) => Role::Declares(Sort::Track),
            (Rule::option, _) => Role::Declares(Sort::Option),
            (Rule::define, _) => Role::Declares(Sort::Definition),
            (Rule::counter | Rule::cell_counter | Rule::clock, _) => Role::Declares(Sort::Counter),
            (Rule::dice | Rule::bag, _) => Role::Declares(Sort::Dice),
            (Rule::attribute, _) => Role::Declares(Sort::Attribute),
            (Rule::end_rule, _) => Role::Declares(Sort::EndRule),
            (Rule::prose, _) => Role::Declares(Sort::RuleText),
            (Rule::parameters, _) => Role::Declares(Sort::Parameter),
            (Rule::choose | Rule::pick | Rule::bind | Rule::for_each | Rule::over, _)
            | (Rule::draw, Rule::k_draw) => Role::Declares(Sort::Local),
            (Rule::player | Rule::turn | Rule::turn_order | Rule::setup, _) => Role::Player,
            (Rule::castles, Rule::k_with)
            | (
                Rule::moves_like
                | Rule::becoming
                | Rule::kinds
                | Rule::returns
                | Rule::standing
                | Rule::stacked
                | Rule::in_hand
                | Rule::anywhere
                | Rule::somewhere
                | Rule::owned_kind
                | Rule::change
                | Rule::event,
                _,
            ) => Role::Kind,
            (Rule::begin | Rule::during, _) => Role::Phase,
            (Rule::points | Rule::track, _) => Role::Point,
            (Rule::roll | Rule::draw, _) => Role::Dice,
            (Rule::hide, _) => Role::Counter,
            (Rule::call, _) => Role::Function,
            (Rule::invoke, _) => Role::Steps,
            (Rule::before, _) => Role::EndRule,
            (Rule::drop_rule, _) => Role::Dropped,
            (Rule::look, Rule::k_colour) => Role::Coloured,
            (Rule::look, Rule::k_art | Rule::k_glyph) => Role::Drawn,
            (Rule::look, _) => Role::Look,
            (Rule::say, _) => Role::Word,
            (Rule::term | Rule::face_value, _) => Role::Value,
            _ if concrete::unbroken(parent).is_some() => Role::Unknown,
            _ => Role::Number,
        })
    }

    /// Where such a name is looked for, in order.
    pub fn spaces(self) -> &'static [Space] {
        match self {
            Role::Declares(_) | Role::Look | Role::Word => &[],
            Role::Value | Role::Point => &[Space::Value, Space::Point],
            Role::Player => &[Space::Player],
            Role::Phase => &[Space::Phase],
            Role::EndRule => &[Space::Label],
            Role::Dropped => &[Space::Label, Space::Value],
            Role::Coloured => &[Space::Player, Space::Value],
            Role::Unknown => &[Space::Value, Space::Player, Space::Phase, Space::Point],
            _ => &[Space::Value],
        }
    }

    pub fn sees_locals(self) -> bool {
        matches!(self, Role::Value | Role::Number | Role::Kind | Role::Unknown)
    }

    /// Whether a name of that sort is worth offering here.
    pub fn suits(self, sort: Sort) -> bool {
        use Sort::*;
        match self {
            Role::Value => !matches!(sort, Player | Phase | Steps | EndRule | RuleText),
            Role::Number => {
                matches!(sort, Option | Definition | Counter | Dice | Parameter | Local)
            }
            Role::Kind => matches!(sort, Piece | Parameter | Local),
            Role::Player => sort == Player,
            Role::Phase => sort == Phase,
            Role::Point => sort == Point,
            Role::Dice => sort == Dice,
            Role::Counter => sort == Counter,
            Role::Function => matches!(sort, Definition | Attribute),
            Role::Steps => sort == Steps,
            Role::EndRule => sort == EndRule,
            Role::Dropped => !matches!(sort, Player | Phase | Point | Attribute | Trait),
            Role::Drawn => matches!(sort, Piece | Zone | Track | Counter),
            Role::Coloured => matches!(sort, Player | Zone | Track | Counter),
            // A variant may declare again what its base has.
            Role::Declares(own) => own == sort || (own, sort) == (Definition, Steps),
            Role::Look | Role::Word | Role::Unknown => false,
        }
    }
}
