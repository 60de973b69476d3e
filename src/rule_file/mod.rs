//! A `.game` file as a [`Ruleset`]. This is all that later stages see of its language and engine.

mod barred;
mod checks;
mod debugging;
mod diagrams;
mod fields;
mod lint;
mod position_reader;
mod position_writer;
mod possible;
mod summary;
mod terms;

pub use crate::rules::declarations::File;
pub use terms::check_betza;

use std::sync::Arc;

use crate::bits::{Cell, CellSet};
use crate::decision::{Ending, Evaluator, GameState, Gauge, Info, Judging, Packed, Part, Wording};
use crate::diagnostic::{Diagnostic, Fault, Problem, Sources, Span};
use crate::engine::{AnyEngine, Engine, State, with_engine};
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::equipment::{Equipment, KindId};
use crate::evaluation;
use crate::rules::core::{Effect, Rule};
use crate::rules::declarations::Declarations;
use crate::rules::description::Sentence;
use crate::rules::{self, Rules};
use crate::ruleset::{
    Beat, CastlingLetters, Debugging, Detail, Diagram, Finish, Profile, Protection, Question,
    ReadPosition, Ruleset,
};

pub struct RuleFile {
    rules: Arc<Rules>,
    engine: AnyEngine,
    debug_info: debugging::DebugInfo,
}

impl RuleFile {
    /// The game and its warnings; or the errors, and then the warnings. `fetch` finds the file that
    /// another names.
    pub fn load(
        file: File,
        fetch: &mut dyn FnMut(&str, &File) -> Result<File, String>,
        settings: &[(String, String)],
        fallback_title: &str,
    ) -> Result<(Self, Vec<Diagnostic>), Vec<Diagnostic>> {
        let declarations = Declarations::gather(file, fetch);
        let (rules, faults) = rules::lower(declarations.clone(), settings, fallback_title);
        let messages = Diagnostic::all(&rules.sources, faults);
        if messages.iter().any(|diagnostic| !diagnostic.is_warning()) {
            return Err(messages);
        }
        let rules = Arc::new(rules);
        let debug_info = debugging::DebugInfo {
            declarations,
            settings: settings.into(),
            debugger: Default::default(),
        };
        Ok((RuleFile { engine: AnyEngine::new(&rules, None), rules, debug_info }, messages))
    }

    /// A piece with one move and some other `clauses`, alone on a board with room to show that.
    pub fn of_one_move(betza: &str, clauses: &str, hex: bool) -> Result<Self, Vec<Diagnostic>> {
        let grid = if hex { "hex" } else { "" };
        let text =
            format!("board 25x25 {grid}; players You; piece Piece {{ {clauses}; moves {betza} }}");
        let file = File { name: "rules.game".into(), identity: String::new(), text };
        let mut no_bases = |_: &str, _: &File| Err("a move has no base".into());
        RuleFile::load(file, &mut no_bases, &[], "rules").map(|(ruleset, _)| ruleset)
    }

    #[cfg(test)]
    pub fn engine(&self) -> &AnyEngine {
        &self.engine
    }

    fn plainly(&self, position: &[u64]) -> (&Engine<CellSet>, State<CellSet>) {
        with_engine!(&self.engine, it => it.plainly(&it.unpack(position)))
    }

    fn say(
        &self,
        sentence: &Sentence,
        position: &[u64],
        judging: Judging,
        ending: Option<Ending>,
    ) -> String {
        with_engine!(&self.engine, engine => engine.say(sentence, &engine.unpack(position), judging, ending))
    }

    /// What a text quotes is as it is at the start.
    fn say_at_start(&self, sentence: &Sentence) -> String {
        self.say(sentence, &self.start(), Judging::seen(1), None)
    }

    /// Says so if the player who has just moved is in check, where no play can lead to that.
    fn impossible_check(&self, position: &Arrangement) -> Option<String> {
        let (rules, last) = (&*self.rules, position.last_mover);
        if !rules.has_royals() {
            return None;
        }
        let hands_over = |rule: &Rule| matches!(rule, Rule::Do(Effect::NextPlayer(_), _));
        let is_regular = rules.turn_order().is_none()
            && !rules.stuck_players_pass
            && rules.placements.iter().all(Vec::is_empty)
            && rules.shuffle.as_ref().is_none_or(|it| position.counters[it.pending] == 0)
            && !rules.turns.iter().any(|turn| turn.has_step(&hands_over));
        let is_after_a_turn =
            position.retired == 0 && self.arrange(position) != self.arrange(&rules.start);
        let in_check =
            || with_engine!(&self.engine, engine => engine.in_check(&engine.state(position), last));
        (is_regular && is_after_a_turn && in_check()).then(|| {
            format!(
                "play cannot reach this position: {} is in check, and has just moved",
                rules.owner_name(last)
            )
        })
    }
}

/// Whether a rule file is only there for others to `use`.
pub fn is_library(text: &str) -> bool {
    let parsed = crate::syntax::parse(text, 0);
    parsed.lost_words.is_empty() && rules::declarations::is_library(&parsed.statements)
}

