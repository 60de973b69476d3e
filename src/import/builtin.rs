//! The variants that Fairy-Stockfish has without any file. builtin.txt explains its own layout.

use std::sync::LazyLock;

use super::ini::Setting;
use super::squares::{Board, Squares, square_name};
use super::values;

pub struct BuiltIn {
    pub name: &'static str,
    pub parent: Option<&'static str>,
    pub title: &'static str,
    pub about: &'static str,
    pub settings: Vec<Setting>,
}

/// Each comes after its parent.
pub static BUILT_IN: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let mut all: Vec<(BuiltIn, Board)> = Vec::new();
    let lines = include_str!("builtin.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some((variant, board)) = all.last_mut().filter(|_| line.starts_with(' ')) {
            let entries = line.split(';').flat_map(|entry| settings(entry.trim(), board));
            variant.settings.extend(entries);
            continue;
        }
        let parts: Vec<&str> = line.split('|').map(str::trim).collect();
        let mut names = parts[0].split(" < ");
        let (name, parent) = (names.next().unwrap_or_default(), names.next());
        let inherited = all.iter().find(|(other, _)| Some(other.name) == parent);
        let board = inherited.map_or(Board { files: 8, ranks: 8, holes: Squares::NONE }, |it| it.1);
        all.push((
            BuiltIn { name, parent, title: parts[1], about: parts[2], settings: vec![] },
            board,
        ));
    }
    all.into_iter().map(|(variant, _)| variant).collect()
});

/// One entry of the table, as the settings of a section.
fn settings(entry: &'static str, board: &mut Board) -> Vec<Setting> {
    let (entry, piece_name) = match entry.split_once(" called ") {
        Some((entry, name)) => (entry, Some(name)),
        None => (entry, None),
    };
    let (key, value) = entry.split_once(' ').unwrap_or((entry, "true"));
    let pairs: Vec<(String, String)> = match (key, value.strip_prefix("own ")) {
        ("no", _) => value.split(' ').map(|key| (key.into(), "false".into())).collect(),
        ("without", _) => value.split(' ').map(|key| (key.into(), "-".into())).collect(),
        ("board", _) => {
            let sizes: Vec<usize> = value.split('x').filter_map(|size| size.parse().ok()).collect();
            (board.files, board.ranks) = (sizes[0], sizes[1]);
            vec![("maxFile".into(), sizes[0].to_string()), ("maxRank".into(), sizes[1].to_string())]
        }
        ("mirrored" | "rotated", _) => {
            vec![("startFen".into(), fen(value, key == "rotated", *board))]
        }
        (_, Some(region)) => {
            let white = region.split(' ').fold(Squares::NONE, |all, word| all | block(word));
            let (stem, piece) = key.split_once('.').unwrap_or((key, ""));
            [("White", white), ("Black", board.mirrored(white))]
                .map(|(side, squares)| {
                    let names: Vec<String> = squares.iter().map(square_name).collect();
                    (format!("{stem}{side}{piece}"), names.join(" "))
                })
                .to_vec()
        }
        _ => vec![(key.into(), value.into())],
    };
    pairs.into_iter().map(|(key, value)| Setting { key, value, place: None, piece_name }).collect()
}

/// The rectangle round a square, a rank, or two of them with a dash between.
fn block(word: &str) -> Squares {
    let corners = values::region(&word.replace('-', " ")).expect("the table's squares exist");
    let (files, ranks): (Vec<usize>, Vec<usize>) = corners.iter().unzip();
    let span = |all: &[usize]| {
        all.iter().copied().min().unwrap_or(0)..=all.iter().copied().max().unwrap_or(0)
    };
    Squares::block(span(&files), span(&ranks))
}

/// From White's ranks and hand, and the fields that follow `w`.
fn fen(army: &str, is_rotated: bool, board: Board) -> String {
    let (army, fields) = army.split_once(' ').unwrap_or((army, "-"));
    let (rows, hand) = army.split_once('&').unwrap_or((army, ""));
    let white: Vec<String> = (rows.split('/'))
        .map(|row| row.strip_suffix("..").map_or(row.into(), |man| man.repeat(board.files)))
        .collect();
    let black = white.iter().map(|row| {
        let mut rest = row.as_str();
        let mut cells = Vec::new();
        while !rest.is_empty() {
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let (cell, after) = rest.split_at(digits.max(1 + usize::from(rest.starts_with('+'))));
            cells.insert(if is_rotated { 0 } else { cells.len() }, cell.to_lowercase());
            rest = after;
        }
        cells.concat()
    });
    let empty = vec![board.files.to_string(); board.ranks - 2 * white.len()];
    let ranks: Vec<String> = black.chain(empty).chain(white.iter().rev().cloned()).collect();
    format!("{}[{hand}{}] w {fields}", ranks.join("/"), hand.to_lowercase())
}
