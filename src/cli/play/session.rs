//! One game in the terminal, from its first board to its last.

use serde_json::json;

use super::prompt::{Prompt, starts_like};
use super::save::Saver;
use crate::bits::Bits;
use crate::cli::output::{Done, Failure, Output};
use crate::cli::progress::interrupt;
use crate::cli::show;
use crate::game::{Reading, TOO_MANY, examples, odds};
use crate::pgn::{self, Notes};
use crate::text::{self, printable, wrapped};
use crate::{Action, Agent, Error, Move, Notation, Position, Record, Search, english};

const COMMANDS: [(&str, &str); 10] = [
    ("moves", "list the legal moves; `moves a3` lists those that start with a3"),
    ("end", "end a turn that you have begun, and that could go on"),
    ("hint", "ask the computer what it would play"),
    ("undo", "take back your last move"),
    ("rules", "show the rules; `rules source` adds them as the rule file states them"),
    ("board", "show the board again, with the position as text"),
    ("record", "show the moves so far, with any comments and variations"),
    ("save", "save the game; `save FILE` names the file, which may end in .pgn or .zsg"),
    ("help", "show this list"),
    ("quit", "leave the game"),
];

/// With nobody to stop it, the computer stops itself after this many turns in a row.
const UNWATCHED_TURNS: usize = 2000;

pub struct Seat {
    pub is_computer: bool,
    pub level: usize,
    /// For the computer's moves, or a person's hints.
    pub search: Search,
}

/// Where throws come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Dice {
    Seeded(u64),
    /// A person types them.
    Real,
}

pub struct Session<'a> {
    position: Position,
    /// By player.
    seats: Vec<Seat>,
    dice: Dice,
    agent: Agent,
    saver: Saver,
    /// That of the moves which it prints.
    notation: Notation,
    out: &'a mut Output,
    prompt: Prompt,
    /// The parts of a turn that have been typed so far, and the moves that they may become.
    begun: Option<(String, Vec<Move>)>,
    /// A rule could not be worked out here, so the computer waits for a person to decide what to do.
    stalled: bool,
    /// A position has had too many moves to list, so from then on only decisions are.
    by_decisions: bool,
}

impl<'a> Session<'a> {
    pub fn new(
        position: Position,
        seats: Vec<Seat>,
        dice: Dice,
        saver: Saver,
        notation: Notation,
        out: &'a mut Output,
    ) -> Self {
        Session {
            agent: Agent::new(),
            position,
            seats,
            dice,
            saver,
            notation,
            out,
            prompt: Prompt::new(),
            begun: None,
            stalled: false,
            by_decisions: false,
        }
    }

    pub fn run(mut self) -> Done {
        self.greet()?;
        let mut leaving = self.show_unless_throwing().map(|()| false);
        loop {
            match leaving {
                Ok(false) => {}
                Ok(true) => return if self.stalled { Err(Failure::Reported) } else { Ok(()) },
                Err(Failure::Error(error @ Error::Rules(_))) => {
                    self.out.error(&error);
                    self.out.remark("The game is not lost. You can `undo`, `save` or `quit`.");
                    self.stalled = true;
                }
                Err(Failure::Error(
                    error @ (Error::Move { .. } | Error::File { .. } | Error::Request(_)),
                )) => self.out.remark(&error.to_string()),
                Err(failure) => return Err(failure),
            }
            leaving = self.attend();
        }
    }

    /// Lets the computer play, and then carries out one line. Returns whether to leave.
    fn attend(&mut self) -> Result<bool, Failure> {
        let moves = if self.stalled {
            self.offered().unwrap_or_default()
        } else {
            self.let_computer_play()?;
            let is_over = self.position.ending()?.is_some();
            if !self.has_person() || !is_over && !self.awaits_person(&self.position) {
                return Ok(true);
            }
            self.offered()?
        };
        let question = match &self.begun {
            _ if self.stalled || moves.is_empty() => None,
            Some((typed, moves)) => self.position.prompt_after(typed, moves),
            None => self.position.first_prompt()?,
        };
        question.map_or(Ok(()), |question| self.say(&wrapped("", &question)))?;
        let Some(line) = self.ask(&moves) else { return Ok(true) };
        self.obey(line.trim(), &moves)
    }

