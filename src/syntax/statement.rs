//! Builds the statements at the top of a file.

use super::ast::{
    Aspect, Board, Body, Captives, CellCounter, Definition, Delay, Dice, Dimensions, EndRule,
    Entry, Faces, Family, Name, Outcome, Saying, Seat, Setup, Statement, StatementKind,
};
use super::expression::compass;
use super::tree::{Node, Read, Reader, Rule, unquote};

impl Reader<'_> {
    pub fn statement(&mut self, node: &Node) -> Read<Statement> {
        use StatementKind as Kind;
        let label = node.find(Rule::label).map(|label| self.name(label));
        let kind = match node.rule {
            Rule::title => Kind::Title(self.string_in(node)),
            Rule::author => Kind::Author(self.string_in(node)),
            Rule::about => Kind::About(self.text_in(node)),
            Rule::credit => Kind::Credit(self.string_in(node)),
            Rule::prose => Kind::Prose(label, self.text_in(node)),
            Rule::look => self.look(node),
            Rule::extends => Kind::Extends(self.string_in(node)),
            Rule::uses => Kind::Uses(self.string_in(node)),
            Rule::genre => Kind::Genre(self.string_in(node)),
            Rule::hide => Kind::Hide(self.names_in(node)),
            Rule::prefer => Kind::Prefer {
                more: node.has(Rule::k_more),
                amount: self.expression(node.get(Rule::expr))?,
                worth: node.has(Rule::k_worth).then(|| self.expression(node.last())).transpose()?,
            },
            Rule::drop_rule => Kind::DropRule(self.name(node.last())),
            Rule::option => Kind::Option(self.name_in(node), self.expression(node.last())?),
            Rule::board => Kind::Board(self.board(node)?),
            Rule::lines => {
                Kind::Lines(self.betza(node.get(Rule::betza))?, self.phrase(node, Rule::on)?)
            }
            Rule::line => {
                let points =
                    |line: &Node| line.children.iter().map(|point| self.name(point)).collect();
                Kind::Line(node.all(Rule::points).map(points).collect())
            }
            Rule::point => {
                let [x, y] = [&node.children[3], node.last()].map(|it| self.decimal(it));
                Kind::Point(self.name_in(node), (x, y))
            }
            Rule::players => {
                Kind::Players(node.all(Rule::seat).map(|seat| self.seat(seat)).collect())
            }
            Rule::zone => Kind::Zone {
                name: self.name_in(node),
                owner: node.find(Rule::player).map(|player| self.who(player)),
                squares: self.expression(node.last())?,
            },
            Rule::zones => Kind::Zones(self.name_in(node), self.expression(node.last())?),
            Rule::track => {
                let stations =
                    node.children.iter().skip_while(|it| it.rule != Rule::equals).skip(1);
                Kind::Track {
                    name: self.name_in(node),
                    owner: node.find(Rule::player).map(|player| self.who(player)),
                    stations: self.expressions(stations.filter(|it| it.rule != Rule::comma))?,
                }
            }
            Rule::define => Kind::Define(Definition {
                name: self.name_in(node),
                parameters: node
                    .find(Rule::parameters)
                    .map(|list| self.names_in(list))
                    .unwrap_or_default(),
                body: match node.find(Rule::block) {
                    Some(block) => Body::Steps(self.step(block)?),
                    None => Body::Value(self.expression(node.last())?),
                },
            }),
            Rule::counter => Kind::Counter {
                name: self.name_in(node),
                per_player: node.has(Rule::k_each),
                is_ignored_by_repeated: node.has(Rule::k_ignored),
                initial: self.optional(node, Rule::expr)?,
            },
            Rule::cell_counter => Kind::CellCounter(CellCounter {
                name: self.name_in(node),
                is_on_pieces: node.has(Rule::k_piece),
                most: self.phrase(node, Rule::ceiling)?,
                initial: self.optional(node, Rule::expr)?,
            }),
            Rule::dice | Rule::bag => Kind::Dice(Dice {
                name: self.name_in(node),
                count: self.phrase(node, Rule::quantity)?,
                faces: node.all(Rule::face).map(|face| self.faces(face)).collect::<Read<_>>()?,
                is_bag: node.rule == Rule::bag,
            }),
            Rule::clock => Kind::Clock {
                name: self.name_in(node),
                since_capture: node.all(Rule::event).any(|event| event.has(Rule::k_capture)),
                since_move_of: node
                    .all(Rule::event)
                    .flat_map(|event| self.names_in(event))
                    .collect(),
            },
            Rule::phases => Kind::Phases(self.names_in(node)),
            Rule::piece => Kind::Piece(self.piece(node)),
            Rule::setup => Kind::Setup(self.name_in(node), self.setup(node)),
            Rule::shuffle => Kind::Shuffle(self.expression(node.last())?),
            Rule::turn_order => Kind::TurnOrder(self.names_in(node)),
            Rule::turn => Kind::Turn(self.names_in(node).pop(), self.step(node.last())?),
            Rule::after_turn => Kind::AfterTurn(self.step(node.last())?),
            Rule::must_capture => Kind::MustCapture { most: node.has(Rule::k_most) },
            Rule::captives => Kind::Captives(match node.last().rule {
                Rule::k_captor => Captives::Captor,
                Rule::k_owner => Captives::Owner,
                _ => Captives::Square(self.expression(node.last())?),
            }),
            Rule::capture_rule => Kind::CaptureRule(self.expression(node.last().last())?),
            Rule::stuck_pass => Kind::StuckPass,
            Rule::plain_check => Kind::OnlyAttacksCheck,
            Rule::end_rule => {
                // Its sentence is no part of the rule, and so stays out of fingerprints.
                let when = node.get(Rule::expr);
                let kind = Kind::End(EndRule {
                    name: label,
                    before: node.find(Rule::before).map(|before| self.name(before.last())),
                    adjudication: node.has(Rule::k_adjudicate),
                    outcome: self.outcome(node.get(Rule::outcome))?,
                    delay: node
                        .find(Rule::delay)
                        .map(|it| if it.has(Rule::k_reply) { Delay::Reply } else { Delay::Round }),
                    when: self.expression(when)?,
                    saying: node.find(Rule::saying).map(|saying| Saying {
                        text: self.text_in(saying),
                        is_whole: saying.has(Rule::k_saying),
                    }),
                    span: node.get(Rule::outcome).span.to(when.span),
                });
                return Ok(Statement { kind, span: node.span.to(when.span) });
            }
            _ => node.unread(),
        };
        Ok(Statement { kind, span: node.span })
    }

    fn faces(&mut self, node: &Node) -> Read<Faces> {
        let mut ends = self.expressions(node.all(Rule::face_value).map(Node::last))?;
        let values = Family { first: ends.remove(0), last: ends.pop() };
        Ok(Faces { weight: self.phrase(node, Rule::quantity)?, values })
    }

    fn look(&self, node: &Node) -> StatementKind {
        let aspect = match node.children[0].rule {
            Rule::k_art => Aspect::Art,
            Rule::k_glyph => Aspect::Glyph,
            Rule::k_colour => Aspect::Colour,
            _ => node.children[0].unread(),
        };
        let value = |value: &Node| match value.rule {
            Rule::string => Some(Name { text: unquote(self.text(value)), ..self.name(value) }),
            Rule::name => Some(self.name(value)),
            _ => None,
        };
        let values = node.children[2..].iter().filter_map(value).collect();
        StatementKind::Look { aspect, subject: self.name(&node.children[1]), values }
    }

    fn board(&mut self, node: &Node) -> Read<Board> {
        let wraps = |unless: Rule| node.all(Rule::wraps).any(|wraps| !wraps.has(unless));
        Ok(Board {
            dimensions: node
                .find(Rule::dimensions)
                .map(|size| self.dimensions(size))
                .transpose()?,
            hexagon: self.phrase(node, Rule::hexagon)?,
            depth: self.phrase(node, Rule::depth)?,
            triangle: self.phrase(node, Rule::triangle)?,
            on_a_side: node.has(Rule::on_a_side),
            triangles: node.has(Rule::k_triangles),
            edges: node.find(Rule::edges).map(|edges| !edges.has(Rule::k_inner)),
            hex: [Rule::k_hex, Rule::hexagon, Rule::triangle]
                .into_iter()
                .any(|rule| node.has(rule)),
            dark: node.has(Rule::k_dark),
            wraps_files: wraps(Rule::k_vertically),
            wraps_ranks: node
                .all(Rule::wraps)
                .any(|wraps| wraps.has(Rule::k_vertically) || wraps.has(Rule::k_both)),
            only: self.expressions(node.all(Rule::only).map(Node::last))?,
            without: self.expressions(node.all(Rule::without).map(Node::last))?,
        })
    }

    pub fn dimensions(&mut self, node: &Node) -> Read<Dimensions> {
        Ok(Dimensions {
            width: self.expression(&node.children[0])?,
            height: node.children.get(2).map(|height| self.expression(height)).transpose()?,
        })
    }

    fn seat(&self, node: &Node) -> Seat {
        let heading = node.all(Rule::compass).map(compass).reduce(|a, b| (a.0 + b.0, a.1 + b.1));
        Seat { name: self.name_in(node), facing: heading.map(|heading| (heading, node.span)) }
    }

    fn setup(&mut self, node: &Node) -> Setup {
        if node.has(Rule::open) {
            return Setup::Entries(self.items(node, Self::entry));
        }
        Setup::Copy { of: self.name(node.last()), rotated: node.has(Rule::k_rotates) }
    }

    fn entry(&mut self, node: &Node) -> Read<Entry> {
        let (count, kind) = (self.phrase(node, Rule::quantity)?, self.name_in(node));
        Ok(match (node.rule, self.phrase(node, Rule::on)?) {
            (Rule::standing, Some(on)) => Entry::Standing { kinds: self.names_in(node), on },
            (Rule::anywhere, on) => Entry::Anywhere { count, kind, on },
            (Rule::somewhere, on) => {
                let word = self.name(node.get(Rule::k_somewhere));
                Entry::Somewhere { count, kinds: self.names_in(node), word, on }
            }
            (Rule::stacked, on) => {
                let on_top = on.is_none();
                Entry::Stacked { count, kind, on: self.expression(node.last().last())?, on_top }
            }
            (Rule::in_hand, _) => Entry::InHand { count, kind },
            _ => node.unread(),
        })
    }

    fn outcome(&mut self, node: &Node) -> Read<Outcome> {
        if node.has(Rule::k_draw) {
            return Ok(Outcome::Draw);
        }
        Ok(match self.optional(node, Rule::set)? {
            Some(score) => Outcome::Best { most: node.has(Rule::k_most), score },
            None => Outcome::Decided {
                subject: node.find(Rule::player).map(|player| self.who(player)),
                wins: node.has(Rule::k_wins),
            },
        })
    }
}
