//! A finding before it has an id, and the small pieces of wording that all topics share.

use briefwire_domain::{
    Claim, ClaimId, Count, Detail, Evidence, Fact, FactScope, FactValue, Field, Figure, Finding,
    Topic,
};
use briefwire_text::period::Period;
pub(crate) use briefwire_text::wording::{capitalised, list};
use chrono::NaiveDate;

#[derive(Debug, Clone)]
pub(crate) struct Draft(Finding);

/// The parts of a [`Fact`] that an extractor knows.
#[derive(Debug, Clone)]
pub(crate) struct Value(Fact);

/// A name, and where it is given.
pub(crate) type Named = (String, Evidence);

fn unnumbered() -> ClaimId {
    ClaimId::new(ClaimId::WRITER, 0)
}

impl Value {
    pub fn number(field: Field, number: f64) -> Self {
        Self(Fact::new(field, FactValue::Number(number), unnumbered()))
    }

    pub fn money(field: Field, amount: f64, unit: &str) -> Self {
        Self(Self::number(field, amount).0.with_unit(unit))
    }

    pub fn text(field: Field, text: &str) -> Self {
        Self(Fact::new(field, FactValue::Text(text.to_owned()), unnumbered()))
    }

    pub fn qualifier(mut self, qualifier: impl Into<String>) -> Self {
        self.0.qualifier = Some(qualifier.into());
        self
    }

    pub fn scope(mut self, scope: FactScope) -> Self {
        self.0.scope = Some(scope);
        self
    }

    pub fn period(mut self, period: Option<impl ToString>) -> Self {
        self.0.period = period.map(|period| period.to_string());
        self
    }

    pub fn basis(mut self, basis: &str) -> Self {
        self.0.basis = Some(basis.to_owned());
        self
    }
}

impl Draft {
    pub fn new(topic: Topic, text: impl Into<String>, evidence: Evidence) -> Self {
        Self::citing(topic, text, vec![evidence])
    }

    pub fn citing(topic: Topic, text: impl Into<String>, evidence: Vec<Evidence>) -> Self {
        let claim = Claim::fact(unnumbered(), topic, text, evidence);
        Self(Finding { claim, facts: Vec::new(), detail: None })
    }

    /// A claim that gives `names`, each with a fact and the words that give it.
    pub fn naming(topic: Topic, text: String, field: Field, names: &[Named]) -> Self {
        let mut evidence: Vec<Evidence> = names.iter().map(|(_, quote)| quote.clone()).collect();
        evidence.sort_by_key(|quote| quote.span);
        evidence.dedup();
        let facts = names.iter().map(|(name, _)| Value::text(field, name));
        Self::citing(topic, text, evidence).facts(facts)
    }

    pub fn fact(self, value: Value) -> Self {
        self.facts([value])
    }

    pub fn facts(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.0.facts.extend(values.into_iter().map(|value| value.0));
        self
    }

    pub fn figure(mut self, figure: Figure) -> Self {
        self.0.facts.push(figure.fact(unnumbered()));
        self.0.claim.figure = Some(Box::new(figure));
        self
    }

    pub fn count(mut self, count: Count) -> Self {
        self.0.detail = Some(Detail::Theme(count.theme()));
        self.0.claim.count = Some(Box::new(count));
        self
    }

    pub fn detail(mut self, detail: Detail) -> Self {
        self.0.detail = Some(detail);
        self
    }

    pub fn dated(mut self, date: Option<NaiveDate>) -> Self {
        self.0.claim.as_of = date;
        self
    }

    pub fn speaker(mut self, speaker: Option<&str>) -> Self {
        self.0.claim.speaker = speaker.map(str::to_owned);
        self
    }

    /// Whether it is about the target, and the claim check would let it stand.
    pub fn is_admitted(&self, library: &briefwire_evidence::Library) -> bool {
        let checker = library.checker();
        self.is_about_target(&checker) && checker.finding(&self.0, &[]).is_ok()
    }

    pub fn is_about_target(&self, checker: &briefwire_evidence::Checker) -> bool {
        checker.is_about_target(&self.0)
    }

    pub fn claim(&self) -> &Claim {
        &self.0.claim
    }
}

/// Gives ids in order, leaving out a draft that repeats an earlier one's words.
pub(crate) fn number(drafts: Vec<Draft>, letter: char) -> Vec<Finding> {
    let mut seen = std::collections::BTreeSet::new();
    let number = |(Draft(mut finding), n)| {
        finding.claim.id = ClaimId::new(letter, n);
        finding.facts.iter_mut().for_each(|fact| fact.claim = finding.claim.id.clone());
        finding
    };
    let drafts = drafts.into_iter().filter(|draft| seen.insert(draft.claim().text.clone()));
    drafts.zip(1..).map(number).collect()
}

pub(crate) fn list_names(names: &[Named]) -> String {
    list(&names.iter().map(|(name, _)| name).collect::<Vec<_>>())
}

/// "March 2025".
pub(crate) fn month(date: NaiveDate) -> String {
    date.format("%B %Y").to_string()
}

/// " as of March 2025", or words that say that the source has no date.
pub(crate) fn as_of(date: Option<NaiveDate>) -> String {
    crate::stated::when(date.map(Period::Date))
}

/// One line with single spaces, and without footnote marks such as `[12]`.
pub(crate) fn tidy(text: &str) -> String {
    let text = briefwire_text::pattern!(r"\[(?:[0-9]{{1,3}}|[a-z]|citation needed|update)\]|[®™]")
        .replace_all(text, "");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// "PORT ELLEN" becomes "Port Ellen"; words with a small letter stay as they are.
pub(crate) fn title_case(text: &str) -> String {
    if text.chars().any(char::is_lowercase) {
        return text.to_owned();
    }
    let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric());
    words.map(|word| capitalised(&word.to_lowercase())).collect()
}