    /// What can be typed now: whole moves, or the actions of one decision.
    fn offered(&mut self) -> Result<Vec<String>, Failure> {
        let texts = |moves: &[Move]| moves.iter().map(Move::to_string).collect();
        if !self.by_decisions {
            if let Some((_, moves)) = &self.begun {
                return Ok(texts(moves));
            }
            if let Some(moves) = self.position.few_moves()? {
                return Ok(self.position.write_moves(&moves, self.notation)?);
            }
            self.by_decisions = true;
            self.say(&wrapped("", &format!(
                "There are {} here, so `moves` lists one decision at a time. Type them one by one, or all at once with commas between. Where a turn could stop, put a comma last to go on, and type `end` to stop.",
                TOO_MANY
            )))?;
        }
        Ok(show::decision(&self.position, &self.decided()?)?)
    }

    /// The decisions of the present turn that have been typed.
    fn decided(&self) -> Result<Vec<Action>, Error> {
        self.begun
            .as_ref()
            .map_or(Ok(Vec::new()), |(typed, moves)| self.position.actions_typed(typed, moves))
    }

    /// That of the player to move.
    fn seat(&self) -> &Seat {
        &self.seats[self.position.mover()]
    }

    /// For the player to move. Where a person sits at a terminal, Ctrl-C ends it, and not the game.
    fn search(&self) -> Search {
        let search = self.seat().search.clone();
        if self.prompt.is_interactive() && self.has_person() {
            search.cancel(&interrupt())
        } else {
            search
        }
    }

    fn has_person(&self) -> bool {
        self.seats.iter().any(|seat| !seat.is_computer)
            || self.dice == Dice::Real && self.position.game().info().has_chance
    }

    fn awaits_person(&self, position: &Position) -> bool {
        match position.is_chance() {
            true => self.dice == Dice::Real,
            false => !self.seats[position.mover()].is_computer,
        }
    }

    /// Prints words that are for a person, and so have no place among JSON.
    fn say(&mut self, text: &str) -> Done {
        if self.out.json {
            self.out.remark(text);
            return Ok(());
        }
        self.out.text(text)
    }

    fn greet(&mut self) -> Done {
        let game = self.position.game().clone();
        let equipment = game.equipment();
        let sides = game.players().into_iter().zip(&self.seats).map(|(name, seat)| {
            format!("{name}: {}", if seat.is_computer { "the computer" } else { "you" })
        });
        let key = equipment
            .kinds
            .iter()
            .map(|kind| format!("{} {}", kind.symbol, kind.name))
            .collect::<Vec<_>>()
            .join(", ");
        let case = if equipment.players.len() == 2 {
            format!("; lower case for {}", equipment.owner_name(1))
        } else {
            String::new()
        };
        let mut lines = vec![game.title().to_owned()];
        lines.extend(game.about().map(|about| wrapped("", about)));
        lines.extend([
            format!("{}.", sides.collect::<Vec<_>>().join(". ")),
            wrapped("Pieces: ", &format!("{key}{case}.")),
        ]);
        let example = || {
            let position = match self.dice {
                Dice::Seeded(seed) => self.position.after_throws(seed).ok()?,
                Dice::Real => self.position.clone(),
            };
            let few = position.few_moves().ok()?;
            let some = || {
                Search::new()
                    .level(0)
                    .run(&position)
                    .ok()?
                    .map(|advice| vec![advice.best().clone()])
            };
            let first = few.or_else(some)?.into_iter().next()?;
            Some((first.is_throw(), position.write_move(&first, self.notation).ok()?))
        };
        if let Some(notes) = &self.saver.notes {
            lines.extend(notes.heading().map(|heading| wrapped("", &heading)));
            lines.push("Type `record` for its moves, with any comments and variations.".into());
        }
        if let Some((is_throw, example)) = self.has_person().then(example).flatten() {
            let noun = if is_throw { "throw" } else { "move" };
            lines.push(format!("Type a {noun} such as {example}, or `help`."));
        }
        self.say(&lines.join("\n"))
    }

    fn show(&mut self) -> Done {
        if self.out.json {
            let mut json = show::json_in(&self.position, self.notation)?;
            json["last_move"] = json!(self.position.last_move().map(Move::text));
            return self.out.text(&json.to_string());
        }
        let status = match self.position.outcome()? {
            Some(outcome) if self.prompt.is_interactive() && self.has_person() => {
                format!(
                    "Game over. {}\nYou can `undo`, `save` or `quit`.",
                    english::sentence(outcome.summary())
                )
            }
            Some(outcome) => format!("Game over. {}", english::sentence(outcome.summary())),
            None if self.position.is_chance() => {
                let chances = odds(&self.position.chances()?);
                wrapped("", &format!("{} to throw: {chances}.", self.position.to_move()))
            }
            None if self.position.marks().checked.any() => {
                format!("{} to move, in check.", self.position.to_move())
            }
            None => format!("{} to move.", self.position.to_move()),
        };
        self.out.text(&format!("\n{}{status}", self.position.drawn(self.out.colour)))
    }

