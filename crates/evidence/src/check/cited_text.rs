//! A text with the passages that it rests on, as a judge is to see it.

use briefwire_domain::markdown::{one_line, support};
use briefwire_domain::{
    Assertion, CELL_SEPARATOR, Claim, ClaimId, ClaimKind, Evidence, Fact, FactValue, Finding,
    JudgeVerdict, Sentence, Source, Span, Standard, Statement, Target, Topic, quote_digest, spoken,
    text_digest, word,
};
use briefwire_text::prose::{line_around, sentences, sentences_at, within};
use chrono::Month;

use super::{Checker, Stored, Unclear, is_data, verbatim};
use crate::speaker;

/// A longer neighbour of a quote is a matter of its own.
const NEIGHBOUR_BYTES: usize = 260;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct CitedText {
    pub standard: Standard,
    /// With whatever gives it its meaning, such as a cell's row and column.
    pub shown: String,
    /// The texts that a verdict on it covers.
    pub texts: Vec<String>,
    pub passages: Vec<Excerpt>,
    /// A digest of each quote in them.
    pub evidence: Vec<String>,
}

/// Source text, or a result that code has checked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Excerpt {
    /// The kind, date and title of its source.
    pub origin: String,
    /// Headings, table header, scale and speaker.
    pub context: String,
    pub text: String,
}

impl CitedText {
    /// A name, heading, question or search that rests on no passage.
    pub fn label(text: &str) -> Self {
        let (passages, evidence) = Default::default();
        Self {
            standard: Standard::Label,
            shown: text.to_owned(),
            texts: vec![text.to_owned()],
            passages,
            evidence,
        }
    }

    pub fn verdict(&self, model: &str, assertions: Vec<Assertion>) -> JudgeVerdict {
        JudgeVerdict {
            model: model.to_owned(),
            standard: self.standard,
            texts: self.texts.iter().map(|text| text_digest(text)).collect(),
            evidence: self.evidence.clone(),
            assertions,
        }
    }

    /// Adds what is printed beside the text, and so is judged with it.
    fn with(mut self, name: &str, values: Vec<String>) -> Self {
        if !values.is_empty() {
            self.shown += &format!(" [{name}: {}]", values.join("; "));
        }
        self
    }
}

