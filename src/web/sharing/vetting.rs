//! Keeps from the page whatever a link could bring that takes a browser long to draw.
//!
//! A picture is always shown as an image, in which no script runs and nothing is fetched, and text as
//! text. But a browser draws both outside the worker, where it cannot be stopped.

use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use quick_xml::name::ResolveResult;
use rustc_hash::FxHashMap;

use super::pack::Pack;
use crate::game::files;
use crate::text::{abridged, excerpt, listed, printable};

const LONGEST_SIDE: usize = 1024;
const ALL_PIXELS: usize = 16_000_000;
/// An SVG's markup, counting each part as often as it is used.
const SVG_BYTES: usize = 60_000;
/// An element counts for at least so many, since it costs something to draw however short it is.
const ELEMENT_BYTES: usize = 200;
const SVG_DEPTH: usize = 32;
const MOST_NAMED: usize = 4;
const REPLY_BYTES: usize = 32 << 20;
const REPLY_TAGS: usize = 100_000;
/// Those beyond ASCII in one text, such as the rule sheet. The time to find fonts for them grows as its square.
const TEXT_LETTERS: usize = 30_000;

const ELEMENTS: [&str; 24] = [
    "svg",
    "g",
    "defs",
    "symbol",
    "use",
    "switch",
    "title",
    "desc",
    "metadata",
    "style",
    "path",
    "rect",
    "circle",
    "ellipse",
    "line",
    "polyline",
    "polygon",
    "text",
    "tspan",
    "clipPath",
    "linearGradient",
    "radialGradient",
    "stop",
    "view",
];
const FUNCTIONS: [&str; 11] = [
    "url",
    "rgb",
    "rgba",
    "hsl",
    "hsla",
    "matrix",
    "translate",
    "scale",
    "rotate",
    "skewx",
    "skewy",
];

/// Rules can multiply their own text and diagrams, so those are judged as they reach the page, in JSON.
pub fn is_quick_to_show(reply: &str) -> bool {
    let (mut tags, mut letters, mut is_escaped) = (0, 0, false);
    reply.len() <= REPLY_BYTES
        && reply.chars().all(|sign| {
            match sign {
                '<' => tags += 1,
                '"' if !is_escaped => letters = 0,
                _ => letters += usize::from(!sign.is_ascii()),
            }
            is_escaped = sign == '\\' && !is_escaped;
            tags <= REPLY_TAGS && letters <= TEXT_LETTERS
        })
}

/// Takes slow pictures out, and says which.
pub fn sift(pack: &mut Pack) -> Vec<String> {
    let (mut faults, mut room) = (Vec::new(), ALL_PIXELS);
    pack.files.retain(|name, bytes| {
        let is_svg = files::has_ending(Path::new(name), "svg");
        let vetted = vet_raster(bytes, &mut room)
            .unwrap_or_else(|| if is_svg { vet_svg(bytes) } else { Ok(()) });
        vetted.map_err(|cause| faults.push(format!("{} ({cause})", printable(name)))).is_ok()
    });
    let words = |faults| {
        format!("A link holds only art that is plain and quick to draw, so it is without {faults}.")
    };
    (!faults.is_empty()).then(|| words(a_few(faults))).into_iter().collect()
}

/// The first few, in a list.
pub fn a_few(names: Vec<String>) -> String {
    listed(abridged(names, MOST_NAMED), "and")
}

/// None if it is not one. Art goes by its contents, whatever its name.
fn vet_raster(bytes: &[u8], room: &mut usize) -> Option<Result<(), String>> {
    imagesize::image_type(bytes).ok()?;
    let Ok(size) = imagesize::blob_size(bytes) else { return Some(Err("it is damaged".into())) };
    let (across, down) = first_gif_frame(bytes).unwrap_or_default();
    let (width, height) = (size.width.max(across), size.height.max(down));
    if width.max(height) > LONGEST_SIDE {
        return Some(Err(format!("it is over {LONGEST_SIDE} pixels across")));
    }
    let left = room.checked_sub(width * height).map(|left| *room = left);
    Some(left.ok_or_else(|| format!("the pictures are past {ALL_PIXELS} pixels in all")))
}

/// How far it reaches. A browser makes room for it, whatever size the heading gives.
fn first_gif_frame(bytes: &[u8]) -> Option<(usize, usize)> {
    let flags = *bytes.strip_prefix(b"GIF8")?.get(6)?;
    let mut at = 13 + if flags & 0x80 == 0 { 0 } else { 6 << (flags & 7) };
    while *bytes.get(at)? == b'!' {
        at += 2;
        while *bytes.get(at)? != 0 {
            at += 1 + usize::from(bytes[at]);
        }
        at += 1;
    }
    let fields = bytes.get(at + 1..at + 9)?;
    let field = |n: usize| usize::from(u16::from_le_bytes([fields[2 * n], fields[2 * n + 1]]));
    Some((field(0) + field(2), field(1) + field(3)))
}

#[derive(Default)]
struct Element {
    id: Option<String>,
    bytes: usize,
    children: Vec<usize>,
    /// The ids that it names.
    uses: Vec<String>,
}

