//! What customers and observers say.

use briefwire_evidence::names_target;
use briefwire_schemas::{ClaimId, Detail, Finding, Part, Sentence, Theme, Topic};

use super::{Page, fact, inference};
use crate::material::Material;
use crate::wording::list;

const MOST_THEMES: usize = 3;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let material = page.material;
    let mut customers = Vec::new();
    for (topic, verb) in [(Topic::PositiveThemes, "praise"), (Topic::NegativeThemes, "criticise")] {
        match counts(&themes(material, topic), verb) {
            Some(sentence) => customers.push(page.cover(sentence)),
            None => customers.extend(page.tell(&[(topic, 2)])),
        }
    }
    customers.extend(page.tell(&[(Topic::OverallSentiment, 2), (Topic::NpsSignals, 1)]));
    customers.extend(scope(material));

    let coverage = page.tell(&[
        (Topic::AnalystMentions, 1),
        (Topic::PressSentiment, 2),
        (Topic::NotableCoverage, 1),
        (Topic::CommunityMentions, 2),
    ]);
    let is_raised = material.topic(Topic::RedFlags).iter().any(|f| page.said.contains(&f.claim.id));
    let mut flags = page.tell(&[(Topic::RedFlags, 2)]);
    flags.extend(
        is_raised.then(|| {
            Sentence::note("The one that bears on us is under the strategic implications.")
        }),
    );
    vec![
        page.paragraph(balance(material), "What customers say.", customers),
        page.paragraph(None, "What others say.", coverage),
        page.paragraph(None, "Red flags.", flags),
    ]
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
            "With reviewers, {product} wins on {} and loses on {}.",
            praise.name, complaint.name
        )
    };
    (product == &complaint.product).then(|| inference(text, vec![liked, disliked]))
}
