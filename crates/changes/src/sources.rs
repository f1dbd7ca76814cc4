//! Pairs each source with its last version, and makes one list of what changed in sources and in facts.

use std::collections::BTreeSet;

use briefwire_domain::{Draft, Format, SourceType};
use briefwire_evidence::Entry;
use briefwire_protocol::{Category, Change, Matter, Movement, Stated};
use briefwire_text::prose::sentences_at;

use crate::facts::place;
use crate::ours::{mentions, note_mention};
use crate::stated::{opening, quoted, shortened};
use crate::{category, jobs, key, news, page, records, risks};

/// A page with more changes has been rewritten, and only its most important are told.
const MOST_OF_A_SOURCE: usize = 25;
/// An article may be found a few days after its date.
const LATE_DAYS: i64 = 7;

/// The last version of a source.
pub struct Earlier {
    pub entry: Entry,
    /// The headings under which it differs at each visit.
    pub rotating: Vec<String>,
}

#[derive(Default)]
pub struct SourceChanges {
    pub changes: Vec<Change>,
    /// The addresses of those that came back as a notice, or nearly empty.
    pub unreadable: Vec<String>,
}

/// None if the new version cannot be compared.
pub fn in_version(
    company: &str,
    old: &Earlier,
    new: &Entry,
    ours: &[String],
) -> Option<Vec<Change>> {
    let both = [&old.entry, new];
    let mut changes = match jobs::in_board(company, both) {
        Some(trend) => trend,
        None if matches!(new.document.format, Format::Json | Format::Yaml) => {
            records::in_records(company, both)
        }
        None => page::in_page(company, both, &old.rotating, ours)?,
    };
    changes.iter_mut().for_each(|it| note_mention(it, ours));
    changes.sort_by_key(Change::rank);
    if let Some(left_out) = changes.len().checked_sub(MOST_OF_A_SOURCE + 1) {
        changes.truncate(MOST_OF_A_SOURCE);
        let summary = format!(
            "{} more changes, of less weight, in “{}”",
            left_out + 1,
            shortened(&new.source.title, 80)
        );
        let rest = Change::new(
            company,
            (Matter::Page, Category::Product),
            summary,
            Some(opening(&old.entry)),
            Some(opening(new)),
        );
        changes.push(Change { material: false, ..rest });
    }
    Some(changes)
}

/// A file whose name differs only in its digits is the same list from another time.
fn is_version_of(old: &Entry, new: &Entry) -> bool {
    let stem = |it: &Entry| it.source.name.replace(char::is_numeric, "");
    place(&old.source) == place(&new.source)
        || new.source.fetched.is_none() && !news::is_article(&new.source) && stem(old) == stem(new)
}

/// `later` are the sources of `new` whose text `old` lacks. `ours` are the reader's own names.
pub fn in_sources(
    [old, new]: [&Draft; 2],
    earlier: &[Earlier],
    later: &[Entry],
    ours: &[String],
) -> SourceChanges {
    use SourceType::*;
    let (company, mut found, mut articles) =
        (&new.target.name, SourceChanges::default(), Vec::new());
    let filings = Vec::from_iter(
        earlier.iter().map(|it| &it.entry).filter(|it| it.source.source_type == Filing),
    );
    for entry in later
        .iter()
        .filter(|it| !it.source.our_company && !it.source.fetched.is_some_and(|it| it.snippet))
    {
        let (source, kind) = (&entry.source, entry.source.source_type);
        let versions = earlier.iter().filter(|it| is_version_of(&it.entry, entry));
        let last = versions
            .max_by_key(|it| (place(&it.entry.source) == place(source), it.entry.source.published));
        let is_recent = source
            .published
            .zip(old.evidence_to)
            .is_none_or(|(own, known)| (known - own).num_days() <= LATE_DAYS);
        let first_read = |matter, category, lead: &str| {
            let summary = format!("{lead}: “{}”", shortened(&source.title, 160));
            Change {
                material: false,
                ..Change::new(company, (matter, category), summary, None, Some(opening(entry)))
            }
        };
        match (kind, last) {
            // Others keep these up, and their facts are compared.
            (Api | Encyclopedia | Community | Reviews | Calculation | Assumption, _) => continue,
            (Filing, _) => {
                found.changes.extend(
                    is_recent.then(|| first_read(Matter::Filing, Category::Finance, "New filing")),
                );
                found.changes.extend(risks::in_filing(&new.target, &filings, entry));
            }
            // What stands around an article changes all the time.
            (News, Some(_)) if source.fetched.is_some() => continue,
            (_, Some(last)) => {
                match in_version(company, last, entry, ours) {
                    Some(changes) => found.changes.extend(changes),
                    None => found.unreadable.push(place(source).to_owned()),
                }
                continue;
            }
            _ if !is_recent => continue,
            _ if news::is_article(source) => articles.push(entry),
            _ => {
                let category =
                    category::of([place(source), &source.title]).unwrap_or(Category::Product);
                found.changes.push(first_read(Matter::Page, category, "Read for the first time"));
            }
        }
        found.changes.extend(mention_in(company, entry, earlier, ours));
    }
    found.changes.extend(news::in_articles(company, &old.sources, &articles));
    found
}