fn vet_svg(bytes: &[u8]) -> Result<(), String> {
    let too_much = || "it has too much in it".to_owned();
    if bytes.len() > SVG_BYTES {
        return Err(too_much());
    }
    // In another encoding, a browser might read other markup.
    let source = std::str::from_utf8(bytes).ok().filter(|it| !it.contains(['\0', '\x1B']));
    let mut reader = quick_xml::NsReader::from_str(source.ok_or("it is not in UTF-8")?);
    // The first is the document itself.
    let (mut elements, mut open) = (vec![Element::default()], vec![0]);
    let mut sheet: Option<String> = None;
    loop {
        let (namespace, event) = reader.read_resolved_event().map_err(|_| "it is damaged")?;
        let parent = *open.last().ok_or("it is damaged")?;
        match &event {
            Event::Start(_) | Event::Empty(_) | Event::GeneralRef(_) if sheet.is_some() => {
                return Err("its style sheet is not plain text".into());
            }
            Event::Start(tag) | Event::Empty(tag) => {
                let place = elements.len();
                elements.push(element(tag, &namespace)?);
                elements[parent].children.push(place);
                if matches!(event, Event::Start(_)) {
                    open.push(place);
                    sheet = (tag.local_name().as_ref() == "style").then(String::new);
                }
            }
            Event::End(_) => {
                open.pop();
                sheet.take().as_deref().map_or(Ok(()), vet_sheet)?;
            }
            Event::Text(text) => add_text(text, &mut elements[parent], &mut sheet),
            Event::CData(text) => add_text(text, &mut elements[parent], &mut sheet),
            Event::GeneralRef(name) => add_text(name, &mut elements[parent], &mut sheet),
            Event::DocType(text) if text.contains('[') => return Err("it has entities".into()),
            Event::PI(text) if text.starts_with("xml-") => {
                return Err("it names a style sheet".into());
            }
            Event::Eof => return is_cheap(&elements).then_some(()).ok_or_else(too_much),
            _ => {}
        }
    }
}

fn add_text(text: &str, parent: &mut Element, sheet: &mut Option<String>) {
    // A letter is a shape to draw.
    parent.bytes += if sheet.is_some() { 0 } else { 20 * text.trim().len() };
    sheet.iter_mut().for_each(|sheet| sheet.push_str(text));
}

fn element(tag: &BytesStart, namespace: &ResolveResult) -> Result<Element, String> {
    // Editors leave notes in namespaces of their own, which are not drawn.
    let is_drawn = matches!(namespace, ResolveResult::Bound(name) if ["svg", "xhtml", "MathML"].iter().any(|end| name.as_ref().ends_with(end)));
    let name = tag.local_name();
    if is_drawn && !ELEMENTS.contains(&name.as_ref()) {
        return Err(format!("it has `{}`", excerpt(name.as_ref())));
    }
    let bytes = if is_drawn { tag.len().max(ELEMENT_BYTES) } else { 0 };
    let mut element = Element { bytes, ..Element::default() };
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|_| "it is damaged")?;
        let (key, value) = (attribute.key, &*attribute.value);
        let is_read = key.prefix().is_none() || key.as_namespace_binding().is_some();
        match key.local_name().as_ref() {
            "href" if is_drawn => element.uses.push(id_in(value)?),
            _ if !is_read => {}
            _ if value.contains("&#") => return Err("it has escapes".into()),
            "id" => element.id = Some(value.into()),
            name if name == "aria-label" || name.starts_with("data-") => {}
            name => element.uses.extend(vet_style(&format!("{name}:{value}"))?),
        }
    }
    Ok(element)
}

/// What a sheet's rules apply to is not worked out, so they may name only gradients.
fn vet_sheet(sheet: &str) -> Result<(), String> {
    if sheet.to_lowercase().contains("clip-path") {
        return Err("its style sheet has `clip-path`".into());
    }
    vet_style(sheet).map(drop)
}

/// Returns the ids that it names.
fn vet_style(style: &str) -> Result<Vec<String>, String> {
    let plain: String = style.to_lowercase().split_whitespace().collect();
    let plain = plain.replace("dasharray:none", "").replace("text-shadow:none", "");
    if let Some(word) =
        ["\\", "@", "dasharray", "text-shadow", "box-shadow"].iter().find(|it| plain.contains(**it))
    {
        return Err(format!("it has `{word}`"));
    }
    let mut ids = Vec::new();
    for (at, _) in style.match_indices('(') {
        let before = style[..at].trim_end().rsplit(|it: char| !it.is_alphanumeric() && it != '-');
        let function = before.take(1).collect::<String>().to_lowercase();
        if !FUNCTIONS.contains(&&*function) {
            return Err(format!("it has `{}(`", excerpt(&function)));
        } else if function == "url" {
            let inside =
                style[at + 1..].split(')').next().unwrap_or_default().replace("&quot;", "");
            ids.push(id_in(inside.trim_matches([' ', '"', '\'']))?);
        }
    }
    Ok(ids)
}

