//! A board that its author has drawn in bitmaps; or, where those are missing, one of ours with the same places.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use super::layout::{CELL, ends, extent, grown, through};
use super::palette::{INK, PAPER};
use super::{FONT, Figure, Painter, plain};
use crate::bits::{Bits, Cell, CellSet};
use crate::equipment::board::is_dark;
use crate::equipment::scene::{Rectangle, Scene};
use crate::game::bitmaps::Found;

const FRAME: f64 = 26.0;

impl Painter<'_> {
    /// The cells that are drawn. Authors hide others off the edge of the board's bitmap.
    pub(super) fn seen(&self) -> CellSet {
        let (board, Some(scene)) = (&self.equipment.board, self.layout.scene) else {
            return self.equipment.board.cells;
        };
        let size = self
            .bitmaps
            .backdrop
            .as_ref()
            .map_or([f64::MAX; 2], |it| [it.width, it.height].map(f64::from));
        let is_seen = |place: Rectangle| {
            (0.0..=size[0]).contains(&place.x) && (0.0..=size[1]).contains(&place.y)
        };
        let seen = CellSet::of(
            board.cells.cells().filter(|&cell| scene.places[cell].is_some_and(is_seen)),
        );
        if seen.any() {
            seen
        } else {
            CellSet::of(board.cells.cells().filter(|&cell| scene.places[cell].is_some()))
        }
    }

    /// A bitmap's width and height as it is drawn.
    fn size(scene: &Scene, bitmap: &Found) -> (f64, f64) {
        let scaled = |pixels: u32| (f64::from(pixels) * CELL / scene.pitch * 100.0).round() / 100.0;
        (scaled(bitmap.width), scaled(bitmap.height))
    }

    /// With room for any picture that is larger than every position, wherever it stands.
    pub(super) fn scene_bounds(&self, scene: &Scene) -> [f64; 4] {
        let board = match &self.bitmaps.backdrop {
            Some(backdrop) => {
                let ((width, height), sign) =
                    (Self::size(scene, backdrop), if self.layout.flipped { -1.0 } else { 1.0 });
                extent([(0.0, 0.0), (sign * width, sign * height)].into_iter())
            }
            None => self.layout.bounds(self.shown, FRAME),
        };
        let larger = |a: (f64, f64), b: (f64, f64)| (a.0.max(b.0), a.1.max(b.1));
        let roomiest =
            self.shown.cells().map(|cell| self.layout.reach(cell)).fold((0.0, 0.0), larger);
        let sprites =
            self.bitmaps.sprites.iter().flatten().flatten().map(|sprite| Self::size(scene, sprite));
        let oversized =
            sprites.filter(|size| size.0 > 2.2 * roomiest.0 || size.1 > 2.2 * roomiest.1);
        let (width, height) = oversized.fold((0.0, 0.0), larger);
        let centres = self.shown.cells().map(|cell| self.layout.centre(cell));
        let overhangs = centres.flat_map(|(x, y)| {
            [(x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0)]
        });
        extent(overhangs.chain(ends(board)))
    }

    fn bitmap(
        &self,
        bitmap: &Found,
        is_piece: bool,
        [x, y, width, height]: [f64; 4],
    ) -> Option<Markup> {
        let png = BASE64_STANDARD.encode(bitmap.png(self.files, is_piece, self.shrink)?);
        Some(
            html! { image href={ "data:image/png;base64," (png) } x=(x) y=(y) width=(width) height=(height) preserveAspectRatio="none" {} },
        )
    }

    /// The author's picture of a figure, and its box: at its own size, whatever that of a position.
    fn sprite_box(&self, figure: Figure) -> Option<(&Found, [f64; 4])> {
        let sprite = self.bitmaps.sprites.get(figure.kind)?.get(figure.owner)?.as_deref()?;
        let (width, height) = Self::size(self.layout.scene?, sprite);
        Some((sprite, [-width / 2.0, -height / 2.0, width, height]))
    }

    pub(super) fn sprite_bounds(&self, figure: Figure) -> Option<[f64; 4]> {
        self.sprite_box(figure).map(|(_, bounds)| bounds)
    }

    /// Each bitmap of these figures once, however many share it; and by figure, the id of its own.
    pub(super) fn sprites(&self, figures: &[Figure]) -> (Markup, Vec<Option<String>>) {
        let (mut definitions, mut names) = (Vec::new(), FxHashMap::default());
        let name = |&figure: &Figure| {
            let (sprite, bounds) = self.sprite_box(figure)?;
            let define = || {
                let (name, bitmap) =
                    (format!("bitmap-{}", figure.name()), self.bitmap(sprite, true, bounds)?);
                definitions.push(html! { g id=(self.id(&name)) { (bitmap) } });
                Some(name)
            };
            names.entry(std::ptr::from_ref(sprite)).or_insert_with(define).clone()
        };
        let names = figures.iter().map(name).collect();
        (html! { @for definition in definitions { (definition) } }, names)
    }

    /// How large to draw a figure of ours, in cells: as large as a position that it starts on, if that lies over others.
    pub(super) fn stature(&self, figure: Figure) -> f64 {
        let home = self.equipment.kinds[figure.kind]
            .home
            .iter()
            .fold(CellSet::EMPTY, |all, &home| all | home);
        (self.equipment.board.overlying() & home).cells().next().map_or(1.0, |cell| {
            self.layout.reach(cell).0.min(self.layout.reach(cell).1) * 2.0 / CELL
        })
    }

    pub(super) fn scene_ground(&self, scene: &Scene) -> Markup {
        let drawn = self.bitmaps.backdrop.as_ref().and_then(|backdrop| {
            let (width, height) = Self::size(scene, backdrop);
            self.bitmap(backdrop, false, [0.0, 0.0, width, height])
        });
        match drawn {
            Some(backdrop) => {
                html! { g.backdrop transform=[self.layout.flipped.then_some("rotate(180)")] { (backdrop) } }
            }
            None => self.stand_in(scene),
        }
    }

    /// Whether the cells of each file lie in one line, and those of each rank in another.
    fn is_upright_grid(&self) -> bool {
        let (board, cells) = (&self.equipment.board, self.equipment.board.in_view() & self.shown);
        let (mut files, mut ranks) = (FxHashMap::default(), FxHashMap::default());
        let is_aligned = |cell| {
            let ((file, rank), (x, y)) = (board.coord(cell), self.layout.centre(cell));
            *files.entry(file).or_insert(x) == x && *ranks.entry(rank).or_insert(y) == y
        };
        (!board.has_own_names() || board.rulers.is_some()) && cells.cells().all(is_aligned)
    }

    /// Squares if the positions make a grid, and else points that lines join.
    fn stand_in(&self, scene: &Scene) -> Markup {
        let (board, ruling) = (&self.equipment.board, self.ruling_colour());
        let [dark, middle, light] =
            [0.2, 0.38, 0.7].map(|share| self.board_colour().mixed(PAPER, share));
        let large = board.overlying() & self.shown;
        let is_grid = self.is_upright_grid();
        let squares = if is_grid { self.shown & board.in_view() } else { CellSet::EMPTY };
        let points = self.shown & !squares & !large;
        let is_joined = |&&(from, to): &&(Cell, Cell)| points.has(from) && points.has(to);
        let links = scene
            .links
            .iter()
            .filter(is_joined)
            .map(|&(from, to)| through([from, to].map(|it| self.layout.centre(it))));
        let [left, top, width, height] = grown(self.layout.bounds(self.shown, 0.0), FRAME);
        html! {
            rect x=(left) y=(top) width=(width) height=(height) rx="16" fill=(if is_grid { self.board_colour().mixed(INK, 0.62) } else { middle }) {}
            path d=(self.cells(squares)) fill=(light) {}
            path d=(self.cells(squares & board.select(is_dark))) fill=(dark) {}
            g fill="none" stroke=(ruling) stroke-width="3.5" {
                path d=(links.collect::<String>()) {}
                path d=(self.cells(large)) {}
                @for (x, y) in points.cells().map(|cell| self.layout.centre(cell)) { circle cx=(x) cy=(y) r="40" fill=(light) {} }
            }
            g fill=(ruling) font-family=(FONT) font-size="19" text-anchor="middle" aria-hidden="true" {
                @for cell in (self.shown & !large).cells() {
                    @let (x, y) = self.layout.centre(cell);
                    text x=(x) y=(y) dy=".35em" { (plain(&board.name(cell))) }
                }
            }
        }
    }
}
