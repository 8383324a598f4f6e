//! A tree of XML, and its text.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesComment, BytesDecl, BytesStart, Event};

use crate::scxml::printable;

#[derive(Clone)]
pub enum Xml {
    Element(Element),
    Comment(String),
}

#[derive(Clone)]
pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    children: Vec<Xml>,
}

impl Element {
    pub fn new(name: &'static str) -> Self {
        Self { name, attributes: Vec::new(), children: Vec::new() }
    }

    /// An empty value leaves the attribute out.
    pub fn with(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.attributes.extend(Some((name, value.into())).filter(|it| !it.1.is_empty()));
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Xml>) -> Xml {
        self.children.extend(children);
        self.into()
    }

    pub fn unless_empty(self, children: Vec<Xml>) -> Option<Xml> {
        (!children.is_empty()).then(|| self.holding(children))
    }
}

impl From<Element> for Xml {
    fn from(element: Element) -> Self {
        Self::Element(element)
    }
}

impl Xml {
    pub fn has_attribute(&self, wanted: &[&str]) -> bool {
        let Self::Element(element) = self else { return false };
        element.attributes.iter().any(|(name, _)| wanted.contains(name))
            || element.children.iter().any(|child| child.has_attribute(wanted))
    }

    pub fn document(&self) -> String {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 4);
        let declaration = Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None));
        let written = writer.write_event(declaration).and_then(|()| self.write(&mut writer));
        written.expect("a vector takes every byte");
        String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        match self {
            Self::Comment(text) => text.lines().try_for_each(|line| {
                // A comment has no escapes, and can't hold `--`. The second pass is for `---`.
                let line =
                    format!(" {} ", printable(line).replace("--", "- -").replace("--", "- -"));
                writer
                    .write_event(Event::Comment(BytesComment::new(&line).expect("it has no `--`")))
            }),
            Self::Element(Element { name, attributes, children }) => {
                let attributes = attributes.iter().map(|(name, value)| (*name, value.as_str()));
                let start = BytesStart::new(*name).with_attributes(attributes);
                if children.is_empty() {
                    return writer.write_event(Event::Empty(start));
                }
                writer.write_event(Event::Start(start.borrow()))?;
                children.iter().try_for_each(|child| child.write(writer))?;
                writer.write_event(Event::End(start.to_end()))
            }
        }
    }
}
