//! What a citation opens: one source, and its quotes behind the sentences that cite it.

use std::collections::BTreeSet;

use briefwire_schemas::markdown::one_line;
use briefwire_schemas::{Claim, ContextRole, Evidence};
use minijinja::{Value, context};

use super::{list, reference};
use crate::outline::Reference;

const CONTEXT: [(ContextRole, &str); 5] = [
    (ContextRole::Speaker, "Speaker"),
    (ContextRole::Scale, "Scale"),
    (ContextRole::Header, "Columns"),
    (ContextRole::Heading, "Under"),
    (ContextRole::Period, "Period"),
];

#[derive(Default)]
pub struct Notes<'a>(Vec<Note<'a>>);

#[derive(PartialEq)]
struct Note<'a> {
    source: usize,
    quotes: Vec<&'a Evidence>,
    /// How the estimates among the cited claims were made.
    methods: Vec<&'a str>,
}

impl<'a> Notes<'a> {
    /// The number of the note. Citations of the same words share one.
    pub fn add(&mut self, source: usize, claims: &[&'a Claim]) -> usize {
        let mut quotes: Vec<&Evidence> = Vec::new();
        for quote in claims.iter().flat_map(|claim| &claim.evidence) {
            if quote.source.number() == Some(source) && !quotes.contains(&quote) {
                quotes.push(quote);
            }
        }
        let methods = claims.iter().filter_map(|claim| claim.method.as_deref()).collect();
        let note = Note { source, quotes, methods };
        let known = self.0.iter().position(|known| *known == note);
        1 + known.unwrap_or_else(|| {
            self.0.push(note);
            self.0.len() - 1
        })
    }

    pub fn into_value(self, references: &[Reference]) -> Value {
        list(self.0.into_iter().map(|note| {
            context! {
                source => references.iter().find(|r| r.number == note.source).map(reference),
                quotes => list(note.quotes.into_iter().map(quote)),
                methods => list(note.methods.into_iter().map(one_line)),
            }
        }))
    }
}

fn quote(evidence: &Evidence) -> Value {
    let page = evidence.page.map(|page| format!("Page {page}"));
    // The same words often come in two roles, and are shown in the first.
    let mut shown = BTreeSet::new();
    let context = CONTEXT.into_iter().filter_map(|(role, name)| {
        let words: Vec<_> = (evidence.context.iter())
            .filter(|context| context.role == role && shown.insert(&context.quote))
            .map(|context| one_line(&context.quote))
            .collect();
        (!words.is_empty()).then(|| format!("{name}: {}", words.join(" · ")))
    });
    context! {
        lines => list(evidence.quote.lines().map(one_line).filter(|line| !line.is_empty())),
        context => list(context.chain(page)),
    }
}
