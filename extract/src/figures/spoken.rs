//! Figures in sentences and infoboxes. Only a sentence that shows both its scope and its period counts.

use briefwire_schemas::{ContextRole, Field, SourceType};
use briefwire_text::period::{self, Period};

use super::{Figure, Witness};
use crate::money::first_amount;
use crate::pattern::pattern;
use crate::reading::{Corpus, Reading, Sentence};
use crate::{dates, records};

const MEASURE: &str = concat!(
    r"(?P<measure>revenues?|net sales|turnover|net income|net earnings",
    r"|net profit|net loss|operating income|operating loss",
    r"|operating cash flow|cash flow from operations)"
);
/// Words that say when, and narrow nothing else.
const WHEN: &str = concat!(
    r"(?:(?:for|in|during|of|the|this|our|its|a|full|fiscal|financial|year",
    r"|years?|quarter|quarterly|annual|first|second|third|fourth|Q[1-4]",
    r"|FY ?'?\d*|20\d\d|\d\d|total|net|consolidated|enterprise|company|GAAP",
    r"|record|overall|ended|ending|<MONTH>)[ ,-]+)"
);

pub(super) fn figures(corpus: &Corpus, document: &Reading) -> Vec<Figure> {
    if document.kind == SourceType::Filing
        || (document.kind == SourceType::Transcript && !document.own)
    {
        return Vec::new();
    }
    let reported = dates::reported(document.text).filter(|_| document.own && !document.is_site());
    let mut figures: Vec<Figure> = Vec::new();
    for sentence in &document.sentences {
        if !pattern!(
            r"(?i)revenue|net (?:sales|income|earnings|profit|loss)|operating",
            r"|operations|turnover"
        )
        .is_match(sentence.text)
            || (document.own && !sentence.own)
        {
            continue;
        }
        let Some((measure, amount, words)) = statement(corpus, document, sentence) else {
            continue;
        };
        let Some((period, by_title)) =
            period_of(&words, reported.map(|(year, quarter, _)| (year, quarter)))
        else {
            continue;
        };
        let Some((value, currency)) = first_amount(amount).filter(|(value, _)| *value >= 10_000.0)
        else {
            continue;
        };
        let measure = measure.to_lowercase();
        let context = reported.filter(|_| by_title).map(|(.., span)| (ContextRole::Period, span));
        figures.push(Figure {
            field: field(&measure),
            period,
            value: if measure.contains("loss") { -value } else { value },
            currency,
            witness: if sentence.own { Witness::Management } else { Witness::Outsider },
            end: None,
            evidence: document.evidence_with(sentence.span, context.as_slice()),
            speaker: sentence.speaker.map(str::to_owned),
        });
    }
    // A speaker who has moved on to a segment says "revenue" too, but never a larger one.
    figures.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
    let mut seen = std::collections::BTreeSet::new();
    figures.retain(|figure| seen.insert((figure.field, dates::order(&figure.period))));
    figures
}

fn field(measure: &str) -> Field {
    match measure {
        _ if measure.contains("cash") => Field::OperatingCashFlow,
        _ if measure.contains("operating") => Field::OperatingIncome,
        "revenue" | "revenues" | "net sales" | "turnover" => Field::Revenue,
        _ => Field::NetIncome,
    }
}