impl Checker<'_> {
    /// What a judge must know of the run, a line each. `claims` may hold the run's question.
    pub fn background(&self, claims: &[Claim]) -> Vec<String> {
        let companies = match self.members.as_slice() {
            [] => vec![self.target],
            members => members.iter().map(|it| &it.target).collect(),
        };
        let question = claims.iter().find(|claim| claim.topic == Topic::Request);
        let question = question.map(|it| format!("The reader asked: {}", it.text));
        companies.into_iter().map(describe).chain(question).collect()
    }

    /// `text` with the passages around these quotes.
    pub fn quoting<'e>(
        &self,
        text: &str,
        standard: Standard,
        quotes: impl IntoIterator<Item = &'e Evidence>,
    ) -> CitedText {
        let mut cited = CitedText { standard, ..CitedText::label(text) };
        for quote in quotes {
            let Some(stored) = self.sources.get(&quote.source) else { continue };
            cited.passages.push(self.excerpt(quote, stored));
            cited.evidence.push(quote_digest(quote));
        }
        cited.passages.sort();
        cited.passages.dedup();
        cited.evidence.sort();
        cited.evidence.dedup();
        cited
    }

    /// `text` with the sources of the claims `ids`. The words of a claim are no evidence, unless code
    /// counted them.
    pub fn citing(
        &self,
        text: &str,
        standard: Standard,
        ids: &[ClaimId],
        claims: &[Claim],
    ) -> CitedText {
        self.resting_on(text, standard, &support(ids, claims))
    }

    fn resting_on(&self, text: &str, standard: Standard, claims: &[&Claim]) -> CitedText {
        let quoted = claims.iter().filter(|claim| claim.count.is_none());
        let mut cited = self.quoting(text, standard, quoted.flat_map(|claim| &claim.evidence));
        for claim in claims {
            let formulas = claim.calculation.iter().flat_map(|it| &it.formulas);
            let results = formulas
                .filter_map(|it| Some(format!("{it} = {:.4}", super::arithmetic::evaluate(it)?.0)));
            let lines = claim.count.iter().map(|count| count.statement()).chain(results);
            let origin = "worked out by a program";
            cited.passages.extend(lines.map(|text| Excerpt {
                origin: origin.into(),
                context: String::new(),
                text,
            }));
        }
        let calculations = claims.iter().filter_map(|claim| claim.calculation.as_ref());
        cited.with("assuming", calculations.flat_map(|it| it.assumptions.clone()).collect())
    }

    pub fn cited_sentence(&self, sentence: &Sentence, claims: &[Claim]) -> CitedText {
        self.citing(&sentence.text, Standard::of(sentence.kind), &sentence.claims, claims)
    }

    /// None for one that only points at claims.
    pub fn cited_statement(&self, statement: &Statement, claims: &[Claim]) -> Option<CitedText> {
        let filled =
            Vec::from_iter(statement.texts.iter().filter(|(_, text)| !text.trim().is_empty()));
        let shown = match filled.as_slice() {
            [] => return None,
            [("text" | "reason", text)] => (*text).to_owned(),
            _ => Vec::from_iter(
                filled.iter().map(|(name, text)| format!("({}) {text}", spoken(name))),
            )
            .join(" "),
        };
        let cited = self.citing(&shown, Standard::of(statement.kind), statement.claims, claims);
        Some(CitedText {
            texts: filled.iter().map(|(_, text)| (*text).to_owned()).collect(),
            ..cited
        })
    }

    /// A claim with its facts and detail. `claims` has those that it is based on.
    pub fn cited_finding(
        &self,
        Finding { claim, facts, detail }: &Finding,
        claims: &[Claim],
    ) -> CitedText {
        let standard =
            if claim.kind == ClaimKind::Fact { Standard::Fact } else { Standard::Judgement };
        let bases = [claim].into_iter().chain(support(&claim.based_on, claims));
        // The text of a figure that code read says all that its fact does.
        let facts = facts.iter().filter(|_| claim.figure.is_none()).map(in_words);
        let detail = detail.iter().flat_map(briefwire_domain::Detail::fields);
        let is_named = |speaker: &&String| {
            !claim.evidence.iter().flat_map(|it| &it.context).any(|it| it.quote.contains(*speaker))
        };
        self.resting_on(&claim.text, standard, &Vec::from_iter(bases))
            .with("filed as", facts.chain(detail).collect())
            .with("said by", claim.speaker.iter().filter(is_named).cloned().collect())
    }

    /// Whether code vouches for all that its own finding says: it is a count, or a quotation.
    pub fn needs_no_judge(&self, Finding { claim, facts, detail }: &Finding) -> bool {
        let is_quotation = facts.is_empty() && detail.is_none() && claim.is_quoted_by(&claim.text);
        is_quotation
            || claim.count.is_some()
            || Unclear::is_said_by(claim)
            || verbatim::form_of(claim.topic).is_some()
    }

    fn excerpt(&self, quote: &Evidence, Stored { source, text, .. }: &Stored) -> Excerpt {
        let span = if is_data(quote) { quote.span } else { with_neighbours(text, quote.span) };
        let mut parts = Vec::from_iter(quote.context.iter().filter(|part| !span.holds(part.span)));
        parts.sort_by_key(|part| part.span);
        parts.dedup_by(|later, earlier| earlier.span.holds(later.span));
        let mut context = Vec::from_iter(parts.iter().map(|part| one_line(&part.quote)));
        let speaker = speaker::of_quote(quote, source, text, None);
        context.extend(
            speaker
                .filter(|it| !context.iter().any(|part| part.contains(it)))
                .map(|it| format!("said by {it}")),
        );
        Excerpt {
            origin: self.origin(source),
            context: context.join(" / "),
            text: span.of(text).to_owned(),
        }
    }

    fn origin(&self, source: &Source) -> String {
        let kind = if source.our_company {
            "the reader's own profile"
        } else {
            source.source_type.label()
        };
        let date = source.published.map_or("undated".to_owned(), |date| date.to_string());
        let readers =
            self.members.iter().filter(|it| it.sources.contains(&source.id) && !source.our_company);
        let readers =
            String::from_iter(readers.map(|it| format!(", gathered on {}", it.target.name)));
        format!("{kind}, {date}{readers}: {}", String::from_iter(source.title.chars().take(100)))
    }
}

fn describe(target: &Target) -> String {
    let aliases = Vec::from_iter(
        target.aliases.iter().take(2).chain(&target.product_name).map(|it| format!(", also {it}")),
    );
    let month = target.fiscal_year_end_month.and_then(|it| Month::try_from(it as u8).ok());
    let named = if target.names_fiscal_year_by_start { "starts" } else { "ends" };
    let year = month.map(|it| {
        format!(
            " Its fiscal year ends in {}, and is named for the year in which it {named}.",
            it.name()
        )
    });
    format!("The company: {}{}.{}", target.name, aliases.concat(), year.unwrap_or_default())
}

fn in_words(fact: &Fact) -> String {
    let value = match &fact.value {
        FactValue::Number(number) => number.to_string(),
        FactValue::Text(text) => text.clone(),
    };
    let qualifier = fact.qualifier.as_ref().map(|it| format!("({it})"));
    let parts = [
        Some(word(&fact.field).replace('_', " ")),
        qualifier,
        Some(value),
        fact.full_unit(),
        fact.period.clone(),
        fact.basis.clone(),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" ")
}

/// The whole sentences or rows of `span`, with the sentence on each side in the same paragraph.
fn with_neighbours(text: &str, span: Span) -> Span {
    let own = sentences_at(text, span);
    let Some((first, last)) = own.first().zip(own.last()) else { return span };
    let whole = Span(first.0.min(span.0), last.1.max(span.1));
    if whole.of(text).contains(CELL_SEPARATOR) {
        return whole;
    }
    let line = line_around(text, whole, NEIGHBOUR_BYTES + 2);
    let side = |side: Span| {
        Vec::from_iter(sentences(side.of(text)).into_iter().map(|it| within(side, it)))
    };
    let is_short = |it: &Span| it.len() <= NEIGHBOUR_BYTES;
    let start = side(Span(line.0, whole.0)).last().copied().filter(is_short).unwrap_or(whole).0;
    Span(start, side(Span(whole.1, line.1)).first().copied().filter(is_short).unwrap_or(whole).1)
}
