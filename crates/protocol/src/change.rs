//! What differs between two results on one company.

use briefwire_domain::{FactValue, Field, records, scales};
use chrono::NaiveDate;

use crate::RunId;

scales! {
    Matter { Price, Plan, Officer, Figure, Funding, RedFlag }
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
    }

    /// A fact or a red flag, with the words that it rests on.
    pub struct Stated {
        /// `statement` for a red flag.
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