    /// The board that is worth a look is the one with the dice on it.
    fn show_unless_throwing(&mut self) -> Done {
        let is_fleeting = self.position.is_chance() && self.dice != Dice::Real;
        if is_fleeting && !self.out.json { Ok(()) } else { self.show() }
    }

    fn play(&mut self, chosen: &Move) -> Done {
        let mover = self.position.to_move().to_owned();
        let written = self.position.write_move(chosen, self.notation)?;
        (self.position, self.stalled) = (self.position.play(chosen)?, false);
        if !self.out.json {
            let verb = if chosen.is_throw() { "threw" } else { "played" };
            self.out.text(&format!("{mover} {verb} {written}."))?;
        }
        self.show_unless_throwing()
    }

    /// It makes the throws too.
    fn let_computer_play(&mut self) -> Done {
        for _ in 0..UNWATCHED_TURNS {
            let next = match self.dice {
                _ if self.awaits_person(&self.position) => None,
                Dice::Seeded(seed) if self.position.is_chance() => self.position.throw(seed)?,
                _ => self.agent.advise(&self.search(), &self.position)?.map(|it| it.best().clone()),
            };
            let Some(next) = next else { return Ok(()) };
            self.play(&next)?;
        }
        self.say(&format!("Stopped after {UNWATCHED_TURNS} turns with no result."))
    }

    fn ask(&mut self, moves: &[String]) -> Option<String> {
        let commands = COMMANDS.iter().map(|(command, _)| command.to_string());
        let asking = if moves.is_empty() { "" } else { self.position.to_move() };
        let prompt = match &self.begun {
            Some((typed, _)) => format!("{asking} {typed} … > "),
            None if self.position.is_chance() => format!("{asking} throws> "),
            None => format!("{asking}> "),
        };
        self.prompt.line(&prompt, moves.iter().cloned().chain(commands).collect())
    }