/// A rule file in the standard layout, with the line ends and byte-order mark that it had; or the
/// errors in the lines that cannot be read.
pub fn format(name: &str, written: &str) -> Result<String, Vec<Diagnostic>> {
    let tidy = crate::text::tidy(written);
    let formatted = crate::syntax::format(&tidy)
        .map_err(|faults| Diagnostic::all(&Sources::single(name, &tidy), faults))?;
    let mark = if written.starts_with('\u{FEFF}') { "\u{FEFF}" } else { "" };
    let is_crlf = written.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    Ok(format!("{mark}{}", if is_crlf { formatted.replace('\n', "\r\n") } else { formatted }))
}

impl Ruleset for RuleFile {
    fn equipment(&self) -> &Equipment {
        &self.rules.equipment
    }

    fn info(&self) -> &Info {
        with_engine!(&self.engine, engine => &engine.info)
    }

    fn profile(&self) -> &Profile {
        &self.rules.profile
    }

    fn sources(&self) -> &Sources {
        &self.rules.sources
    }

    fn start(&self) -> Packed {
        self.arrange(&self.rules.start)
    }

    fn arrange(&self, arrangement: &Arrangement) -> Packed {
        with_engine!(&self.engine, engine => engine.pack(&engine.state(arrangement)))
    }

    fn read_position(&self, text: &str) -> Result<ReadPosition, Fault> {
        let (mut arrangement, move_number, mut warnings) =
            position_reader::read(&self.rules, text)?;
        checks::read(self, position_reader::split_operations(text).0, &mut arrangement)?;
        barred::read(self, text, &mut arrangement)?;
        let whole = Span::new(0, 0..text.len());
        warnings.extend(self.impossible_check(&arrangement).map(|message| {
            Problem::Notice(message).at(whole).hint("check which player is to move")
        }));
        Ok(ReadPosition { packed: self.arrange(&arrangement), move_number, warnings })
    }

    fn write_position(&self, position: &[u64], move_number: u32) -> String {
        let view = self.state(position).view();
        position_writer::write(&self.rules, &view, move_number, None) + &barred::write(self, &view)
    }

    fn write_fen(&self, position: &[u64], number: u32, letters: CastlingLetters) -> Option<String> {
        if !fields::suits_fen(&self.rules) {
            return None;
        }
        let foreign = position_writer::Foreign { letters, checks: checks::Checks::of(self) };
        let view = self.state(position).view();
        let text = position_writer::write(&self.rules, &view, number, Some(&foreign));
        Some(text + &barred::write(self, &view))
    }

    fn state(&self, position: &[u64]) -> Box<dyn GameState> {
        self.engine.state(position)
    }

    fn profiled_state(&self, position: &[u64], gauge: &Gauge) -> Box<dyn GameState> {
        AnyEngine::new(&self.rules, Some(gauge)).state(position)
    }

    fn evaluator(&self) -> Box<dyn Evaluator> {
        evaluation::derive(&self.engine)
    }

    fn about(&self) -> Option<String> {
        self.rules.description.about.as_ref().map(|about| self.say_at_start(about))
    }

    fn prose(&self) -> Vec<String> {
        let prose = self.rules.description.prose.iter();
        let paragraphs = prose.map(|text| self.say_at_start(text).trim().to_owned());
        paragraphs.filter(|paragraph| !paragraph.is_empty()).collect()
    }

    fn moves(&self, kind: KindId) -> Vec<Wording> {
        terms::of_kind(&self.rules, kind)
    }

    fn diagrams(&self, kind: KindId) -> Vec<Diagram> {
        diagrams::of_kind(&self.rules, kind)
    }

    fn explain(&self, finish: Finish, rule: usize, headline: String, detail: Detail) -> String {
        summary::by_rule(self, finish, rule, headline, detail)
    }

    fn refusals(
        &self,
        position: &[u64],
        judging: Judging,
        guide: &dyn Fn(&[Part]) -> bool,
    ) -> Vec<(Vec<Part>, String)> {
        with_engine!(&self.engine, engine => engine.refusals_in_play(&engine.unpack(position), judging, guide))
    }

    fn obstacle(&self, position: &[u64], piece: Piece, to: Cell) -> Option<String> {
        let (engine, state) = self.plainly(position);
        engine.why_not(&state, piece, to)
    }

    fn decisive(&self, Finish { position, judging, ending }: Finish) -> CellSet {
        let (engine, state) = self.plainly(position);
        engine.decisive(&state, judging, ending)
    }

    fn story(&self, position: &[u64], parts: &[Part], after: &[u64]) -> Option<Vec<Beat>> {
        let (engine, state) = self.plainly(position);
        engine.story(&state, parts, &self.plainly(after).1)
    }

    fn question(&self, position: &[u64], begun: &[Part]) -> Question {
        let (engine, state) = self.plainly(position);
        engine.question(&state, begun)
    }

    fn why_stuck(&self, position: &[u64]) -> Option<String> {
        let dead_end = with_engine!(&self.engine, it => it.dead_end_if_stuck(&it.unpack(position)));
        dead_end.map(|(_, reason)| reason)
    }

    fn protection(&self, position: &[u64], piece: Piece) -> Option<Protection> {
        let (engine, state) = self.plainly(position);
        engine.protection(&state, piece)
    }

    fn debugging(&self) -> Option<&dyn Debugging> {
        Some(self)
    }

    fn lint(&self) -> Vec<Fault> {
        lint::faults(self)
    }
}
