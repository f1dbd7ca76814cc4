//! JSON and YAML as one kind of tree whose nodes know where they stand in the text.

use std::collections::BTreeMap;

use briefwire_domain::{BlockKind, Document, Span};
use briefwire_text::pattern;
use briefwire_text::prose::span_in;
use serde_json::value::RawValue;

/// Deep enough for price lists and JSON-LD; it bounds the work on any other file.
const MAX_DEPTH: usize = 7;

#[derive(Debug, Clone)]
pub struct Node {
    /// Empty for an item of a list.
    pub key: String,
    /// Empty unless it is a scalar.
    pub value: String,
    /// From the key to the end of the value.
    pub span: Span,
    pub children: Vec<Node>,
}

impl Node {
    /// The first child under one of `keys`, which are lower case and have no separators.
    pub fn child(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().find_map(|key| self.children.iter().find(|child| plain(&child.key) == *key))
    }

    pub fn scalar(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().find_map(|key| self.child(&[key]).filter(|child| !child.value.is_empty()))
    }

    /// This node and all below it, parents first.
    pub fn descendants(&self) -> Vec<&Node> {
        let mut found = vec![self];
        found.extend(self.children.iter().flat_map(Node::descendants));
        found
    }
}

/// A key in lower case without its separators.
pub(crate) fn plain(key: &str) -> String {
    key.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn trees(document: &Document) -> Vec<Node> {
    let text = &document.text;
    let tree = |block: &briefwire_domain::Block| match block.kind {
        BlockKind::Json => Some(json(String::new(), block.span.of(text).trim(), text, 0)),
        BlockKind::Yaml => Some(yaml(block.span, text)),
        _ => None,
    };
    document.blocks.iter().filter_map(tree).collect()
}

fn json(key: String, raw: &str, text: &str, depth: usize) -> Node {
    let mut span = span_in(text, raw);
    let before = text.get(..span.0).unwrap_or_default().trim_end();
    let named = before.strip_suffix(':').map(str::trim_end);
    span.0 = named.and_then(|it| it.strip_suffix(&format!("\"{key}\""))).map_or(span.0, str::len);
    let mut node = Node { key, value: String::new(), span, children: Vec::new() };
    let members: Vec<(String, &RawValue)> = match raw.as_bytes().first() {
        Some(b'{' | b'[') if depth >= MAX_DEPTH => Vec::new(),
        Some(b'{') => serde_json::from_str::<BTreeMap<_, _>>(raw).into_iter().flatten().collect(),
        Some(b'[') => {
            let items: Vec<_> = serde_json::from_str(raw).unwrap_or_default();
            items.into_iter().map(|item| (String::new(), item)).collect()
        }
        _ if raw == "null" => Vec::new(),
        _ => {
            node.value = serde_json::from_str(raw).unwrap_or_else(|_| raw.to_owned());
            Vec::new()
        }
    };
    node.children =
        members.into_iter().map(|(key, item)| json(key, item.get(), text, depth + 1)).collect();
    node.children.sort_by_key(|child| child.span);
    node
}

/// Block-style YAML by its indentation: the parser crate gives values but not their places.
fn yaml(block: Span, text: &str) -> Node {
    let node = |key: &str, value: &str, span| {
        let value = value.trim().trim_matches(['\'', '"']);
        let value =
            if matches!(value, "null" | "~" | "|" | ">" | ">-" | "|-") { "" } else { value };
        Node { key: key.to_owned(), value: value.to_owned(), span, children: Vec::new() }
    };
    let mut root = node("", "", block);
    let mut open: Vec<(usize, Node)> = Vec::new();
    for line in block.of(text).lines() {
        let Some(parts) = pattern!(
            r#"^ *(?P<dash>- +)?(?P<body>(?:["']?(?P<key>[^:#"' ][^:"']{{0,80}})["']?:(?: +|$))?(?P<value>.*?))(?: +#.*)?\s*$"#
        )
        .captures(line) else {
            continue;
        };
        let Some(body) = parts.name("body").filter(|body| !body.is_empty()) else { continue };
        let span = span_in(text, body.as_str());
        let value = parts.name("value").map_or("", |value| value.as_str());
        let key = parts.name("key").map(|key| key.as_str());
        let mut push = |indent: usize, new: Node| {
            close(&mut open, &mut root, indent);
            if open.len() < MAX_DEPTH {
                open.push((indent, new));
            }
        };
        if let Some(dash) = parts.name("dash") {
            push(dash.start() + 1, node("", if key.is_none() { value } else { "" }, span));
        }
        if let Some(key) = key {
            push(body.start(), node(key, value, span));
        }
    }
    close(&mut open, &mut root, 0);
    root
}

/// Hands each open node at `indent` or deeper to its parent.
fn close(open: &mut Vec<(usize, Node)>, root: &mut Node, indent: usize) {
    while let Some((_, done)) = open.pop_if(|(depth, _)| *depth >= indent) {
        let parent = open.last_mut().map_or(&mut *root, |(_, parent)| parent);
        parent.span.1 = parent.span.1.max(done.span.1);
        parent.children.push(done);
    }
}
