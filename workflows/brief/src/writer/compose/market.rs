//! Market position, strategy and competitors.

use briefwire_domain::{Field, Part, Topic};
use briefwire_writing::compose::Composer;

use super::labelled;

pub fn write(composer: &mut Composer) -> Vec<Option<Part>> {
    let mut profile = composer.fact_base.topic(Topic::CompanyProfile);
    profile.retain(|finding| finding.facts.is_empty());
    let mut position = composer.say_first(profile, 2);
    position
        .extend(composer.tell(&[(Topic::PositioningStatement, 1), (Topic::MessagingThemes, 1)]));
    let strategy = composer.tell(&[(Topic::BusinessStrategy, 3)]);
    let buyers = composer.tell(&[
        (Topic::TargetMarket, 2),
        (Topic::IcpDescription, 1),
        (Topic::CustomerStories, 2),
    ]);
    let route = composer.tell(&[(Topic::GtmMotion, 2), (Topic::MarketingChannels, 1)]);
    let mut rivals = Vec::from_iter(
        composer.roll(Field::Competitor, "Among the competitors named in the sources are"),
    );
    let mut described = composer.fact_base.topic(Topic::Competitors);
    described.retain(|finding| rivals.is_empty() || finding.facts.is_empty());
    rivals.extend(composer.say_first(described, 2));
    vec![
        labelled("Its position.", position),
        labelled("Strategy.", strategy),
        labelled(composer.by_sector("Who buys.", "Whom it serves."), buyers),
        labelled(composer.by_sector("How it sells.", "How it reaches customers."), route),
        labelled("Competition.", rivals),
    ]
}
