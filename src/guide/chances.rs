//! A search's score as each side's chance of winning.

use std::time::Duration;

use crate::english::sentence;
use crate::equipment::Player;
use crate::text::counted;
use crate::{Advice, Agent, Error, Game, Position, Score, Search};

/// An advantage of this many hundredths makes a win ten times as likely as a loss.
const TENFOLD: f64 = 650.0;
/// Or this many times the worth of the first move, in a game whose scores run higher.
const TEMPOS: f64 = 4.0;
/// What is spent on judging a game's start, and each position of a review.
const NODES: u64 = 30_000;
const TIME: Duration = Duration::from_secs(1);
/// No estimate is a certainty.
const SUREST: f64 = 0.99;
/// A throw with more results than this is not averaged over.
const MOST_THROWS: usize = 40;

/// A draw counts as half a win.
pub struct Chances {
    /// The first player's advantage at the start, whoever moves. Unlike sides may be worth very
    /// different amounts in an even game, so advantages are counted from there.
    par: i32,
    tenfold: f64,
}

impl Chances {
    pub fn new(game: &Game) -> Self {
        let opening = |player| {
            let mut board = game.start().arrangement();
            board.give_move(game.equipment(), player);
            let start = game.arranged(&board);
            let start = start.throw(0).ok()?.map_or(start.clone(), |it| start.followed_by(&it));
            match Chances::search(Search::new(), 1).run(&start).ok()??.score() {
                Score::Advantage(lead) if !start.is_chance() => Some(lead),
                _ => None,
            }
        };
        let first = (game.equipment().players.len() == 2).then(|| opening(0)).flatten();
        let (first, second) = first.map_or((0, 0), |first| (first, opening(1).unwrap_or(-first)));
        let tempo = f64::from(first + second).abs() / 2.0;
        Chances { par: (first - second) / 2, tenfold: TENFOLD.max(TEMPOS * tempo) }
    }

    /// For one of several positions that are judged together.
    pub fn search(base: Search, among: usize) -> Search {
        base.threads(1).time(TIME / among as u32).nodes(NODES / among as u64)
    }

    /// For the player to move, from 0 to 1, unless nothing was searched.
    pub fn of(&self, position: &Position, advice: &Advice) -> Option<f64> {
        let rivals = position.game().equipment().players.len() - 1;
        let estimate = match advice.score() {
            _ if advice.is_random() => return None,
            Score::Win(_) => return Some(1.0),
            Score::Loss(_) => return Some(0.0),
            Score::Draw => return Some(0.5),
            Score::Share(share) => share,
            Score::Advantage(_) if rivals == 0 => return None,
            Score::Advantage(hundredths) => {
                let lead = f64::from(hundredths) - f64::from(signed(self.par, position.mover()));
                1.0 / (1.0 + rivals as f64 * 10f64.powf(-lead / self.tenfold))
            }
        };
        Some(estimate.clamp(1.0 - SUREST, SUREST))
    }

    /// The same in a sentence.
    pub fn words(&self, position: &Position, advice: &Advice) -> Option<String> {
        let equipment = position.game().equipment();
        let (chance, party) = (self.of(position, advice)?, equipment.party(position.mover()));
        let within = |turns: u32| counted(turns as usize, "turn");
        Some(sentence(&match advice.score() {
            Score::Win(turns) => {
                format!("{} within {}, with best play", party.does("win"), within(turns))
            }
            Score::Loss(turns) => {
                format!("{} within {}, against best play", party.does("lose"), within(turns))
            }
            Score::Draw => "it is a draw with best play".into(),
            Score::Advantage(_) | Score::Share(_) => {
                let rivals = (equipment.players.len() - 1).max(1) as f64;
                let verdict = match rivals * chance / (1.0 - chance) {
                    ..0.12 => "very poor",
                    ..0.5 => "poor",
                    ..0.8 => "a little under even",
                    ..1.25 => "about even",
                    ..2.0 => "a little over even",
                    ..8.0 => "good",
                    _ => "very good",
                };
                let (whose, percent) = (party.possessive(), 100.0 * chance);
                format!("{whose} chances of winning look {verdict}, at {percent:.0}%")
            }
        }))
    }

    /// By player, as far as they can be told; and the move that was found, if a player is to move.
    pub fn assess(
        &self,
        (agent, search): (&mut Agent, &dyn Fn(usize) -> Search),
        position: &Position,
    ) -> Result<(Vec<Option<f64>>, Option<Advice>), Error> {
        if !position.is_chance() {
            return self.assess_decision(agent, &search(1), position);
        }
        let throws = position.chances()?;
        let mut mean = vec![Some(0.0); position.game().equipment().players.len()];
        if throws.len() > MOST_THROWS {
            return Ok((vec![None; mean.len()], None));
        }
        for (throw, share) in &throws {
            let (each, _) =
                self.assess_decision(agent, &search(throws.len()), &position.followed_by(throw))?;
            mean = mean
                .iter()
                .zip(each)
                .map(|(sum, chance)| Some((*sum)? + share * chance?))
                .collect();
        }
        Ok((mean, None))
    }

    fn assess_decision(
        &self,
        agent: &mut Agent,
        search: &Search,
        position: &Position,
    ) -> Result<(Vec<Option<f64>>, Option<Advice>), Error> {
        let players = position.game().equipment().players.len();
        if let Some(ending) = position.ending()? {
            let share = |player| match (ending.winner, ending.loser) {
                (Some(winner), _) => f64::from(u8::from(winner == player)),
                (None, Some(_)) => 0.0,
                (None, None) => 1.0 / players.max(2) as f64,
            };
            return Ok(((0..players).map(share).map(Some).collect(), None));
        }
        let advice = agent.advise(search, position)?;
        let own = advice.as_ref().and_then(|advice| self.of(position, advice));
        let chance = |player| match player == position.mover() {
            true => own,
            false => own.filter(|_| players == 2).map(|own| 1.0 - own),
        };
        Ok(((0..players).map(chance).collect(), advice))
    }
}

/// The first player's advantage as a player's own, or the other way.
fn signed(advantage: i32, player: Player) -> i32 {
    if player == 0 { advantage } else { -advantage }
}
