//! What is worth another search: the fields that are still empty, and what a model asks for.

use briefwire_domain::{Area, Field, SourceType, Topic};
use briefwire_evidence::Library;
use briefwire_runtime::{TaskError, blocking};

use crate::analysts::area_findings::AreaFindings;
use crate::analysts::search::Search;

const MAX_PROPOSED_WORDS: usize = 8;

/// Makes the searches that are left, and gives their queries if the record has gained sources.
pub async fn search(
    search: &mut Search<'_>,
    record: &mut AreaFindings,
    proposed: &[String],
) -> Result<Vec<String>, TaskError> {
    let made = search.asked.len();
    if !search.can_search() || !search.follow_up(queries(record, proposed)).await? {
        return Ok(Vec::new());
    }
    let (library, mut wider) = (search.library(), record.clone());
    *record = blocking(move || {
        wider.widen(library);
        wider
    })
    .await?;
    Ok(search.asked.iter().skip(made).cloned().collect())
}

/// The most wanted first. A model's proposals and the empty fields take turns.
fn queries(record: &AreaFindings, proposed: &[String]) -> Vec<String> {
    let proposed = proposed.iter().map(|words| safe_to_send(words, &record.library));
    let proposed = proposed.filter(|words| !words.is_empty()).enumerate();
    let missing = missing(record).into_iter().map(str::to_owned).enumerate();
    let mut turns: Vec<(usize, String)> = proposed.chain(missing).collect();
    turns.sort_by_key(|(turn, _)| *turn);
    let name = &record.library.target().name;
    turns.into_iter().map(|(_, words)| format!("{name} {words}")).collect()
}

fn missing(record: &AreaFindings) -> Vec<&'static str> {
    let none = |topic| record.about(topic).next().is_none();
    let lacks = |field| !record.states(field);
    let is_listed = record.library.target().ticker.is_some();
    let wants: &[(bool, &'static str)] = match record.area {
        Area::Product => &[
            (lacks(Field::Price), "how much does it cost price list"),
            (none(Topic::KeyFeatures), "what it does main features"),
            (none(Topic::ProductGaps), "drawbacks pros and cons"),
        ],
        Area::Market => &[
            (none(Topic::Competitors), "main rivals versus"),
            (lacks(Field::Founded), "company profile founded headquarters"),
            (none(Topic::CustomerStories), "customer story why we chose"),
        ],
        Area::Financial => &[
            (is_listed && !record.has_source(SourceType::Transcript), "earnings call transcript"),
            (!record.has_results(), "annual revenue ARR"),
            (!is_listed && lacks(Field::TotalFunding), "total funding raised"),
            (!is_listed && lacks(Field::Valuation), "valued at latest round"),
            (lacks(Field::Employees), "number of employees"),
        ],
        Area::Team => &[
            (lacks(Field::Ceo), "CEO chief executive"),
            (lacks(Field::Founder), "founders founded by"),
            (lacks(Field::Cfo), "CFO chief financial officer"),
            (none(Topic::HiringFocusAreas), "careers open positions"),
        ],
        Area::Sentiment => &[
            (none(Topic::PositiveThemes) && none(Topic::NegativeThemes), "G2 Capterra rating"),
            (none(Topic::CommunityMentions), "Reddit forum experience"),
            (none(Topic::NotableCoverage), "latest news"),
        ],
    };
    wants.iter().filter(|(is_missing, _)| *is_missing).map(|(_, words)| *words).collect()
}

/// A query leaves the machine, and a page can steer what a model proposes. So it keeps a few plain
/// words: no operator or address, and nothing that only the user's confidential documents hold.
fn safe_to_send(proposal: &str, library: &Library) -> String {
    let texts = |confidential: bool| -> Vec<String> {
        let entries = library.entries().iter();
        let chosen =
            entries.filter(|e| (e.source.source_type == SourceType::Internal) == confidential);
        chosen.map(|entry| entry.document.text.to_lowercase()).collect()
    };
    let confidential = texts(true);
    let public = if confidential.is_empty() { Vec::new() } else { texts(false) };
    let name = library.target().name.to_lowercase();
    let is_safe = |word: &&str| {
        let word = word.to_lowercase();
        let is_in = |texts: &[String]| texts.iter().any(|text| text.contains(&word));
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|c| c.is_alphanumeric() || c == '-')
            && !name.split(' ').any(|part| part == word)
            && (!is_in(&confidential) || is_in(&public))
    };
    let words = proposal.split_whitespace().map(|word| word.trim_matches(['"', ',', '?', '.']));
    words.filter(is_safe).take(MAX_PROPOSED_WORDS).collect::<Vec<_>>().join(" ")
}
