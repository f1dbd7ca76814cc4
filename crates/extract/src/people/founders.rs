//! Who founded the company.

use briefwire_domain::{Evidence, Field, SourceType, Span, Topic};
use briefwire_text::person::name_at_end;
use briefwire_text::phrases::Words;
use briefwire_text::prose::{is_function_word, span_in};

use super::listed;
use super::post::{Basis, Post};
use super::title::Office;
use crate::draft::{Draft, Value, list, tidy};
use crate::reading::{Corpus, Reading, Sentence};
use crate::records;

type Found = (Vec<String>, Vec<Evidence>);

/// From the source that names the most.
pub(super) fn draft(corpus: &Corpus, documents: &[Vec<Post>]) -> Option<Draft> {
    let owned = |names: Vec<&str>| names.into_iter().map(str::to_owned).collect();
    let mut found: Vec<Found> = Vec::new();
    for value in records::labelled(corpus) {
        if value.is("founder|founders|cofounders|foundedby") {
            found.push((owned(listed(&tidy(&value.item.value))), vec![value.evidence()]));
        }
    }
    for (document, sentence) in corpus.sentences() {
        if sentence.text.contains("ounde") || sentence.text.contains(" started ") {
            let names = in_sentence(corpus, document, sentence);
            found.extend(names.map(|names| (owned(names), vec![document.evidence(sentence.span)])));
        }
    }
    found.extend(documents.iter().map(|posts| by_title(posts)));
    found.retain(|(names, _)| !names.is_empty());
    found.sort_by_key(|(names, _)| std::cmp::Reverse(names.len()));
    let draft = |(names, evidence): Found| {
        let text = match names.as_slice() {
            [only] => format!("{only} is a founder of {}.", corpus.name()),
            _ => format!("{} founders include {}.", corpus.possessive(), list(&names)),
        };
        let facts = names.iter().map(|name| Value::text(Field::Founder, name));
        Draft::citing(Topic::Founders, text, evidence).facts(facts)
    };
    found.into_iter().map(draft).find(|draft| draft.is_admitted(corpus.library))
}

/// "Acme was founded in 2015 by A and B", "A and B founded Acme", "A and B, founders of Acme".
fn in_sentence<'a>(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence<'a>,
) -> Option<Vec<&'a str>> {
    let text = sentence.text;
    let verbs = "founded|co-founded|cofounded|started|founders of|co-founders of|cofounders of";
    let verb = text.places(verbs).next()?;
    let (left, right) = text.around(verb);
    let is_object = corpus.after_object(document, sentence, right).is_some_and(|rest| {
        !rest.trim_start().starts_with(|c: char| c.is_uppercase() || matches!(c, '’' | '\''))
            || right[..right.len() - rest.len()].ends_with('.')
    });
    if is_object {
        let mut names = Vec::new();
        let mut rest = left.short_of(",|the");
        while let Some(name) = name_at_end(rest) {
            names.insert(0, name);
            rest = Span(0, span_in(text, name).0).of(text).short_of(",|and");
        }
        return Some(names);
    }
    let (when, agents) = right.cut("by")?;
    let is_next =
        when.is_empty() || (when.len() < 60 && when.opens_with("in|on") && !when.has("and"));
    // In "by Tarn College alumni Ann Lee and Bo Kim" the first name describes the others.
    let is_whole = |names: &Vec<&str>| {
        let [only] = names.as_slice() else { return names.len() > 1 };
        let rest = &text[span_in(text, only).1..];
        rest.strip_prefix(' ').is_none_or(|rest| {
            !rest.starts_with(char::is_lowercase) || rest.split(' ').take(1).any(is_function_word)
        })
    };
    let starts = agents.split(' ').take(5).map(|word| span_in(text, word).0);
    let mut names = starts.map(|at| listed(&text[at..])).find(is_whole)?;
    // In "Founded by Ann Lee, Acme Tools makes …" the list runs into the subject.
    names.retain(|name| corpus.after_name(name).is_none());
    (is_next && corpus.is_described(document, sentence, verb.0)).then_some(names)
}

fn by_title(posts: &[Post]) -> Found {
    // A report's captions, and a parent's filing, show founders of other companies.
    let is_founder = |post: &&Post| {
        let is_filing = post.document.kind == SourceType::Filing;
        post.holds(Office::Founder)
            && (!is_filing || (post.document.own && post.basis > Basis::Caption))
    };
    let mut seen = std::collections::BTreeSet::new();
    let founders = posts.iter().filter(is_founder).filter(|post| seen.insert(post.person()));
    founders.take(6).map(|post| (post.name.clone(), post.evidence())).unzip()
}
