//! What a citation opens: one source, and its quotes behind the sentences that cite it.

use std::collections::BTreeSet;

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Claim, ContextRole, Evidence};
use minijinja::{Value, context};

use super::{excerpt, reference};
use crate::outline::Reference;
use crate::rendering::SourceTexts;
use crate::values::list;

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
    /// Each with the speaker that its claim names.
    quotes: Vec<(&'a Evidence, Option<&'a str>)>,
    /// How the estimates among the cited claims were made.
    methods: Vec<&'a str>,
    /// Whether the quotes are only examples of what was counted.
    has_count: bool,
}

impl<'a> Notes<'a> {
    /// The number of the note. Citations of the same words share one.
    pub fn add(&mut self, source: usize, claims: &[&'a Claim]) -> usize {
        let mut quotes: Vec<(&Evidence, _)> = Vec::new();
        for claim in claims {
            for quote in claim.evidence.iter().filter(|q| q.source.number() == Some(source)) {
                if !quotes.iter().any(|(known, _)| *known == quote) {
                    quotes.push((quote, claim.speaker.as_deref()));
                }
            }
        }
        let methods = claims.iter().filter_map(|claim| claim.method.as_deref()).collect();
        let note =
            Note { source, quotes, methods, has_count: claims.iter().any(|it| it.count.is_some()) };
        let known = self.0.iter().position(|known| *known == note);
        1 + known.unwrap_or_else(|| {
            self.0.push(note);
            self.0.len() - 1
        })
    }

    pub fn into_value(self, references: &[Reference], texts: &SourceTexts) -> Value {
        list(self.0.into_iter().map(|note| {
            context! {
                source => references.iter().find(|r| r.number == note.source).map(reference),
                quotes => list(note.quotes.into_iter().map(|(words, by)| quote(words, by, texts))),
                methods => list(note.methods.into_iter().map(one_line)),
                has_count => note.has_count,
            }
        }))
    }
}

/// The `excerpt` that `in_context` in `quotes.html` takes, and the lines of its `context`.
pub fn quote(evidence: &Evidence, speaker: Option<&str>, texts: &SourceTexts) -> Value {
    let excerpt = excerpt::of(evidence, texts.get(&evidence.source).map(String::as_str));
    let page = evidence.page.map(|page| format!("Page {page}"));
    let is_shown = |role| match role {
        ContextRole::Speaker => speaker.is_some(),
        ContextRole::Header => excerpt.shows_header,
        _ => false,
    };
    let speaker = speaker.map(|name| format!("Speaker: {}", one_line(name)));
    // The same words often come in two roles, and are shown in the first.
    let mut shown = BTreeSet::new();
    let context =
        CONTEXT.into_iter().filter(|(role, _)| !is_shown(*role)).filter_map(|(role, name)| {
            let words: Vec<_> = (evidence.context.iter())
                .filter(|context| context.role == role && shown.insert(&context.quote))
                .map(|context| one_line(&context.quote))
                .collect();
            (!words.is_empty()).then(|| format!("{name}: {}", words.join(" · ")))
        });
    context! {
        context => list(speaker.into_iter().chain(page).chain(context)),
        excerpt => excerpt.value,
    }
}
