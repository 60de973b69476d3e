//! From a name to its declaration, and to its other mentions.

use rustc_hash::FxHashSet;

use super::index::{Symbol, Token};
use super::{Analysis, Location};
use crate::diagnostic::Span;

impl Analysis {
    /// Where the name at `at` is declared, or the file that an `extends` or a `use` there means. From
    /// a declaration that replaces a base's, it is the base's. A library's names may be declared by its `users`.
    pub fn definition(&self, at: usize, users: &[Analysis]) -> Vec<Location> {
        let Some(token) = self.token_at(at) else { return Vec::new() };
        let Some(symbol) = &token.symbol else {
            let is_here = |by: &Option<Span>| by.is_some_and(|by| by.contains(token.span));
            let base = self.brought_by.iter().position(is_here);
            return base.map(|file| self.location(Span::new(file, 0..0))).into_iter().collect();
        };
        let all = || self.index.declarations_of(symbol).map(|declaration| declaration.name);
        let replaced = all().find(|name| name.file != 0 && all().any(|own| own == token.span));
        match replaced {
            Some(name) => vec![self.location(name)],
            None => {
                let game = self.declaring(symbol, users);
                game.declarations_in_force(symbol).iter().map(|it| game.location(it.name)).collect()
            }
        }
    }

    /// Each mention of the name at `at`, here, in the bases, and in any of `others` that share it.
    pub fn references(
        &self,
        at: usize,
        others: &[Analysis],
        with_declarations: bool,
    ) -> Vec<Location> {
        let Some(symbol) = self.token_at(at).and_then(|token| token.symbol.as_ref()) else {
            return Vec::new();
        };
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for game in self.sharing(symbol, others) {
            let declares =
                |span: Span| game.index.declarations_of(symbol).any(|it| it.name == span);
            let mentions =
                game.mentions(symbol).filter(|&span| with_declarations || !declares(span));
            found.extend(mentions.map(|span| game.location(span)));
        }
        found.retain(|it| seen.insert((it.document.identity.clone(), it.range.start)));
        found
    }

    /// This file, unless it leaves a name for one of its `users` to declare.
    pub(super) fn declaring<'a>(&'a self, symbol: &Symbol, users: &'a [Analysis]) -> &'a Analysis {
        let declares = |game: &&Analysis| game.index.declarations_of(symbol).next().is_some();
        [self].into_iter().chain(users).find(declares).unwrap_or(self)
    }

    pub(super) fn token_at(&self, at: usize) -> Option<&Token> {
        self.index.token_at(self.tidy_offset(at))
    }

    pub(super) fn mentions(&self, symbol: &Symbol) -> impl Iterator<Item = Span> {
        let tokens = self.index.tokens.iter();
        tokens.filter(move |token| token.symbol.as_ref() == Some(symbol)).map(|token| token.span)
    }

    /// This game, and those of `others` that are tied to it by files which mention the name.
    pub(super) fn sharing<'a>(
        &'a self,
        symbol: &Symbol,
        others: &'a [Analysis],
    ) -> Vec<&'a Analysis> {
        let (mut games, mut rest, mut done) = (vec![self], Vec::from_iter(others), 0);
        while let (Some(&game), Symbol::Global(..)) = (games.get(done), symbol) {
            let files = game.mentions(symbol).map(|span| &game.draft(span).document);
            // Two variants of one built-in game have nothing else in common.
            let ties: FxHashSet<&str> =
                files.filter(|it| !it.is_built_in).map(|it| it.identity.as_str()).collect();
            let is_tied =
                |other: &mut &Analysis| other.documents().any(|it| ties.contains(&*it.identity));
            games.extend(rest.extract_if(.., is_tied));
            done += 1;
        }
        games
    }
}
