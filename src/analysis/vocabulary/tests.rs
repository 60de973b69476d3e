use std::collections::BTreeSet;

use gambol_grammar::shape::{Shape, Sort};

use super::*;
use crate::rules::function::SIGNATURES;
use crate::rules::{LATER_WORDS, WORDS};

/// Each place at which the grammar allows a token.
fn places(shape: &Shape, outer: [Rule; 2], seen: &mut BTreeSet<Place>) {
    match *shape {
        Shape::Call(rule) => {
            let place = Place { rule, grandparent: outer[0], parent: outer[1], after: Rule::EOI };
            match shape::of(rule) {
                _ if !seen.insert(place) => {}
                (Sort::Silent, inner) => places(inner, outer, seen),
                (Sort::Node, inner) => places(inner, [outer[1], rule], seen),
                (Sort::Token, _) => {}
            }
        }
        Shape::Then(first, second) | Shape::Or(first, second) => {
            [first, second].into_iter().for_each(|inner| places(inner, outer, seen))
        }
        Shape::Optional(inner) | Shape::Repeated(inner) => places(inner, outer, seen),
        _ => {}
    }
}

fn keyword_places() -> BTreeSet<Place> {
    let mut all = BTreeSet::new();
    places(&Shape::Call(Rule::file), [Rule::EOI; 2], &mut all);
    all.retain(|place| concrete::keyword(place.rule).is_some());
    all
}

fn words_of(entry: Entry) -> impl Iterator<Item = &'static str> {
    let code = [entry.examples, entry.meaning].map(|cell| cell.split('`').skip(1).step_by(2));
    code.into_iter().flatten().flat_map(|it| it.split(|it: char| !it.is_alphabetic() && it != '-'))
}

#[test]
fn each_keyword_in_each_place_has_a_description_that_shows_it() {
    let places = keyword_places();
    assert!(places.len() > 400, "{}", places.len());
    let lacks = |place: &&Place| {
        let is_it = |word| concrete::is_token(place.rule, word);
        !keyword(**place).is_some_and(|entry| words_of(entry).any(is_it))
    };
    let line = |it: &Place| format!("{:?} > {:?} > {:?}\n", it.grandparent, it.parent, it.rule);
    let lacking: String = places.iter().filter(lacks).map(line).collect();
    assert!(lacking.is_empty(), "tag a row of the manual for:\n{lacking}");
}

#[test]
fn each_function_and_built_in_name_has_a_description() {
    let others = ["captor", "victim", "true", "false", "winner", "loser"];
    let names = WORDS.iter().chain(&LATER_WORDS).chain(&others).filter(|it| **it != "everyone");
    let functions = SIGNATURES.iter().map(|signature| signature.name());
    for (sort, wanted) in
        [("name", names.copied().collect::<BTreeSet<_>>()), ("call", functions.collect())]
    {
        assert_eq!(words(sort).map(|(word, _)| word).collect::<BTreeSet<_>>(), wanted);
    }
}

#[test]
fn each_tag_is_on_one_row_and_is_reached() {
    let entries: Vec<Entry> = keyword_places().into_iter().filter_map(keyword).collect();
    let mut seen = BTreeSet::new();
    for (tag, entry) in rows() {
        assert!(seen.insert(tag), "{tag} is on two rows");
        assert!(!entry.meaning.is_empty(), "{tag} has no meaning");
        let sorts = ["name", "call", "player", "owner", "subject", "style", "drop", "betza"];
        match tag.split_once('.').filter(|(sort, _)| sorts.contains(sort)) {
            Some((_, word)) => assert!(words_of(entry).any(|it| it == word), "{tag} is not shown"),
            None => {
                assert!(entries.iter().any(|it| it.examples == entry.examples), "{tag} is idle")
            }
        }
    }
}
