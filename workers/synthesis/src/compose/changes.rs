//! What changed lately: deals, forecasts, launches and appointments.

use briefwire_schemas::{Claim, Part, Sentence, Topic};

use super::{Page, voice};

/// The most consequential kind of news first.
const NEWS: [Topic; 5] = [
    Topic::Acquisitions,
    Topic::FundingRounds,
    Topic::Guidance,
    Topic::RoadmapSignals,
    Topic::RecentKeyHires,
];
const MOST: usize = 3;

/// The one change that the summary tells.
pub fn foremost<'a>(page: &Page<'_, 'a>) -> Option<&'a Claim> {
    NEWS.into_iter().find_map(|topic| dated(page, topic))
}

pub fn write(page: &mut Page) -> Option<Part> {
    let mut sentences = Vec::new();
    for topic in NEWS {
        if sentences.len() < MOST {
            sentences.extend(dated(page, topic).map(|claim| page.say(claim)));
        }
    }
    voice::vary(&mut sentences, page.material.name());
    let lead = (!sentences.is_empty()).then(|| Sentence::note("What changed lately.").strong())?;
    Some(Part::paragraph([lead].into_iter().chain(sentences).collect()))
}

/// What has no date cannot be called recent, and a topic gives the first page one item.
fn dated<'a>(page: &Page<'_, 'a>, topic: Topic) -> Option<&'a Claim> {
    let mut findings = page.material.recent(topic);
    if findings.iter().any(|finding| page.said.contains(&finding.claim.id)) {
        return None;
    }
    findings.retain(|finding| page.material.year_of(&finding.claim).is_some());
    page.first_new(findings)
}
