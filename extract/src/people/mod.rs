//! Officers and directors, each as of the newest source that names them.

mod background;
mod hiring;
mod mentions;
mod sentences;

use std::collections::BTreeSet;

use briefwire_schemas::{Detail, Field, Officer, SourceType, Topic};

use crate::draft::{Draft, Value, as_of, list};
use crate::names::surname;
use crate::pattern::pattern;
use crate::reading::Corpus;
use mentions::Mention;

pub(crate) use hiring::drafts as hiring;

const EXECUTIVES_SHOWN: usize = 7;
/// An officer whom no source has named for this many days before the newest may have left.
const MAX_LAG: i64 = 450;

pub(crate) fn drafts(corpus: &Corpus) -> Vec<Draft> {
    let mut all = mentions::all(corpus);
    // A dated source outranks an undated one, whose age is only a guess.
    all.sort_by_key(|mention| std::cmp::Reverse(mention.date));
    let mut drafts = Vec::new();
    let mut named = BTreeSet::new();
    let mut titles = BTreeSet::new();
    for field in [Field::Ceo, Field::Cfo] {
        let mut holders: Vec<&Mention> =
            all.iter().filter(|mention| office(&mention.title) == Some(field)).collect();
        if holders.iter().any(|mention| !mention.is_weak) {
            holders.retain(|mention| !mention.is_weak);
        }
        // Two hold an office at once only if they share it.
        let first = holders.first().copied();
        holders.retain(|mention| {
            first.is_none_or(|first| {
                first.date != mention.date
                    || first.name == mention.name
                    || [first, mention].iter().all(|m| is_shared(&m.title))
            })
        });
        let newest = holders.first().and_then(|mention| mention.date);
        let mut seen = BTreeSet::new();
        let distinct = holders.into_iter().filter(|mention| {
            (mention.date.is_some() || newest.is_none()) && seen.insert(surname(&mention.name))
        });
        for mention in distinct.take(2) {
            named.insert(surname(&mention.name));
            titles.extend(offices(&mention.title));
            drafts.extend(officer(corpus, mention, field, mention.date == newest));
        }
    }
    let executives = || {
        all.iter()
            .filter(|mention| !mention.is_weak && office(&mention.title) == Some(Field::Executive))
    };
    let newest = executives().find_map(|mention| mention.date);
    let is_recent = |mention: &&Mention| {
        newest.is_none_or(|newest| {
            mention.date.is_some_and(|date| (newest - date).num_days() <= MAX_LAG)
        })
    };
    let others = executives().filter(is_recent).filter(|mention| {
        !mention.document.superseded
            && named.insert(surname(&mention.name))
            && offices(&mention.title).into_iter().all(|office| titles.insert(office))
    });
    drafts.extend(
        others
            .take(EXECUTIVES_SHOWN)
            .flat_map(|mention| officer(corpus, mention, Field::Executive, true)),
    );
    drafts.extend(board(corpus, &all));
    drafts
}

fn is_shared(title: &str) -> bool {
    pattern!(r"(?i)\bco-?(?:ceo|chief)").is_match(title)
}

/// The first person whose title says so.
pub(crate) fn founder_by_title(
    corpus: &Corpus,
) -> Option<(Vec<String>, briefwire_schemas::Evidence)> {
    // In a parent's filing, "Co-Founder and CTO, Acme" may have founded the parent.
    let founder =
        mentions::all(corpus).into_iter().find(|Mention { title, document, .. }| {
            title.contains("ounder") && (document.own || document.kind != SourceType::Filing)
        })?;
    Some((vec![founder.name.clone()], founder.evidence()))
}

/// The offices in a title that have one holder at a time, spelled alike.
fn offices(title: &str) -> Vec<String> {
    let spelled = title
        .replace("COO", "Chief Operating")
        .replace("CTO", "Chief Technology")
        .replace("CMO", "Chief Marketing");
    pattern!(r"Chief [A-Za-z]+")
        .find_iter(&spelled)
        .map(|office| office.as_str().to_lowercase())
        .collect()
}

