//! How a piece looks. A figure is drawn round its anchor, and a big one covers all of its squares.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, PreEscaped, html};

use super::layout::{CELL, GROOVE, Point, capsule, extent, grown, middle, through};
use super::palette::{INK, PAPER};
use super::{Painter, plain};
use crate::equipment::arrangement::Piece;
use crate::equipment::looks::Colour;
use crate::equipment::piece::Form;
use crate::equipment::{Equipment, KindId, Player};
use crate::game::art::Art;

/// All that tells one piece's picture from another's.
#[derive(Clone, Copy, PartialEq)]
pub struct Figure {
    pub kind: KindId,
    pub owner: Player,
    pub form: usize,
}

impl Figure {
    pub fn new(kind: KindId, owner: Player) -> Self {
        Figure { kind, owner, form: 0 }
    }

    pub fn of(piece: &Piece) -> Self {
        Figure { kind: piece.kind, owner: piece.owner, form: piece.form }
    }

    pub fn name(self) -> String {
        format!("{}-{}-{}", self.kind, self.owner, self.form)
    }

    pub fn named(equipment: &Equipment, name: &str) -> Option<Self> {
        Figure::all(equipment).find(|figure| figure.name() == name)
    }

    fn all(equipment: &Equipment) -> impl Iterator<Item = Figure> {
        (0..equipment.players.len() + equipment.neutrals.len()).flat_map(move |owner| {
            equipment.kinds.iter().enumerate().flat_map(move |(kind, about)| {
                (0..about.forms.len()).map(move |form| Figure { kind, owner, form })
            })
        })
    }
}

