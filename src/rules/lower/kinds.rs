//! What each kind of piece is: its symbol, shape and standing.

use super::scope::{Context, Scope};
use super::value::KindMask;
use super::{Lowered, Lowerer};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Problem, Span};
use crate::equipment::KindId;
use crate::equipment::piece::{self, Kind};
use crate::primitives::Coord;
use crate::rules::annotations::Purpose;
use crate::rules::core::{Layer, Layers, Test};
use crate::rules::powers::Powers;
use crate::syntax::ast::{Clause, Expr, ExprKind, Name, Piece};
use crate::{limits, syntax, text};

impl Lowerer<'_> {
    /// `None` if there are too many to go on with.
    pub fn kinds(&mut self) -> Option<()> {
        if let Some(extra) = self.pieces.get(limits::PIECE_KINDS) {
            let problem =
                Problem::Limit { what: "the number of kinds of piece", limit: limits::PIECE_KINDS };
            return self.report(Err(problem.at(extra.name.span)));
        }
        let owners = self.rules.neutral() + 1;
        let first_kind = Layers::owner(owners);
        self.rules.layers =
            Layers { count: first_kind + self.pieces.len(), first_kind, ..Layers::default() };
        for (id, piece) in self.pieces.clone().into_iter().enumerate() {
            let mut kind = Kind {
                name: piece.name.text.clone(),
                span: piece.name.span,
                forms: vec![vec![(0, 0)]],
                returns_as: id,
                home: vec![CellSet::EMPTY; owners],
                ..Kind::default()
            };
            let (symbol, standing) = (self.symbol(piece), self.standing(piece, &mut kind));
            kind.symbol = self.report(symbol).unwrap_or_default();
            self.report(standing);
            self.rules.kinds.push(kind);
            let royal = piece.clauses.iter().find(|(clause, _)| matches!(clause, Clause::Royal));
            royal.into_iter().for_each(|(_, span)| _ = self.mark(*span, Purpose::Royal(id)));
            self.rules.powers.push(Powers { royal: royal.is_some(), ..Powers::default() });
        }
        if self.may_be_big(KindMask::ALL) {
            let most_forms =
                self.rules.kinds.iter().map(|kind| kind.forms.len()).max().unwrap_or(1);
            let layers = &mut self.rules.layers;
            layers.anchors = Some(layers.add(1));
            layers.forms =
                layers.add(most_forms.next_power_of_two().ilog2() as usize)..layers.count;
        }
        Some(())
    }

    pub fn may_be_big(&self, mask: KindMask) -> bool {
        self.rules.kinds.iter().enumerate().any(|(id, kind)| mask.has_kind(id) && kind.is_big())
    }

    pub fn unmoved_layer(&mut self) -> Layer {
        let layers = &mut self.rules.layers;
        let layer = layers.unmoved.unwrap_or_else(|| layers.add(1));
        *layers.unmoved.insert(layer)
    }

    fn symbol(&self, piece: &Piece) -> Lowered<String> {
        let initial =
            Name { text: piece.name.text.chars().take(1).collect(), ..piece.name.clone() };
        let given = piece.clauses.iter().find_map(|(clause, _)| {
            if let Clause::Symbol(symbol) = clause { Some(symbol) } else { None }
        });
        let written = given.unwrap_or(&initial);
        let symbol = written.text.to_uppercase();
        let mut letters = symbol.strip_prefix('+').unwrap_or(&symbol).chars();
        if !letters.next().is_some_and(char::is_alphabetic) || letters.next().is_some() {
            return Err(Problem::BadSymbol(text::excerpt(&written.text))
                .at(written.span)
                .hint("give the piece one letter, as in `symbol N`; a promoted piece may have `symbol +N`"));
        }
        match self.rules.kinds.iter().find(|other| other.symbol == symbol) {
            None => Ok(symbol),
            Some(other) => {
                let taken = |letter: &char| {
                    self.rules.kinds.iter().any(|kind| kind.symbol == letter.to_string())
                };
                let spare = piece
                    .name
                    .text
                    .to_uppercase()
                    .chars()
                    .filter(char::is_ascii_alphabetic)
                    .chain('A'..='Z')
                    .find(|letter| !taken(letter));
                let source = &self.rules.sources.file(written.span).text;
                let edit = spare.map(|spare| match given {
                    Some(given) => (given.span, spare.to_string()),
                    None => {
                        syntax::added_clause(source, piece.name.span, &format!("symbol {spare}"))
                    }
                });
                Err(Problem::SymbolClash {
                    first: other.name.clone(),
                    second: piece.name.text.clone(),
                    symbol,
                }
                .at(written.span)
                .maybe_hint(spare.map(|spare| {
                    format!("give {} another, such as `symbol {spare}`", piece.name.text)
                }))
                .fix(format!("Give {} a symbol of its own", piece.name.text), edit)
                .note("the other is here", other.span))
            }
        }
    }

    fn standing(&mut self, piece: &Piece, kind: &mut Kind) -> Lowered<()> {
        let (mut shape, mut turns, mut flips) = (vec![(0, 0)], false, false);
        let mut seen: Vec<(&str, Span)> = Vec::new();
        for (clause, span) in &piece.clauses {
            let what = match clause {
                Clause::Symbol(_) => "symbol",
                Clause::Size(_) | Clause::Shape(_) | Clause::Lies(_) => "shape",
                Clause::Capturable(_) => "`capturable`",
                Clause::ReturnsAs(_) => "`returns as`",
                _ => "",
            };
            if let Some(&(_, first)) = seen.iter().find(|(earlier, _)| *earlier == what) {
                return Err(Problem::Duplicate(format!("this piece's {what}"))
                    .at(*span)
                    .hint("keep one of the two")
                    .note("the first is here", first));
            }
            seen.extend((!what.is_empty()).then_some((what, *span)));
            match clause {
                Clause::Size(size) => {
                    let (width, height) = self.dimensions(size, "a side of a piece")?;
                    shape = (0..height)
                        .flat_map(|rank| (0..width).map(move |file| (file, rank)))
                        .collect();
                }
                Clause::Shape(squares) => shape = self.shape(squares)?,
                Clause::Lies(count) => {
                    self.edges(*span)?;
                    let count = count.as_ref().map_or(Ok(1), |count| {
                        self.fixed_number(
                            count,
                            &Scope::fixed(),
                            "the number of edges",
                            1,
                            limits::BOARD_SIDE,
                        )
                    })?;
                    (shape, kind.is_on_edges) =
                        ((0..2 * count - 1).map(|along| (along, 0)).collect(), true);
                }
                Clause::Turns => turns = true,
                Clause::Flips => flips = true,
                Clause::ReturnsAs(other) => {
                    kind.returns_as = self.kind_in_play(other, &Scope::fixed())?
                }
                _ => {}
            }
        }
        let board = &self.rules.board;
        kind.forms = piece::forms(&shape, board.hex, turns && !kind.is_on_edges, flips);
        let span =
            seen.iter().find(|(what, _)| *what == "shape").map_or(kind.span, |&(_, span)| span);
        if kind.is_big() && board.has_lines() {
            return Err(
                Problem::unsupported("on a board of lines, a piece stands on one point").at(span)
            );
        }
        if !board.cells.cells().any(|anchor| {
            (0..kind.forms.len()).any(|form| kind.body(board, form, anchor).is_some())
        }) {
            return Err(Problem::unsupported(format!("{} fits nowhere on this board", kind.name))
                .at(span)
                .hint("each of its squares must be on the board"));
        }
        Ok(())
    }

    /// A shape is drawn on a grid of its own, so its squares need not be on the board.
    fn shape(&mut self, squares: &Expr) -> Lowered<Vec<Coord>> {
        let corners = match &*squares.kind {
            ExprKind::List(parts) => {
                let mut all = parts
                    .iter()
                    .map(|part| self.shape(part))
                    .collect::<Lowered<Vec<_>>>()?
                    .concat();
                all.sort_unstable();
                all.dedup();
                return Ok(all);
            }
            ExprKind::Square(corner) => [*corner, *corner],
            ExprKind::Rectangle(a, b) => {
                [(a.0.min(b.0), a.1.min(b.1)), (a.0.max(b.0), a.1.max(b.1))]
            }
            _ => {
                return Err(Problem::unsupported("a shape is a list of squares")
                    .at(squares.span)
                    .hint("write it like `shape a1 b1 a2 a3`"));
            }
        };
        let [low, high] = corners;
        if low.1 < 0 || high.1 >= limits::BOARD_SIDE {
            return Err(self.off_board(squares.span));
        }
        self.spend(((high.0 - low.0 + 1) * (high.1 - low.1 + 1)) as usize, squares.span)?;
        Ok((low.1..=high.1)
            .flat_map(|rank| (low.0..=high.0).map(move |file| (file, rank)))
            .collect())
    }

    /// Lowers each kind's moves and its `capturable` for every owner, whether or not a turn uses them.
    pub fn piece_rules(&mut self) {
        for kind in 0..self.pieces.len() {
            for side in self.all_players() {
                let move_rules = self
                    .move_groups(kind, side)
                    .into_iter()
                    .flat_map(|group| group.move_rules)
                    .collect();
                self.rules.powers[kind].move_rules.push(move_rules);
                let promotion =
                    self.promotion(kind, &self.piece_scope(Context::Turn, kind, Some(side)));
                self.report(promotion);
            }
            for (_, span) in self.pieces[kind]
                .clauses
                .iter()
                .filter(|(clause, _)| matches!(clause, Clause::Drops(_)))
            {
                self.report(self.require_hands(*span));
            }
            let capturable = self.capturable(kind);
            self.report(capturable);
        }
    }

    pub fn piece_scope(&self, context: Context, kind: KindId, side: Option<usize>) -> Scope {
        let actor =
            KindMask { owners: side.map(|side| 1 << side), ..KindMask::of_kind(kind).some() };
        Scope { actor: Some(actor), ..Scope::new(context, side) }
    }

    fn capturable(&mut self, kind: KindId) -> Lowered<()> {
        for (clause, span) in &self.pieces[kind].clauses {
            let Clause::Capturable(condition) = clause else { continue };
            let mut tests = Vec::new();
            for side in self.all_players() {
                let scope = self.piece_scope(Context::Piece, kind, Some(side));
                let (test, _) =
                    self.site((*span, Some(side)), Purpose::Capture(Some(kind)), |this| {
                        condition
                            .as_ref()
                            .map_or(Ok(Test::Const(false)), |it| this.capture_test(it, scope))
                    });
                tests.push(test?);
            }
            // A neutral piece is judged as if it belonged to the player after the captor.
            self.rules.powers[kind].capturable = tests;
            self.rules.kinds[kind].is_hunted = self.rules.kinds[kind].is_big();
            let when =
                condition.as_ref().map(|condition| self.narrator().capturable(condition, kind));
            self.rules.powers[kind].capturable_when =
                when.filter(|when| when.value.is_none()).map(|when| when.text().into());
        }
        Ok(())
    }
}
