//! Tells whether a file is a picture that a browser will draw.

use std::path::Path;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::Event;
use quick_xml::name::ResolveResult;

use crate::text;

const SVG: &str = "http://www.w3.org/2000/svg";

/// The error says why it is no such picture.
pub fn media_type(path: &Path, bytes: &[u8]) -> Result<&'static str, String> {
    let has = |marker: &[u8]| bytes.windows(marker.len()).any(|window| window == marker);
    let (media_type, is_whole) = match bytes {
        [0x89, b'P', b'N', b'G', ..] => ("image/png", has(b"IDAT") && has(b"IEND")),
        [0xFF, 0xD8, 0xFF, ..] => ("image/jpeg", has(&[0xFF, 0xDA]) && has(&[0xFF, 0xD9])),
        [b'G', b'I', b'F', b'8', ..] => ("image/gif", has(b"\0;")),
        [b'R', b'I', b'F', b'F', a, b, c, d, b'W', b'E', b'B', b'P', ..] => {
            ("image/webp", u32::from_le_bytes([*a, *b, *c, *d]) as usize <= bytes.len() - 8)
        }
        _ if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("svg")) => {
            return check_svg(bytes).map(|()| "image/svg+xml");
        }
        _ => return Err("it is not an SVG, PNG, JPEG, GIF or WebP picture".into()),
    };
    let has_size = imagesize::blob_size(bytes).is_ok_and(|size| size.width > 0 && size.height > 0);
    if is_whole && has_size { Ok(media_type) } else { Err("it is damaged or cut short".into()) }
}

/// A browser draws nothing of an SVG that is not well-formed XML in its namespace.
fn check_svg(bytes: &[u8]) -> Result<(), String> {
    let source = text::decode(bytes).map_err(|problem| problem.to_string())?;
    if !text::is_unicode(bytes)
        && !source.lines().next().is_some_and(|first| first.contains("encoding="))
    {
        return Err("it is not in UTF-8, and does not say what it is in".into());
    }
    let malformed = |cause: &dyn std::fmt::Display| format!("it is not well-formed XML: {cause}");
    let mut reader = quick_xml::NsReader::from_str(&source);
    // A document type may declare entities, even for the namespace.
    let (mut depth, mut roots, mut has_entities) = (0, 0, false);
    loop {
        let (namespace, event) = reader.read_resolved_event().map_err(|error| malformed(&error))?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let is_svg = matches!(&namespace, ResolveResult::Bound(name) if has_entities || name.as_ref() == SVG);
                if depth == 0 && tag.local_name().as_ref() != "svg" {
                    return Err("it is not an SVG picture".into());
                } else if depth == 0 && !is_svg {
                    return Err(format!("its `svg` element needs xmlns=\"{SVG}\""));
                }
                let mut is_bound = !matches!(namespace, ResolveResult::Unknown(_));
                for attribute in tag.attributes() {
                    let name = attribute.map_err(|error| malformed(&error))?.key;
                    is_bound &= !matches!(
                        reader.resolver().resolve_attribute(name).0,
                        ResolveResult::Unknown(_)
                    );
                }
                if !is_bound {
                    return Err(malformed(
                        &"it uses a prefix, such as `xlink:`, that it does not declare",
                    ));
                }
                roots += u32::from(depth == 0);
                depth += u32::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth -= 1,
            Event::DocType(declarations) => has_entities = declarations.contains("<!ENTITY"),
            Event::GeneralRef(name)
                if !has_entities && !name.is_char_ref() && resolve_xml_entity(name).is_none() =>
            {
                return Err(malformed(&format!("`&{};` is not declared", text::excerpt(name))));
            }
            Event::Eof if (depth, roots) == (0, 1) => return Ok(()),
            Event::Eof if roots == 0 => return Err("it is not an SVG picture".into()),
            Event::Eof => return Err(malformed(&"it needs exactly one `svg` element, closed")),
            _ => {}
        }
    }
}
