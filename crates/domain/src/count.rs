//! A count of reviews, with the rule by which a program can count again.

use crate::{Span, Theme, records};

records! {
    /// It counts in the source that its claim quotes.
    pub struct Count {
        /// Where the reviews stand, in order.
        pub records: Vec<Records>,
        pub fields: ReviewFields,
        pub product: String,
        /// Whether the reviews that name no product count too.
        pub includes_unnamed: bool,
        pub test: CountTest,
        /// The product's reviews that pass the test.
        pub matches: usize,
        /// All of the product's reviews.
        pub total: usize,
    }

    /// A stretch of a source's text that holds records.
    #[derive(Copy)]
    #[serde(tag = "layout", rename_all = "snake_case")]
    pub enum Records {
        /// Each line past the header is one. The header's last line names the fields.
        Table { span: Span, header_rows: usize },
        /// Each object is one, at any depth.
        Json { span: Span },
        /// Each run of keys at one indentation is one.
        Yaml { span: Span },
    }

    /// The column or key, as the source names it, that holds each part of a review.
    #[derive(Default)]
    pub struct ReviewFields {
        pub product: Option<String>,
        pub likes: Option<String>,
        pub dislikes: Option<String>,
        /// It stands for `likes` with a rating of 4 to 5, and for `dislikes` with one of 0 to 2.
        pub text: Option<String>,
        pub rating: Option<String>,
        pub incentive: Option<String>,
    }

    #[serde(rename_all = "snake_case")]
    pub enum CountTest {
        /// A clause of what the reviewer likes has these words.
        Likes(String),
        Dislikes(String),
        /// 4 or more out of 5.
        RatedHighly,
        Incentivised,
    }
}

impl Records {
    pub fn span(self) -> Span {
        let (Self::Table { span, .. } | Self::Json { span } | Self::Yaml { span }) = self;
        span
    }
}

impl CountTest {
    /// What the reviews that pass it do.
    fn wording(&self) -> String {
        match self {
            Self::Likes(phrase) => format!("mention “{phrase}” in what they like"),
            Self::Dislikes(phrase) => format!("mention “{phrase}” in what they dislike"),
            Self::RatedHighly => "rate it highly".to_owned(),
            Self::Incentivised => "are marked as incentivised".to_owned(),
        }
    }
}

impl Count {
    /// The text of its claim.
    pub fn statement(&self) -> String {
        let Self { product, test, matches, total, .. } = self;
        format!("Of {total} reviews of {product}, {matches} {}.", test.wording())
    }

    pub fn theme(&self) -> Theme {
        let name = match &self.test {
            CountTest::Likes(phrase) | CountTest::Dislikes(phrase) => phrase.clone(),
            test => test.wording(),
        };
        Theme { name, product: self.product.clone(), mentions: self.matches, reviews: self.total }
    }
}
