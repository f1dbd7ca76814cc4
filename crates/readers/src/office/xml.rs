//! A small tree for Office XML, with names stripped of their prefixes.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

/// Deeper nesting is refused, which bounds the stack of whatever walks the tree.
const MAX_DEPTH: usize = 200;

/// Formatting that no reader needs. It is most of a document.
const SKIPPED: &[&str] = &[
    "rFonts",
    "sz",
    "szCs",
    "spacing",
    "color",
    "lang",
    "tcBorders",
    "tcMar",
    "tcW",
    "shd",
    "jc",
    "ind",
    "vAlign",
    "pBdr",
    "tabs",
    "noProof",
    "tblPr",
    "tblGrid",
    "Fallback",
];

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

impl Element {
    /// The root element, or why there is none.
    pub fn parse(xml: &str) -> Result<Self, String> {
        let mut reader = Reader::from_str(xml);
        let mut open: Vec<Self> = Vec::new();
        loop {
            let is_skipped = |tag: &BytesStart| SKIPPED.contains(&tag.local_name().as_ref());
            let finished = match reader.read_event().map_err(|error| error.to_string())? {
                Event::Start(tag) if is_skipped(&tag) => {
                    reader.read_to_end(tag.name()).map_err(|error| error.to_string())?;
                    None
                }
                Event::Start(_) if open.len() >= MAX_DEPTH => {
                    return Err("its XML is nested too deeply".into());
                }
                Event::Start(tag) => {
                    open.push(Self::from_tag(&tag));
                    None
                }
                Event::Empty(tag) if !is_skipped(&tag) => Some(Self::from_tag(&tag)),
                Event::End(_) => open.pop(),
                Event::Eof => return Err("its XML ends early".into()),
                other => {
                    if let Some(parent) = open.last_mut() {
                        parent.push_text(&other);
                    }
                    None
                }
            };
            match (finished, open.last_mut()) {
                (Some(child), Some(parent)) => parent.children.push(child),
                (Some(root), None) => return Ok(root),
                (None, _) => {}
            }
        }
    }

    pub fn from_tag(tag: &BytesStart) -> Self {
        let attributes = tag.attributes().flatten().map(|attribute| {
            // Beside its own `id`, a slide has a relationship's.
            let key = if attribute.key.as_ref() == "r:id" {
                "r:id".to_owned()
            } else {
                attribute.key.local_name().as_ref().to_owned()
            };
            (key, attribute.value.into_owned())
        });
        Self {
            name: tag.local_name().as_ref().to_owned(),
            attributes: attributes.collect(),
            ..Self::default()
        }
    }

    fn push_text(&mut self, event: &Event) {
        match event {
            Event::Text(text) => self.text.push_str(text),
            Event::CData(text) => self.text.push_str(text),
            Event::GeneralRef(entity) => match entity.resolve_char_ref() {
                Ok(Some(c)) => self.text.push(c),
                _ => self.text.extend(quick_xml::escape::resolve_predefined_entity(entity)),
            },
            _ => {}
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The outermost elements of that name, at any depth.
    pub fn all(&self, name: &str) -> Vec<&Self> {
        let found = self
            .children
            .iter()
            .flat_map(|child| if child.name == name { vec![child] } else { child.all(name) });
        found.collect()
    }

    pub fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter()
            .try_fold(self, |parent, name| parent.children.iter().find(|child| child.name == *name))
    }

    pub fn value_at(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.attribute("val")
    }

    /// Whether a switch such as `<w:b/>` is there and not turned off.
    pub fn is_on(&self, path: &[&str]) -> bool {
        self.at(path)
            .is_some_and(|switch| !matches!(switch.attribute("val"), Some("0" | "false" | "off")))
    }
}
