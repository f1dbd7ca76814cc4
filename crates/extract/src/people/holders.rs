//! Who holds an office, where a document names several people with its title.

use std::cmp::Reverse;

use briefwire_text::phrases::{Phrases, Words};
use briefwire_text::prose::after;

use super::post::{Basis, Post};
use super::title::Office;
use crate::reading::{Corpus, Reading};

/// The holders by the newest document, then the one before them; each with whether it is current.
/// The second of `offices` counts only in a company that has none of the first.
pub(super) fn of<'p, 'a>(
    corpus: &Corpus,
    documents: &'p [Vec<Post<'a>>],
    offices: [Office; 2],
) -> Vec<(&'p Post<'a>, bool)> {
    let is_held = |office: &Office| documents.iter().flatten().any(|post| post.holds(*office));
    let Some(office) = offices.into_iter().find(is_held) else { return Vec::new() };
    let mut found: Vec<Vec<&Post>> =
        documents.iter().map(|posts| in_document(posts, office)).collect();
    found.retain(|holders| !holders.is_empty());
    // An undated report is still of its year; any other undated source ranks last.
    let rank = |post: &Post| (post.date.or(post.document.year_end), post.document.own, post.basis);
    found.sort_by_key(|holders| Reverse(rank(holders[0])));
    let Some((newest, earlier)) = found.split_first() else { return Vec::new() };
    let is_other = |post: &&&Post| newest.iter().all(|holder| holder.person() != post.person());
    let is_older = |post: &&&Post| post.date.is_some() && post.date < newest[0].date;
    let before = earlier.iter().flatten().filter(is_other).find(is_older);
    let now = newest.iter().map(|post| (*post, !has_left(corpus, post)));
    now.chain(before.map(|post| (*post, false))).collect()
}

/// The person for whom the document has the most evidence, or those who share the office.
fn in_document<'p, 'a>(posts: &'p [Post<'a>], office: Office) -> Vec<&'p Post<'a>> {
    let mut people: Vec<(u32, &Post)> = Vec::new();
    for post in posts.iter().filter(|post| post.holds(office)).take(500) {
        let weight = match post.basis {
            Basis::Caption => 1,
            Basis::Sentence => 2,
            Basis::Signature | Basis::Roster => 4,
            Basis::Appointment => 100,
        };
        let quality = |post: &Post| (post.date.is_some(), post.basis, post.is_shared());
        match people.iter_mut().find(|(_, best)| best.person() == post.person()) {
            Some((sum, best)) => {
                *sum += weight;
                *best = if quality(post) > quality(best) { post } else { best };
            }
            None => people.push((weight, post)),
        }
    }
    people.sort_by_key(|(sum, _)| Reverse(*sum));
    match people.as_slice() {
        [(_, first), (_, second), ..] if first.is_shared() && second.is_shared() => {
            vec![first, second]
        }
        // A joint filing has the parent's officers first. Elsewhere a near tie settles nothing.
        [(most, first), (next, _), ..] if first.basis < Basis::Signature && *most < next * 2 => {
            Vec::new()
        }
        [(_, first), ..] => vec![first],
        [] => Vec::new(),
    }
}

/// Whether the company has since said that the holder is gone.
pub(super) fn has_left(corpus: &Corpus, post: &Post) -> bool {
    const GONE: Phrases = "has stepped down|stepped down|has resigned|resigned|has retired|\
    retired|has left|passed away|former chief|former ceo|former cfo";
    let surname = post.name.rsplit(' ').next().unwrap_or_default();
    let is_since = |document: &&Reading| {
        document.date > post.date && post.date.is_some()
            || (std::ptr::eq(*document, post.document) && document.text.len() < 20_000)
    };
    let says_so = |document: &Reading| {
        document.text.match_indices(surname).any(|(at, _)| {
            let rest = after(document.text, at + surname.len(), 90);
            let clause = rest.split(['.', '\n', '“', '"']).next().unwrap_or(rest);
            clause.until("succeeds|succeeded|replaces|as|after|following").has(GONE)
        })
    };
    post.basis != Basis::Appointment && corpus.own().filter(is_since).any(says_so)
}
