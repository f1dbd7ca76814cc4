//! Officers, directors and founders, each as of the newest source that names them.

mod background;
mod founders;
mod hiring;
mod holders;
mod layout;
mod post;
mod sentences;
mod title;

use std::collections::BTreeSet;

use briefwire_domain::{Detail, Field, Officer, Topic};
use briefwire_text::person::name_at_start;
use briefwire_text::phrases::Words;
use briefwire_text::prose::span_in;
pub(crate) use hiring::drafts as hiring;
use post::{Basis, Post};
use title::Office;

use crate::draft::{Draft, Value, as_of, list};
use crate::reading::Corpus;

const EXECUTIVES_SHOWN: usize = 7;
const DIRECTORS_SHOWN: usize = 15;
/// An officer whom no source has named for this many days before the newest may have left.
const MAX_LAG: i64 = 450;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let documents = post::by_document(corpus);
    let mut drafts = Vec::new();
    let mut named = BTreeSet::new();
    let offices = [
        (Field::Ceo, [Office::Ceo, Office::Head]),
        (Field::Cfo, [Office::Cfo, Office::FinanceDirector]),
    ];
    for (field, offices) in offices {
        for (post, is_current) in holders::of(corpus, &documents, offices) {
            // One person seldom holds both offices, and then one title says so.
            if named.insert(post.person()) || post.holds(Office::Ceo) || !is_current {
                drafts.extend(officer(corpus, post, field, is_current));
            }
        }
    }
    let others = executives(corpus, &documents).filter(|post| named.insert(post.person()));
    for post in others.take(EXECUTIVES_SHOWN) {
        drafts.extend(officer(corpus, post, Field::Executive, true));
    }
    drafts.extend(documents.iter().find_map(|posts| board(corpus, posts)));
    drafts.extend(founders::draft(corpus, &documents));
    drafts
}

/// The rest of the top team, newest first. Each "Chief … Officer" is one person.
fn executives<'p, 'a>(
    corpus: &'p Corpus,
    documents: &'p [Vec<Post<'a>>],
) -> impl Iterator<Item = &'p Post<'a>> {
    let is_listed = |post: &&Post| {
        let is_sure =
            post.basis > Basis::Caption || post.document.is_site() || post.title.contains("Chief");
        let is_head = [Office::Ceo, Office::Cfo].into_iter().any(|office| post.holds(office));
        let is_junior = post.title.has("accounting|controller|investor relations");
        let is_other = post.holds(Office::Executive) && !is_head && !is_junior;
        is_other && is_sure && !post.document.superseded
    };
    // A filing's own list is complete, and its exhibits name others' officers.
    let of_document = |posts: &'p Vec<Post<'a>>| {
        let is_complete =
            posts.iter().any(|it| it.basis == Basis::Roster && it.document.turns.is_empty());
        posts.iter().filter(move |post| post.basis >= Basis::Roster || !is_complete)
    };
    let mut posts: Vec<&Post> =
        documents.iter().flat_map(of_document).filter(is_listed).take(200).collect();
    posts.sort_by_key(|post| std::cmp::Reverse(post.date));
    let newest = posts.first().and_then(|post| post.date);
    let office = |post: &Post| {
        let title = post.title.replace("COO", "Chief Operating").replace("CTO", "Chief Technology");
        let field = title.cut("chief")?.1.split(' ').next()?;
        Some(field.to_lowercase()).filter(|field| field != "executive")
    };
    let heads =
        documents.iter().flatten().filter(|post| post.holds(Office::Cfo) && post.date >= newest);
    let mut offices: BTreeSet<String> = heads.filter_map(office).collect();
    posts.into_iter().filter(move |post| {
        let lag =
            newest.map(|newest| post.date.map_or(i64::MAX, |date| (newest - date).num_days()));
        lag.is_none_or(|lag| lag <= MAX_LAG)
            && office(post).is_none_or(|office| offices.insert(office))
            && !holders::has_left(corpus, post)
    })
}

/// The office, and the officer's background where a filing gives it.
fn officer(corpus: &Corpus, post: &Post, field: Field, is_current: bool) -> Vec<Draft> {
    let Post { name, title, date, .. } = post;
    let verb = if is_current { "is" } else { "was" };
    let comma = if is_current && date.is_some() { "," } else { "" };
    let text = format!("{name} {verb} {} {title}{comma}{}.", corpus.possessive(), as_of(*date));
    if !is_current && holders::has_left(corpus, post) {
        // With no successor in the documents, a fact would pass for the current one.
        return vec![Draft::new(Topic::OrgSignals, text, post.evidence()).dated(*date)];
    }
    let fact = Value::text(field, name).period(post.period());
    let fact = if field == Field::Executive { fact.qualifier(title) } else { fact };
    let (mut evidence, mut prior_roles, mut career) = (vec![post.evidence()], Vec::new(), None);
    if let Some(found) = is_current.then(|| background::of(corpus, name)).flatten() {
        evidence.extend(found.role.is_some().then(|| found.evidence.clone()));
        prior_roles.extend(found.role);
        let both = vec![found.evidence, post.evidence()];
        career = Some(Draft::citing(Topic::LeadershipBackgrounds, found.sentence, both));
    }
    let (name, title) = (name.clone(), title.clone());
    let detail = Detail::Officer(Officer { name, title, prior_roles, notable_background: None });
    let office = Draft::citing(Topic::CSuite, text, evidence).fact(fact).detail(detail);
    [office.dated(*date)].into_iter().chain(career).collect()
}

/// The directors of a document that lists several.
fn board(corpus: &Corpus, posts: &[Post]) -> Option<Draft> {
    let is_director = |post: &&Post| {
        // A vice chair who is an officer need not sit on the board.
        post.holds(Office::Director)
            && (post.title.has("director") || !post.title.has("vice") || post.offices.len() == 1)
            && !post.document.superseded
            && post.document.turns.is_empty()
            // "Title: Director" is a banker's rank, under a contract among the exhibits.
            && !post.span.of(post.document.text).has("title:|its:")
            && (matches!(post.basis, Basis::Signature | Basis::Roster)
                || post.title.has("non-executive|independent"))
    };
    let mut seen = BTreeSet::new();
    let directors = posts.iter().filter(is_director).filter(|post| seen.insert(post.person()));
    let directors: Vec<&Post> = directors.take(DIRECTORS_SHOWN).collect();
    let sit_only =
        directors.iter().filter(|post| post.offices.iter().all(|it| *it == Office::Director));
    let first = directors.first().filter(|_| sit_only.count() > 1)?;
    let names: Vec<&String> = directors.iter().map(|post| &post.name).collect();
    let text =
        format!("{} board included {}{}.", corpus.possessive(), list(&names), as_of(first.date));
    let evidence = directors.iter().map(|post| post.evidence()).collect();
    let facts = names.iter().map(|name| Value::text(Field::Director, name).period(first.period()));
    Some(Draft::citing(Topic::BoardMembers, text, evidence).facts(facts).dated(first.date))
}

/// The people whose names open `text`: "Ann Lee, Bo Kim (CTO) and Cy Roe".
fn listed(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = text;
    while let Some(name) = name_at_start(rest) {
        names.push(name);
        rest = rest.get(span_in(rest, name).1..).unwrap_or_default();
        if let Some((_, later)) = rest.strip_prefix(" (").and_then(|note| note.split_once(')')) {
            rest = later;
        }
        let next = rest.past(",|;|·|•|and|&");
        if next.len() == rest.trim_start().len() {
            break;
        }
        rest = next;
    }
    names
}
