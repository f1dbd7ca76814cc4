//! What customers and observers say.

use briefwire_evidence::names_target;
use briefwire_schemas::{ClaimId, Detail, Finding, Part, Sentence, Theme, Topic};

use super::{Page, fact, inference};
use crate::material::Material;
use crate::wording::list;

const MOST_THEMES: usize = 3;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let material = page.material;
    let (mut counted, mut quoted) = (Vec::new(), Vec::new());
    for (topic, verb) in [(Topic::PositiveThemes, "praise"), (Topic::NegativeThemes, "criticise")] {
        match counts(&themes(material, topic), verb) {
            Some(sentence) => counted.push(page.cover(sentence)),
            None => quoted.extend(page.tell(&[(topic, 2)])),
        }
    }
    let overall = page.tell(&[(Topic::OverallSentiment, 2), (Topic::NpsSignals, 1)]);
    let mut customers = joined(overall, ", and");
    let mut counted = joined(counted, ", while");
    if let (Some(before), Some(next)) = (customers.last(), counted.first_mut())
        && let Some(rest) = of_same_reviews(before, next)
    {
        next.text = format!("In the same reviews, {rest}");
    }
    customers.extend(counted.into_iter().chain(quoted));
    customers.extend(scope(material));

    let coverage = page.tell(&[
        (Topic::AnalystMentions, 1),
        (Topic::PressSentiment, 2),
        (Topic::NotableCoverage, 1),
        (Topic::CommunityMentions, 2),
    ]);
    let flags = page.tell(&[(Topic::RedFlags, 2)]);
    vec![
        page.paragraph(balance(material), "What customers say.", customers),
        page.paragraph(None, "What others say.", coverage),
        page.paragraph(None, "Red flags.", flags),
    ]
}

/// What a count says after its opening, if the sentence before counts the same reviews.
fn of_same_reviews<'s>(before: &Sentence, next: &'s Sentence) -> Option<&'s str> {
    let (opening, rest) = next.text.split_once(", ")?;
    let is_same = before.text.split_once(", ").is_some_and(|(same, _)| same == opening);
    (is_same && opening.starts_with("Of ")).then_some(rest)
}

/// Counts of the same reviews as one sentence.
fn joined(mut sentences: Vec<Sentence>, link: &str) -> Vec<Sentence> {
    sentences.dedup_by(|next, first| {
        let Some(rest) = of_same_reviews(first, next) else { return false };
        first.text = format!("{}{link} {rest}", first.text.trim_end_matches('.'));
        first.claims.append(&mut next.claims);
        true
    });
    sentences
}

pub fn theme(finding: &Finding) -> Option<&Theme> {
    match &finding.detail {
        Some(Detail::Theme(theme)) => Some(theme),
        _ => None,
    }
}

/// The most frequent themes of one product's reviews.
fn themes<'a>(material: &Material<'a>, topic: Topic) -> Vec<(&'a Theme, ClaimId)> {
    let findings = material.topic(topic).into_iter();
    let mut themes: Vec<_> =
        findings.filter_map(|f| Some((theme(f)?, f.claim.id.clone()))).collect();
    let reviewed = themes.first().map(|(theme, _)| (&theme.product, theme.reviews));
    themes.retain(|(theme, _)| Some((&theme.product, theme.reviews)) == reviewed);
    themes.sort_by_key(|(theme, _)| std::cmp::Reverse(theme.mentions));
    themes.truncate(MOST_THEMES);
    themes
}

fn counts(themes: &[(&Theme, ClaimId)], verb: &str) -> Option<Sentence> {
    let (first, _) = themes.first()?;
    let counts: Vec<_> =
        themes.iter().map(|(t, _)| format!("{} {verb} {}", t.mentions, t.name)).collect();
    let text = format!("Of {} reviews of {}, {}.", first.reviews, first.product, list(&counts));
    Some(fact(text, themes.iter().map(|(_, id)| id.clone()).collect()))
}

/// Reviews of a side product must not pass for the company's reputation.
fn scope(material: &Material) -> Option<Sentence> {
    let all = [Topic::PositiveThemes, Topic::NegativeThemes].map(|topic| material.topic(topic));
    let mut products = all.iter().flatten().filter_map(|finding| Some(&theme(finding)?.product));
    let product = products.next()?;
    let is_whole = product.eq_ignore_ascii_case(material.name());
    (!is_whole && products.all(|other| other == product))
        .then(|| Sentence::note(format!("These reviews cover {product} only.")))
}

/// Whether a reviewed product is the company's main one, or one that the reader's profile names.
pub fn concerns_us(theme: &Theme, material: &Material) -> bool {
    material.profile.is_none()
        || names_target(material.target, &theme.product)
        || material.target.product_name.as_ref() == Some(&theme.product)
        || material.ours().iter().any(|finding| finding.claim.text.contains(&theme.product))
}

fn balance(material: &Material) -> Option<Sentence> {
    let top = |topic| themes(material, topic).into_iter().next();
    let ((praise, liked), (complaint, disliked)) =
        (top(Topic::PositiveThemes)?, top(Topic::NegativeThemes)?);
    let product = &praise.product;
    let text = if praise.name == complaint.name {
        format!("Reviewers of {product} are divided on {}.", praise.name)
    } else {
        format!(
            "Reviewers like {product} most for {} and least for {}.",
            praise.name, complaint.name
        )
    };
    (product == &complaint.product).then(|| inference(text, vec![liked, disliked]))
}