/// The field that a title belongs under; none for a past office or one below the top team.
fn office(title: &str) -> Option<Field> {
    if pattern!(
        r"(?i)\b(?:former|retired|emeritus|deputy|assistant|investor relations",
        r"|accounting|controller)\b"
    )
    .is_match(title)
    {
        return None;
    }
    // "CEO, Acme Cloud" and "CFO of the retail arm" run a part of the company.
    const WHOLE: &str = concat!(
        r"(?:$| ?\(| (?:and|&) |[,;/] ?(?i:and |Director|President|Chair",
        r"|Treasurer|Secretary|Co-?[Ff]ounder|Founder|Executive Vice|Chief))"
    );
    if pattern!(
        r"(?:^|[,&/] ?|\b(?:and|[Ii]nterim|[Aa]cting|Group|[Ff]ounder|President) |[Cc]o-)",
        r"(?i:chief executive(?: officer)?|CEO)",
        WHOLE
    )
    .is_match(title)
        && !pattern!(r"(?i)vice president|\b[ES]VP").is_match(title)
    {
        Some(Field::Ceo)
    } else if pattern!(
        r"(?i:^|[,&/–-] ?|\b(?:and|interim|acting|group|president|[es]?vp) )",
        r"(?i:chief (?:[a-z]+ (?:and|&) )?financ(?:e|ial)(?: (?:and",
        r"|&) [a-z]+)? officer|\bCFO)",
        WHOLE
    )
    .is_match(title)
    {
        Some(Field::Cfo)
    } else {
        pattern!(r"(?i)\bchief\b|\bC[A-Z]O\b|president|general counsel|\b[ES]VP\b")
            .is_match(title)
            .then_some(Field::Executive)
    }
}

/// The office, and the officer's background where a filing gives it.
fn officer(corpus: &Corpus, mention: &Mention, field: Field, is_newest: bool) -> Vec<Draft> {
    let Mention { name, title, date, .. } = mention;
    let (verb, comma) =
        if is_newest { ("is", if date.is_some() { "," } else { "" }) } else { ("was", "") };
    let text = format!("{name} {verb} {}’s {title}{comma}{}.", corpus.name(), as_of(*date));
    let fact = Value::text(field, name).period(mention.period());
    let background = is_newest.then(|| background::of(corpus, name)).flatten();
    let detail = Officer {
        name: name.clone(),
        title: title.clone(),
        prior_roles: background.iter().filter_map(|found| found.role.clone()).collect(),
        notable_background: None,
    };
    let mut evidence = vec![mention.evidence()];
    evidence.extend(
        background.iter().filter(|found| found.role.is_some()).map(|found| found.evidence.clone()),
    );
    let office = Draft::citing(Topic::CSuite, text, evidence)
        .fact(if field == Field::Executive { fact.qualifier(title) } else { fact })
        .detail(Detail::Officer(detail))
        .dated(*date);
    let career = background.map(|found| {
        Draft::citing(
            Topic::LeadershipBackgrounds,
            found.sentence,
            vec![found.evidence, mention.evidence()],
        )
    });
    [office].into_iter().chain(career).collect()
}

/// The directors of the newest source that lists several.
fn board(corpus: &Corpus, all: &[Mention]) -> Option<Draft> {
    let directors: Vec<&Mention> = all
        .iter()
        .filter(|mention| {
            pattern!(
                r"^(?:Lead |Independent |Non-[Ee]xecutive )*Director$|^(?:Chair\w*)",
                r"(?: of the Board)?(?: and Director)?$"
            )
            .is_match(&mention.title)
        })
        .collect();
    let in_a_list = |first: &&&Mention| {
        directors.iter().filter(|other| std::ptr::eq(other.document, first.document)).count() > 1
    };
    let first = directors.iter().find(in_a_list)?;
    let mut seen = BTreeSet::new();
    let listed: Vec<&&Mention> = directors
        .iter()
        .filter(|mention| {
            std::ptr::eq(mention.document, first.document) && seen.insert(&mention.name)
        })
        .take(13)
        .collect();
    let names: Vec<&String> = listed.iter().map(|mention| &mention.name).collect();
    let text = format!("{}’s board{} included {}.", corpus.name(), as_of(first.date), list(&names));
    let evidence = listed.iter().map(|mention| mention.evidence()).collect();
    let facts = names.iter().map(|name| Value::text(Field::Director, name).period(first.period()));
    Some(Draft::citing(Topic::BoardMembers, text, evidence).facts(facts).dated(first.date))
}
