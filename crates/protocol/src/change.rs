//! What differs between two results on one company.

use std::collections::BTreeMap;

use briefwire_domain::{FactValue, Field, records, scales, word};
use chrono::{DateTime, NaiveDate, Utc};

use crate::RunId;

scales! {
    Matter { Price, Plan, Officer, Figure, Funding, RedFlag, Wording, Logo, Page, Filing, RiskFactor, Jobs, News }
    /// In the order in which a digest has them.
    Category { Pricing, Positioning, Product, Customers, People, Finance, Risk, Hiring }
    /// What a reader has said of a kind of change.
    Mark { Noise, Important }
    Movement { Changed, Added, Removed }
}

records! {
    /// The result of `briefwire diff`, and the message on `briefwire.change.<run>`.
    pub struct Changes {
        pub before: RunId,
        pub after: RunId,
        /// The material ones first.
        pub changes: Vec<Change>,
        /// Earlier statements whose source the later run did not read. They may still hold.
        pub unconfirmed: Vec<Stated>,
        /// The companies that only one of the two has.
        pub not_compared: Vec<String>,
        /// Sources that came back as a notice or nearly empty, and so were not compared.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub unreadable: Vec<String>,
        /// When the watchlist found them.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub found_at: Option<DateTime<Utc>>,
    }

    pub struct Change {
        pub company: String,
        pub matter: Matter,
        pub movement: Movement,
        pub material: bool,
        /// Such as "Enterprise: $150 → $165 per user per month".
        pub summary: String,
        pub before: Option<Stated>,
        pub after: Option<Stated>,
        /// Null only in what an earlier release stored.
        #[serde(default)]
        pub category: Option<Category>,
        /// The page and the heading that it stands under.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub place: Option<String>,
        /// Whether it names the reader's own firm or one of its products.
        #[serde(default)]
        pub mentions_us: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub mark: Option<Mark>,
        /// A model's words, which a judge has passed. The later run's brief has their citations.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub why: Option<String>,
    }

    /// A fact, a red flag or a passage, with the words that it rests on.
    pub struct Stated {
        /// `statement` for a red flag or a passage.
        pub field: Field,
        pub qualifier: Option<String>,
        pub value: FactValue,
        pub unit: Option<String>,
        pub period: Option<String>,
        /// When it was true, or else published.
        pub date: Option<NaiveDate>,
        pub quote: String,
        /// Its address, or else its name.
        pub source: String,
        /// Of the source's text.
        pub sha256: String,
    }
}

impl Changes {
    pub fn material(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.material)
    }
}

impl Change {
    /// A material one. One side at least is given.
    pub fn new(
        company: &str,
        (matter, category): (Matter, Category),
        summary: String,
        before: Option<Stated>,
        after: Option<Stated>,
    ) -> Self {
        let movement = match (&before, &after) {
            (Some(_), Some(_)) => Movement::Changed,
            (Some(_), None) => Movement::Removed,
            (None, _) => Movement::Added,
        };
        let (company, category, (place, mentions_us, mark, why)) =
            (company.to_owned(), Some(category), Default::default());
        Self {
            company,
            matter,
            movement,
            material: true,
            summary,
            before,
            after,
            category,
            place,
            mentions_us,
            mark,
            why,
        }
    }

    /// A mark on one change holds for all of its kind.
    pub fn kind(&self) -> String {
        let fact = self.after.as_ref().or(self.before.as_ref()).map(|it| word(&it.field));
        let place = self.place.clone().or(fact).unwrap_or_default();
        format!("{} {} {place}", word(&self.matter), word(&self.category))
    }

    pub fn follow(&mut self, marks: &BTreeMap<String, Mark>) {
        self.mark = marks.get(&self.kind()).copied();
        self.material =
            self.mentions_us || self.mark.map_or(self.material, |it| it == Mark::Important);
    }

    /// The most important is the least.
    pub fn rank(&self) -> impl Ord + use<> {
        let is_important = self.mark == Some(Mark::Important);
        (
            !self.mentions_us,
            !is_important,
            !self.material,
            self.category,
            self.matter,
            self.movement,
        )
    }

    /// A line for each side, with its quote and source.
    pub fn quotes(&self) -> Vec<String> {
        const LONGEST: usize = 300;
        let line = |(label, side): (&str, &Option<Stated>)| {
            let Stated { quote, source, date, .. } = side.as_ref()?;
            let quote = briefwire_domain::markdown::one_line(quote);
            let cut = if quote.chars().count() > LONGEST { "…" } else { "" };
            let date = date.map(|date| format!(", {date}")).unwrap_or_default();
            Some(format!(
                "{label}: “{}{cut}” ({source}{date})",
                String::from_iter(quote.chars().take(LONGEST))
            ))
        };
        [("Before", &self.before), ("After", &self.after)].into_iter().filter_map(line).collect()
    }
}