/// The measure, the amount, and the words around them that say when.
fn statement<'a>(
    corpus: &Corpus,
    document: &Reading,
    sentence: &Sentence<'a>,
) -> Option<(&'a str, &'a str, String)> {
    let text = sentence.text;
    if pattern!(
        r"(?i)\b(?:expect\w*|guidance|forecast\w*|target\w*|project\w*|will",
        r"|would|could|run[ -]rate|recurring|segment|division|months|half)\b"
    )
    .is_match(text)
    {
        return None;
    }
    const GREW: &str = concat!(
        r"(?:was|were|of|totaled|totalled|reached|came in at|(?:grew|rose",
        r"|increased|decreased|declined|fell|was up|was down)(?: by)?",
        r"(?: [\d.]+%)?(?: year[ -]over[ -]year)? to) (?:a record ",
        r"|approximately |about )?"
    );
    const TOLD: &str = concat!(
        r"(?P<subject>[^,]{2,60}?) (?:today )?(?:delivered|had|reported",
        r"|generated|posted|achieved|recorded|made|earned) "
    );
    const TAIL: &str = r"(?P<after>[ ,]*";
    let forms = [
        pattern!(
            r"(?i)^(?:Q[1-4]|This|It) was an?(?:other)? [a-z ]{0,30}(?:quarter",
            r"|year),? with ",
            WHEN,
            "*",
            MEASURE,
            " of (?P<amount><MONEY>)",
            TAIL,
            ")"
        ),
        pattern!(
            "(?i)^(?:(?P<subject>[^,]{2,40}?)['’]s )?",
            WHEN,
            "*",
            MEASURE,
            " ",
            WHEN,
            "*",
            GREW,
            "(?P<amount><MONEY>)",
            TAIL,
            WHEN,
            r"*(?:20\d\d|quarter|year|Q[1-4])?)"
        ),
        pattern!(
            "(?i)^",
            WHEN,
            "*",
            TOLD,
            WHEN,
            "*",
            MEASURE,
            " ",
            WHEN,
            "*of (?P<amount><MONEY>)",
            TAIL,
            WHEN,
            r"*(?:20\d\d|quarter|year|Q[1-4])?)"
        ),
        pattern!(
            "(?i)^",
            WHEN,
            "*",
            TOLD,
            "(?P<amount><MONEY>) (?:in|of) (?:total )?",
            MEASURE,
            TAIL,
            WHEN,
            r"*(?:20\d\d|quarter|year|Q[1-4])?)"
        ),
    ];
    let parts = forms.iter().find_map(|form| form.captures(text))?;
    let is_ours = match parts.name("subject") {
        Some(subject) => corpus.is_subject(document, sentence, subject.as_str()),
        None => sentence.own,
    };
    let whole = parts.get_match();
    let (amount, after) = (parts.name("amount")?, parts.name("after")?.as_str());
    // "… of revenue from Acme Cloud" and "… in the Americas" narrow the scope.
    let narrowed = pattern!(r"^ ?(?:from|[A-Z])").is_match(text.get(whole.end()..)?);
    let words = format!("{} {after}", text.get(..amount.start())?);
    (is_ours && !narrowed).then_some((parts.name("measure")?.as_str(), amount.as_str(), words))
}

/// The period, and whether it took the document's title to settle it.
fn period_of(words: &str, reported: Option<(i32, u8)>) -> Option<(Period, bool)> {
    let says_quarter = pattern!(r"(?i)quarter|\bQ[1-4]\b").is_match(words);
    let named = period::find(words).into_iter().find_map(|(period, _)| match period {
        Period::Quarter(..) => Some(period),
        Period::FiscalYear(year) | Period::Year(year) if !says_quarter => {
            Some(Period::FiscalYear(year))
        }
        _ => None,
    });
    if let Some(period) = named {
        return Some((period, false));
    }
    let (year, quarter) = reported?;
    let says_year = pattern!(r"(?i)\b(?:(?:full|fiscal|the)[ -]year|annual)\b").is_match(words);
    let says_total =
        pattern!(r"(?i)\b(?:total|consolidated|enterprise|net income|net loss|cash flow)\b")
            .is_match(words);
    if says_quarter || (says_total && !says_year && quarter < 4) {
        dates::quarter(words)
            .is_none_or(|named| named == quarter)
            .then_some((Period::Quarter(year, quarter), true))
    } else {
        (says_year && quarter == 4).then_some((Period::FiscalYear(year), true))
    }
}

/// "Revenue | US$2.1 billion (2023)" in an infobox or profile.
pub(super) fn labelled(corpus: &Corpus) -> Vec<Figure> {
    let figure = |found: records::Labelled| {
        let field = match found.item.key.as_str() {
            "revenue" => Field::Revenue,
            "netincome" => Field::NetIncome,
            _ => return None,
        };
        let (value, currency) = first_amount(&found.item.value)?;
        let year = pattern!(r"\((?:FY ?)?(20\d\d)\)")
            .captures(&found.item.value)?
            .get(1)?
            .as_str()
            .parse()
            .ok()?;
        let negative = pattern!(r"[−–-] ?(?:US)?[$€£]|[$€£] ?[−–-]").is_match(&found.item.value);
        Some(Figure {
            field,
            period: Period::FiscalYear(year),
            value: if negative { -value.abs() } else { value },
            currency,
            witness: Witness::Outsider,
            end: None,
            evidence: found.evidence(),
            speaker: None,
        })
    };
    records::labelled(corpus).into_iter().filter_map(figure).collect()
}
