//! A study as one page that needs nothing else, and has no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::row::Row;
use super::{chart, table};
use crate::text::printable;

const TITLE: &str = "Balance by self-play";
const STYLE: &str = "body{font:15px/1.45 system-ui,sans-serif;color:#222;background:#fff;max-width:68rem;margin:2rem auto;padding:0 1rem}\
table{border-collapse:collapse;margin:1rem 0;display:block;overflow-x:auto}th,td{text-align:left;padding:.25rem .7rem;border-bottom:1px solid #ddd}td{white-space:nowrap}\
svg{max-width:100%;height:auto;vertical-align:top;margin:0 .6rem .6rem 0}h2{margin-top:2.2rem}";

pub fn page(rows: &[Row]) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (TITLE) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (TITLE) }
                p { (table::CAVEAT) " The black line is the interval of the first player's points." }
                @for start in table::starts(rows) { p { (printable(&start)) } }
                (chart::results(rows))
                @for table in table::tables(rows) { (tabulated(&table)) }
                @for rows in table::by_variant(rows) { (variant(rows)) }
            }
        }
        "\n"
    };
    page.into_string()
}

fn variant(rows: &[Row]) -> Markup {
    let strongest = rows.iter().max_by_key(|row| row.nodes).unwrap_or(&rows[0]);
    html! {
        h2 { (printable(&rows[0].variant)) }
        (tabulated(&table::endings(rows)))
        div { @for row in rows { (chart::lengths(row)) } }
        p { "At strength " (strongest.strength()) ":" }
        div { @for player in 0..strongest.players.len() { (chart::heat(strongest, player)) } }
    }
}

fn tabulated(table: &[Vec<String>]) -> Markup {
    html! {
        table {
            @for (index, cells) in table.iter().enumerate() {
                tr {
                    @for cell in cells {
                        @if index == 0 { th { (printable(cell)) } } @else { td { (printable(cell)) } }
                    }
                }
            }
        }
    }
}
