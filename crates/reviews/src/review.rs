//! A record as a review, and the tests that it may pass.

use std::borrow::Cow;

use briefwire_domain::{CountTest, Records, ReviewFields};

use crate::records::{self, Record};
use crate::wording;

pub struct Review<'t> {
    /// As written.
    pub product: Option<&'t str>,
    pub likes: Option<&'t str>,
    pub dislikes: Option<&'t str>,
    high_rating: Option<&'t str>,
    incentive: Option<&'t str>,
}

pub fn each<'t>(
    text: &'t str,
    all: &[Records],
    fields: &ReviewFields,
    mut visit: impl FnMut(Review<'t>),
) {
    records::each(text, all, |record| Review::of(record, fields).into_iter().for_each(&mut visit));
}

impl<'t> Review<'t> {
    /// Pros and cons, or else one text whose stars say which it is.
    fn of(record: Record<'_, 't>, fields: &ReviewFields) -> Option<Self> {
        let get = |field: &Option<String>| {
            let field = field.as_deref()?;
            record.iter().find_map(|(name, value)| (*name == field).then_some(*value))
        };
        let (rating, text) = (get(&fields.rating), get(&fields.text));
        let stars = rating.and_then(|rating| rating.parse::<f64>().ok());
        let has = |least, most| stars.is_some_and(|stars| (least..=most).contains(&stars));
        let (likes, dislikes) = (get(&fields.likes), get(&fields.dislikes));
        likes.or(dislikes).or(text.filter(|_| has(0.0, 5.0)))?;
        let is_yes =
            |mark: &&str| ["true", "yes", "1"].iter().any(|it| mark.eq_ignore_ascii_case(it));
        Some(Self {
            product: get(&fields.product),
            likes: likes.or(text.filter(|_| has(4.0, 5.0))),
            dislikes: dislikes.or(text.filter(|_| has(0.0, 2.0))),
            high_rating: rating.filter(|_| has(4.0, 5.0)),
            incentive: get(&fields.incentive).filter(is_yes),
        })
    }

    /// With JSON's escapes undone.
    pub fn product_name(&self) -> Option<Cow<'t, str>> {
        let written = self.product?;
        let unescaped =
            written.contains('\\').then(|| serde_json::from_str(&format!("\"{written}\"")));
        Some(unescaped.and_then(Result::ok).map_or(written.into(), Cow::Owned))
    }

    /// The words by which it passes, if it does.
    pub fn passes(&self, test: &CountTest) -> Option<&'t str> {
        match test {
            CountTest::Likes(phrase) => wording::sentence_with(self.likes?, phrase),
            CountTest::Dislikes(phrase) => wording::sentence_with(self.dislikes?, phrase),
            CountTest::RatedHighly => self.high_rating,
            CountTest::Incentivised => self.incentive,
        }
    }
}
