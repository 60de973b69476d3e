use super::*;
use crate::game::files::sample_rule_files;
use crate::game::{Loader, builtin};

const BASE: &str = "board 8x8
players White, Black
option goal = 3
zone centre = d4-e5  # The hill.
counter score for each player
phases opening, battle
piece King { moves K; royal }
piece Rook { moves R }
setup each { King on own e1; Rook on own a1 }
define raid(kind) { move kind }
turn { raid(Rook) otherwise move }
summit: each player wins when count(own in centre) + score >= goal
";

/// The game above with some more lines, and the place of the `‸` in them.
fn at_cursor(more: &str) -> (Analysis, usize) {
    let text = format!("{BASE}{more}");
    let analysis = Analysis::new("test.game", &text.replace('‸', ""), &Loader::new());
    (analysis, text.find('‸').unwrap_or(0))
}

fn hover(more: &str) -> String {
    let (analysis, at) = at_cursor(more);
    let inline = |(Inline::Text(text) | Inline::Code(text)): Inline| text;
    let part = |part| match part {
        Part::Code(text) | Part::Picture(text) => text + "\n",
        Part::Prose(inlines) => inlines.into_iter().map(inline).collect::<String>() + "\n",
    };
    analysis.hover(at, &[]).into_iter().flat_map(|hover| hover.parts).map(part).collect()
}

