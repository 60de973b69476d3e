//! A study's charts, as SVG.

use maud::{Markup, html};

use super::row::Row;
use crate::text::printable;

const PLAYERS: [&str; 8] =
    ["#c8553d", "#2d6a9f", "#3f8f5a", "#8456a8", "#c58a1b", "#2a9d9a", "#7a5c48", "#b5487f"];
const DRAWN: &str = "#a9a9a9";
const UNFINISHED: &str = "#dcdcdc";
const BAR: f64 = 420.0;
const LINE: f64 = 24.0;
const BINS: u64 = 20;

fn svg(width: f64, height: f64, parts: &[Markup]) -> Markup {
    let (width, height) = (format!("{width:.0}"), format!("{height:.0}"));
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="sans-serif" font-size="12" {
            rect width="100%" height="100%" fill="#fff" {}
            @for part in parts { (part) }
        }
    }
}

fn label((x, y): (f64, f64), anchor: &str, text: &str) -> Markup {
    html! {
        text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) fill="#222" { (printable(text)) }
    }
}

fn block((x, y): (f64, f64), (width, height): (f64, f64), fill: &str, title: &str) -> Markup {
    html! {
        rect x=(tenths(x)) y=(tenths(y)) width=(tenths(width)) height=(tenths(height)) fill=(fill) {
            title { (printable(title)) }
        }
    }
}

fn tenths(length: f64) -> String {
    format!("{length:.1}")
}

/// A bar for each row, divided by result, with the interval of the first player's points.
pub fn results(rows: &[Row]) -> Markup {
    let name = |row: &Row| format!("{}, {}", row.variant, row.strength());
    let left =
        16.0 + 6.6 * rows.iter().map(|row| name(row).chars().count()).max().unwrap_or(0) as f64;
    let parts = |row: &Row| {
        let mut parts: Vec<(String, &str, u64)> = row
            .players
            .iter()
            .zip(PLAYERS)
            .zip(&row.wins)
            .map(|((player, fill), &wins)| (player.clone(), fill, wins))
            .collect();
        parts.splice(
            1..1,
            [("drawn".into(), DRAWN, row.draws), ("unfinished".into(), UNFINISHED, row.unfinished)],
        );
        parts
    };
    let (mut body, mut lines) = (Vec::new(), 0.0);
    for (index, row) in rows.iter().enumerate() {
        if index == 0 || rows[index - 1].players != row.players {
            for (place, (name, fill, _)) in parts(row).into_iter().enumerate() {
                let (x, y) = (8.0 + 104.0 * place as f64, LINE * lines + 6.0);
                body.push(block((x, y), (12.0, 12.0), fill, &name));
                body.push(label((x + 16.0, y + 10.0), "start", &name));
            }
            lines += 1.2;
        }
        let (mut x, y) = (left, LINE * lines);
        lines += 1.0;
        body.push(label((left - 8.0, y + 13.0), "end", &name(row)));
        for (name, fill, games) in parts(row) {
            let share = row.share(games);
            body.push(block((x, y), (BAR * share.share, 18.0), fill, &format!("{name}: {share}")));
            x += BAR * share.share;
        }
        let points = row.points(0);
        body.push(block(
            (left + BAR * points.low, y + 8.0),
            (BAR * (points.high - points.low), 2.0),
            "#111",
            &format!("points of {}: {points}", row.players[0]),
        ));
    }
    let bottom = LINE * lines;
    body.push(block((left + BAR / 2.0, LINE), (0.6, bottom - LINE), "#111", "half"));
    body.extend([0, 50, 100].map(|share| {
        label(
            (left + BAR * f64::from(share) / 100.0, bottom + 12.0),
            "middle",
            &format!("{share}%"),
        )
    }));
    let legend = 104.0 * (rows.iter().map(|row| row.players.len()).max().unwrap_or(0) + 2) as f64;
    svg((left + BAR + 24.0).max(legend), bottom + 20.0, &body)
}

pub fn lengths(row: &Row) -> Markup {
    let bin = row.lengths.keys().max().map_or(1, |longest| longest / BINS + 1);
    let counts: Vec<u64> = (0..BINS)
        .map(|index| {
            row.lengths.range(index * bin..(index + 1) * bin).map(|(_, games)| games).sum()
        })
        .collect();
    let (tallest, mut body) = (
        counts.iter().copied().max().unwrap_or(0).max(1) as f64,
        vec![label((8.0, 16.0), "start", &format!("Turns, at {}", row.strength()))],
    );
    for (index, &games) in (0..).zip(&counts) {
        let height = 90.0 * games as f64 / tallest;
        body.push(block(
            (10.0 + 11.0 * index as f64, 116.0 - height),
            (10.0, height),
            PLAYERS[1],
            &format!("{} to {} turns: {games} games", index * bin, (index + 1) * bin - 1),
        ));
    }
    body.push(label((10.0, 130.0), "start", "0"));
    body.push(label((230.0, 130.0), "end", &(BINS * bin).to_string()));
    svg(240.0, 136.0, &body)
}

/// Where one player's moves end.
pub fn heat(row: &Row, player: usize) -> Markup {
    let extent = |axis: fn(&super::row::Square) -> f64| {
        row.squares
            .iter()
            .map(axis)
            .fold((f64::MAX, f64::MIN), |(low, high), at| (low.min(at), high.max(at)))
    };
    let ((left, right), (bottom, top)) = (extent(|square| square.x), extent(|square| square.y));
    let size = 220.0 / ((right - left).max(top - bottom) + 1.0);
    let most =
        row.squares.iter().map(|square| square.arrivals[player]).max().unwrap_or(0).max(1) as f64;
    let mut body =
        vec![label((8.0, 16.0), "start", &format!("Where moves of {} end", row.players[player]))];
    for square in &row.squares {
        let fill = format!(
            "{}{:02x}",
            PLAYERS[player],
            (16.0 + 239.0 * square.arrivals[player] as f64 / most) as u8
        );
        let at = (10.0 + size * (square.x - left), 26.0 + size * (top - square.y));
        body.push(block(
            at,
            (0.86 * size, 0.84 * size),
            &fill,
            &format!("{}: {}", square.name, square.arrivals[player]),
        ));
    }
    svg(240.0, 32.0 + size * (top - bottom + 1.0), &body)
}
