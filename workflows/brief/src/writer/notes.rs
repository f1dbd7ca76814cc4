//! What code adds to either writer's prose: dates, contested claims, gaps and the scale.

use briefwire_domain::{
    Claim, ClaimId, Conflict, Field, Paragraph, Part, Resolution, SectionId, Sentence,
    SentenceKind, Topic,
};
use briefwire_text::period;
use briefwire_text::prose::has_word;
use briefwire_writing::appendix::closes_section;
use briefwire_writing::compose::{ALSO, restate};
use briefwire_writing::fact_base::{FactBase, month_and_year};
use briefwire_writing::wording::{SEARCHED, UNKNOWN, UNRATED, stopped};
use chrono::{Datelike, NaiveDate};

const CONTESTED: &str = "Contested — requires validation.";
const GAPS_IN_A_SECTION: usize = 3;
const REPORT_MONTHS: i64 = 15;

/// Topics and fields whose statements hold for a time only.
const CHANGING_TOPICS: [Topic; 9] = [
    Topic::CSuite,
    Topic::BoardMembers,
    Topic::RecentKeyHires,
    Topic::HeadcountEstimate,
    Topic::EmployeeCountTrend,
    Topic::HiringFocusAreas,
    Topic::PricingTiers,
    Topic::TotalRaised,
    Topic::LastValuation,
];
const CHANGING_FIELDS: [Field; 3] = [Field::Customers, Field::Users, Field::Arr];

/// Dates what is old or may change, unless it gives its date itself.
pub fn date(paragraph: &mut Paragraph, fact_base: &FactBase) {
    date_old(paragraph, fact_base);
    let sentences = std::mem::take(&mut paragraph.sentences);
    let notes: Vec<_> = sentences.iter().map(|sentence| as_of(sentence, fact_base)).collect();
    for (at, (sentence, note)) in sentences.into_iter().zip(&notes).enumerate() {
        paragraph.sentences.push(sentence);
        paragraph.sentences.extend(note.clone().filter(|_| notes.get(at + 1) != Some(note)));
    }
}

fn as_of(sentence: &Sentence, fact_base: &FactBase) -> Option<Sentence> {
    let cited =
        fact_base.ledger.findings.iter().filter(|it| sentence.claims.contains(&it.claim.id));
    let changing = cited.filter(|finding| {
        CHANGING_TOPICS.contains(&finding.claim.topic)
            || finding.facts.iter().any(|fact| CHANGING_FIELDS.contains(&fact.field))
    });
    // A claim that gives its own period is not of the day that its source was published.
    let changing = changing.filter(|finding| {
        period::find(&finding.claim.text).is_empty() || finding.claim.as_of.is_some()
    });
    let date = changing.map(|finding| fact_base.date(&finding.claim)).max()?;
    let needs_it = sentence.kind == SentenceKind::Fact
        && !sentence.text.starts_with(ALSO)
        && !has_word(&sentence.text, "undated")
        && period::find(&sentence.text).is_empty()
        && old_date(sentence, fact_base).is_none();
    needs_it.then(|| match date {
        Some(date) => Sentence::note(format!("(As of {}.)", month_and_year(date))),
        None => Sentence::note("(Undated.)"),
    })
}

/// Follows each run of old statements with its date.
fn date_old(paragraph: &mut Paragraph, fact_base: &FactBase) {
    let sentences = std::mem::take(&mut paragraph.sentences);
    // A sentence that names its year dates those that follow it from the same time.
    let mut named = None;
    let undated = |sentence: &Sentence| {
        let date = old_date(sentence, fact_base);
        if date.is_some_and(|date| names_year(sentence, date)) {
            named = date;
        }
        date.filter(|_| date != named)
    };
    let dates: Vec<_> = sentences.iter().map(undated).collect();
    let mut run = 0;
    for (at, (sentence, date)) in sentences.into_iter().zip(&dates).enumerate() {
        paragraph.sentences.push(sentence);
        let Some(date) = date else { continue };
        run += 1;
        if dates.get(at + 1) != Some(&Some(*date)) {
            let subject = if run == 1 { "That dates" } else { "Those points date" };
            let note = format!("({subject} from {}.)", with_age(*date, fact_base));
            paragraph.sentences.push(Sentence::note(note));
            run = 0;
        }
    }
}

fn with_age(date: NaiveDate, fact_base: &FactBase) -> String {
    let age = match fact_base.months_old(date) {
        months @ ..36 => format!("{months} months"),
        months => format!("{} years", months / 12),
    };
    format!("{}, {age} before the newest source", month_and_year(date))
}

/// Whether a newer yearly report than the one behind this claim should exist by now.
pub fn is_dated(claim: &Claim, fact_base: &FactBase) -> bool {
    !claim.id.has_letter(ClaimId::PROFILE)
        && fact_base.date(claim).is_some_and(|date| fact_base.months_old(date) > REPORT_MONTHS)
}

