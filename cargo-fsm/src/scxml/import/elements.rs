//! Tells SCXML's elements from those of editors, and warns of those that are out of place.

use std::ops::Range;

use roxmltree::Node;

use super::source::{Source, attribute, tag};
use crate::scxml::NAMESPACE;

pub type Element<'x> = Node<'x, 'x>;

const QT: &str = "http://www.qt.io/2015/02/scxml-ext";
const XINCLUDE: &str = "http://www.w3.org/2001/XInclude";

/// The name of an element of SCXML, and an empty one for anything else. Files often leave the
/// namespace out, on some elements or on all, or have a draft's on the root.
pub fn name(node: Element<'_>) -> &str {
    let of_root = node.document().root_element().tag_name().namespace();
    let namespace = node.tag_name().namespace().filter(|it| !it.is_empty());
    let is_ours = node.is_element() && [None, Some(NAMESPACE), of_root].contains(&namespace);
    if is_ours { node.tag_name().name() } else { "" }
}

pub fn children<'x>(parent: Element<'x>, wanted: &str) -> impl Iterator<Item = Element<'x>> {
    parent.children().filter(move |&child| name(child) == wanted)
}

/// An attribute that is not blank. Editors write empty ones.
pub fn value<'x>(element: Element<'x>, name: &str) -> Option<&'x str> {
    element.attribute(name).map(str::trim).filter(|value| !value.is_empty())
}

/// Whether an element among actions only says how an editor draws them.
pub fn is_layout(element: Element) -> bool {
    let tag = element.tag_name();
    tag.namespace() == Some(QT) || matches!(tag.name(), "editorinfo" | "layout" | "metadata")
}

/// `attributes` and `inside` are lists of words. Without `inside`, the children are actions.
pub fn warn_of_strays(source: &Source, element: Element, attributes: &str, inside: Option<&str>) {
    let own = name(element);
    let is_among = |list: &str, name| list.split(' ').any(|word| word == name);
    for attribute in element.attributes().filter(|it| it.namespace().is_none()) {
        if !is_among(attributes, attribute.name()) {
            let message = format!("the attribute `{}` is left out", attribute.name());
            let known = attributes.replace(' ', "`, `");
            let note = if known.is_empty() { "no attributes".into() } else { format!("`{known}`") };
            source.warn(attribute.range(), message, format!("`<{own}>` takes {note}"));
        }
    }
    for text in element.children().filter(|it| it.is_text() && !is_blank(it)) {
        let Range { start, end } = text.range();
        let written = &element.document().input_text()[start..end];
        let note = format!("`<{own}>` holds only elements; code belongs in a `<script>`");
        source.warn(end - written.trim_start().len()..end, "this text is left out", note);
    }
    let Some(inside) = inside else { return };
    for child in element.children() {
        let name = name(child);
        if child.tag_name().namespace() == Some(XINCLUDE) {
            let note = "put it in first, with `xmllint --xinclude`";
            source.warn(tag(child), "the included file is left out", note);
        } else if !name.is_empty() && !is_among(inside, name) && !is_layout(child) {
            let note = format!("SCXML has no such element inside `<{own}>`");
            source.warn(tag(child), format!("this `<{name}>` is left out"), note);
        }
    }
}

/// Whether the `type` of an element is `special`. Without one it is `usual`.
pub fn has_type(source: &Source, element: Element, special: &str, usual: &str) -> bool {
    let written = value(element, "type").unwrap_or(usual);
    if written != special && written != usual {
        let note = format!("it is `{usual}` or `{special}`, and is taken as `{usual}`");
        source.warn(attribute(element, "type"), "this `type` is left out", note);
    }
    written == special
}

fn is_blank(node: &Node) -> bool {
    node.is_text() && node.text().is_some_and(|it| it.trim().is_empty())
}

/// An element as it was written, or the inside of a `<script>`, without its indentation.
pub fn text(element: Element) -> String {
    if name(element) == "script" && !element.has_attribute("src") {
        let pieces = element.children().filter(Node::is_text).filter_map(|it| it.text());
        return unindent(&pieces.collect::<String>());
    }
    unindent(element.document().input_text().get(element.range()).unwrap_or_default())
}

/// The first line follows other text, so its own indentation says nothing.
pub fn unindent(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = || text.lines().skip(1).map(str::trim_end);
    let least = later().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    let first = text.lines().take(1).map(str::trim);
    let lines: Vec<_> = first.chain(later().map(|it| it.get(least..).unwrap_or(""))).collect();
    lines.join("\n").trim_matches('\n').to_owned()
}

/// The comments on the lines above an element. Some editors keep a layout in comments, but put
/// those behind a tag.
pub fn comments_above(element: Element) -> Vec<String> {
    let starts_line = |node: &Node| {
        node.parent_element().is_none()
            || node.prev_sibling().is_some_and(|it| it.text().is_some_and(|it| it.contains('\n')))
    };
    let above = element.prev_siblings().skip(1).take_while(|it| it.is_comment() || is_blank(it));
    let comments = above.filter(|it| it.is_comment() && starts_line(it));
    let mut texts: Vec<_> = comments.filter_map(|it| it.text()).map(unindent).collect();
    texts.reverse();
    texts
}