/// A new source's first sentence on the reader, unless an earlier source has it too.
fn mention_in(
    company: &str,
    entry: &Entry,
    earlier: &[Earlier],
    ours: &[String],
) -> Option<Change> {
    let text = &entry.document.text;
    let places = ours.iter().flat_map(|name| text.match_indices(name.as_str()).take(20));
    let mut sentences = places
        .flat_map(|(at, name)| sentences_at(text, briefwire_domain::Span(at, at + name.len())));
    let span = sentences.find(|it| {
        mentions(it.of(text), ours)
            && !earlier.iter().any(|old| old.entry.document.text.contains(it.of(text)))
    })?;
    let summary = format!(
        "“{}” names us: “{}”",
        shortened(&entry.source.title, 80),
        shortened(span.of(text), 200)
    );
    let change = Change::new(
        company,
        (Matter::Wording, Category::Positioning),
        summary,
        None,
        Some(quoted(entry, span)),
    );
    Some(Change { mentions_us: true, ..change })
}

fn words(change: &Change) -> [BTreeSet<String>; 2] {
    let of = |side: &Option<Stated>| side.iter().flat_map(|it| key::of(&it.quote)).collect();
    [of(&change.before), of(&change.after)]
}

/// Whether a change of words says no more than a change of a fact does.
fn is_told_by(own: &Change, fact: &Change) -> bool {
    let ([old, new], [before, after]) = (words(own), words(fact));
    let summary = BTreeSet::from_iter(key::of(&fact.summary));
    let is_said =
        |word: &String| before.contains(word) || after.contains(word) || summary.contains(word);
    fact.material >= own.material
        && fact.movement == own.movement
        && own.matter != Matter::Plan
        && fact
            .after
            .iter()
            .chain(&fact.before)
            .any(|it| own.after.iter().chain(&own.before).any(|own| own.sha256 == it.sha256))
        && old.symmetric_difference(&new).all(is_said)
}

/// Each change once, the most important first.
pub fn merged(mut facts: Vec<Change>, mut of_sources: Vec<Change>, ours: &[String]) -> Vec<Change> {
    // The page tells a renamed plan, or a price that is now on request, from one that came or went.
    facts.retain(|fact| {
        let Some(side) = fact.after.as_ref().or(fact.before.as_ref()) else { return true };
        let names_it = |it: &Change| {
            side.qualifier.as_ref().is_some_and(|plan| it.summary.contains(plan.as_str()))
        };
        let tells_it =
            |it: &Change| matches!(it.matter, Matter::Plan | Matter::Price) && names_it(it);
        fact.matter != Matter::Plan
            || fact.movement == Movement::Changed
            || !of_sources.iter().any(tells_it)
    });
    of_sources.retain(|own| own.mentions_us || !facts.iter().any(|fact| is_told_by(own, fact)));
    facts.extend(of_sources);
    facts.iter_mut().for_each(|it| note_mention(it, ours));
    facts.sort_by_key(Change::rank);
    facts
}