    /// Carries out one line. Returns whether to leave.
    fn obey(&mut self, line: &str, moves: &[String]) -> Result<bool, Failure> {
        let (word, rest) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(word, rest)| (word, rest.trim()));
        // A game may give one of its moves the name of a command.
        let is_move = moves.iter().any(|known| known.eq_ignore_ascii_case(line));
        match word.to_lowercase().as_str() {
            "end" if rest.is_empty() && (self.begun.is_some() || !is_move) => self.end_turn()?,
            _ if is_move => self.try_move(line)?,
            "" => {}
            "quit" | "exit" => return Ok(true),
            "moves" => self.list_moves(moves, rest)?,
            "hint" if self.position.is_chance() => {
                self.say("There is nothing to choose until the throw has been made.")?
            }
            "hint" => {
                let (search, begun) = (self.search().unerring(), self.decided()?);
                let advice = self.agent.advise_after(&search, &self.position, &begun)?;
                let Some(advice) = advice else {
                    return self.say("The game is over.").map(|()| false);
                };
                let best = self.position.write_move(advice.best(), self.notation)?;
                self.say(&format!("Try {best} ({}).", advice.score()))?;
            }
            "undo" => self.undo()?,
            "rules" => {
                let source = rest.trim().eq_ignore_ascii_case("source");
                self.say(
                    crate::author::sheet(self.position.game(), source, self.out.colour).trim_end(),
                )?
            }
            "board" => {
                self.say(&format!("Position: {}", self.position)).and_then(|()| self.show())?
            }
            "record" => self.show_record()?,
            "save" => self.save(rest)?,
            "help" | "?" => {
                let commands: String = COMMANDS
                    .iter()
                    .map(|(command, job)| format!("  {command:6} {job}\n"))
                    .collect();
                self.say(&format!("Type a move, or one of these. Tab completes both.\n{commands}A turn of several parts can be typed part by part; end a part with a comma\nif the turn could also stop there."))?;
            }
            _ => self.try_move(line)?,
        }
        Ok(false)
    }

    fn try_move(&mut self, line: &str) -> Done {
        if self.position.is_chance() && self.dice != Dice::Real {
            return Err(Error::Request("A throw can be typed only with --real-dice.".into()).into());
        }
        let continued =
            self.begun.as_ref().map(|(typed, _)| format!("{} {line}", typed.trim_end_matches(',')));
        // Two squares that are the ends of several chains may be meant as the first jump of one.
        let read = |typed: &str| {
            self.position.read_as(typed, self.notation).or_else(|error| {
                match self.position.read(&format!("{typed},")) {
                    Ok(begun @ Reading::Begun(_)) => Ok(begun),
                    _ => Err(error),
                }
            })
        };
        let (typed, reading) = match continued.map(|typed| (read(&typed), typed)) {
            Some((Ok(reading), typed)) => (typed, reading),
            // A whole move may be typed in place of the rest of one.
            Some((Err(error), _)) => (
                line.to_owned(),
                self.position
                    .read_as(line, self.notation)
                    .ok()
                    .filter(|reading| matches!(reading, Reading::Whole(_)))
                    .ok_or_else(|| command_slip(line).unwrap_or(error))?,
            ),
            None => {
                (line.to_owned(), read(line).map_err(|error| command_slip(line).unwrap_or(error))?)
            }
        };
        self.begun = None;
        match reading {
            Reading::Whole(chosen) => {
                self.position
                    .doubt(&typed, &chosen)?
                    .iter()
                    .for_each(|it| crate::cli::output::caution(it));
                self.play(&chosen)
            }
            Reading::Begun(moves) => {
                let whole = format!("Go on, or `undo`. It can become {}.", examples(&moves));
                self.begun = Some((printable(&typed), moves));
                if !self.by_decisions {
                    return self.say(&wrapped("", &whole));
                }
                let decided = self.decided()?;
                let next = show::decision(&self.position, &decided)?;
                let end =
                    if next.iter().any(|text| text == "end") { ", `end` the turn" } else { "" };
                let board =
                    self.position.drawn_after(&decided, self.out.colour && !self.out.json)?;
                self.say(&format!(
                    "\n{board}Go on{end}, or `undo`; `moves` lists what can come next."
                ))
            }
        }
    }

    fn end_turn(&mut self) -> Done {
        let Some((typed, _)) = &self.begun else {
            return Err(Error::Request("No turn has been begun.".into()).into());
        };
        let Reading::Whole(chosen) = self.position.read(typed.trim_end_matches(','))? else {
            return Err(Error::Request("The turn cannot end yet.".into()).into());
        };
        self.begun = None;
        self.play(&chosen)
    }

    fn list_moves(&mut self, moves: &[String], start: &str) -> Done {
        let listed: Vec<&str> =
            moves.iter().map(String::as_str).filter(|text| starts_like(text, start)).collect();
        self.say(&if listed.is_empty() {
            "No moves.".into()
        } else {
            wrapped("", &listed.join(" "))
        })
    }

    /// Goes back to the last position in which a person was to move, or to type a throw.
    fn undo(&mut self) -> Done {
        if self.begun.take().is_some() {
            return self.say("The turn starts again.");
        }
        let mut earlier = std::iter::successors(self.position.undo(), Position::undo);
        self.position = earlier
            .find(|position| self.awaits_person(position))
            .ok_or_else(|| Error::Request("There is no move of yours to take back.".into()))?;
        self.stalled = false;
        self.show()
    }

    fn show_record(&mut self) -> Done {
        let none = Notes::default();
        let notes = self.saver.notes.as_ref().unwrap_or(&none);
        let text = pgn::movetext(&self.position, notes, self.notation)?;
        let lines: Vec<String> = text.lines().map(|line| wrapped("", &printable(line))).collect();
        self.say(&if lines.is_empty() { "No moves yet.".into() } else { lines.join("\n") })
    }

    fn save(&mut self, named: &str) -> Done {
        let game = self.position.game();
        let seats = game.players().into_iter().map(str::to_owned).zip(&self.seats);
        let computers = seats.filter(|(_, seat)| seat.is_computer);
        let weakened = computers.clone().filter(|(_, seat)| seat.level < Search::TOP_LEVEL);
        let record = Record {
            position: self.position.clone(),
            computer: Some(computers.map(|(name, _)| name).collect()),
            levels: weakened.map(|(name, seat)| (name, seat.level)).collect(),
        };
        let (path, lacks_notes) = self.saver.save(&record, named, self.notation)?;
        let shown = printable(&path.to_string_lossy());
        if lacks_notes {
            self.say(
                "Its tags, comments and variations are left out; `save FILE.pgn` keeps them.",
            )?;
        }
        if self.begun.is_some() {
            self.say("The turn that you have begun is left out.")?;
        }
        self.say(&format!(
            "Saved. Continue it with: gambol play --resume {}",
            if shown.contains(' ') { format!("\"{shown}\"") } else { shown }
        ))
    }
}

fn command_slip(line: &str) -> Option<Error> {
    let hint = text::did_you_mean(line, COMMANDS.iter().map(|&(command, _)| command))?;
    Some(Error::Request(format!("`{}` is neither a move nor a command; {hint}", printable(line))))
}
