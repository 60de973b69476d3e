//! `art`, `glyph` and `colour`.

use unicode_width::UnicodeWidthStr;

use super::names::Meaning;
use super::scope::{Context, Scope};
use super::value::Value;
use super::{Lowered, Lowerer, pick};
use crate::bits::{Bits, CellSet};
use crate::diagnostic::{Fault, Hint, Problem};
use crate::equipment::Zone;
use crate::equipment::geometry::Geometry;
use crate::equipment::looks::{COLOURS, Colour, GROUNDS, Ground, Looks, Style};
use crate::syntax::ast::{Aspect, Name, StatementKind as Kind};
use crate::text;

/// In columns of text, of which a Chinese character or an emoji takes two.
const WIDEST_GLYPH: usize = 4;

type Styles = &'static [(&'static str, Style)];
const ZONE_STYLES: Styles = &[("outline", Style::Outline), ("none", Style::Unseen)];
const TRACK_STYLES: Styles = &[("line", Style::Line), ("none", Style::Unseen)];
const COUNTER_STYLES: Styles = &[("seeds", Style::Seeds), ("number", Style::Number)];

impl Lowerer<'_> {
    pub fn looks(&mut self) {
        let kinds = self.rules.kinds.len();
        self.rules.looks = Looks {
            ground: self.usual_ground(),
            colours: vec![None; self.rules.neutral() + 1],
            art: vec![Vec::new(); kinds],
            glyphs: vec![Vec::new(); kinds],
            ..Looks::default()
        };
        for (names, span) in self.each(pick!(Kind::Hide(names) => names)) {
            for name in names {
                match self.names.get(name.key.as_str()).map(|declared| &declared.meaning) {
                    Some(Meaning::Counter | Meaning::CellCounter { .. }) => {
                        self.rules.looks.hidden.push(name.key.clone())
                    }
                    _ if span.file != 0 => {}
                    _ => self.faults.push(
                        Problem::unknown("counter", &name.text)
                            .at(name.span)
                            .hint("only a counter or a clock can be hidden"),
                    ),
                }
            }
        }
        for ((aspect, subject, values), span) in
            self.each(pick!(Kind::Look { aspect, subject, values } => (*aspect, subject, values)))
        {
            let lowered = self.look(aspect, subject, values);
            // A variant may do away with a piece or player that its base has dressed.
            let is_orphan = |fault: &Fault| span.file != 0 && fault.span() == subject.span;
            self.faults.extend(lowered.err().filter(|fault| !is_orphan(fault)));
        }
        self.draw_families();
    }

    fn usual_ground(&self) -> Ground {
        let (rules, board) = (&self.rules, &self.rules.board);
        let has_moves = rules.powers.iter().any(|kind| !kind.move_rules[0].is_empty());
        match board.geometry {
            Geometry::Edges { .. } => Ground::Plain,
            _ if rules.kinds.is_empty() && !rules.cell_counters.is_empty() => Ground::Pits,
            Geometry::Triangles => Ground::Chequered,
            _ if has_moves && !board.hex => Ground::Chequered,
            _ => Ground::Plain,
        }
    }

    /// Keeps the families that the file dresses, and those that divide the board into regions.
    fn draw_families(&mut self) {
        for (name, _) in self.each(pick!(Kind::Zones(name, _) => name)) {
            let mut members: Vec<CellSet> = Vec::new();
            for side in self.all_players().map(Some).chain([None]) {
                let Some(Value::Family(family)) = self.known.get(&(name.key.as_str(), side)) else {
                    continue;
                };
                for member in family {
                    let Value::Squares(cells) = &member.value else { continue };
                    members.extend(cells.as_constant().filter(|set| !members.contains(set)));
                }
            }
            let all = members.iter().fold(CellSet::EMPTY, |all, &member| all | member);
            let are_regions = members.iter().all(|member| member.count() > 1)
                && members.iter().map(|member| member.count()).sum::<u32>() == all.count();
            let looks = &mut self.rules.looks;
            if are_regions || looks.dresses.contains_key(&name.key) {
                let zone = |squares| Zone { name: name.text.clone(), owner: None, squares };
                looks.members.extend(members.into_iter().map(zone));
            }
        }
    }

    /// What a name is, and the styles that it takes, if it is something else that is drawn.
    fn dressable(&self, aspect: Aspect, key: &str) -> Option<(&'static str, Styles)> {
        match self.names.get(key)?.meaning {
            Meaning::Zone(_) | Meaning::Zones(_) => Some(("zone", ZONE_STYLES)),
            _ if aspect == Aspect::Glyph => None,
            Meaning::Track(_) => Some(("track", TRACK_STYLES)),
            Meaning::CellCounter { .. } => Some(("counter", COUNTER_STYLES)),
            _ => None,
        }
    }

    fn dress(
        &mut self,
        aspect: Aspect,
        (subject, value): (&Name, &Name),
        (what, styles): (&str, Styles),
    ) -> Lowered<()> {
        // What is there only to be seen is not unused.
        self.used.insert(subject.key.clone());
        if let Meaning::Zones(_) = self.names[subject.key.as_str()].meaning {
            for side in self.all_players() {
                self.name(subject, &Scope::new(Context::Fixed, Some(side)))?;
            }
        }
        let looks = &mut self.rules.looks;
        let dress = looks.dresses.entry(subject.key.clone()).or_default();
        let style = styles.iter().find(|(name, _)| name.eq_ignore_ascii_case(&value.text));
        match (aspect, style) {
            (Aspect::Colour, _) => dress.colour = Some(colour(value)?),
            (Aspect::Glyph, _) => dress.glyph = Some(glyph(value)?),
            (Aspect::Art, Some(&(_, style))) => dress.style = Some(style),
            (Aspect::Art, None) if styles == ZONE_STYLES => {
                dress.art = Some(looks.art.len());
                looks.art.push(vec![(value.text.clone(), value.span)]);
            }
            (Aspect::Art, None) => {
                let names = styles.iter().map(|(name, _)| format!("`{name}`"));
                return Err(Problem::unknown("style", &value.text)
                    .at(value.span)
                    .hint(format!("for a {what}, write {}", text::listed(names, "or"))));
            }
        }
        Ok(())
    }

    fn ground(&mut self, written: &Name) -> Lowered<()> {
        let known = GROUNDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(&written.text));
        let &(_, ground) = known.ok_or_else(|| {
            Problem::unknown("style of board", &written.text)
                .at(written.span)
                .hint("write `pits`, `spikes`, `dots`, `chequered`, `plain` or `points`")
        })?;
        let board = &self.rules.board;
        let is_strip = board.geometry == Geometry::Grid && !board.hex && board.height <= 2;
        match ground {
            Ground::Spikes if !is_strip && written.span.file == 0 => {
                return Err(Problem::unsupported("this board cannot be drawn as spikes")
                    .at(written.span)
                    .hint("they need one or two ranks of squares, as in `board 12x2`"));
            }
            // A variant may change the board that its base has dressed.
            Ground::Spikes if !is_strip => {}
            _ => self.rules.looks.ground = ground,
        }
        Ok(())
    }

    fn look(&mut self, aspect: Aspect, subject: &Name, values: &[Name]) -> Lowered<()> {
        let rules = &self.rules;
        let (what, subjects): (_, Vec<&str>) = match aspect {
            Aspect::Colour => {
                ("player", (0..=rules.neutral()).map(|owner| rules.owner_name(owner)).collect())
            }
            _ => ("piece", rules.kinds.iter().map(|kind| kind.name.as_str()).collect()),
        };
        let index = subjects.iter().position(|name| text::fold(name) == subject.key);
        let is_board = subject.key == "board" && aspect != Aspect::Glyph;
        let other = self.dressable(aspect, &subject.key).filter(|_| index.is_none() && !is_board);
        if index.is_none() && !is_board && other.is_none() {
            let mut others: Vec<&str> = (self.names.iter())
                .filter(|(key, _)| self.dressable(aspect, key).is_some())
                .map(|(_, declared)| declared.name.text.as_str())
                .collect();
            others.sort_unstable();
            let subjects = [subjects, others].concat();
            let hint = self.suggest(&subject.text, subjects.iter().copied());
            let hint = hint.unwrap_or_else(|| {
                format!("`{}` here takes {}", aspect.word(), text::listed(&subjects, "or")).into()
            });
            return Err(Problem::unknown(what, &subject.text).at(subject.span).hint(hint));
        }
        let most =
            if index.is_some() && aspect != Aspect::Colour { rules.players.len() } else { 1 };
        if values.len() != 1 && values.len() != most {
            let expected = if most > 1 {
                format!("one value, or one for each of the {most} players")
            } else {
                "one value".into()
            };
            let problem =
                Problem::Arguments { name: aspect.word().into(), expected, found: values.len() };
            return Err(problem.at(values[0].span.to(values[values.len() - 1].span)));
        }
        if let Some(other) = other {
            return self.dress(aspect, (subject, &values[0]), other);
        }
        let (looks, first) = (&mut self.rules.looks, &values[0]);
        match (aspect, index) {
            (Aspect::Colour, Some(owner)) => looks.colours[owner] = Some(colour(first)?),
            (Aspect::Colour, None) => looks.board_colour = Some(colour(first)?),
            (Aspect::Art, Some(kind)) => {
                looks.art[kind] =
                    values.iter().map(|value| (value.text.clone(), value.span)).collect()
            }
            (Aspect::Glyph, Some(kind)) => {
                looks.glyphs[kind] = values.iter().map(glyph).collect::<Lowered<_>>()?
            }
            (_, None) => self.ground(first)?,
        }
        Ok(())
    }
}

fn colour(written: &Name) -> Lowered<Colour> {
    Colour::read(&written.text).ok_or_else(|| {
        let names = COLOURS.map(|(name, _)| name);
        let hint = Hint::slip(&written.text, names).unwrap_or_else(|| {
            format!("write \"#rrggbb\", in quotes, or {}", text::listed(names, "or")).into()
        });
        Problem::unknown("colour", &written.text).at(written.span).hint(hint)
    })
}

fn glyph(written: &Name) -> Lowered<String> {
    if written.text.width() > WIDEST_GLYPH || written.text.len() > 64 {
        let problem =
            Problem::Limit { what: "the width of this glyph in letters", limit: WIDEST_GLYPH };
        return Err(problem.at(written.span).hint("a picture is named with `art`"));
    }
    Ok(written.text.clone())
}
