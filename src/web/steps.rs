//! The steps that a player can take next, as the page offers them.

use rustc_hash::FxHashMap;

use super::replies::{Gesture, Step};
use super::scenes::Stage;
use crate::bits::{Bits, Cell, CellSet};
use crate::decision::{Jump, Part};
use crate::english::capitalised;
use crate::equipment::arrangement::Piece;
use crate::guide::{self, Prospects, Tense, Turn, Walk};
use crate::render::svg::Figure;
use crate::text::listed;
use crate::{Error, Move};

/// With more words than this to choose among, none has its effect worked out.
const MOST_EXPLAINED: usize = 12;

struct Offer<'a> {
    turn: &'a Turn<'a>,
    stage: &'a Stage<'a>,
    prospects: Prospects,
    columns: FxHashMap<Cell, CellSet>,
    explains_words: bool,
}

pub fn steps(turn: &Turn, stage: &Stage) -> Result<Vec<Step>, Error> {
    let (ways, hops) = (turn.ways_on(), turn.next_hops());
    let words = ways.values().filter(|moves| matches!(moves[0].parts[turn.taken], Part::Word(_)));
    let offer = Offer {
        turn,
        stage,
        prospects: Prospects::new(turn)?,
        columns: guide::columns(turn),
        explains_words: words.count() <= MOST_EXPLAINED && !turn.is_provisional(),
    };
    let mut steps: Vec<Step> = hops.iter().filter_map(|hop| offer.hop(hop)).collect();
    for (key, moves) in ways {
        // A chain that could go on from there is ended after that hop.
        if !hops.iter().any(|hop| turn.ends_with(&moves[0].parts[turn.taken], hop)) {
            steps.push(offer.step(key, &moves)?);
        }
    }
    let is_known = |steps: &[Step], step: &Step| {
        steps.iter().any(|it| it.then.is_empty() && (&it.from, &it.to) == (&step.from, &step.to))
    };
    for walk in offer.prospects.walks.iter().filter_map(|walk| offer.walk(walk)) {
        if !is_known(&steps, &walk) {
            steps.push(walk);
        }
    }
    steps.extend(turn.endings().map(|legal| offer.ending(legal)));
    Ok(steps)
}

