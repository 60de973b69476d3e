//! The steps of a turn.

use super::drops::within;
use super::{BOTH, Translator};
use crate::import::betza;
use crate::import::keys::{ANY, BERS, KING, KNIGHT, PAWN, ROOK, SIDES};
use crate::import::sheet::{Part, Undo, block, either};

/// Steps as one.
fn together(steps: Vec<String>) -> String {
    match &steps[..] {
        [step] if !step.starts_with("either") && !step.contains(" otherwise ") => step.clone(),
        _ => block("", &steps),
    }
}

/// The steps that go round the choice of a move, a drop or a pass.
#[derive(Default)]
struct Frame {
    before: Vec<String>,
    after: Vec<String>,
}

impl Frame {
    fn add(&mut self, (before, after): (Option<String>, impl IntoIterator<Item = String>)) {
        self.before.extend(before);
        self.after.extend(after);
    }
}

impl Translator<'_> {
    pub(super) fn turn(&mut self) {
        if self.is("capturesToHand") {
            self.sheet.declare(
                Part::Turn,
                "captured-pieces",
                "captured pieces go to captor".into(),
            );
        }
        if self.is("mustCapture") {
            self.sheet.declare(Part::Turn, "must-capture", "must capture".into());
        }
        let mut frame = Frame::default();
        frame.before.extend(self.note_shak());
        let choice = self.choice();
        frame.add(self.guard());
        frame.add(self.count());
        frame.after.extend(self.check_steps());
        let steps = [frame.before, choice, frame.after].concat();
        let has_hands =
            self.is("capturesToHand") || self.start.hands.iter().any(|hand| !hand.is_empty());
        let usual = if has_hands { "either move or drop" } else { "move" };
        self.sheet.usual_turn = format!("turn {{ {usual} }}");
        if steps != [usual] {
            self.sheet.state(Part::Turn, "turn", block("turn", &steps), Undo::UsualTurn);
        }
        let takes_by_steps = self.is("blastOnCapture")
            || self.petrifies()
            || self.variant.text("wallingRule") == "duck"
            || self.variant.text("flipEnclosedPieces") != "none";
        if takes_by_steps && self.has_royal_kinds() {
            self.sheet.declare(Part::Turn, "only-attacks", "only attacks give check".into());
        }
    }

    /// A move, a drop or a pass, with what follows from it.
    fn choice(&mut self) -> Vec<String> {
        let can_move = self.steps.values().any(|steps| !steps.is_empty());
        let mut ways = vec![self.move_steps()];
        ways.retain(|_| can_move || !self.has_drops());
        let urgent = self.variant.types("mustDropType").to_vec();
        let is_urgent =
            self.is("mustDrop") && self.army.of(&urgent).any(|kind| kind.holders != [false; 2]);
        if self.has_drops() && !(is_urgent && urgent == [ANY] && !ways.is_empty()) {
            ways.push(self.drop_steps(&[ANY]));
        }
        let mut steps = match &ways[..] {
            [way] => way.clone(),
            _ => vec![either(ways.into_iter().map(together).collect())],
        };
        if self.has_drops() && is_urgent && can_move {
            steps = vec![format!(
                "{} otherwise {}",
                together(self.drop_steps(&urgent)),
                together(steps)
            )];
        }
        steps.extend(match self.variant.text("flipEnclosedPieces") {
            "reversi" => Some("flip flanked(enemy, self, own)".into()),
            "ataxx" => Some("flip enemy in beside(self, along K)".into()),
            _ => None,
        });
        if let Some(wall) = self.wall_step() {
            // A new wall is no shield for the king.
            let unchecked = self.army.has(KING).then(|| "require not in check".to_owned());
            let wall: Vec<String> = unchecked.into_iter().chain([wall]).collect();
            steps = match self.is("wallOrMove") {
                true => vec![either(vec![together(steps), together(wall)])],
                false => [steps, wall].concat(),
            };
        }
        if self.is("bikjangRule") && self.army.has(KING) {
            let test = format!("require facing = 0 or not {}", self.face_off());
            steps.push(format!("{test} else \"part the generals, or pass\""));
        }
        self.or_pass(steps)
    }

    fn move_steps(&mut self) -> Vec<String> {
        let mut frame = Frame::default();
        frame.add(self.promotion_limits());
        frame.add(self.clock());
        frame.after.extend(self.after_castling());
        frame.add(self.makpong());
        frame.after.extend(self.builds_before_blast().then(|| "let vacant = empty".into()));
        frame.add(self.blast());
        if self.variant.text("flipEnclosedPieces") == "quadwrangle" {
            frame.after.push("flip enemy in beside(self, along K)".into());
        }
        if self.is("cambodianMoves") && self.is("gating") {
            self.counter("aimed", "for each player ignored by repeated");
            let (rook, king) = (self.army.pieces("", &[ROOK]), self.army.pieces("enemy", &[KING]));
            let test = format!("any self in {rook} and any {king} in aligned(self, along R)");
            frame.after.push(format!("if {test} {{ set enemy aimed to 1 }}"));
        }
        if self.has_gates() {
            frame.before.push("let gates = squares(own in unmoved in near rank)".into());
            frame.after.extend(self.has_royal_kinds().then(|| "require not in check".into()));
            frame.after.push(format!("optionally drop on gates{}", within(&self.drop_place())));
        }
        self.check_gates();
        [frame.before, vec!["move".into()], frame.after].concat()
    }

    /// The rules above take every unmoved piece of the first rank to have its right.
    fn check_gates(&mut self) {
        let castling = &self.start.castling;
        let wanted = match () {
            () if self.has_gates() => 2 * (self.board.files - 1),
            () if self.is("gating") && self.is("cambodianMoves") => 4,
            () => 0,
        };
        if wanted > 0 && self.variant.number("nFoldRule") > 0 {
            self.lacks("gating", "a position is repeated only if the same pieces are unmoved, which Fairy-Stockfish does not ask");
        }
        if self.has_gates() && self.is("capturesToHand") {
            self.lacks("seirawanGating", "a piece may enter with the very move that captures it");
        }
        if castling.len() < wanted {
            self.lacks("gating", "every unmoved piece has its right, whatever the FEN lists");
        }
    }

    fn makpong(&mut self) -> (Option<String>, Option<String>) {
        let checkers = self.is("makpongRule").then(|| self.checkers("makpongRule")).flatten();
        let Some(checkers) = checkers else { return (None, None) };
        let king = self.army.pieces("", &[KING]);
        let test = format!("no threats or no self in {king} or landing = threats");
        let after = format!("require {test} else \"a king may not run from check\"");
        (Some(format!("let threats = squares({checkers})")), Some(after))
    }

    /// Mate in shatar needs a check by one of these pieces among those that lead to it.
    pub(super) fn shak(&mut self) -> Option<String> {
        let checkers = self.is("shatarMateRule").then(|| self.checkers("shatarMateRule"))??;
        Some(format!("{checkers} in {}", self.army.pieces("", &[KNIGHT, ROOK, BERS])))
    }

    fn note_shak(&mut self) -> Option<String> {
        let shak = self.shak()?;
        self.counter("shak", "for each player ignored by repeated");
        Some(format!("if not in check {{ set shak to 0 }} else if any {shak} {{ set shak to 1 }}"))
    }

    /// What a capture does to the captor, and to the pieces round it.
    fn blast(&mut self) -> (Option<String>, Option<String>) {
        let (army, variant) = (self.army, self.variant);
        let stony = variant.types("petrifyOnCaptureTypes");
        let wall = format!("neutral {}", self.wall().unwrap_or_default());
        let has_stony = army.of(stony).next().is_some();
        if !self.is("blastOnCapture") {
            // A captor that is promoted to a piece that cannot be petrified leaves no wall.
            let can_escape = army.kinds.iter().any(|kind| {
                !stony.contains(&kind.man.slot)
                    && self.sources(kind.man.slot).any(|from| stony.contains(&from.man.slot))
            });
            let ruin = if can_escape { "ruin" } else { "landing" };
            let mut steps = vec!["remove self".into(), format!("fill {ruin} with {wall}")];
            if can_escape {
                steps.insert(0, format!("let ruin = squares(self in {})", army.pieces("", stony)));
            }
            let before = format!("let stony = squares({})", army.pieces("own", stony));
            let after = block("if any captured and any origin in stony", &steps);
            return if has_stony { (Some(before), Some(after)) } else { (None, None) };
        }
        let less = |set: &str, spared: &[usize]| match army.pieces("", spared).as_str() {
            "nothing" => set.to_owned(),
            spared => format!("({set} except {spared})"),
        };
        let immune = variant.types("blastImmuneTypes");
        let everyone = if self.wall().is_some() { "(own + enemy)" } else { "pieces" };
        let around =
            format!("{} in beside(self, along K)", less(everyone, &[immune, &[PAWN]].concat()));
        let mut ruins = Vec::new();
        ruins.extend(
            has_stony.then(|| format!("({} in {})", less("self", immune), army.pieces("", stony))),
        );
        ruins.extend(self.is("petrifyBlastPieces").then(|| format!("({around})")));
        let mut steps = vec![format!("remove {} + ({around})", less("self", immune))];
        if !ruins.is_empty() {
            steps.insert(0, format!("let ruins = squares({})", ruins.join(" + ")));
            steps.push(format!("fill ruins with {wall}"));
        }
        (None, Some(block("if any captured", &steps)))
    }

    /// A wall cannot go where the same move has blown a piece away.
    fn builds_before_blast(&self) -> bool {
        let follows_move = !self.is("wallOrMove") && !self.has_drops();
        self.is("blastOnCapture") && self.variant.text("wallingRule") != "none" && follows_move
    }

    fn wall_step(&mut self) -> Option<String> {
        let rule = self.variant.text("wallingRule");
        let wall = format!("neutral {}", self.wall().filter(|_| rule != "none")?);
        let region = self.variant.regions("wallingRegion");
        let mut terms = Vec::new();
        match rule {
            "arrow" => terms.push(self.arrow_range()),
            "edge" => terms.push(format!("(edge + beside({wall}))")),
            "past" => terms.push("origin".into()),
            _ => {}
        }
        terms.extend(self.builds_before_blast().then(|| "vacant".into()));
        if !self.is_everywhere(region, BOTH) {
            terms.push(self.region("wall_zone", region, BOTH));
        }
        if self.has_drops() {
            self.lacks(
                "wallingRule",
                "a wall follows a drop too, which Fairy-Stockfish does not define",
            );
        }
        let place = terms.join(" in ");
        let on = if terms.is_empty() { String::new() } else { format!(" on {place}") };
        Some(match rule {
            "past" if terms.len() == 1 => format!("fill origin with {wall}"),
            // To move the duck would end the chance of a capture en passant.
            "duck" => format!("let nest = squares(Duck)\nplace {wall}{on}\nremove {wall} in nest"),
            _ => format!("place {wall}{on}"),
        })
    }

    /// An arrow flies as the piece that shoots it moves.
    fn arrow_range(&mut self) -> String {
        let mut terms = Vec::new();
        for (slot, steps) in self.steps.clone() {
            let shooter = match self.steps.len() {
                1 => "self".into(),
                _ => format!("self in {}", self.army.pieces("", &[slot])),
            };
            match betza::ways(steps.into_iter().filter(|step| !step.captures && !step.initial)) {
                Some(ways) if ways.is_empty() => {}
                Some(ways) => terms.push(format!("reach({shooter}, along {ways})")),
                None => self.lacks("wallingRule", "a hopper or a lame leaper cannot shoot"),
            }
        }
        match terms.len() {
            0 => "nothing".into(),
            1 => terms.concat(),
            _ => format!("({})", terms.join(" + ")),
        }
    }

    pub(super) fn has_passes(&self) -> bool {
        ["pass", "passOnStalemate"].iter().any(|key| self.variant.switches(key) != [false; 2])
    }

    fn or_pass(&mut self, mut steps: Vec<String>) -> Vec<String> {
        if !self.has_passes() {
            return steps;
        }
        self.counter("passes", "ignored by repeated");
        if !self.army.has(KING) && self.army.kinds.iter().any(|kind| self.clock_counts(kind)) {
            let key = if self.variant.switches("pass") == [false; 2] {
                "passOnStalemate"
            } else {
                "pass"
            };
            self.lacks(key, "a pass is never a pawn's move, as in Fairy-Stockfish it can be for the rules of draws");
        }
        steps.push("set passes to 0".into());
        let when_stuck = self.variant.switches("passOnStalemate");
        let freely = [0, 1].map(|side| self.variant.switches("pass")[side] && !when_stuck[side]);
        let pass = |sides: [bool; 2]| {
            let mut steps = Vec::new();
            steps.extend(
                (sides != BOTH).then(|| format!("require own is {}", SIDES[usize::from(sides[1])])),
            );
            // Fairy-Stockfish writes a pass as a piece that stays where it is.
            steps.extend((!self.army.has(KING)).then(|| "require any own".to_owned()));
            steps.extend(["pass".into(), "add 1 to passes".into()]);
            block("", &steps)
        };
        let mut turn = together(steps);
        if freely != [false; 2] {
            turn = either(vec![turn, pass(freely)]);
        }
        if when_stuck != [false; 2] {
            turn = format!("{turn} otherwise {}", pass(when_stuck));
        }
        vec![turn]
    }

    fn face_off(&mut self) -> String {
        self.counter("facing", "ignored by repeated");
        let [own, enemy] = ["own", "enemy"].map(|side| self.army.pieces(side, &[KING]));
        self.define("face_off", &format!("any {enemy} in reach({own}, along R)"))
    }

    /// What a turn must do about the two kings, once it is made.
    fn check_steps(&mut self) -> Vec<String> {
        let mut steps = Vec::new();
        if !self.army.has(KING) {
            return steps;
        }
        if self.is("bikjangRule") {
            steps.push(format!(
                "if {} {{ add 1 to facing }} else {{ set facing to 0 }}",
                self.face_off()
            ));
        }
        if !self.is("checking") {
            steps.push("require not enemy in check else \"nobody may give check\"".into());
        }
        if self.is("checkCounting") {
            let [white, black] = self.start.checks;
            self.counter("checks", &format!("for each player = {white}"));
            if white != black {
                self.lacks("startFen", "both sides start with White's number of checks");
            }
            steps.push("if enemy in check { subtract 1 from checks }".into());
        }
        steps
    }
}
