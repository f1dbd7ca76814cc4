//! An XML part as a flat list of elements that know their place in its text, so that pieces can be copied as they are.

use std::ops::Range;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const MAX_ELEMENTS: usize = 500_000;

pub struct Xml<'a> {
    pub text: &'a str,
    elements: Vec<Element>,
}

struct Element {
    name: String,
    attributes: Vec<(String, String)>,
    range: Range<usize>,
    /// The place of the first element that is not inside it.
    next: usize,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    xml: &'a Xml<'a>,
    at: usize,
}

impl<'a> Xml<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        let (mut reader, mut elements, mut open) =
            (Reader::from_str(text), Vec::<Element>::new(), Vec::new());
        while elements.len() < MAX_ELEMENTS {
            let start = reader.buffer_position() as usize;
            let event =
                reader.read_event().map_err(|error| format!("its XML is damaged ({error})"))?;
            let (end, count) = (reader.buffer_position() as usize, elements.len());
            match event {
                Event::Start(tag) => {
                    open.push(count);
                    elements.push(Element::of(&tag, start..end, count + 1));
                }
                Event::Empty(tag) => elements.push(Element::of(&tag, start..end, count + 1)),
                Event::End(_) => {
                    if let Some(closed) = open.pop().and_then(|at| elements.get_mut(at)) {
                        (closed.range.end, closed.next) = (end, count);
                    }
                }
                Event::Eof if open.is_empty() && count > 0 => return Ok(Self { text, elements }),
                Event::Eof => return Err("its XML ends early".to_owned()),
                _ => {}
            }
        }
        Err("it holds too much".to_owned())
    }

    pub fn root(&self) -> Node<'_> {
        Node { xml: self, at: 0 }
    }

    pub fn root_name(&self) -> &str {
        self.root().name()
    }
}

impl Element {
    fn of(tag: &BytesStart, range: Range<usize>, next: usize) -> Self {
        let attributes = tag.attributes().flatten().map(|it| {
            // Beside its own `id`, a master has a relationship's.
            let key = if it.key.as_ref() == "r:id" {
                "r:id".to_owned()
            } else {
                it.key.local_name().as_ref().to_owned()
            };
            (key, quick_xml::escape::unescape(&it.value).map(Into::into).unwrap_or_default())
        });
        Self {
            name: tag.local_name().as_ref().to_owned(),
            attributes: attributes.collect(),
            range,
            next,
        }
    }
}

impl<'a> Node<'a> {
    fn element(self) -> &'a Element {
        &self.xml.elements[self.at]
    }

    /// Without its prefix.
    pub fn name(self) -> &'a str {
        &self.element().name
    }

    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.element().attributes.iter().find(|it| it.0 == name).map(|it| it.1.as_str())
    }

    pub fn range(self) -> Range<usize> {
        self.element().range.clone()
    }

    pub fn source(self) -> &'a str {
        &self.xml.text[self.range()]
    }

    /// At any depth inside it.
    pub fn all(self, name: &'a str) -> impl DoubleEndedIterator<Item = Self> {
        (self.at + 1..self.element().next)
            .map(move |at| Self { at, ..self })
            .filter(move |it| it.name() == name)
    }

    pub fn first(self, name: &'a str) -> Option<Self> {
        self.all(name).next()
    }

    /// Its source, without the elements of that name inside it.
    pub fn without(self, name: &'a str) -> String {
        let (mut kept, mut from) = (String::new(), self.range().start);
        for Range { start, end } in self.all(name).map(Self::range) {
            kept += self.xml.text.get(from..start).unwrap_or_default();
            from = from.max(end);
        }
        kept + &self.xml.text[from..self.range().end]
    }
}
