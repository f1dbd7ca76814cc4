//! Leadership and workforce.

use briefwire_domain::{Detail, Field, Finding, Part, Sentence, Topic};
use briefwire_writing::compose::{Composer, fact};
use briefwire_writing::fact_base::month_and_year;

use super::labelled;

const MOST_OFFICERS: usize = 8;

pub fn write(composer: &mut Composer) -> Vec<Option<Part>> {
    let mut officers = composer.fact_base.standing(Topic::CSuite);
    let holds = |finding: &Finding, office| finding.facts.iter().any(|fact| fact.field == office);
    officers.sort_by_key(|finding| [Field::Ceo, Field::Cfo].map(|office| !holds(finding, office)));
    officers.truncate(MOST_OFFICERS);
    let table = table(&officers, composer);
    let mut leaders = composer.say_first(officers, 4);
    leaders.extend(composer.tell(&[
        (Topic::Founders, 1),
        (Topic::LeadershipBackgrounds, 2),
        (Topic::BoardMembers, 1),
    ]));
    let mut changes = composer.tell_recent(Topic::RecentKeyHires, 2);
    changes.extend(composer.tell_recent(Topic::OrgSignals, 2));
    let workforce = composer.tell(&[
        (Topic::HeadcountEstimate, 1),
        (Topic::EmployeeCountTrend, 1),
        (Topic::HiringFocusAreas, 2),
    ]);
    vec![
        table,
        labelled("Its leaders.", leaders),
        labelled("Workforce.", workforce),
        labelled("Changes and organisation.", changes),
    ]
}

/// The group's own officers, each with the date of the source that names them.
fn table(officers: &[&Finding], composer: &mut Composer) -> Option<Part> {
    let fact_base = composer.fact_base;
    let row = |Finding { claim, facts, detail }: &Finding| {
        let Some(Detail::Officer(officer)) = detail else { return None };
        // The qualifier of any other officer is a title.
        let is_of_a_part =
            facts.iter().any(|fact| fact.field != Field::Executive && fact.qualifier.is_some());
        let date = fact_base.date(claim).map_or("Undated".to_owned(), month_and_year);
        let cell = |text: &String| fact(text.clone(), vec![claim.id.clone()]);
        (!is_of_a_part)
            .then(|| vec![cell(&officer.name), cell(&officer.title), Sentence::note(date)])
    };
    let mut rows: Vec<_> = officers.iter().filter_map(|finding| row(finding)).collect();
    if rows.len() < 2 {
        return None;
    }
    composer.used.extend(rows.iter().flatten().flat_map(|cell| cell.claims.clone()));
    rows.dedup_by(|a, b| a.iter().map(|it| &it.text).eq(b.iter().map(|it| &it.text)));
    Some(Part::Table { columns: ["Officer", "Office", "As of"].map(String::from).into(), rows })
}