#[test]
fn completion_fits_the_place() {
    let cases = [
        ("‸", "piece zone turn White draw die", "moves count Rook own goal"),
        ("pi‸", "piece", "moves"),
        ("piece Pawn { ‸ }", "moves royal symbol", "zone move Rook"),
        ("piece Pawn {\n  moves W\n  ‸", "moves royal", "zone"),
        ("piece Pawn { moves ‸ }", "W N like anywhere", "royal Rook"),
        ("piece Pawn { moves W ‸ }", "to from when then", "royal Rook"),
        ("piece Pawn { moves like ‸ }", "Rook King", "centre White"),
        ("piece Pawn { moves W to ce‸ }", "centre empty far beside", "moves raid opening"),
        ("piece Pawn { moves W }\n‸", "piece", "moves"),
        ("setup ‸", "White each neutral", "Rook own"),
        ("setup neutral { ‸ }", "Rook King", "centre moves White"),
        ("setup neutral { Rook ‸ }", "on anywhere in somewhere", "centre"),
        ("after each turn { ‸ }", "move require raid if", "zone Rook centre"),
        ("after each turn { begin ‸ }", "opening battle", "Rook"),
        ("after each turn { let mine = own; require any ‸ }", "mine Rook own", "kind move"),
        ("after each turn { if yes { let mine = own }; require any ‸ }", "Rook", "mine"),
        ("after each turn { let mine = ‸ }", "Rook", "mine"),
        ("after each turn { for each man in own {\n capture ‸\n} }", "man enemy", "kind"),
        ("define near(it) = beside(‸", "it self", "kind"),
        ("draw when for any man in own: any beside(‸", "man", "kind"),
        ("draw when any Rook of ‸", "White Black next", "Rook centre"),
        ("draw when any own ‸", "Rook in and", "moves"),
        ("draw when any Rook and\n  ‸", "any no goal", "zone"),
        ("draw when any reach(King, along ‸", "R up", "zone"),
        ("White ‸", "wins loses", "Rook"),
        ("mate before ‸", "summit", "Rook"),
        ("drop must-‸", "must-capture", "piece"),
        ("must ‸", "capture", "piece Rook"),
        ("extends \"ch‸", "chess shogi", "piece"),
        ("extends \"games/‸\"", "chess.game art/", "chess"),
        ("rule \"Hold {go‸} squares.\"", "goal count", "winner piece"),
        ("draw when no Rook saying \"{‸}\"", "winner", "piece"),
        ("rule \"Hold ‸ squares.\"", "", "goal piece"),
        ("# a ‸", "", "goal piece"),
        ("colour White ‸", "orange", "fox"),
        ("art Rook ‸", "fox", "orange"),
    ];
    let mut faults = Vec::new();
    for (more, wanted, unwanted) in cases {
        let (analysis, at) = at_cursor(more);
        let items = analysis.completions(at, &Loader::new()).items;
        let has = |word: &&str| items.iter().any(|item| item.label == *word);
        let lacking: Vec<_> = wanted.split_whitespace().filter(|word| !has(word)).collect();
        let extra: Vec<_> = unwanted.split_whitespace().filter(has).collect();
        if !lacking.is_empty() || !extra.is_empty() {
            faults.push(format!("{more:?} lacks {lacking:?} and has {extra:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_counter_comes_first_where_one_is_changed() {
    for step in ["add 1 to ‸", "set ‸"] {
        let (analysis, at) = at_cursor(&format!("counter tolls\nafter each turn {{ {step} }}"));
        let items = analysis.completions(at, &Loader::new()).items;
        assert!(items[..2].iter().any(|it| it.label == "tolls"), "{step}: {:?}", &items[..2]);
    }
}

#[test]
fn hover_gives_the_meaning_that_fits_the_place() {
    let cases = [
        ("dr‸op summit", "Removes an end rule"),
        ("after each turn { dr‸op Rook }", "from their hand"),
        ("cap‸ture only when yes", "A condition on every capture"),
        ("after each turn { cap‸ture enemy }", "Those that are capturable"),
        ("piece Pawn { moves W t‸o centre }", "lands wholly there"),
        ("after each turn { add 1 t‸o score }", "A counter changes"),
        ("piece Pawn { becomes Rook o‸n far rank }", "after a move that ends there"),
        ("draw when any Rook o‸n centre", "with a square there"),
        ("draw when any re‸ach(King, along rW) and", "along rW takes just one step"),
        ("draw when any em‸pty", "Those with no piece"),
        ("draw when any own in cen‸tre", "zone centre = d4-e5\nThe hill.\n"),
        ("draw when any own in cen‸tre and (", "5  ·  ·  ·  *  *  ·  ·  ·"),
        ("piece Pawn { moves fm‸W }", "o only moves"),
        ("piece Giant { size 2x2; moves ‸W }", "G"),
        ("rule \"Hold {go‸al} squares.\"", "option goal = 3"),
    ];
    for (more, wanted) in cases {
        assert!(hover(more).contains(wanted), "{more}\n{}", hover(more));
    }
}

#[test]
fn a_broken_line_keeps_its_colours() {
    let (analysis, _) =
        at_cursor("after each turn { if count(Rook of White) > ? a1 { move King } } # So.");
    let text = &*analysis.document().text;
    let shown = |it: &Highlight| format!("{}:{}", &text[it.range.clone()], it.class.name());
    let highlights = analysis.highlights();
    let line: Vec<_> =
        highlights.iter().filter(|it| it.range.start >= BASE.len()).map(shown).collect();
    assert_eq!(
        line.join(" "),
        "after:keyword each:keyword turn:keyword if:keyword count:function Rook:piece of:keyword \
         White:player >:operator a1:square move:keyword King:piece # So.:comment"
    );
}

#[test]
fn each_fix_mends_its_fault() {
    let cases = [
        ("draw when no Rok", "draw when no Rook"),
        ("Whte wins when no Rook", "White wins when no Rook"),
        ("draw when no White", "draw when no pieces of White"),
        ("draw wen no Rook", "draw when no Rook"),
        ("draw if no Rook", "draw when no Rook"),
        ("cuonter passes; hide passes", "counter passes; hide passes"),
        ("draw when cuont(Rook) = 0", "draw when count(Rook) = 0"),
        ("draw when no (Rook in centre", "draw when no (Rook in centre)"),
        ("draw when no Rook // Both gone.", "draw when no Rook # Both gone."),
        ("about \"A race.", "about \"A race.\""),
        ("after each turn { pass go again }", "after each turn { pass; go again }"),
        ("after each turn { pass", "after each turn { pass }"),
        ("after each turn {\r\n  pass # Why?\r\n", "after each turn {\r\n  pass # Why?\r\n}\r\n"),
        ("}\ndraw when no Rook", "draw when no Rook"),
        ("option idle = 1  # Spare.\ndraw when no Rook", "# Spare.\ndraw when no Rook"),
        ("}  # Mine.\ndraw when no Rook", "# Mine.\ndraw when no Rook"),
        ("piece Pawn { moves W if any Rook }", "piece Pawn { moves W when any Rook }"),
        ("zone den of White = a1; zone den of Black = a8; draw when no Rook", "draw when no Rook"),
        ("piece Knight { moves N }", "piece Knight { symbol N; moves N }"),
        ("piece Knight {\n  moves N\n}", "piece Knight {\n  symbol N\n  moves N\n}"),
        ("piece Pawn { moves W royal }", "piece Pawn { moves W; royal }"),
    ];
    for (broken, mended) in cases {
        let (analysis, _) = at_cursor(broken);
        let reports = analysis.reports();
        let fix = reports.iter().flat_map(|it| &it.fixes).next();
        let fix = fix.unwrap_or_else(|| panic!("{broken}\n{reports:?}"));
        assert_eq!(&Edit::apply(&fix.edits, &analysis.document().text)[BASE.len()..], mended);
    }
    let blockless = at_cursor("after each turn { if any Rook then pass }").0.reports();
    assert!(blockless[0].fixes.is_empty() && blockless[0].hint.as_ref().unwrap().contains('{'));
    let named = at_cursor("piece Pawn; draw when any Pawn").0.reports();
    assert!(named[0].is_unused && named[0].fixes.is_empty(), "{named:?}");
}

#[test]
fn ranges_are_in_the_text_as_it_was_given() {
    let text = format!("\u{FEFF}# Cafe\u{301}\n{BASE}draw when no Rok\n").replace('\n', "\r\n");
    let reports = Analysis::new("test.game", &text, &Loader::new()).reports();
    assert_eq!(reports.iter().map(|it| &text[it.range.clone()]).collect::<Vec<_>>(), ["Rok"]);
}

#[test]
fn every_word_of_the_shipped_games_is_known() {
    for name in builtin::names() {
        let text = builtin::find(name).unwrap().1;
        let analysis = Analysis::new(&format!("games/{name}.game"), text, &Loader::new());
        assert_eq!(analysis.reports(), [], "{name}");
        let highlights = analysis.highlights();
        for token in analysis.index.own_tokens() {
            let (word, range) = (analysis.text(token.span), analysis.range(token.span));
            let is_classed = highlights.iter().any(|it| it.range == range);
            assert!(is_classed || !word.starts_with(char::is_alphabetic), "{name}: {word}");
        }
    }
}

#[test]
fn every_question_has_a_sound_answer_wherever_typing_has_stopped() {
    let loader = Loader::new();
    for (name, whole) in sample_rule_files() {
        for (at, _) in whole.char_indices().step_by(61) {
            let text = [&whole[..at], &whole[at..][whole[at..].find('\n').unwrap_or(0)..]].concat();
            let analysis = Analysis::new(&name, &text, &loader);
            let colours: Vec<_> = analysis.highlights().into_iter().map(|it| it.range).collect();
            assert!(colours.is_sorted_by(|a, b| a.end <= b.start), "{text}");
            let reports = analysis.reports();
            let edits = reports.iter().flat_map(|it| &it.fixes).flat_map(|it| &it.edits);
            let mut ranges = (colours.into_iter())
                .chain(edits.map(|it| it.range.clone()))
                .chain(reports.iter().map(|it| it.range.clone()))
                .chain(analysis.outline().into_iter().map(|it| it.range))
                .chain(analysis.hover(at, &[]).map(|it| it.range))
                .chain([analysis.completions(at, &loader).range]);
            assert!(ranges.all(|range| text.get(range).is_some()), "{text}");
            let mut places =
                analysis.definition(at, &[]).into_iter().chain(analysis.references(at, &[], true));
            assert!(places.all(|it| it.document.text.get(it.range).is_some()), "{text}");
        }
    }
}

#[test]
fn renaming_any_name_leaves_the_game_as_it_was() {
    let (loader, mut renamed) = (Loader::new(), 0);
    for (name, text) in sample_rule_files() {
        let analysis = Analysis::new(&name, &text, &loader);
        if !analysis.is_game() || analysis.documents().count() > 1 {
            continue;
        }
        let count = |text: &str| {
            let game = loader.parse(&name, text).unwrap_or_else(|error| panic!("{error}"));
            game.start().few_moves().unwrap().map(|moves| moves.len())
        };
        let before = count(&text);
        for declaration in &analysis.index.declarations {
            let changes = analysis.rename(analysis.range(declaration.name).start, "Zebra_9", &[]);
            let old = analysis.text(declaration.name);
            let changes = changes.unwrap_or_else(|refusal| panic!("{name}: {old}: {refusal}"));
            assert_eq!(
                count(&Edit::apply(&changes.into_values().next().unwrap().1, &text)),
                before,
                "{name}: {old}"
            );
            renamed += 1;
        }
    }
    assert!(renamed > 400, "{renamed}");
}

#[test]
fn a_rename_keeps_symbols_and_refuses_what_would_change_the_meaning() {
    let rename = |more: &str, new: &str| {
        let (analysis, at) = at_cursor(more);
        let edits = analysis.rename(at, new, &[])?.into_values().next().unwrap().1;
        Ok::<_, String>(Edit::apply(&edits, &analysis.document().text))
    };
    let tower = rename("draw when no Ro‸ok", "Tower").unwrap();
    assert!(
        tower.contains("piece Tower { symbol R; moves R }") && !tower.contains("Rook"),
        "{tower}"
    );
    let inner = "after each turn { let ki‸nd = own; require any kind in centre }";
    let man = rename(inner, "man").unwrap();
    assert!(
        man.contains("{ move kind }") && man.contains("let man = own; require any man in"),
        "{man}"
    );
    for (more, new, wanted) in [
        ("draw when no Ro‸ok", "King", "already declared, on line 7"),
        ("draw when no Ro‸ok", "a1", "a1"),
        ("draw when no Ro‸ok", "two words", "cannot be a name"),
        ("draw wh‸en no Rook", "if", "only a name"),
        ("draw when no Ro‸k", "Tower", "nothing declares"),
        (inner, "centre", "would change what the rule means on line 13"),
        ("draw when no cen‸tre in empty", "empty", "would change what the rule means"),
    ] {
        let refusal = rename(more, new).unwrap_err();
        assert!(refusal.contains(wanted), "{more}: {refusal}");
    }
}
