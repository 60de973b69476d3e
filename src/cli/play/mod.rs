//! `gambol play`

mod prompt;
mod resume;
mod save;
mod session;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::arguments::{Opening, Settings, Thinking, Written};
use super::output::{Done, Output, warn};
use crate::game::files;
use crate::{Error, Game, Record, pgn};
use resume::Resumed;
use save::Saver;
use session::{Dice, Seat, Session};

#[derive(Args)]
#[command(after_help = "\
You play the first side, and the computer the rest, unless you say otherwise. Type `help` at the \
prompt for the commands. Moves and commands can also come from a pipe, one to a line.

Examples:
  gambol play elephant-hunt --human Elephant
  gambol play fox-and-hounds --human all
  gambol play --resume elephant-hunt.toml
  gambol play --resume games.pgn --number 3 --notation algebraic")]
pub struct Arguments {
    /// A .game or .zrf file, or the name of a built-in game
    #[arg(value_hint = ValueHint::FilePath, required_unless_present = "resume")]
    game: Option<PathBuf>,

    /// The players that people take, or `all` or `none`; the computer takes the rest
    #[arg(long, visible_alias = "as", value_name = "PLAYER", value_delimiter = ',')]
    human: Vec<String>,

    /// The players that the computer takes, or `all` or `none`; people take the rest
    #[arg(long, value_name = "PLAYER", value_delimiter = ',')]
    computer: Vec<String>,

    /// Continue a saved game, of Gambol's or of Zillions', or one in PGN
    #[arg(long, value_name = "FILE", conflicts_with_all = ["set", "variant", "position", "moves"])]
    resume: Option<PathBuf>,

    /// Which game of a PGN file that has several, from 1
    #[arg(long, requires = "resume")]
    number: Option<usize>,

    /// Throw your own dice, for every side, and type what they show
    #[arg(long)]
    real_dice: bool,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    opening: Opening,

    #[command(flatten)]
    written: Written,

    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Done {
    let (record, saver) = match (&arguments.resume, &arguments.game) {
        (Some(path), game) => {
            let Resumed { record, notes, notices, is_whole } =
                resume::open(path, game.as_deref(), arguments.number, out)?;
            warn(&notices);
            (record, Saver::resuming(path, notes, is_whole))
        }
        (None, Some(path)) if pgn::has_ending(path) => {
            let cause = "this holds games, and not rules; open it with `gambol play --resume FILE`";
            return Err(files::failure(path, cause).into());
        }
        (None, game) => {
            let game = arguments.settings.load(&game.clone().unwrap_or_default())?;
            (
                Record::new(arguments.opening.position_as(&game, arguments.written.notation)?),
                Saver::default(),
            )
        }
    };
    let game = record.position.game();
    let (humans, computers) =
        (players(game, &arguments.human)?, players(game, &arguments.computer)?);
    if let Some(&both) = humans.iter().find(|player| computers.contains(player)) {
        return Err(Error::Request(format!(
            "{} cannot be played by both a person and the computer",
            game.players()[both]
        ))
        .into());
    }
    let is_computer = |(player, name): (usize, &&str)| match &record.computer {
        _ if !arguments.computer.is_empty() => computers.contains(&player),
        _ if !arguments.human.is_empty() => !humans.contains(&player),
        Some(saved) => saved.iter().any(|computer| computer == name),
        None => player > 0,
    };
    // Unless a seed is given, no two games need be the same.
    let seed = arguments.thinking.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
    let seat = |(player, name): (usize, &&str)| {
        let level = arguments.thinking.level(record.levels.get(*name).copied());
        let search = arguments.thinking.search(level).seed(seed);
        Seat { is_computer: is_computer((player, name)), level, search }
    };
    let seats = game.players().iter().enumerate().map(seat).collect();
    let dice = if arguments.real_dice { Dice::Real } else { Dice::Seeded(seed) };
    Session::new(record.position, seats, dice, saver, arguments.written.notation, out).run()
}

fn players(game: &Game, names: &[String]) -> Result<Vec<usize>, Error> {
    let mut players = Vec::new();
    for name in names {
        match (game.player(name), name.to_lowercase().as_str()) {
            (Err(_), "all" | "both") => players.extend(0..game.players().len()),
            (Err(_), "none") => {}
            (player, _) => players.push(player?),
        }
    }
    Ok(players)
}
