//! The rules lowered again with annotations, to answer their author's questions.

use std::sync::{Arc, OnceLock};

use super::RuleFile;
use crate::decision::{Halt, Judging, Part};
use crate::diagnostic::{Diagnostic, Fault, Problem, Span};
use crate::engine::{Debugger, Engine};
use crate::equipment::Player;
use crate::rules::annotations::Query;
use crate::rules::declarations::Declarations;
use crate::rules::{self, Annotated};
use crate::ruleset::Debugging;
use crate::ruleset::trace::{Inquiry, Match, Seen, Trace};

/// What a game was lowered from.
pub struct DebugInfo {
    pub declarations: Declarations,
    pub settings: Vec<(String, String)>,
    pub debugger: OnceLock<Debugger>,
}

impl DebugInfo {
    fn annotated(&self, query: Option<&Query>) -> Annotated {
        rules::annotate(self.declarations.clone(), &self.settings, query)
    }
}

impl RuleFile {
    fn debugger(&self) -> &Debugger {
        self.debug_info.debugger.get_or_init(|| {
            let Annotated { rules, annotations, .. } = self.debug_info.annotated(None);
            Debugger { engine: Engine::new(Arc::new(rules)), annotations }
        })
    }
}

impl Debugging for RuleFile {
    fn evaluate(
        &self,
        position: &[u64],
        judging: Judging,
        inquiry: &Inquiry,
    ) -> Result<Seen, Box<Diagnostic>> {
        let Inquiry { text, origin, side, piece, last_mover } = *inquiry;
        let query = Query { text, origin, side, actor: piece.map(|it| (it.kind, it.owner)) };
        let Annotated { rules, annotations, answer } = self.debug_info.annotated(Some(&query));
        let sources = rules.sources.clone();
        let located = |fault: Fault| Box::new(Diagnostic::new(&sources, fault));
        let watch = answer.expect("a query was made").map_err(located)?;
        let (debugger, mut state) = (
            Debugger { engine: Engine::new(Arc::new(rules)), annotations },
            self.plainly(position).1,
        );
        if !self.rules.uses_last_player {
            state.last_mover = last_mover as u8;
        }
        debugger
            .evaluate(&watch, &state, piece, judging)
            .ok_or_else(|| located(Problem::unsupported("this needs too much work").at(watch.span)))
    }

    fn sides_at(&self, position: &[u64], span: Span) -> Vec<Player> {
        self.debugger().sides_at(span, &self.plainly(position).1)
    }

    fn trace_played(
        &self,
        position: &[u64],
        parts: &[Part],
        after: &[u64],
    ) -> Result<Option<Trace>, Halt> {
        self.debugger().played(&self.plainly(position).1, parts, &self.plainly(after).1)
    }

    fn trace_thrown(&self, position: &[u64], text: &str, after: &[u64]) -> Option<Trace> {
        self.debugger().thrown(&self.plainly(position).1, text, &self.plainly(after).1)
    }

    fn trace_refused(
        &self,
        position: &[u64],
        compare: &dyn Fn(&[Part]) -> Match,
    ) -> Result<Trace, Halt> {
        self.debugger().refused(&self.plainly(position).1, compare)
    }

    fn trace_ends(&self, position: &[u64], judging: Judging) -> Result<Trace, Halt> {
        self.debugger().judged(&self.plainly(position).1, judging)
    }
}
