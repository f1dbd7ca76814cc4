//! The risks that the company names, and what customers and observers say.

use briefwire_domain::{Detail, Part, Sentence, Topic};
use briefwire_writing::compose::Composer;
use briefwire_writing::fact_base::FactBase;

use super::labelled;

pub fn write(composer: &mut Composer) -> Vec<Option<Part>> {
    let risks = composer.tell(&[(Topic::RiskFactors, 4)]);
    let flags = composer.tell(&[(Topic::RedFlags, 2)]);
    let mut customers = composer.tell(&[(Topic::OverallSentiment, 2), (Topic::NpsSignals, 1)]);
    for topic in [Topic::PositiveThemes, Topic::NegativeThemes] {
        // Counts differ by a word or two, so none is taken for a repeat of another.
        let themes = composer.fact_base.topic(topic).into_iter().take(3);
        customers.extend(themes.map(|finding| composer.say(&finding.claim)));
    }
    join_counts(&mut customers);
    customers.extend(scope(composer.fact_base));
    let coverage = composer.tell(&[
        (Topic::AnalystMentions, 1),
        (Topic::PressSentiment, 2),
        (Topic::NotableCoverage, 1),
        (Topic::CommunityMentions, 2),
    ]);
    vec![
        labelled("Risks that it names.", risks),
        labelled("Incidents and disputes.", flags),
        labelled("What customers say.", customers),
        labelled("What others say.", coverage),
    ]
}

/// Counts of the same reviews become one sentence: "Of 19 reviews of Acme, 4 …; 7 …."
fn join_counts(sentences: &mut Vec<Sentence>) {
    sentences.dedup_by(|next, first| {
        let Some((opening, rest)) = next.text.split_once(", ") else { return false };
        let is_same = opening.starts_with("Of ") && first.text.starts_with(&format!("{opening}, "));
        if is_same {
            first.text = format!("{}; {rest}", first.text.trim_end_matches('.'));
            first.claims.append(&mut next.claims);
        }
        is_same
    });
}

/// Reviews of a side product must not pass for the company's reputation.
fn scope(fact_base: &FactBase) -> Option<Sentence> {
    let all = [Topic::PositiveThemes, Topic::NegativeThemes].map(|topic| fact_base.topic(topic));
    let mut products = all.iter().flatten().filter_map(|finding| match &finding.detail {
        Some(Detail::Theme(theme)) => Some(&theme.product),
        _ => None,
    });
    let product = products.next()?;
    let is_whole = product.eq_ignore_ascii_case(fact_base.name());
    (!is_whole && products.all(|other| other == product))
        .then(|| Sentence::note(format!("These reviews cover {product} only.")))
}
