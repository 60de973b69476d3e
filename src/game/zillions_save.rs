//! Games saved as Zillions saves them.

use std::any::Any;
use std::path::Path;

use super::document::Document;
use super::record::Misfit;
use super::{Error, Game, Loader, Move, Position, Record, windows_path};
use crate::diagnostic::Problem;
use crate::ruleset::VARIANT;
use crate::text;
use crate::zillions::{Heading, Replay, Save, Zillions};

impl Game {
    fn zillions(&self) -> Option<&Zillions> {
        (self.ruleset() as &dyn Any).downcast_ref()
    }
}

impl Record {
    /// `folder` is the save's, and `rules` stands in for the file that it names.
    pub(super) fn read_zillions(
        document: &Document,
        loader: Loader,
        (folder, rules): (&Path, Option<&Path>),
        misfit: Misfit,
    ) -> Result<Record, Error> {
        let save = Save::read(document.whole()).map_err(|fault| document.error(fault))?;
        let game = Self::saved_game(document, &save, loader, (folder, rules))?;
        let zillions = game
            .zillions()
            .ok_or_else(|| Error::Request("a Zillions save needs its .zrf file".into()))?;
        let Replay { start, turns, computers, restart, mut fault } =
            zillions.replay(&save).map_err(|halt| game.failure(halt))?;
        if let Some(span) = restart {
            let changed =
                Problem::Data("the board was changed by hand in the middle of this game".into());
            misfit(
                document.error(changed.at(span)),
                "the game starts after the last such change, without the moves before it",
            )?;
        }
        let mut position = Position::new(&game, start, 1, Vec::new());
        for (actions, span) in turns {
            if position.ending()?.is_some() {
                fault = Some(
                    Problem::Data("a repetition ends the game before this move".into()).at(span),
                );
                break;
            }
            position = position.followed_by(&position.move_of(&actions)?);
        }
        if let Some(fault) = fault {
            misfit(
                document.error(fault),
                &format!("play goes on after {}", text::counted(position.history().len(), "turn")),
            )?;
        }
        let computer = computers
            .map(|seats| seats.into_iter().map(|seat| game.players()[seat].to_owned()).collect());
        Ok(Record { computer, ..Record::new(position) })
    }

    fn saved_game(
        document: &Document,
        save: &Save,
        loader: Loader,
        (folder, rules): (&Path, Option<&Path>),
    ) -> Result<Game, Error> {
        let (written, mut finder) = (save.rules.0, loader.finder());
        let hint = "if the rules have moved, name them: `gambol play GAME --resume FILE`";
        // Zillions keeps its rules in a folder of their own, beside the saves.
        let name = windows_path::file_name(written);
        let mut find = || {
            finder.find(folder, written).or_else(|miss| {
                [name, &format!("Rules/{name}")]
                    .into_iter()
                    .find_map(|path| finder.find(folder, path).ok())
                    .ok_or(miss)
            })
        };
        let path = rules.map_or_else(&mut find, |rules| Ok(rules.into())).map_err(|miss| {
            document.fault(
                save.rules.1.range(),
                format!("cannot open \"{}\": {}", text::excerpt(written), miss.cause()),
                hint,
            )
        })?;
        let loader =
            save.variant.into_iter().fold(loader, |loader, variant| loader.variant(variant.0));
        loader.load(path).map_err(|error| match (error, save.variant) {
            (Error::Request(message), Some(variant)) => document.fault(
                variant.1.range(),
                message,
                "restore the old rules, or correct this line",
            ),
            (error, _) => error,
        })
    }

    /// The text of a `.zsg` file that is to be in `folder`.
    pub(crate) fn zillions_text(&self, folder: &Path) -> Result<String, Error> {
        let (game, refusal) =
            (self.position.game(), |message: &str| Error::Request(message.into()));
        let (zillions, path) = game
            .zillions()
            .zip(game.path())
            .ok_or_else(|| refusal("only a game from a .zrf file can be saved as .zsg"))?;
        let computers = self
            .computer
            .iter()
            .flatten()
            .map(|name| game.player(name))
            .collect::<Result<Vec<_>, _>>()?;
        let variant = game
            .profile()
            .options
            .iter()
            .find(|(name, _)| name == VARIANT)
            .map_or(game.title(), |(_, choice)| choice);
        let heading = Heading {
            rules: &game.file_system().relative(path, folder),
            variant,
            computers: &computers,
        };
        let first = self.position.lineage().last().unwrap_or(&self.position);
        let text = zillions.save(
            &heading,
            first.packed(),
            self.position.history().into_iter().map(Move::actions),
        );
        text.map_err(|halt| game.failure(halt))?.ok_or_else(|| {
            refusal("a .zsg file can change only the pieces of the set-up, and not the turn or the stores; save this game as .toml")
        })
    }
}
