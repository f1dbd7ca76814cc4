//! Market position and route to market.

use briefwire_schemas::{Field, Part, Sentence, Topic};

use super::voice::AMBITIONS;
use super::{Page, cited, inference};
use crate::wording::{has_word, list};

/// Words that show a channel, and its name.
const CHANNELS: [(&str, &str); 3] = [
    ("direct directly", "direct sales"),
    ("partner partners distributors resellers dealers", "partners"),
    ("stores", "stores"),
];

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let mut position = Vec::new();
    for field in [Field::Founded, Field::Headquarters] {
        position.extend(page.material.current(field).and_then(|f| page.say_if_new(&f.claim)));
    }
    if position.is_empty() {
        position = page.tell(&[(Topic::CompanyProfile, 2)]);
    }
    let pitches = [Topic::PositioningStatement, Topic::MessagingThemes];
    let pitches = pitches.into_iter().flat_map(|topic| page.material.topic(topic));
    let pitch = page.first_new(pitches.filter(|f| !has_word(&f.claim.text, AMBITIONS)).collect());
    position.extend(pitch.map(|claim| page.say(claim)));

    let buyers = page.tell(&[
        (Topic::TargetMarket, 2),
        (Topic::IcpDescription, 1),
        (Topic::CustomerStories, 2),
    ]);
    let mut route = page.tell(&[(Topic::GtmMotion, 2)]);
    let channels = channels(&route);
    route.extend(page.tell(&[(Topic::MarketingChannels, 1)]));
    let rivals = match page.roll(Field::Competitor, "Its named competitors include") {
        Some(sentence) => vec![sentence],
        None => page.tell(&[(Topic::Competitors, 2)]),
    };
    vec![
        page.paragraph(None, "Its position.", position),
        page.paragraph(None, "Who buys.", buyers),
        page.paragraph(channels, "How it sells.", route),
        page.paragraph(None, "Who it competes with.", rivals),
    ]
}

fn channels(route: &[Sentence]) -> Option<Sentence> {
    let shows = |signs| {
        route.iter().any(|s| has_word(&s.text, signs) && !has_word(&s.text, "no not without"))
    };
    let used: Vec<_> = CHANNELS.iter().filter(|(signs, _)| shows(signs)).map(|c| c.1).collect();
    let text = format!("Its route to market includes {}.", list(&used));
    (!used.is_empty()).then(|| inference(text, cited(route)))
}
