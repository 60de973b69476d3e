//! Builds expressions, and gives the operators their precedence.

use super::ast::{Along, Expr, ExprKind, Family, Operator, Over, Quantifier, Side, Who};
use super::tree::{Node, Read, Reader, Rule};
use crate::diagnostic::{Problem, Span};
use crate::limits;
use crate::primitives::{self, Axis, Comparison, Coord, Novelty};

/// Loosest first. `not` comes between `and` and the comparisons; `any`, `no` and `all` after them.
const LEVELS: [&[Rule]; 7] = [
    &[Rule::k_or],
    &[Rule::k_and],
    &[Rule::less, Rule::at_most, Rule::equal, Rule::unequal, Rule::at_least, Rule::more],
    &[Rule::k_in, Rule::k_on, Rule::k_except],
    &[Rule::plus, Rule::minus],
    &[Rule::times, Rule::divide],
    &[Rule::comma],
];

fn expr(kind: ExprKind, span: Span) -> Expr {
    Expr { kind: Box::new(kind), span }
}

impl Reader<'_> {
    /// Reads an `expr`, `set`, `argument`, `term` or amount.
    pub fn expression(&mut self, node: &Node) -> Read<Expr> {
        match node.rule {
            Rule::expr | Rule::set | Rule::argument | Rule::proviso | Rule::set_of_ways => {
                self.level(&node.children, 0)
            }
            Rule::term => self.term(node),
            _ => self.primary(node),
        }
    }

    /// The expression that ends the child `rule`, such as `on SQUARES`, if there is that child.
    pub fn phrase(&mut self, node: &Node, rule: Rule) -> Read<Option<Expr>> {
        self.phrase_once(node, rule)?;
        node.find(rule).map(|child| self.expression(child.last())).transpose()
    }

    pub fn phrase_once(&self, node: &Node, rule: Rule) -> Read<()> {
        if let Some(second) = node.all(rule).nth(1) {
            let word = self.text(&second.children[0]);
            return Err(Problem::Duplicate(format!("`{word}`"))
                .at(second.span)
                .hint("join the two into one"));
        }
        Ok(())
    }

    fn level(&mut self, nodes: &[Node], level: usize) -> Read<Expr> {
        let span = nodes[0].span.to(nodes[nodes.len() - 1].span);
        let splits = |rules: &[Rule]| nodes.iter().any(|node| rules.contains(&node.rule));
        let loosest =
            (level..LEVELS.len()).find(|&level| splits(LEVELS[level])).unwrap_or(LEVELS.len());
        let prefix: Option<fn(Expr) -> ExprKind> = match nodes[0].rule {
            Rule::k_not if level <= 2 && loosest >= 2 => Some(ExprKind::Not),
            Rule::k_any if level <= 3 && loosest >= 3 => Some(ExprKind::Any),
            Rule::k_no if level <= 3 && loosest >= 3 => Some(ExprKind::No),
            Rule::k_all if level <= 3 && loosest >= 3 => Some(ExprKind::All),
            _ => None,
        };
        if let Some(build) = prefix {
            if nodes.iter().take_while(|node| node.rule != Rule::term).count() > 4 {
                return Err(Problem::Limit {
                    what: "this run of `not`, `any`, `no` and `all`",
                    limit: 4,
                }
                .at(span));
            }
            let inner = if nodes[0].rule == Rule::k_not { 2 } else { 3 };
            return Ok(expr(build(self.level(&nodes[1..], inner)?), span));
        }
        let Some(signs) = LEVELS.get(loosest) else {
            return match nodes {
                [term] => self.term(term),
                _ => Err(self.unexpected(span.range().start).hint("put this part in brackets")),
            };
        };
        let mut operands = Vec::new();
        for operand in nodes.split(|node| signs.contains(&node.rule)) {
            operands.push(self.level(operand, loosest + 1)?);
        }
        let signs: Vec<&Node> = nodes.iter().filter(|node| signs.contains(&node.rule)).collect();
        Ok(expr(join(operands, &signs, span)?, span))
    }

    fn term(&mut self, node: &Node) -> Read<Expr> {
        let side = node.find(Rule::side);
        let primary = &node.children[usize::from(side.is_some())];
        let mut value = self.primary(primary)?;
        if let Some(side) = side {
            value = expr(ExprKind::Sided(self.side(side), value), side.span.to(primary.span));
        }
        if let Some(player) = node.find(Rule::player) {
            value = expr(ExprKind::Of(value, self.who(player)), node.span);
        }
        Ok(value)
    }

    fn primary(&mut self, node: &Node) -> Read<Expr> {
        let axis = if node.has(Rule::k_file) { Axis::File } else { Axis::Rank };
        let player = node.find(Rule::player).map(|player| self.who(player));
        let kind = match (node.rule, player) {
            (Rule::group, _) => *self.expression(node.get(Rule::expr))?.kind,
            (Rule::number | Rule::digits, _) => ExprKind::Number(self.number(node)?),
            (Rule::negative, _) => {
                let zero = expr(ExprKind::Number(0), node.children[0].span);
                ExprKind::Chain(zero, vec![(Operator::Minus, self.primary(node.last())?)])
            }
            (Rule::decimal, _) => match 2.0 * self.decimal(node) {
                halves if halves.fract() != 0.0 || halves.abs() > i32::MAX.into() => {
                    return Err(Problem::unsupported("a number is whole, or ends in a half")
                        .at(node.span)
                        .hint("write for instance `7` or `7.5`, or count in smaller units"));
                }
                halves if halves % 2.0 == 0.0 => ExprKind::Number(halves as i32 / 2),
                halves => ExprKind::Halves(halves as i32),
            },
            (Rule::square, _) => ExprKind::Square(self.square(node)),
            (Rule::rectangle, _) => {
                ExprKind::Rectangle(self.square(&node.children[0]), self.square(node.last()))
            }
            (Rule::squares, _) if node.children.len() == 1 => return self.primary(node.last()),
            (Rule::squares, _) => ExprKind::List(self.expressions(&node.children)?),
            (Rule::attacked, Some(player)) => ExprKind::AttackedBy(player),
            (Rule::status, Some(player)) if node.has(Rule::k_stuck) => ExprKind::Stuck(player),
            (Rule::status, Some(player)) if node.has(Rule::k_move) => ExprKind::ToMove(player),
            (Rule::status, Some(player)) if node.all(Rule::player).count() == 2 => {
                ExprKind::Is(player, self.who(node.last()))
            }
            (Rule::status, player) => ExprKind::InCheck(player),
            (Rule::repeated, _) => ExprKind::Repeated(
                self.primary(&node.children[1])?,
                self.optional(node, Rule::proviso)?,
            ),
            (Rule::novelty, _) => ExprKind::Novel(match node.children[0].rule {
                _ if node.has(Rule::k_changed) => Novelty::Changed,
                Rule::k_situation => Novelty::Situation,
                _ => Novelty::Position,
            }),
            (Rule::moving_player, _) => ExprKind::Player(self.who(node)),
            (Rule::band, _) => {
                let range = node.find(Rule::range);
                let first = self.primary(range.map_or(node.last(), |range| &range.children[0]))?;
                let last = range.map(|range| self.primary(range.last())).transpose()?;
                ExprKind::Band { axis, first, last }
            }
            (Rule::edge, _) => {
                let depth = (node.children.len() > 2).then(|| self.primary(&node.children[1]));
                ExprKind::Edge { far: node.has(Rule::k_far), depth: depth.transpose()? }
            }
            (Rule::extreme, _) => ExprKind::Extreme {
                highest: node.has(Rule::k_highest),
                axis,
                of: self.primary(node.last())?,
            },
            (Rule::during, _) => ExprKind::During(self.name_in(node)),
            (Rule::can, _) => ExprKind::Can(self.step(node.last())?),
            (Rule::directions, _) => {
                ExprKind::Directions { along: self.along(node)?, axes: node.has(Rule::k_axes) }
            }
            (Rule::tiles, _) => {
                ExprKind::Tiles(self.primary(&node.children[1])?, self.primary(node.last())?)
            }
            (Rule::over, _) => ExprKind::Over(Over {
                quantifier: quantifier(node),
                name: self.name_in(node),
                family: self.family(node)?,
                body: self.expression(node.last())?,
            }),
            (Rule::call, _) => ExprKind::Call {
                name: self.name_in(node),
                arguments: self.expressions(node.all(Rule::argument))?,
                along: node.find(Rule::along).map(|along| self.along(along)).transpose()?,
            },
            (Rule::name | Rule::letter, _) => ExprKind::Name(self.name(node)),
            _ => node.unread(),
        };
        Ok(expr(kind, node.span))
    }

    pub fn expressions<'n>(
        &mut self,
        nodes: impl IntoIterator<Item = &'n Node>,
    ) -> Read<Vec<Expr>> {
        nodes.into_iter().map(|node| self.expression(node)).collect()
    }

    pub fn along(&mut self, node: &Node) -> Read<Along> {
        Ok(match node.last().rule {
            Rule::betza | Rule::atoms => Along::Betza(self.betza(node.last())?),
            Rule::compass => Along::Compass(node.all(Rule::compass).map(compass).collect()),
            _ => Along::Value(self.expression(node.last())?),
        })
    }

    pub fn family(&mut self, node: &Node) -> Read<Family> {
        let parts = &node.get(Rule::family).children;
        let last = parts.get(2).map(|last| self.expression(last)).transpose()?;
        Ok(Family { first: self.expression(&parts[0])?, last })
    }

    fn number(&self, node: &Node) -> Read<i32> {
        let written = self.text(node).replace(|sign: char| !sign.is_ascii_digit(), "-");
        written.parse().map_err(|_| {
            Problem::Limit { what: "this number", limit: i32::MAX as usize }.at(node.span)
        })
    }

    /// Reads a `decimal` or a `number`.
    pub fn decimal(&self, node: &Node) -> f64 {
        let written = self.text(node).replace('½', ".5");
        written
            .replace(|sign: char| !sign.is_ascii_digit() && sign != '.', "-")
            .parse()
            .unwrap_or_default()
    }

    pub fn square(&self, node: &Node) -> Coord {
        primitives::square(self.text(node)).unwrap_or_default()
    }

    pub fn who(&self, node: &Node) -> Who {
        let node = node.find(Rule::moving_player).unwrap_or(node);
        match node.children[0].rule {
            Rule::k_next => Who::Next(node.span),
            Rule::k_last => Who::Last(node.span),
            _ => Who::Named(self.name_in(node)),
        }
    }

    pub fn side(&self, node: &Node) -> Side {
        match node.last().rule {
            Rule::k_own => Side::Own,
            Rule::k_enemy => Side::Enemy,
            Rule::k_neutral => Side::Neutral,
            _ => node.last().unread(),
        }
    }
}

