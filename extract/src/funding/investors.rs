//! Who has invested in the company.

use std::collections::BTreeSet;

use briefwire_schemas::{Field, Topic};
use briefwire_text::period::Period;

use super::Clause;
use crate::draft::{Draft, Value, list};
use crate::phrases::{Phrases, Words};
use crate::reading::Corpus;
use crate::records::Labelled;
use crate::{firms, stated};

const LISTS_SHOWN: usize = 3;
const NAMES_IN_A_LIST: usize = 8;

const CUES: Phrases = "led by|backed by|joined by|participation from|participation by|\
    participation of|funding from|round from|financing from|investment from|from the likes of|\
    investors|backers";
const FILLERS: Phrases = "include|including|such as|like|are|existing|new|investors|investor";
const FUNDS: Phrases = "capital|ventures|partners|fund|vc|investments|equity";

/// Investors' names, and the clause that gives them.
pub(super) type Named<'c> = (Vec<String>, Clause<'c>);

pub(super) fn in_clause<'c>(clause: &Clause<'c>) -> Named<'c> {
    let text = clause.text;
    let is_funding = text.has("raised|raises|funding|round|series|investors|backers");
    let amounts = stated::amounts(text, None);
    let givers = amounts.iter().filter_map(|amount| amount.after.after("from"));
    let cued = text.places(CUES).map(|cue| text.around(cue).1);
    let lists = givers.chain(cued).map(|rest| firms::leading(rest.past(FILLERS)));
    // "Backed by" alone may be said of a guarantee or a technology.
    let lists = lists.filter(|names| is_funding || names.iter().any(|n| n.closes_with(FUNDS)));
    (lists.flatten().collect(), clause.clone())
}

/// The funds that a post welcomes, where the company announces a `round` in it.
pub(super) fn welcomed<'c>(round: &Clause<'c>) -> Vec<Named<'c>> {
    let document = round.document;
    let named = document.sentences.iter().filter(|s| s.own).filter_map(|sentence| {
        let (_, rest) = sentence.text.cut("welcome|welcoming")?;
        let mut names = firms::leading(rest);
        names.retain(|name| name.closes_with(FUNDS));
        Some((names, Clause { evidence: document.evidence(sentence.span), ..round.clone() }))
    });
    named.collect()
}

pub(super) fn labelled<'c>(value: &'c Labelled) -> Option<Named<'c>> {
    let keys = ["investors", "selectinvestors", "keyinvestors", "leadinvestors", "topinvestors"];
    let names = value.item.value.split([',', ';']).map(|name| name.trim().to_owned());
    let names = names.filter(|name| (2..50).contains(&name.len()));
    let (document, period) = (value.document, value.date.map(Period::Date));
    value.is(&keys).then(|| {
        (names.collect(), Clause { document, text: "", period, evidence: value.evidence() })
    })
}

/// A claim for each list that adds a name.
pub(super) fn drafts(corpus: &Corpus, lists: Vec<Named>) -> Vec<Draft> {
    let mut seen = BTreeSet::new();
    let draft = |(mut names, clause): Named| {
        names.retain(|name| !corpus.names(name) && seen.insert(name.to_lowercase()));
        names.truncate(NAMES_IN_A_LIST);
        let (name, when) = (corpus.name(), stated::when(clause.period));
        let text = format!("{name}’s investors include {}{when}.", list(&names));
        let facts = names.iter().map(|name| Value::text(Field::Investor, name));
        let draft = Draft::new(Topic::KeyInvestors, text, clause.evidence).facts(facts);
        (!names.is_empty()).then(|| draft.dated(clause.period.and_then(stated::day)))
    };
    lists.into_iter().filter_map(draft).take(LISTS_SHOWN).collect()
}
