//! A company's own label for its revenue, fit to head a column or open a sentence.

use briefwire_text::wording::capitalised;

use crate::Fact;

const MOST_WORDS: usize = 5;
/// A label with none of these, such as "Total", means nothing away from its table.
const NOUNS: [&str; 6] = ["revenue", "sales", "turnover", "income", "premium", "fee"];

impl Fact {
    /// Such as "Net sales" for "NET SALES (Note 3):". It is "Revenue" where the label will not do.
    pub fn top_line_name(&self) -> String {
        let label = self.label.as_deref().unwrap_or_default();
        let label = label.split(['(', ':']).next().unwrap_or_default().trim().to_lowercase();
        let is_plain = label.chars().all(|c| c.is_ascii_lowercase() || " ,-".contains(c))
            && label.split(' ').all(|word| word.len() < 15)
            && label.split(' ').count() <= MOST_WORDS
            && NOUNS.iter().any(|noun| label.contains(noun));
        if is_plain { capitalised(&label) } else { "Revenue".to_owned() }
    }
}
