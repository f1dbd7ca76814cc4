//! Market position, strategy and competitors.

use briefwire_domain::{Field, Part, Topic};

use super::{Page, labelled};

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let mut profile = page.material.topic(Topic::CompanyProfile);
    profile.retain(|finding| finding.facts.is_empty());
    let mut position = page.say_first(profile, 2);
    position.extend(page.tell(&[(Topic::PositioningStatement, 1), (Topic::MessagingThemes, 1)]));
    let strategy = page.tell(&[(Topic::BusinessStrategy, 3)]);
    let buyers = page.tell(&[
        (Topic::TargetMarket, 2),
        (Topic::IcpDescription, 1),
        (Topic::CustomerStories, 2),
    ]);
    let route = page.tell(&[(Topic::GtmMotion, 2), (Topic::MarketingChannels, 1)]);
    let mut rivals = Vec::from_iter(
        page.roll(Field::Competitor, "Among the competitors named in the sources are"),
    );
    let mut described = page.material.topic(Topic::Competitors);
    described.retain(|finding| rivals.is_empty() || finding.facts.is_empty());
    rivals.extend(page.say_first(described, 2));
    vec![
        labelled("Its position.", position),
        labelled("Strategy.", strategy),
        labelled(page.by_sector("Who buys.", "Whom it serves."), buyers),
        labelled(page.by_sector("How it sells.", "How it reaches customers."), route),
        labelled("Competition.", rivals),
    ]
}
