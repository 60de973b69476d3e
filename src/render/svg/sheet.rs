//! The rule sheet as HTML.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::layout::CELL;
use super::marks::DANGER;
use super::palette::INK;
use super::{Figure, Painter, plain, view_box};
use crate::Game;
use crate::author::{Entry, Section, sections};
use crate::bits::Bits;
use crate::equipment::KindId;
use crate::equipment::arrangement::{Arrangement, Piece};
use crate::ruleset::{Diagram, Item, Marker};

pub const STYLE: &str = include_str!("sheet.css");
/// The size in pixels of a cell in a diagram of moves.
const PIXELS: f64 = 30.0;

/// A page that needs nothing else, and has no script.
pub fn page(game: &Game) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="color-scheme" content="light dark";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                title { (plain(game.title())) }
                style { (PreEscaped(STYLE)) }
            }
            body.published { (article(game, &Painter::new(game, false, "sheet"))) }
        }
    };
    page.into_string() + "\n"
}

pub fn article(game: &Game, painter: &Painter) -> Markup {
    let profile = game.profile();
    html! {
        article.sheet {
            svg.definitions aria-hidden="true" { (painter.definitions()) }
            h1 { (plain(&profile.title)) }
            @if let Some(author) = &profile.author { p.byline { "by " (plain(author)) } }
            @if let Some(about) = game.about() { p.about { (plain(about)) } }
            @for section in sections(game) { (painter.section(game, &section)) }
            details {
                summary { "Show the source" }
                pre { @for line in game.normal_form().lines() { (plain(line)) "\n" } }
            }
        }
    }
}

impl Painter<'_> {
    /// One figure's diagrams, for a page that has the board's figures, perhaps seen from the other side.
    pub fn card(self, figure: Figure, diagrams: &[Diagram]) -> Markup {
        // A big figure lies to one side of its anchor, so it must be drawn afresh.
        let is_big = self.equipment.kinds[figure.kind].is_big();
        let painter = if is_big { Painter { prefix: "card", ..self } } else { self };
        html! {
            @if is_big { svg.unseen aria-hidden="true" { (painter.definitions()) } }
            @for diagram in diagrams { (painter.moves(figure, diagram)) }
        }
    }

    fn section(&self, game: &Game, section: &Section) -> Markup {
        html! {
            h2 {
                @if let Some(figure) = section.kind.map(|kind| usual_figure(game, kind)) {
                    svg viewBox=(view_box(self.figure_bounds(figure))) aria-hidden="true" { use href=(self.link(&figure.name())) {} }
                }
                (plain(&section.heading))
            }
            @for entry in &section.entries {
                @match entry {
                    Entry::Paragraph(text) => p { (plain(text)) },
                    Entry::List(items, in_order) => (list(items, *in_order)),
                    Entry::Start => figure.start { (self.position(&game.start(), html! {})) },
                    Entry::Diagrams(kind) => {
                        @for diagram in game.ruleset().diagrams(*kind) { (self.moves(usual_figure(game, *kind), &diagram)) }
                    }
                }
            }
        }
    }

    fn moves(&self, Figure { kind, owner, .. }: Figure, diagram: &Diagram) -> Markup {
        let bounds = self.layout.bounds(diagram.shown, 2.0);
        let piece = Piece { anchor: diagram.anchor, kind, owner, form: 0, unmoved: false };
        html! {
            figure.moves {
                svg viewBox=(view_box(bounds)) width=((bounds[2] * PIXELS / CELL).round()) role="img" aria-label="Its moves" {
                    (self.surface(diagram.shown))
                    (self.pieces(&Arrangement { pieces: vec![piece], ..Arrangement::default() }))
                    @for &(marker, squares) in &diagram.marks {
                        @for (x, y) in (squares & diagram.shown).cells().map(|cell| self.layout.centre(cell)) {
                            g transform=(format!("translate({x} {y})")) { (sign(marker)) }
                        }
                    }
                }
                figcaption {
                    @if !diagram.caption.is_empty() { b { (diagram.caption) } }
                    @for &(marker, _) in &diagram.marks {
                        span { svg viewBox="-40 -40 80 80" aria-hidden="true" { (sign(marker)) } (marker.meaning()) }
                    }
                    @if diagram.goes_on() { span { "and so on" } }
                }
            }
        }
    }
}

/// A kind in the colour of the first player who starts with one.
fn usual_figure(game: &Game, kind: KindId) -> Figure {
    let standing = game.start().arrangement().pieces.into_iter().filter(|piece| piece.kind == kind);
    Figure::new(kind, standing.map(|piece| piece.owner).min().unwrap_or(0))
}

fn list(items: &[Item], in_order: bool) -> Markup {
    let entries = html! {
        @for item in items { li { (plain(&item.text)) @if !item.items.is_empty() { (list(&item.items, item.in_order)) } } }
    };
    html! { @if in_order { ol { (entries) } } @else { ul { (entries) } } }
}

fn sign(marker: Marker) -> Markup {
    const GO: &str = "#2c7a4b";
    html! {
        @match marker {
            Marker::Either => circle r="23" fill=(GO) {},
            Marker::Move => circle r="19" fill="none" stroke=(GO) stroke-width="9" {},
            Marker::Capture => path d="M-19-19L19 19M19-19L-19 19" stroke=(DANGER) stroke-width="11" stroke-linecap="round" {},
            Marker::Victim => circle r="23" fill=(DANGER) {},
            Marker::Hurdle => path d="M0-25L25 20H-25z" fill="#3a6fb0" {},
            Marker::Blocks => rect x="-19" y="-19" width="38" height="38" rx="5" fill="#8a8178" stroke=(INK) stroke-width="3" {},
        }
    }
}