impl Painter<'_> {
    pub fn figures(&self) -> impl Iterator<Item = Figure> {
        Figure::all(self.equipment)
    }

    /// The box round a figure.
    pub fn figure_bounds(&self, figure: Figure) -> [f64; 4] {
        self.sprite_bounds(figure)
            .unwrap_or_else(|| grown(self.span(figure), self.stature(figure) * CELL / 2.0))
    }

    /// The box round the centres of its cells. One for edges lies along a rank, half a cell to a step.
    fn span(&self, figure: Figure) -> [f64; 4] {
        let share = if self.equipment.kinds[figure.kind].is_on_edges { 0.5 } else { 1.0 };
        let centres = self.form(figure).iter().map(|&step| self.layout.at(step));
        extent(centres.map(|(x, y)| (x * share, y * share)))
    }

    pub(super) fn figure_definitions(&self) -> Markup {
        let figures: Vec<Figure> = self
            .figures()
            .filter(|it| self.cast.as_ref().is_none_or(|cast| cast.contains(it)))
            .collect();
        let (bitmaps, sprites) = self.sprites(&figures);
        html! {
            (bitmaps)
            @for (kind, pictures) in self.art.iter().enumerate() {
                @for (index, art) in pictures.iter().enumerate() {
                    g id=(self.id(&format!("art-{kind}-{index}"))) transform="translate(-50 -50)" {
                        @match art {
                            Art::BuiltIn { shapes, .. } => (PreEscaped(shapes)),
                            Art::Image { media_type, bytes } => {
                                image href={ "data:" (media_type) ";base64," (BASE64_STANDARD.encode(bytes)) } width="100" height="100" {}
                            }
                        }
                    }
                }
            }
            @for (&figure, sprite) in figures.iter().zip(sprites) {
                @let name = format!("whole-{}", figure.name());
                g id=(self.id(&name)) {
                    @if let Some(sprite) = sprite { use href=(self.link(&sprite)) {} } @else { (self.figure(figure)) }
                }
                g id=(self.id(&figure.name())) {
                    @for (x, y) in self.copies(figure) { use href=(self.link(&name)) x=(x) y=(y) {} }
                }
            }
        }
    }

    /// A big piece that hangs over an edge that wraps is seen again on the other side.
    fn copies(&self, figure: Figure) -> Vec<Point> {
        if self.equipment.kinds[figure.kind].is_big() {
            self.layout.echoes()
        } else {
            vec![(0.0, 0.0)]
        }
    }

    fn form(&self, figure: Figure) -> &Form {
        &self.equipment.kinds[figure.kind].forms[figure.form]
    }

    fn figure(&self, figure: Figure) -> Markup {
        let (kind, colour) = (&self.equipment.kinds[figure.kind], self.colour(figure.owner));
        if kind.is_on_edges {
            return self.bar(figure, colour);
        }
        let pictures = &self.art[figure.kind];
        // A neutral piece borrows no player's picture.
        let is_bare = self.equipment.is_neutral(figure.owner) && pictures.len() > 1;
        let index =
            if is_bare { figure.owner } else { figure.owner.min(pictures.len().saturating_sub(1)) };
        let rivals = self.equipment.kinds.iter().filter(|kind| !kind.is_on_edges).count();
        let letter = (pictures.is_empty() && rivals > 1).then_some(&kind.symbol);
        // A big piece's body is its disc.
        let art = pictures.get(index).filter(|art| !(kind.is_big() && art.is_disc()));
        let glyphs = &self.equipment.looks.glyphs[figure.kind];
        let glyph = glyphs.get(figure.owner).or(glyphs.last()).or(letter);
        // One image for all players would not show whose it is.
        let is_shared_image = matches!(pictures[..], [Art::Image { .. }]);
        let needs_disc = !kind.is_big() && (art.is_none() || is_shared_image);
        let has_colour = matches!(art, Some(Art::BuiltIn { .. }));
        let ((x, y), size) = self.centrepiece(figure);
        let scale =
            if kind.is_big() { size } else { size * self.piece_size() * self.stature(figure) };
        let turn = if matches!(art, Some(Art::BuiltIn { faces: true, .. })) {
            self.heading(figure.owner)
        } else {
            0.0
        };
        html! {
            @if kind.is_big() { (self.body(figure, if has_colour { colour.mixed(PAPER, 0.55) } else { colour })) }
            g transform=(format!("translate({x} {y}) scale({scale:.2}) rotate({turn})")) fill=(colour) color=(colour.contrast())
                stroke=(INK) stroke-width=(if size > 1.0 { 1.8 } else { 2.6 }) stroke-linejoin="round" stroke-linecap="round" {
                @if needs_disc {
                    circle r="41" {}
                    circle r="34" fill="none" stroke="currentColor" stroke-opacity=".22" stroke-width="2" {}
                }
                @if art.is_some() {
                    use href=(self.link(&format!("art-{}-{index}", figure.kind))) transform=[(needs_disc).then_some("scale(.66)")] {}
                }
                @if let Some(glyph) = glyph {
                    (self.lettering(figure, glyph, turn))
                }
            }
        }
    }

    /// A wall or a line. If there are several kinds, each has its glyph or symbol.
    fn bar(&self, figure: Figure, colour: Colour) -> Markup {
        let (span, kinds) = (self.span(figure), &self.equipment.kinds);
        let reach = ((span[2] + CELL - GROOVE) / 2.0 + 3.0, GROOVE / 2.0 - 2.0);
        let has_rivals = kinds.iter().filter(|kind| kind.is_on_edges).count() > 1;
        let glyphs = &self.equipment.looks.glyphs[figure.kind];
        let letter = has_rivals.then_some(&kinds[figure.kind].symbol);
        html! {
            path d=(capsule(middle(span), reach)) fill=(colour) stroke=(INK) stroke-width="2.2" {}
            @if let Some(glyph) = glyphs.get(figure.owner).or(glyphs.last()).or(letter) {
                (super::numbers::badge(middle(span), 13.0, colour, &plain(glyph)))
            }
        }
    }

    /// The degrees by which a picture that points up is turned, to point the way that its owner faces.
    pub(super) fn heading(&self, owner: Player) -> f64 {
        let facing = self.equipment.players.get(owner).and_then(|seat| seat.facing);
        let (across, up) = facing.map_or((0, 1), |facing| facing.0);
        f64::from(across).atan2(f64::from(up)).to_degrees()
            + if self.layout.flipped { 180.0 } else { 0.0 }
    }

    /// One rounded shape over all of a big piece's cells.
    fn body(&self, figure: Figure, colour: Colour) -> Markup {
        let (form, is_hex) = (self.form(figure), self.equipment.board.hex);
        let blocks: &[&[(i32, i32)]] = match is_hex {
            true => &[&[(0, 0)], &[(0, 0), (1, 0)], &[(0, 0), (0, 1)], &[(0, 0), (-1, 1)]],
            false => &[
                &[(0, 0)],
                &[(0, 0), (1, 0)],
                &[(0, 0), (0, 1)],
                &[(0, 0), (1, 0), (0, 1), (1, 1)],
            ],
        };
        let mut path = String::new();
        for (&(file, rank), block) in
            form.iter().flat_map(|step| blocks.iter().map(move |block| (step, block)))
        {
            let steps = block.iter().map(|(right, up)| (file + right, rank + up));
            if steps.clone().all(|step| form.contains(&step)) {
                let centres = steps.map(|step| self.layout.at(step));
                let [left, top, width, height] = extent(centres.clone());
                path += &match is_hex {
                    true => through(centres) + "z",
                    false => format!(
                        "M{} {}h{}v{}H{}z",
                        left - 32.0,
                        top - 32.0,
                        width + 64.0,
                        height + 64.0,
                        left - 32.0
                    ),
                };
            }
        }
        let rim = if is_hex { 84 } else { 24 };
        html! {
            g stroke-linejoin="round" stroke-linecap="round" {
                path d=(path) fill=(INK) stroke=(INK) stroke-width=(rim + 5) {}
                path d=(path) fill=(colour) stroke=(colour) stroke-width=(rim) {}
            }
        }
    }

    /// The centre and the side, in cells, of the largest square that fits in the middle of a figure.
    fn centrepiece(&self, figure: Figure) -> (Point, f64) {
        let (form, is_hex) = (self.form(figure), self.equipment.board.hex);
        let [left, top, width, height] = extent(form.iter().map(|&step| self.layout.at(step)));
        let middle = (left + width / 2.0, top + height / 2.0);
        let inset = if form.len() > 1 || is_hex { 0.1 } else { 0.0 };
        let (files, ranks) = (width / CELL + 1.0, height / CELL + 1.0);
        if !is_hex && (files * ranks) as usize == form.len() {
            return (middle, files.min(ranks) - inset);
        }
        // Three hexes that meet at a corner.
        if is_hex && width.max(height) <= CELL && form.len() == 3 {
            let sum = form
                .iter()
                .map(|&step| self.layout.at(step))
                .fold((0.0, 0.0), |sum, at| (sum.0 + at.0, sum.1 + at.1));
            return (((sum.0 / 3.0).round(), (sum.1 / 3.0).round()), 1.25);
        }
        let distance = |(x, y): &Point| (x - middle.0).hypot(y - middle.1);
        let centres = form.iter().map(|&step| self.layout.at(step));
        (
            centres.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default(),
            1.0 - inset,
        )
    }
}

pub(super) fn glyph_size(glyph: &str) -> usize {
    match unicode_width::UnicodeWidthStr::width(glyph) {
        0 | 1 => 46,
        2 if !glyph.is_ascii() => 48,
        width => 88 / width,
    }
}
