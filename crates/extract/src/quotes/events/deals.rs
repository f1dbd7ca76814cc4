//! Who is bought in a deal, and whether an announced one has closed since.

use briefwire_domain::Topic;
use briefwire_text::phrases::{Phrases, Words};
use chrono::NaiveDate;

use crate::draft::{Draft, month};
use crate::firms;
use crate::reading::Corpus;

/// What stands between "acquired" and the name of a company that is bought whole.
const WHOLE: Phrases = "all|of|the|entire|issued|and|outstanding|common|share|shares|stock|\
    capital|equity|interests|100%";
const OWNING: Phrases = "inclusive of|contribution from|completed the acquisition of|\
    closed the acquisition of";

pub(super) fn bought(told: &str) -> Option<String> {
    let rest = told.cut("acquired|acquire|acquisition of|bought|buy")?.1.past(WHOLE);
    // A filing gives the legal name, then the one that people know: Ink and Quill LLC (“Quill”).
    let known = rest.head(80).split_once(" (“").map(|(legal, rest)| (legal, rest.until("”")));
    let known = known.filter(|(legal, known)| {
        legal.is_titled() && known.split(' ').any(|it| legal.contains(it))
    });
    known.map(|(_, known)| known.to_owned()).or_else(|| firms::leading(rest).into_iter().next())
}

/// What was `told` on `day`, with the later words of the company that count the purchase as its own.
pub(super) fn closed_since(
    corpus: &Corpus,
    name: &str,
    day: NaiveDate,
    told: &Draft,
) -> Option<Draft> {
    let (later, words) = corpus.sentences().find(|(later, words)| {
        let is_owned =
            words.text.split_once(name).is_some_and(|(lead, _)| lead.closes_with(OWNING));
        is_owned
            && words.own
            && later.date > Some(day)
            && !words.text.has("expect|will|would|pending")
    })?;
    let (told, when) = (told.claim(), month(later.date?));
    let text = format!("{} By {when}, {name} was part of {}.", told.text, corpus.name());
    let evidence = told.evidence.iter().cloned().chain([later.evidence(words.span)]);
    Some(Draft::citing(Topic::Acquisitions, text, evidence.collect()))
}