impl Offer<'_> {
    fn name(&self, cell: Cell) -> String {
        self.stage.equipment.board.name(cell)
    }

    fn landing(&self, piece: &Piece) -> Step {
        Step {
            figure: Some(Figure::of(piece).name()),
            family: Some(Figure::new(piece.kind, piece.owner).name()),
            to: Some(self.name(piece.anchor)),
            squares: self.stage.names(piece.body(self.stage.equipment)),
            ..Step::default()
        }
    }

    fn travel(&self, (from, via, to): (Cell, &[Cell], &Piece), victims: CellSet) -> Step {
        Step {
            gesture: Gesture::Travel,
            from: Some(self.name(from)),
            via: via.iter().map(|&cell| self.name(cell)).collect(),
            victims: self.stage.names(victims),
            ..self.landing(to)
        }
    }

    fn hop(&self, hop: &Jump) -> Option<Step> {
        let piece =
            Piece { anchor: hop.to, ..*self.turn.board.piece_at(self.stage.equipment, hop.from)? };
        let step = self.travel((hop.from, &[], &piece), hop.victims);
        Some(Step { key: self.turn.hop_key(hop), label: self.name(hop.to), is_hop: true, ..step })
    }

    fn walk(&self, Walk { keys, from, to, via, victims }: &Walk) -> Option<Step> {
        let route = CellSet::of(via.iter().copied().chain([from.anchor, to.anchor]));
        route.within(self.stage.painter.shown).then(|| Step {
            key: keys[0].clone(),
            then: keys[1..].to_vec(),
            label: keys.join(","),
            ..self.travel((from.anchor, via, to), *victims)
        })
    }

    fn ending(&self, legal: &Move) -> Step {
        let turn = self.turn;
        let unchanged =
            turn.actor().filter(|_| turn.next_parts().any(|it| matches!(it, Part::Become(_))));
        Step {
            key: legal.text.clone(),
            label: match unchanged {
                _ if turn.endings().count() > 1 || turn.taken == 0 => legal.text.clone(),
                Some(piece) => format!("Stay {}", self.stage.equipment.kinds[piece.kind].name),
                None => "End turn".into(),
            },
            figure: unchanged.map(|piece| Figure::of(&piece).name()),
            completes: Some(legal.text.clone()),
            ..Step::default()
        }
    }

    /// The whole move, if `moves` are only one, and its next part leaves nothing to choose.
    fn settled<'m>(&self, moves: &[&'m Move]) -> Option<&'m Move> {
        let &[only] = moves else { return None };
        let is_word = |part: &Part| matches!(part, Part::Become(_) | Part::Word(_));
        let decisions = only.parts.iter().skip(1).filter(|part| !is_word(part)).count() + 1;
        // An action more would be one that ends a turn which could go on.
        let cannot_go_on = only.actions().len() == decisions;
        (cannot_go_on && only.parts[self.turn.taken + 1..].iter().all(is_word)).then_some(only)
    }

    /// The step with which all of `moves` go on.
    fn step(&self, key: String, moves: &[&Move]) -> Result<Step, Error> {
        let (turn, equipment, shown) = (self.turn, self.stage.equipment, self.stage.painter.shown);
        let (part, whole) = (&moves[0].parts[turn.taken], self.settled(moves));
        let prospect = self.prospects.steps.get(&key).copied().unwrap_or_default();
        let pick = |squares: CellSet| match self.stage.names(squares) {
            squares if squares.is_empty() => Step::default(),
            squares => Step {
                gesture: Gesture::Pick,
                label: format!("Choose {key}"),
                squares,
                victims: self.stage.names(prospect.victims),
                ..Step::default()
            },
        };
        let step = match part {
            Part::Travel { to, .. } if !turn.hops.is_empty() => self.rest_of_chain(part, to),
            // A move from or to a position that is not drawn is made by pointing at its other end.
            Part::Travel { from, to, .. } if !shown.has(from.anchor) || !shown.has(to.anchor) => {
                pick(CellSet::of([from.anchor, to.anchor]))
            }
            Part::Travel { from, to, via, victims, .. } => Step {
                also: self.stage.names(prospect.companion),
                danger: self.danger(to, whole),
                ..self.travel((from.anchor, via, to), *victims | prospect.victims)
            },
            Part::Place(piece) if !shown.has(piece.anchor) => Step::default(),
            Part::Place(piece) => Step {
                gesture: Gesture::Place,
                also: self
                    .stage
                    .names(self.columns.get(&piece.anchor).copied().unwrap_or_default()),
                victims: self.stage.names(prospect.victims),
                danger: self.danger(piece, whole),
                ..self.landing(piece)
            },
            Part::Pick(_, squares) => pick(*squares),
            &Part::Become(kind) => {
                let owner = turn.actor().map_or(turn.position.mover(), |piece| piece.owner);
                let figure = Some(Figure::new(kind, owner).name());
                Step { label: equipment.kinds[kind].name.clone(), figure, ..Step::default() }
            }
            Part::Word(_) if turn.leaver().is_some() => {
                Step { label: "Go on".into(), ..Step::default() }
            }
            Part::Word(_) if self.explains_words => {
                let beats = turn.sequel(moves[0])?;
                let phrases = self.stage.phrases(turn.position.mover(), &beats, Tense::Imperative);
                let words = Some(capitalised(&listed(phrases, "and"))).filter(|it| !it.is_empty());
                Step {
                    effect: words.map(|words| (words, self.stage.trail(&beats))),
                    ..Step::default()
                }
            }
            Part::Word(_) => Step::default(),
        };
        let label = if step.label.is_empty() { key.clone() } else { step.label };
        Ok(Step { key, label, completes: whole.map(|only| only.text.clone()), ..step })
    }

    /// What is left of a chain that has been begun hop by hop, which may be only to stop.
    fn rest_of_chain(&self, part: &Part, to: &Piece) -> Step {
        let rest = self.turn.rest_of(part);
        let Some(first) = rest.first() else {
            let also = self.stage.names(to.body(self.stage.equipment));
            return Step { label: "Stop here".into(), also, ..Step::default() };
        };
        let via: Vec<Cell> = rest[1..].iter().map(|hop| hop.from).collect();
        self.travel(
            (first.from, &via, to),
            rest.iter().fold(CellSet::EMPTY, |all, hop| all | hop.victims),
        )
    }

    /// Marks on the squares where a big piece would be attacked after a move.
    fn danger(&self, piece: &Piece, whole: Option<&Move>) -> Option<String> {
        let equipment = self.stage.equipment;
        let after = self
            .turn
            .position
            .followed_by(whole.filter(|_| equipment.kinds[piece.kind].is_hunted)?);
        let attacked = after.marks().attacked & piece.body(equipment);
        attacked.any().then(|| self.stage.painter.attacks(attacked).into_string())
    }
}