/// Says so if most of a section is dated. A statement is as new as the newest claim that it cites.
pub fn age(parts: &[Part], fact_base: &FactBase) -> Option<Sentence> {
    let newest = |sentence: &Sentence| {
        let claims = sentence.claims.iter().filter_map(|id| fact_base.claim(id));
        claims.max_by_key(|claim| fact_base.date(claim))
    };
    // A table dates its own rows.
    let prose = parts.iter().filter(|part| !matches!(part, Part::Table { .. }));
    let statements = prose.flat_map(Part::sentences);
    let claims: Vec<_> = statements.filter_map(newest).collect();
    let dated: Vec<_> = claims.iter().filter(|claim| is_dated(claim, fact_base)).collect();
    let date = dated.iter().filter_map(|claim| fact_base.date(claim)).max()?;
    let note =
        || format!("Most of the evidence here is no newer than {}.", with_age(date, fact_base));
    (dated.len() * 2 > claims.len()).then(|| Sentence::note(note()))
}

fn old_date(sentence: &Sentence, fact_base: &FactBase) -> Option<NaiveDate> {
    let claims: Vec<_> = sentence.claims.iter().filter_map(|id| fact_base.claim(id)).collect();
    if sentence.kind == SentenceKind::Inference || !claims.iter().all(|c| fact_base.is_old(c)) {
        return None;
    }
    claims.iter().filter_map(|claim| fact_base.date(claim)).max()
}

fn names_year(sentence: &Sentence, date: NaiveDate) -> bool {
    let periods = period::find(&sentence.text);
    periods.iter().any(|(period, _)| period.year() <= date.year() + 1)
}

/// A paragraph for each contested point of a section, with every side of it.
pub fn contested(section: SectionId, fact_base: &FactBase) -> Vec<Part> {
    let sides = |conflict: &Conflict| -> Vec<&Claim> {
        conflict.claims.iter().filter_map(|id| fact_base.claim(id)).collect()
    };
    let side = |claim: &Claim| {
        let source = fact_base.sources_of(claim).first().map(|source| source.source_type.label());
        let label = source.map(|label| Sentence::note(format!("From the {label}:")));
        label.into_iter().chain([restate(claim)])
    };
    let conflicts = fact_base.ledger.conflicts.iter();
    conflicts
        .filter(|conflict| conflict.resolution == Resolution::Contested)
        .map(sides)
        .filter(|claims| claims.first().is_some_and(|claim| claim.section == section))
        .map(|claims| {
            let lead = Sentence::note(CONTESTED).strong();
            Part::paragraph([lead].into_iter().chain(claims.into_iter().flat_map(side)).collect())
        })
        .collect()
}

/// The note that ends a section.
pub fn closing(
    section: SectionId,
    is_empty: bool,
    age: Option<Sentence>,
    fact_base: &FactBase,
) -> Option<Part> {
    let name = fact_base.name();
    let (lead, mut notes) = match section {
        SectionId::ExecutiveSummary | SectionId::Appendix => return None,
        SectionId::Implications if fact_base.profile.is_none() => {
            let note = format!(
                "No profile of our company was given, so these hold for any rival of {name}. \
                 A profile would sharpen them to our own products and prices."
            );
            ("Limits.", if is_empty { Vec::new() } else { vec![note] })
        }
        _ => {
            let gaps = fact_base.ledger.gaps.iter().filter(|gap| gap.section == section);
            let (searched, mut notes): (Vec<_>, Vec<_>) =
                gaps.map(|gap| stopped(&gap.reason)).partition(|note| note.starts_with(SEARCHED));
            if notes.len() > GAPS_IN_A_SECTION {
                notes.truncate(GAPS_IN_A_SECTION);
                notes.push("The appendix lists the other gaps.".to_owned());
            }
            if !notes.is_empty() {
                notes.extend(searched);
            }
            (if notes.is_empty() && !is_empty { "Limits." } else { UNKNOWN }, notes)
        }
    };
    if is_empty && notes.is_empty() {
        notes.push("The sources gave too little to write this section.".to_owned());
    }
    notes.extend(age.map(|age| age.text));
    let lead = (!notes.is_empty()).then(|| Sentence::note(lead).strong())?;
    Some(Part::paragraph([lead].into_iter().chain(notes.into_iter().map(Sentence::note)).collect()))
}

/// The end of an evidence-only section. The first page has said what was not found, and its age.
pub fn short_closing(section: SectionId, is_empty: bool, fact_base: &FactBase) -> Option<Part> {
    let gaps =
        fact_base.ledger.gaps.iter().filter(|it| it.section == section && closes_section(it));
    let mut notes: Vec<_> = gaps.map(|gap| Sentence::note(stopped(&gap.reason))).collect();
    if is_empty {
        let subject = match section {
            SectionId::Product => "its business",
            SectionId::Market => "its market",
            SectionId::Financial => "its finances",
            SectionId::Team => "its people",
            _ => "its risks or reputation",
        };
        let further = fact_base.claims.iter().any(|claim| claim.section == section);
        let further = if further { " further" } else { "" };
        notes.insert(0, Sentence::note(format!("Nothing{further} was found on {subject}.")));
    } else if !notes.is_empty() {
        notes.insert(0, Sentence::note("Limits.").strong());
    }
    (!notes.is_empty()).then(|| Part::paragraph(notes))
}

/// How to read a model's verdict.
pub fn scale() -> Sentence {
    Sentence::note(
        "Threat is rated low, moderate or high: low needs no response, moderate needs one within \
         the planning year, and high needs a decision now.",
    )
}

/// What stands in place of a verdict.
pub fn unrated() -> Sentence {
    Sentence::note(format!(
        "{UNRATED} This summary is evidence-only: it gives figures and quotations."
    ))
}
