//! What the client can do, and what the server says that it can.

use lsp_types::*;
use serde_json::{Value, json};

use crate::analysis::{Class, Encoding};

#[derive(Clone, Copy, Default)]
pub struct Client {
    pub encoding: Encoding,
    pub has_markdown_hover: bool,
    pub has_markdown_completion: bool,
    pub has_symbol_trees: bool,
}

fn name_of(encoding: Encoding) -> PositionEncodingKind {
    match encoding {
        Encoding::Utf8 => PositionEncodingKind::UTF8,
        Encoding::Utf16 => PositionEncodingKind::UTF16,
        Encoding::Utf32 => PositionEncodingKind::UTF32,
    }
}

/// Only the protocol's own types, since themes colour no others.
const TOKEN_TYPES: [SemanticTokenType; 13] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::COMMENT,
    SemanticTokenType::STRING,
    SemanticTokenType::NUMBER,
    SemanticTokenType::REGEXP,
    SemanticTokenType::OPERATOR,
    SemanticTokenType::TYPE,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::ENUM_MEMBER,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::FUNCTION,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::PARAMETER,
];

/// What a class is called in colours, in a list of completions, and in an outline.
pub fn kinds(class: Class) -> (SemanticTokenType, CompletionItemKind, SymbolKind) {
    use {CompletionItemKind as Item, SemanticTokenType as Token, SymbolKind as Symbol};
    match class {
        Class::Keyword => (Token::KEYWORD, Item::KEYWORD, Symbol::EVENT),
        Class::Comment => (Token::COMMENT, Item::TEXT, Symbol::STRING),
        Class::String => (Token::STRING, Item::VALUE, Symbol::STRING),
        Class::Number | Class::Square => (Token::NUMBER, Item::CONSTANT, Symbol::CONSTANT),
        Class::Betza => (Token::REGEXP, Item::VALUE, Symbol::CONSTANT),
        Class::Operator => (Token::OPERATOR, Item::OPERATOR, Symbol::OPERATOR),
        Class::Piece => (Token::TYPE, Item::CLASS, Symbol::CLASS),
        Class::Player => (Token::NAMESPACE, Item::MODULE, Symbol::NAMESPACE),
        Class::Zone => (Token::ENUM_MEMBER, Item::CONSTANT, Symbol::CONSTANT),
        Class::Value => (Token::PROPERTY, Item::PROPERTY, Symbol::PROPERTY),
        Class::Function => (Token::FUNCTION, Item::FUNCTION, Symbol::FUNCTION),
        Class::BuiltIn => (Token::VARIABLE, Item::VARIABLE, Symbol::VARIABLE),
        Class::Local => (Token::PARAMETER, Item::VARIABLE, Symbol::VARIABLE),
        Class::Label => (Token::ENUM_MEMBER, Item::ENUM_MEMBER, Symbol::EVENT),
    }
}

/// Its type and its modifiers, as the legend numbers them.
pub fn token_numbers(class: Class, is_declaration: bool) -> (u32, u32) {
    let place = TOKEN_TYPES.iter().position(|it| *it == kinds(class).0).unwrap_or(0);
    (place as u32, u32::from(is_declaration) | u32::from(class == Class::BuiltIn) << 1)
}

impl Client {
    /// Read leniently: a capability that is oddly written is one that the client lacks.
    pub fn new(capabilities: &Value) -> Self {
        let list =
            |path: &str| capabilities.pointer(path).and_then(Value::as_array).into_iter().flatten();
        let encodings = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32];
        let known = |name: &Value| encodings.into_iter().find(|&it| name == name_of(it).as_str());
        let has_markdown = |path: &str| list(path).any(|format| format == "markdown");
        let trees = "/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport";
        Client {
            encoding: list("/general/positionEncodings").find_map(known).unwrap_or_default(),
            has_markdown_hover: has_markdown("/textDocument/hover/contentFormat"),
            has_markdown_completion: has_markdown(
                "/textDocument/completion/completionItem/documentationFormat",
            ),
            has_symbol_trees: capabilities.pointer(trees) == Some(&Value::Bool(true)),
        }
    }

    pub fn greeting(&self) -> Value {
        let legend = SemanticTokensLegend {
            token_types: TOKEN_TYPES.into(),
            token_modifiers: vec![
                SemanticTokenModifier::DECLARATION,
                SemanticTokenModifier::DEFAULT_LIBRARY,
            ],
        };
        let full = Some(SemanticTokensFullOptions::Bool(true));
        let capabilities = ServerCapabilities {
            position_encoding: Some(name_of(self.encoding)),
            text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
            code_action_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec!["\"".into(), "/".into()]),
                ..Default::default()
            }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            document_symbol_provider: Some(OneOf::Left(true)),
            document_formatting_provider: Some(OneOf::Left(true)),
            semantic_tokens_provider: Some(
                SemanticTokensOptions { legend, full, ..Default::default() }.into(),
            ),
            ..Default::default()
        };
        let version = Some(env!("CARGO_PKG_VERSION").into());
        let server_info = Some(ServerInfo { name: "gambol".into(), version });
        json!(InitializeResult { capabilities, server_info })
    }
}
