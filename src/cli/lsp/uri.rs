//! URIs as editors write them, which is not always as the standard says.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use rustc_hash::FxHashMap;
use serde_json::Value;

/// The path of a `file:` URI.
pub fn path(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.as_str().eq_ignore_ascii_case("file"))?;
    let path = uri.path().as_estr().decode().into_string_lossy();
    let host = uri.authority().map(|it| it.as_str()).filter(|it| !["", "localhost"].contains(it));
    Some(match host {
        Some(host) => format!("//{host}{path}").into(),
        None if cfg!(windows) => path.trim_start_matches('/').into(),
        None => (&*path).into(),
    })
}

pub fn of_path(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?;
    let mut path = path.to_str()?.to_owned();
    if cfg!(windows) {
        path = path.trim_start_matches(r"\\?\").replace('\\', "/");
    }
    let start = match &path {
        share if share.starts_with("//") => "file:",
        rooted if rooted.starts_with('/') => "file://",
        _ => "file:///",
    };
    (start.to_owned() + &escaped(&path, |_| false)).parse().ok()
}

fn escaped(text: &str, is_kept: impl Fn(&[u8]) -> bool) -> String {
    let bytes = text.as_bytes();
    let byte = |(at, &byte): (usize, &u8)| match byte.is_ascii_alphanumeric()
        || b"/:-._~".contains(&byte)
        || is_kept(&bytes[at..])
    {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    bytes.iter().enumerate().map(byte).collect()
}

/// A client's URIs that `Uri` would refuse, such as one with a space. Each is mended on the way in,
/// and given back as it was.
#[derive(Default)]
pub struct Spellings(FxHashMap<String, String>);

impl Spellings {
    pub fn mend(&mut self, params: &mut Value) {
        let is_escape = |rest: &[u8]| matches!(rest, [b'%', a, b, ..] if a.is_ascii_hexdigit() && b.is_ascii_hexdigit());
        each_uri(params, &mut |uri| {
            if uri.parse::<Uri>().is_err() {
                let mended = escaped(uri, is_escape);
                self.0.insert(mended.clone(), std::mem::replace(uri, mended));
            }
        });
    }

    pub fn restore(&self, mut message: Value) -> Value {
        if !self.0.is_empty() {
            each_uri(&mut message, &mut |uri| {
                self.0.get(uri).into_iter().for_each(|it| uri.clone_from(it))
            });
        }
        message
    }
}

fn each_uri(value: &mut Value, visit: &mut dyn FnMut(&mut String)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_uri(item, visit)),
        Value::Object(fields) => {
            for (key, field) in fields {
                match (key.as_str(), field) {
                    ("uri" | "rootUri", Value::String(uri)) => visit(uri),
                    ("changes", Value::Object(by_uri)) => {
                        for (mut uri, edits) in std::mem::take(by_uri) {
                            visit(&mut uri);
                            by_uri.insert(uri, edits);
                        }
                    }
                    (_, other) => each_uri(other, visit),
                }
            }
        }
        _ => {}
    }
}
