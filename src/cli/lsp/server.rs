//! Follows the client's messages, and keeps its diagnostics up to date.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::answers::Subject;
use super::checker::{Checked, Job};
use super::client::Client;
use super::lines::Lines;
use super::transport::send;
use super::uri::{self, Spellings};
use super::workspace::Workspace;
use crate::analysis::Report;

type Answer = Result<Value, (ErrorCode, String)>;

pub struct Server {
    /// None until it has introduced itself.
    client: Option<Client>,
    workspace: Workspace,
    spellings: Spellings,
    checker: Sender<Job>,
    pub is_shut_down: bool,
}

impl Server {
    pub fn new(checker: Sender<Job>) -> Self {
        let (workspace, spellings) = Default::default();
        Server { client: None, workspace, spellings, checker, is_shut_down: false }
    }

    pub fn receive(&mut self, message: Message) -> io::Result<ControlFlow<()>> {
        match message {
            Message::Request(Request { id, method, mut params }) => {
                self.spellings.mend(&mut params);
                send(match self.answer(&method, params) {
                    Ok(result) => Response::new_ok(id, self.spellings.restore(result)),
                    Err((code, message)) => Response::new_err(id, code as i32, message),
                })?
            }
            Message::Notification(Notification { method, .. }) if method == told::Exit::METHOD => {
                return Ok(ControlFlow::Break(()));
            }
            Message::Notification(Notification { method, mut params }) => {
                self.spellings.mend(&mut params);
                match self.hear(&method, params) {
                    Ok(Some(closed)) => self.publish(closed, None, Vec::new())?,
                    Ok(None) => {}
                    Err((_, cause)) => {
                        let params = json!({ "type": 1, "message": format!("{method}: {cause}") });
                        send(Notification::new(told::LogMessage::METHOD.into(), params))?
                    }
                }
            }
            Message::Response(_) => {}
        }
        Ok(ControlFlow::Continue(()))
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        let refusal = |code, message: &str| Err((code, message.into()));
        match (method, self.client) {
            _ if self.is_shut_down => {
                refusal(ErrorCode::InvalidRequest, "the server has shut down")
            }
            (asked::Initialize::METHOD, None) => {
                let folders = params["workspaceFolders"].as_array().into_iter().flatten();
                let roots = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
                self.workspace.roots =
                    roots.filter_map(|root| uri::path(&root.as_str()?.parse().ok()?)).collect();
                self.workspace.roots.dedup();
                Ok(self.client.insert(Client::new(&params["capabilities"])).greeting())
            }
            (asked::Initialize::METHOD, _) => {
                refusal(ErrorCode::InvalidRequest, "it has begun already")
            }
            (_, None) => refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (asked::Shutdown::METHOD, _) => {
                self.is_shut_down = true;
                self.workspace.open.clear();
                Ok(Value::Null)
            }
            (asked::CodeActionRequest::METHOD, _) => {
                self.ask(params, |it, asked| Ok(it.fixes(&asked)))
            }
            (asked::Completion::METHOD, _) => self.ask(params, |it, at| Ok(it.completions(&at))),
            (asked::HoverRequest::METHOD, _) => self.ask(params, |it, at| Ok(it.hover(&at))),
            (asked::GotoDefinition::METHOD, _) => self.ask(params, |it, at| Ok(it.definition(&at))),
            (asked::References::METHOD, _) => {
                self.ask(params, |it, asked| Ok(it.references(&asked)))
            }
            (asked::PrepareRenameRequest::METHOD, _) => {
                self.ask(params, |it, at| it.renamable(&at))
            }
            (asked::Rename::METHOD, _) => self.ask(params, |it, asked| it.rename(&asked)),
            (asked::DocumentSymbolRequest::METHOD, _) => {
                self.ask(params, |it, _: Value| Ok(it.outline()))
            }
            (asked::Formatting::METHOD, _) => self.ask(params, |it, _: Value| Ok(it.formatting())),
            (asked::SemanticTokensFullRequest::METHOD, _) => {
                self.ask(params, |it, _: Value| Ok(it.semantic_tokens()))
            }
            _ => Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }

    /// Answers a question about one file. Of a file that is not open, nothing is known.
    fn ask<P: DeserializeOwned, R: serde::Serialize>(
        &mut self,
        params: Value,
        answer: impl FnOnce(&Subject, P) -> Result<R, String>,
    ) -> Answer {
        let uri: String = read(params.pointer("/textDocument/uri").cloned().unwrap_or_default())?;
        let params = read(params)?;
        let Some(analysis) = self.workspace.analysis(&uri) else { return Ok(Value::Null) };
        let subject =
            Subject::new(&self.workspace, &uri, &analysis, self.client.unwrap_or_default());
        let result = answer(&subject, params);
        result.map(|result| json!(result)).map_err(|message| (ErrorCode::RequestFailed, message))
    }

    /// Gives the file that has been closed, if that is the news.
    fn hear(&mut self, method: &str, params: Value) -> Result<Option<Uri>, (ErrorCode, String)> {
        let Some(client) = self.client.filter(|_| !self.is_shut_down) else { return Ok(None) };
        match method {
            told::DidOpenTextDocument::METHOD => {
                let file = read::<lsp_types::DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace.open(file.uri, file.version, &file.text);
            }
            told::DidChangeTextDocument::METHOD => {
                let news: lsp_types::DidChangeTextDocumentParams = read(params)?;
                if let Some(open) = self.workspace.open.get_mut(news.text_document.uri.as_str()) {
                    let mut text = open.text.to_string();
                    for change in news.content_changes {
                        let range =
                            change.range.map(|it| Lines::new(&text, client.encoding).offsets(it));
                        text.replace_range(range.unwrap_or(0..text.len()), &change.text);
                    }
                    (open.version, open.text) = (news.text_document.version, text.into());
                    open.analysis = None;
                }
                // A library's errors depend on the games that use it.
                for open in self.workspace.open.values_mut() {
                    open.reports
                        .take_if(|_| open.analysis.as_ref().is_some_and(|it| !it.is_game()));
                }
            }
            told::DidCloseTextDocument::METHOD => {
                let file = read::<lsp_types::DidCloseTextDocumentParams>(params)?.text_document;
                return Ok(self.workspace.open.remove(file.uri.as_str()).map(|open| open.uri));
            }
            _ => {}
        }
        Ok(None)
    }

    /// Reports on one file that has changed, or whose bases have. Says whether there was one.
    pub fn catch_up(&mut self) -> io::Result<bool> {
        let mut files: Vec<_> = self
            .workspace
            .open
            .iter()
            .map(|(uri, it)| (it.analysis.is_some(), uri.clone()))
            .collect();
        // What is being typed comes before what builds on it.
        files.sort();
        for (_, uri) in files {
            let Some(analysis) = self.workspace.analysis(&uri) else { continue };
            if self.workspace.open[&uri].reports.is_none() {
                let mut reports = analysis.reports();
                for user in self.workspace.users(&analysis) {
                    let mut more = analysis.reports_from(&user);
                    more.retain(|new| reports.iter().all(|known| known.range != new.range));
                    reports.extend(more);
                }
                if analysis.is_game() && reports.iter().all(|report| report.is_warning) {
                    let _ = self.checker.send(Job { analysis, loader: self.workspace.loader() });
                }
                return self.report(&uri, reports).map(|()| true);
            }
        }
        Ok(false)
    }

    pub fn take_checked(&mut self, Checked { analysis, diagnostics }: Checked) -> io::Result<()> {
        let is_it = |now: &Arc<_>| Arc::ptr_eq(now, &analysis);
        let found =
            self.workspace.open.iter().find(|(_, it)| it.analysis.as_ref().is_some_and(is_it));
        let Some((uri, open)) = found.filter(|_| analysis.is_current(&self.workspace.loader()))
        else {
            return Ok(());
        };
        let reports: Vec<Report> = diagnostics.iter().map(|it| analysis.report(it)).collect();
        if open.reports.as_ref() == Some(&reports) {
            Ok(())
        } else {
            self.report(&uri.clone(), reports)
        }
    }

    fn report(&mut self, uri: &str, reports: Vec<Report>) -> io::Result<()> {
        let open = &self.workspace.open[uri];
        let Some(analysis) = &open.analysis else { return Ok(()) };
        let subject = Subject::new(&self.workspace, uri, analysis, self.client.unwrap_or_default());
        let diagnostics = reports.iter().map(|report| subject.diagnostic(report)).collect();
        self.publish(open.uri.clone(), Some(open.version), diagnostics)?;
        self.workspace.open.entry(uri.into()).and_modify(|open| open.reports = Some(reports));
        Ok(())
    }

    fn publish(
        &self,
        uri: Uri,
        version: Option<i32>,
        diagnostics: Vec<lsp_types::Diagnostic>,
    ) -> io::Result<()> {
        let params =
            self.spellings.restore(json!(PublishDiagnosticsParams { uri, diagnostics, version }));
        send(Notification::new(told::PublishDiagnostics::METHOD.into(), params))
    }
}

fn read<P: DeserializeOwned>(params: Value) -> Result<P, (ErrorCode, String)> {
    serde_json::from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}
