//! The colours of the players and the board.

use super::Painter;
use crate::equipment::Player;
use crate::equipment::looks::Colour;

pub const INK: Colour = Colour([0x22, 0x1c, 0x18]);
pub const PAPER: Colour = Colour([0xff, 0xf8, 0xea]);
const WOOD: Colour = Colour([0xc9, 0xa3, 0x72]);
const STONE: Colour = Colour([0x9a, 0x93, 0x88]);
const SPARE: [&str; 8] = ["orange", "slate", "green", "purple", "red", "yellow", "blue", "pink"];

impl Colour {
    /// This colour with a share of another.
    pub fn mixed(self, other: Colour, share: f64) -> Colour {
        Colour(std::array::from_fn(|channel| {
            (f64::from(self.0[channel]) * (1.0 - share) + f64::from(other.0[channel]) * share) as u8
        }))
    }

    /// The colour in which to write on this one.
    pub fn contrast(self) -> Colour {
        let [red, green, blue] = self.0.map(f64::from);
        if 0.3 * red + 0.59 * green + 0.11 * blue > 138.0 { INK } else { PAPER }
    }
}

impl Painter<'_> {
    /// The colour that the file gives a player; or else the one they are named for; or a spare one.
    pub fn colour(&self, owner: Player) -> Colour {
        let equipment = self.equipment;
        let chosen = |owner: Player| {
            equipment.looks.colours[owner].or_else(|| Colour::named(equipment.owner_name(owner)))
        };
        let is_free =
            |colour: &Colour| (0..=equipment.neutral()).all(|other| chosen(other) != Some(*colour));
        let before = (0..owner).filter(|&earlier| chosen(earlier).is_none()).count();
        let mut spare = SPARE.into_iter().filter_map(Colour::named).filter(is_free);
        chosen(owner)
            .or(spare.nth(before).filter(|_| owner != equipment.neutral()))
            .unwrap_or(STONE)
    }

    /// The colour of the dark squares, from which the board's others are mixed.
    pub(super) fn board_colour(&self) -> Colour {
        self.equipment.looks.board_colour.unwrap_or(WOOD)
    }
}
