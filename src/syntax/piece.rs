//! Builds a piece and its clauses.

use super::ast::{
    Becomes, Castles, Castling, Clause, Drops, Manner, Motion, Moves, Name, Piece, Step,
};
use super::betza::{self, Betza};
use super::recovery;
use super::tree::{Node, Read, Reader, Rule};
use crate::diagnostic::Problem;
use crate::diagnostic::Span;
use crate::primitives::Chain;

impl Reader<'_> {
    pub fn piece(&mut self, node: &Node) -> Piece {
        let clause = |reader: &mut Self, node: &Node| Ok((reader.clause(node)?, node.span));
        let clauses = if node.has(Rule::open) { self.items(node, clause) } else { Vec::new() };
        Piece { name: self.name_in(node), clauses }
    }

    fn clause(&mut self, node: &Node) -> Read<Clause> {
        Ok(match node.rule {
            Rule::symbol_is if node.has(Rule::string) => {
                Clause::Symbol(Name { text: self.string_in(node), ..self.name(node.last()) })
            }
            Rule::symbol_is => Clause::Symbol(self.name(node.last())),
            Rule::size => Clause::Size(self.dimensions(node.last())?),
            Rule::shape => Clause::Shape(self.expression(node.last())?),
            Rule::k_turns => Clause::Turns,
            Rule::k_flips => Clause::Flips,
            Rule::k_royal => Clause::Royal,
            Rule::moves_like => Clause::MovesLike(self.name_in(node)),
            Rule::moves => Clause::Moves(Box::new(self.moves(node)?)),
            Rule::castles => Clause::Castles(Box::new(self.castles(node)?)),
            Rule::capturable => Clause::Capturable(self.phrase(node, Rule::when)?),
            Rule::becomes => {
                let either_end = self.phrase(node, Rule::on_or_from)?;
                Clause::Becomes(Box::new(Becomes {
                    kinds: self.names_in(node.get(Rule::kinds)),
                    optional: node.has(Rule::k_may),
                    on: self.phrase(node, Rule::on)?.or(either_end.clone()),
                    from: self.phrase(node, Rule::from)?.or(either_end),
                    when: self.phrase(node, Rule::when)?,
                }))
            }
            Rule::drops => Clause::Drops(Box::new(Drops {
                on: self.phrase(node, Rule::on)?,
                when: self.phrase(node, Rule::when)?,
                then: self.then(node)?,
            })),
            Rule::lies => Clause::Lies(
                (node.children.len() > 3)
                    .then(|| self.expression(&node.children[2]))
                    .transpose()?,
            ),
            Rule::attribute => Clause::Attribute(self.name_in(node), self.expression(node.last())?),
            Rule::returns => Clause::ReturnsAs(self.name_in(node)),
            _ => node.unread(),
        })
    }

    fn castles(&mut self, node: &Node) -> Read<Castles> {
        let (how, partner) = match &node.children[1..] {
            [own, _, partner, partners, ..] if own.rule == Rule::to => (
                Castling::To(self.expression(own.last())?, self.expression(partners.last())?),
                partner,
            ),
            [distance, _, _, partner, ..] => (Castling::By(self.expression(distance)?), partner),
            _ => node.unread(),
        };
        Ok(Castles { how, partner: self.name(partner), when: self.phrase(node, Rule::when)? })
    }

    fn moves(&mut self, node: &Node) -> Read<Moves> {
        let chain = Chain {
            may_stop: node.has(Rule::k_may),
            clearing: node.has(Rule::k_clearing),
            presses_on: node.has(Rule::onward),
        };
        let any_chain = (node.has(Rule::k_moves), "after `chains` or `may chain`");
        for (rule, word, (is_misplaced, place)) in [
            (Rule::k_clearing, "clearing", any_chain),
            (Rule::becoming, "becoming", any_chain),
            (Rule::onward, "as far as it can", (!node.has(Rule::k_chains), "after `chains`")),
        ] {
            if let Some(part) = node.find(rule).filter(|_| is_misplaced) {
                return Err(Problem::OutOfPlace { word: word.into(), place }.at(part.span));
            }
        }
        self.phrase_once(node, Rule::becoming)?;
        let becoming = node
            .find(Rule::becoming)
            .map(|it| self.expression(it.last().last()).map(|squares| (self.name_in(it), squares)));
        Ok(Moves {
            motion: self.motion(node.get(Rule::motion))?,
            manner: self.manner(node)?,
            chain: (!node.has(Rule::k_moves)).then_some(chain),
            becoming: becoming.transpose()?,
            from: self.phrase(node, Rule::from)?,
            to: self.phrase(node, Rule::to)?,
            when: self.phrase(node, Rule::when)?,
            then: self.then(node)?,
        })
    }

    fn then(&mut self, node: &Node) -> Read<Option<Step>> {
        node.find(Rule::then).map(|then| self.step(then.last())).transpose()
    }

    /// Reads a `motion`, or any node with a `route`.
    pub fn motion(&mut self, node: &Node) -> Read<Motion> {
        Ok(match (node.find(Rule::betza), node.find(Rule::route)) {
            (Some(betza), _) => Motion::Betza(self.betza(betza)?),
            (_, Some(route)) => Motion::Along(
                self.along(route.get(Rule::along))?,
                self.phrase(route, Rule::exactly)?,
            ),
            (None, None) => Motion::Anywhere,
        })
    }

    pub fn manner(&mut self, node: &Node) -> Read<Manner> {
        Ok(Manner {
            through: self.phrase(node, Rule::through)?,
            capturing: self.phrase(node, Rule::capturing)?,
            jumping: self.phrase(node, Rule::jumping)?,
            onto: self.phrase(node, Rule::onto)?,
        })
    }

    pub fn betza(&mut self, node: &Node) -> Read<Betza> {
        let written = self.text(node);
        betza::parse(written, node.span, &mut self.parsed.faults)
            .map_err(|fault| recovery::swallowed(self.source, node.span).unwrap_or(fault))
    }
}

/// The edit that gives one more line to the piece whose name is at `name`.
pub fn added_clause(source: &str, name: Span, clause: &str) -> (Span, String) {
    let at = |offset: usize| Span::new(name.file as usize, offset..offset);
    let mut rest = source[name.range().end..].trim_start();
    while rest.starts_with('#') {
        rest = rest.split_once('\n').unwrap_or_default().1.trim_start();
    }
    let Some(body) = rest.strip_prefix('{') else {
        return (name.after(), format!(" {{ {clause} }}"));
    };
    let (start, (first, later)) =
        (source.len() - body.len(), body.split_once('\n').unwrap_or((body, "")));
    match first.trim_start().chars().next() {
        None | Some('#') => {
            let indent = &later[..later.len() - later.trim_start_matches([' ', '\t']).len()];
            (at(start + first.len()), format!("\n{indent}{clause}"))
        }
        Some('}') => (at(start), format!(" {clause}")),
        Some(_) => (at(start), format!(" {clause};")),
    }
}