fn id_in(address: &str) -> Result<String, String> {
    let is_plain = |id: &&str| id.chars().all(|it| it.is_alphanumeric() || "-_.:".contains(it));
    let id = address.strip_prefix('#').filter(is_plain);
    id.map(String::from).ok_or_else(|| "it names something outside itself".into())
}

/// Follows every element as often as it would be drawn, for as long as there is room.
fn is_cheap(elements: &[Element]) -> bool {
    let mut by_id: FxHashMap<&String, Vec<usize>> = FxHashMap::default();
    for (place, element) in elements.iter().enumerate() {
        element.id.iter().for_each(|id| by_id.entry(id).or_default().push(place));
    }
    let (mut waiting, mut cost) = (vec![(0, 0)], 0);
    while let Some((place, depth)) = waiting.pop() {
        let Element { bytes, children, uses, .. } = &elements[place];
        cost += bytes + uses.len();
        for &part in children.iter().chain(uses.iter().filter_map(|id| by_id.get(id)).flatten()) {
            cost += 1;
            if cost > SVG_BYTES || depth == SVG_DEPTH {
                return false;
            }
            waiting.push((part, depth + 1));
        }
    }
    cost <= SVG_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    fn svg(inside: &str) -> Result<(), String> {
        let namespaces = r#"xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" xmlns:ed="urn:editor""#;
        vet_svg(format!("<svg {namespaces}>{inside}</svg>").as_bytes())
    }

    #[test]
    fn what_editors_write_is_let_through() {
        let drawn = r##"<ed:view ed:file="C:\a (1).png"/><style>.a { fill: url(#g) }</style>
            <linearGradient id="g"><stop offset="0" stop-color="rgb(1, 2, 3)"/></linearGradient>
            <clipPath id="c"><rect width="9" height="9"/></clipPath>
            <g clip-path="url(#c)" transform="translate(1) rotate (9)"><path id="p" class="shadow" d="M0 0h9z" style="stroke-dasharray: none"/></g>
            <use x:href="#p"/><text>&#9812;</text>"##;
        assert_eq!(svg(drawn), Ok(()));
        for path in files::under(Path::new("games/art")).unwrap().iter().filter(|it| it.is_file()) {
            assert_eq!(vet_svg(&std::fs::read(path).unwrap()), Ok(()), "{path:?}");
        }
    }

    #[test]
    fn what_is_slow_to_draw_is_not() {
        let doubling = |tag: &str, inside: &str| {
            let level = |n: usize| {
                format!(
                    "<{tag} id='a{n}'>{}</{tag}>",
                    inside.replace('N', &(n + 1).to_string()).repeat(2)
                )
            };
            (0..20).map(level).collect::<String>()
        };
        for (inside, cause) in [
            (doubling("g", "<use href='#aN'/>"), "too much"),
            (doubling("clipPath", "<rect style='clip-path: URL( #aN )'/>"), "too much"),
            ("<g id='a'><use x:href='#a'/></g>".into(), "too much"),
            (
                format!(
                    "<ed:a id='a' f='{}'/><ed:b f='{}'/>",
                    "url(#z)".repeat(3000),
                    "url(#a)".repeat(3000)
                ),
                "too much",
            ),
            ("<g/>".repeat(400), "too much"),
            ("<filter/>".into(), "`filter`"),
            ("<pattern/>".into(), "`pattern`"),
            ("<link xmlns='http://www.w3.org/1999/xhtml'/>".into(), "`link`"),
            ("<use href='data:image/svg+xml,'/>".into(), "outside"),
            ("<use href='#%61'/>".into(), "outside"),
            ("<g id='&#97;'/>".into(), "escapes"),
            ("<g filter='blur(9px)'/>".into(), "`blur(`"),
            ("<path stroke-dasharray='.001'/>".into(), "dasharray"),
            ("<style>g { filter: bl<![CDATA[ur(9px) }]]></style>".into(), "`blur(`"),
            ("<style>@keyframes a {}</style>".into(), "`@`"),
            ("<style>g { \\66ilter: none }</style>".into(), "`\\`"),
        ] {
            assert!(
                svg(&inside).is_err_and(|fault| fault.contains(cause)),
                "{inside}: {:?}",
                svg(&inside)
            );
        }
        assert_eq!(
            vet_svg(b"<!DOCTYPE svg [<!ENTITY a 'b'>]><svg/>"),
            Err("it has entities".into())
        );
    }

    #[test]
    fn a_huge_raster_is_left_out_under_any_name() {
        let png = |side: u32| {
            [&b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR"[..], &side.to_be_bytes(), &side.to_be_bytes()]
                .concat()
        };
        let gif = b"GIF89a\x01\0\x01\0\0\0\0!\xF9\x01\0\0,\0\0\0\0\xFF\xFF\xFF\xFF\0".to_vec();
        let files = [("a.png", png(100)), ("b.txt", png(30_000)), ("c.gif", gif)];
        let mut pack = Pack {
            game: "chess".into(),
            files: files.map(|(name, bytes)| (name.into(), bytes)).into(),
        };
        assert!(sift(&mut pack)[0].contains("b.txt (it is over 1024 pixels across) and c.gif"));
        assert_eq!(pack.files.keys().collect::<Vec<_>>(), ["a.png"]);
    }
}
