//! Further searches, for the fields that are still empty. Their words are code's own.

use briefwire_domain::{Area, Field, SourceType, Topic};
use briefwire_runtime::{TaskError, blocking};

use crate::analysts::area_findings::AreaFindings;
use crate::analysts::search::Search;

/// Makes the searches that are left. False if the record gains no source.
pub async fn search(search: &mut Search<'_>, record: &mut AreaFindings) -> Result<bool, TaskError> {
    let name = &record.library.target().name;
    let queries = missing(record).into_iter().map(|words| format!("{name} {words}")).collect();
    let has_found = search.can_search() && search.follow_up(queries).await?;
    take_in(search, record).await?;
    Ok(has_found)
}

/// Brings the record up to the sources that the searches have found.
pub async fn take_in(search: &Search<'_>, record: &mut AreaFindings) -> Result<(), TaskError> {
    if search.source_count() == record.library.entries().len() {
        return Ok(());
    }
    let (library, mut wider) = (search.library(), record.clone());
    *record = blocking(move || {
        wider.widen(library);
        wider
    })
    .await?;
    Ok(())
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