fn quantifier(node: &Node) -> Quantifier {
    let word = &node.children[usize::from(node.has(Rule::k_for))];
    match word.rule {
        Rule::k_any => Quantifier::Any,
        Rule::k_all => Quantifier::All,
        Rule::k_no => Quantifier::No,
        Rule::k_each => Quantifier::Each,
        Rule::k_sum => Quantifier::Sum,
        _ => word.unread(),
    }
}

pub fn compass(node: &Node) -> Coord {
    match node.last().rule {
        Rule::k_up => (0, 1),
        Rule::k_down => (0, -1),
        Rule::k_left => (-1, 0),
        Rule::k_right => (1, 0),
        _ => node.last().unread(),
    }
}

/// Joins operands by signs that share one precedence.
fn join(mut operands: Vec<Expr>, signs: &[&Node], span: Span) -> Read<ExprKind> {
    let comparison = match signs[0].rule {
        Rule::k_or => return Ok(ExprKind::Or(operands)),
        Rule::k_and => return Ok(ExprKind::And(operands)),
        Rule::comma => return Ok(ExprKind::List(operands)),
        Rule::less => Comparison::Less,
        Rule::at_most => Comparison::AtMost,
        Rule::equal => Comparison::Equal,
        Rule::unequal => Comparison::Unequal,
        Rule::at_least => Comparison::AtLeast,
        Rule::more => Comparison::More,
        _ if signs.len() > limits::OPERATOR_DEPTH => {
            return Err(Problem::Limit {
                what: "this run of operators",
                limit: limits::OPERATOR_DEPTH,
            }
            .at(span));
        }
        _ => {
            let first = operands.remove(0);
            return Ok(ExprKind::Chain(
                first,
                signs.iter().map(|sign| operator(sign)).zip(operands).collect(),
            ));
        }
    };
    match <[Expr; 2]>::try_from(operands) {
        Ok([left, right]) => Ok(ExprKind::Compare(left, comparison, right)),
        Err(_) => Err(Problem::unsupported("only two numbers can be compared at once")
            .at(span)
            .hint("write two comparisons, joined by `and`")),
    }
}

fn operator(sign: &Node) -> Operator {
    match sign.rule {
        Rule::k_except => Operator::Except,
        Rule::plus => Operator::Plus,
        Rule::minus => Operator::Minus,
        Rule::times => Operator::Times,
        Rule::divide => Operator::Divide,
        Rule::k_in | Rule::k_on => Operator::In,
        _ => sign.unread(),
    }
}
