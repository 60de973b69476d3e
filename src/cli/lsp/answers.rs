//! An analysis's answers, in the protocol's terms.

use std::path::Path;

use lsp_types::*;
use similar::{DiffTag, TextDiff};

use super::client::{self, Client};
use super::lines::Lines;
use super::markup;
use super::workspace::{self, Open, Workspace};
use crate::analysis::{self, Analysis, Document, Edit, Report};

/// The open file that a question is about.
pub struct Subject<'a> {
    workspace: &'a Workspace,
    open: &'a Open,
    analysis: &'a Analysis,
    client: Client,
    lines: Lines<'a>,
}

type At = TextDocumentPositionParams;

impl<'a> Subject<'a> {
    pub fn new(
        workspace: &'a Workspace,
        uri: &str,
        analysis: &'a Analysis,
        client: Client,
    ) -> Self {
        let open = &workspace.open[uri];
        Subject {
            workspace,
            open,
            analysis,
            client,
            lines: Lines::new(&open.text, client.encoding),
        }
    }

    fn lines_of<'d>(&self, document: &'d Document) -> Lines<'d> {
        let lines = Lines::new(&document.text, self.client.encoding);
        if self.workspace.opened(document).is_some() { lines } else { lines.without_mark() }
    }

    fn locations<'l>(
        &self,
        places: impl IntoIterator<Item = &'l analysis::Location>,
    ) -> Vec<Location> {
        let places: Vec<_> = places.into_iter().collect();
        let mut locations = Vec::new();
        for places in places.chunk_by(|a, b| a.document.identity == b.document.identity) {
            let Some(uri) = self.workspace.uri(&places[0].document) else { continue };
            let lines = self.lines_of(&places[0].document);
            locations
                .extend(places.iter().map(|it| Location::new(uri.clone(), lines.range(&it.range))));
        }
        locations
    }

    pub fn diagnostic(&self, report: &Report) -> Diagnostic {
        let related = |(message, place): &(String, _)| {
            let location = self.locations([place]).pop()?;
            Some(DiagnosticRelatedInformation { location, message: message.clone() })
        };
        let related: Vec<_> = report.notes.iter().filter_map(related).collect();
        let hint = report.hint.iter().map(|hint| format!("\nhelp: {hint}"));
        Diagnostic {
            range: self.lines.range(&report.range),
            severity: Some(match report.is_warning {
                true => DiagnosticSeverity::WARNING,
                false => DiagnosticSeverity::ERROR,
            }),
            source: Some("gambol".into()),
            message: [report.message.clone()].into_iter().chain(hint).collect(),
            related_information: (!related.is_empty()).then_some(related),
            tags: report.is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
            ..Diagnostic::default()
        }
    }

    /// Those for the faults on the lines that are asked about.
    pub fn fixes(&self, asked: &CodeActionParams) -> Vec<CodeAction> {
        if asked.context.only.as_ref().is_some_and(|only| !only.contains(&CodeActionKind::QUICKFIX))
        {
            return Vec::new();
        }
        let mut actions = Vec::new();
        for report in self.open.reports.clone().unwrap_or_else(|| self.analysis.reports()) {
            let range = self.lines.range(&report.range);
            let is_asked = asked.range.start.line <= range.end.line
                && range.start.line <= asked.range.end.line;
            if is_asked && !(report.is_unused && self.is_used_elsewhere(report.range.start)) {
                actions.extend(report.fixes.iter().map(|fix| CodeAction {
                    title: fix.title.clone(),
                    kind: Some(CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![self.diagnostic(&report)]),
                    edit: Some(changes([(self.open.uri.clone(), self.lines.edits(&fix.edits))])),
                    is_preferred: Some(!report.is_unused),
                    ..CodeAction::default()
                }));
            }
        }
        actions
    }

    /// Whether a variant has the name at `at`, and would break without it.
    fn is_used_elsewhere(&self, at: usize) -> bool {
        let uses = self.analysis.references(at, &self.workspace.relatives(self.analysis), false);
        uses.iter().any(|it| it.document.identity != self.analysis.document().identity)
    }

    pub fn completions(&self, at: &At) -> Vec<CompletionItem> {
        let found =
            self.analysis.completions(self.lines.offset(at.position), &self.workspace.loader());
        let range = self.lines.range(&found.range);
        let item = |(place, item): (usize, analysis::Completion)| CompletionItem {
            kind: Some(client::kinds(item.class).1),
            documentation: (!item.help.is_empty()).then(|| {
                Documentation::MarkupContent(markup::content(
                    &item.help,
                    self.client.has_markdown_completion,
                ))
            }),
            sort_text: Some(format!("{place:05}")),
            text_edit: Some(TextEdit::new(range, item.label.clone()).into()),
            label: item.label,
            ..CompletionItem::default()
        };
        found.items.into_iter().enumerate().map(item).collect()
    }

    pub fn hover(&self, at: &At) -> Option<Hover> {
        let analysis::Hover { range, parts } = self
            .analysis
            .hover(self.lines.offset(at.position), &self.workspace.users(self.analysis))?;
        let contents =
            HoverContents::Markup(markup::content(&parts, self.client.has_markdown_hover));
        Some(Hover { contents, range: Some(self.lines.range(&range)) })
    }

    pub fn definition(&self, at: &At) -> Vec<Location> {
        self.locations(
            &self
                .analysis
                .definition(self.lines.offset(at.position), &self.workspace.users(self.analysis)),
        )
    }

    pub fn references(&self, asked: &ReferenceParams) -> Vec<Location> {
        let at = self.lines.offset(asked.text_document_position.position);
        let relatives = self.workspace.relatives(self.analysis);
        self.locations(&self.analysis.references(at, &relatives, asked.context.include_declaration))
    }

    pub fn renamable(&self, at: &At) -> Result<Range, String> {
        if workspace::built_in_folder().is_some_and(|it| Path::new(&self.open.name).starts_with(it))
        {
            return Err("this is a copy of a built-in game, which cannot be changed".into());
        }
        Ok(self.lines.range(&self.analysis.renamable(self.lines.offset(at.position))?))
    }

    pub fn rename(&self, asked: &RenameParams) -> Result<WorkspaceEdit, String> {
        let at = self.lines.offset(self.renamable(&asked.text_document_position)?.start);
        let relatives = self.workspace.relatives(self.analysis);
        let file = |(document, edits): (Document, Vec<Edit>)| {
            let uri = self
                .workspace
                .uri(&document)
                .ok_or_else(|| format!("{} has no URI", document.name))?;
            Ok((uri, self.lines_of(&document).edits(&edits)))
        };
        let files = self.analysis.rename(at, &asked.new_name, &relatives)?.into_values().map(file);
        files.collect::<Result<Vec<_>, String>>().map(changes)
    }

    // The protocol's types have a field that is deprecated, and no `Default`.
    #[allow(deprecated)]
    pub fn outline(&self) -> DocumentSymbolResponse {
        let symbol = |symbol: analysis::OutlineSymbol| DocumentSymbol {
            kind: client::kinds(symbol.class).2,
            range: self.lines.range(&symbol.range),
            selection_range: self.lines.range(&symbol.name_range),
            name: symbol.name,
            detail: symbol.detail,
            tags: None,
            deprecated: None,
            children: None,
        };
        let flat = |DocumentSymbol { name, kind, range, .. }| {
            let location = Location::new(self.open.uri.clone(), range);
            SymbolInformation {
                name,
                kind,
                location,
                tags: None,
                deprecated: None,
                container_name: None,
            }
        };
        let symbols = self.analysis.outline().into_iter().map(symbol);
        match self.client.has_symbol_trees {
            true => DocumentSymbolResponse::Nested(symbols.collect()),
            false => DocumentSymbolResponse::Flat(symbols.map(flat).collect()),
        }
    }

    /// Only the lines that change, so that cursors and marks stay. A file with errors is left alone.
    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let (old, new) = (
            &*self.open.text,
            self.workspace.loader().format(&self.open.name, &self.open.text).ok()?,
        );
        let diff = TextDiff::from_lines(old, new.as_str());
        let (mut edits, mut at) = (Vec::new(), 0);
        for step in diff.ops() {
            let length: usize =
                step.old_range().filter_map(|line| diff.old_slice(line)).map(str::len).sum();
            let text = step.new_range().filter_map(|line| diff.new_slice(line)).collect();
            edits.extend(
                (step.tag() != DiffTag::Equal).then_some(Edit { range: at..at + length, text }),
            );
            at += length;
        }
        Some(self.lines.edits(&edits))
    }

    pub fn semantic_tokens(&self) -> SemanticTokens {
        let mut last = Position::default();
        let token = |highlight: analysis::Highlight| {
            let Range { start, end } = self.lines.range(&highlight.range);
            let before = std::mem::replace(&mut last, start);
            let (token_type, token_modifiers_bitset) =
                client::token_numbers(highlight.class, highlight.is_declaration);
            SemanticToken {
                delta_line: start.line - before.line,
                delta_start: start.character
                    - if start.line == before.line { before.character } else { 0 },
                length: end.character.saturating_sub(start.character),
                token_type,
                token_modifiers_bitset,
            }
        };
        SemanticTokens {
            result_id: None,
            data: self.analysis.highlights().into_iter().map(token).collect(),
        }
    }
}

fn changes(files: impl IntoIterator<Item = (Uri, Vec<TextEdit>)>) -> WorkspaceEdit {
    WorkspaceEdit::new(files.into_iter().collect())
}
