//! The text of a link: its format's number, the play and the pack, with a dot between them.
//!
//! The pack is last, so that a link that is cut short anywhere is seen to be damaged.

use super::pack::{Pack, Unreadable, squeezed, unsqueezed};
use crate::web::refusal::Refusal;
use crate::web::replies::SharedPlay;
use crate::web::session::MOST_MOVES;

const FORMAT: u32 = 1;
/// Well within what browsers take.
pub const MOST_CHARACTERS: usize = 200_000;
/// All of a link's files.
pub const MOST_BYTES: usize = 8 << 20;
const PLAY_BYTES: usize = 1 << 20;

pub struct Link<'a> {
    pub play: SharedPlay,
    /// The text of its pack.
    pub pack: &'a str,
}

pub fn write(play: &SharedPlay, pack: &Pack) -> String {
    let play = serde_json::to_vec(play).expect("a play is only strings and numbers");
    format!("{FORMAT}.{}.{}", squeezed(&play), pack.text())
}

/// The length is that of a link; a downloaded page may hold more.
pub fn read(text: &str, most_characters: usize) -> Result<Link<'_>, Refusal> {
    let (format, rest) = text.split_once('.').ok_or(Unreadable::Damaged)?;
    match format.parse::<u32>() {
        Ok(FORMAT) => {}
        Ok(later) if later > FORMAT => {
            return Err(Refusal::invalid(format!(
                "This link is in format {later}, and this Gambol reads format {FORMAT}. Open it in a later Gambol."
            )));
        }
        _ => return Err(Unreadable::Damaged.into()),
    }
    if text.len() > most_characters {
        return Err(Unreadable::TooLarge.into());
    }
    let (play, pack) = rest.split_once('.').ok_or(Unreadable::Damaged)?;
    let play: SharedPlay =
        serde_json::from_slice(&unsqueezed(play, PLAY_BYTES)?).map_err(|_| Unreadable::Damaged)?;
    if play.play.moves.len() > MOST_MOVES {
        return Err(Unreadable::TooLarge.into());
    }
    Ok(Link { play, pack })
}

impl From<Unreadable> for Refusal {
    fn from(cause: Unreadable) -> Self {
        Refusal::invalid(match cause {
            Unreadable::Damaged => {
                "This link is damaged, or has been cut short. Copy the whole of it, or ask for it again.".into()
            }
            Unreadable::TooLarge => format!(
                "This link is too large: one holds at most {MOST_CHARACTERS} characters, {MOST_MOVES} moves and {} MiB of files. Ask for the game as a page.",
                MOST_BYTES >> 20
            ),
        })
    }
}
