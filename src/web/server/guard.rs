//! Keeps other sites away from the server, and all but its own script out of the page.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use crate::web::refusal::Refusal;

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let mut response = match is_from_own_page(request.headers(), port) {
        true => next.run(request).await,
        false => Refusal::new(
            StatusCode::FORBIDDEN,
            format!("this server answers only its own page, at http://127.0.0.1:{port}/"),
        )
        .into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Another site can point its own name at this machine, so the name in a request is checked too.
fn is_from_own_page(headers: &HeaderMap, port: u16) -> bool {
    let is_ours = |authority: &str| {
        let (name, given) = authority.split_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    let values =
        |name| headers.get_all(name).into_iter().map(|value| value.to_str().unwrap_or_default());
    headers.contains_key(header::HOST)
        && values(header::HOST).all(is_ours)
        && values(header::ORIGIN).all(|origin| origin.strip_prefix("http://").is_some_and(is_ours))
}
