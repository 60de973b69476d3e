//! One variant, as later stages see it.

use std::sync::{Arc, OnceLock};

use super::kit::Kit;
use super::play::{Materialist, Program, Situation, State};
use super::rules::goals::Verdict;
use super::rules::{Rules, piece_forms};
use super::save::{self, Heading, Replay, Save};
use super::syntax::{Variant, headed};
use super::{lint, normal_form, position_text, words};
use crate::bits::CellSet;
use crate::decision::{
    Action, Evaluator, GameState, Gauge, Halt, Info, Judging, Node, Packed, Part,
};
use crate::diagnostic::{Fault, Problem, Sources};
use crate::equipment::Equipment;
use crate::equipment::arrangement::Arrangement;
use crate::ruleset::{Detail, Finish, Language, Profile, ReadPosition, Ruleset, VARIANT};
use crate::text;

pub struct Zillions {
    program: Arc<Program>,
    profile: Profile,
    sources: Sources,
    description: Vec<String>,
    start: Packed,
    start_key: u64,
    materialist: OnceLock<Arc<Materialist>>,
}

impl Zillions {
    /// `choices` are the values that pick each variant of its file, and `place` is its own among them.
    /// `faults` gains the warnings, and the errors that do not stop the reading.
    pub(super) fn new(
        variant: &Variant,
        (choices, place): (Vec<String>, usize),
        sources: &Sources,
        faults: &mut Vec<Fault>,
    ) -> Result<Self, Fault> {
        let sections = variant.sections()?;
        let (rules, pieces) = (Rules::read(variant, &sections, faults)?, piece_forms(&sections)?.1);
        faults.extend(lint::of_text(&rules, &sections));
        let kit = Kit::new(&rules, &sections, &pieces)?;
        let prose = |head| words::paragraphs(headed(&sections, head).next_back());
        let variants = if choices.len() > 1 { choices } else { Vec::new() };
        let draws = ["stalemate", "repetition"].into_iter().take(rules.usual_draws());
        let profile = Profile {
            title: variant.title.clone(),
            language: Language::Zillions,
            options: variants
                .get(place)
                .map(|choice| (VARIANT.into(), choice.clone()))
                .into_iter()
                .collect(),
            variants,
            history: prose("history")?,
            strategy: prose("strategy")?,
            normal_form: normal_form::normal_form(&rules, &kit, &sections, &pieces),
            end_rules: rules
                .goals
                .iter()
                .map(|goal| normal_form::shortened(&goal.written))
                .chain(draws.map(String::from))
                .collect(),
            usual_ends: rules.usual_draws(),
            sheet: words::sheet(&rules, &pieces)?,
            ..Profile::default()
        };
        let program = Arc::new(Program::new(rules, kit));
        let start = State::new(&program, 0, Situation::start(&program));
        Ok(Zillions {
            description: prose("description")?,
            sources: sources.clone(),
            start: start.pack(),
            start_key: start.key(),
            materialist: OnceLock::new(),
            program,
            profile,
        })
    }
    fn at(&self, position: &[u64]) -> State {
        State::new(&self.program, self.start_key, Situation::unpack(&self.program, position))
    }

    pub fn replay(&self, save: &Save) -> Result<Replay, Halt> {
        save.replay(&self.program, self.at(&self.start))
    }

    /// The save of some turns from `start`, unless a save cannot describe that position.
    pub fn save<'a>(
        &self,
        heading: &Heading,
        start: &[u64],
        turns: impl Iterator<Item = &'a [Action]>,
    ) -> Result<Option<String>, Halt> {
        save::write(&self.program, self.at(start), heading, turns)
    }
}

impl Ruleset for Zillions {
    fn equipment(&self) -> &Equipment {
        &self.program.kit.equipment
    }

    fn info(&self) -> &Info {
        &self.program.info
    }

    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn sources(&self) -> &Sources {
        &self.sources
    }

    fn start(&self) -> Packed {
        self.start.clone()
    }

    fn arrange(&self, arrangement: &Arrangement) -> Packed {
        Situation::arranged(&self.program, arrangement).pack(&self.program)
    }

    fn read_position(&self, text: &str) -> Result<ReadPosition, Fault> {
        let packed = position_text::read(&self.program, text)?.pack(&self.program);
        Ok(ReadPosition { packed, move_number: 1, warnings: Vec::new() })
    }

    fn write_position(&self, position: &[u64], _: u32) -> String {
        position_text::write(&self.program, &Situation::unpack(&self.program, position))
    }

    fn state(&self, position: &[u64]) -> Box<dyn GameState> {
        Box::new(self.at(position))
    }

    fn profiled_state(&self, position: &[u64], gauge: &Gauge) -> Box<dyn GameState> {
        let mut state = self.at(position);
        state.show_on(gauge);
        Box::new(state)
    }

    fn evaluator(&self) -> Box<dyn Evaluator> {
        Box::new(
            self.materialist
                .get_or_init(|| Materialist::new(&mut self.at(&self.start)).into())
                .clone(),
        )
    }

    fn about(&self) -> Option<String> {
        words::gist(&self.description)
    }

    fn prose(&self) -> Vec<String> {
        self.description.clone()
    }

    fn explain(&self, finish: Finish, rule: usize, headline: String, _: Detail) -> String {
        let (rules, mut state) = (&self.program.rules, self.at(finish.position));
        let name = |player: u8| self.equipment().owner_name(player.into());
        let cause = match rules.goals.get(rule) {
            None if rule == rules.goals.len() => {
                format!("{} has no move", name(state.progress().entry(&self.program).chooser))
            }
            None => "the position has occurred three times".into(),
            Some(goal) if goal.verdict == Verdict::Count => {
                let mut counts = state.scores();
                counts.sort_unstable_by(|a, b| b.cmp(a));
                format!(
                    "the pieces are counted, {}",
                    counts.iter().map(i32::to_string).collect::<Vec<_>>().join(" to ")
                )
            }
            Some(goal) => match state.reason(goal, finish.judging) {
                Some((player, part)) => {
                    format!("{} {}", name(player), words::predicate(rules, part))
                }
                None => return headline,
            },
        };
        format!("{headline}: {}", text::printable(&cause))
    }

    fn decisive(&self, Finish { position, judging, ending }: Finish) -> CellSet {
        let goal = ending.rule.and_then(|rule| self.program.rules.goals.get(rule));
        goal.map(|goal| self.at(position).decisive(goal, judging)).unwrap_or_default()
    }

    fn refusals(
        &self,
        position: &[u64],
        judging: Judging,
        guide: &dyn Fn(&[Part]) -> bool,
    ) -> Vec<(Vec<Part>, String)> {
        let mut state = self.at(position);
        let mut refusals = match state.node(judging) {
            Ok(Node::Player(_)) => state.refusals().unwrap_or_default(),
            _ => Vec::new(),
        };
        refusals.retain(|(parts, _)| guide(parts));
        refusals
    }

    fn lint(&self) -> Vec<Fault> {
        let (rules, mut start) = (&self.program.rules, self.at(&self.start));
        let finish = |ending| Finish { position: &self.start, judging: Judging::TIMELESS, ending };
        let ending = start.node(Judging::TIMELESS).ok().and_then(|node| node.ending());
        let summary =
            ending.map(|ending| (self as &dyn Ruleset).summary(finish(ending), Detail::Exact));
        let over = summary.map(|summary| Problem::OverAtStart(summary).at(rules.players.span));
        over.into_iter().chain(lint::of_play(rules, start)).collect()
    }
}
