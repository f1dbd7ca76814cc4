//! Leadership and workforce.

use briefwire_domain::{Detail, Field, Finding, Part, Sentence, Topic};

use super::{Page, fact, labelled};
use crate::material::month_and_year;

const MOST_OFFICERS: usize = 8;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let mut officers = page.material.standing(Topic::CSuite);
    let holds = |finding: &Finding, office| finding.facts.iter().any(|fact| fact.field == office);
    officers.sort_by_key(|finding| [Field::Ceo, Field::Cfo].map(|office| !holds(finding, office)));
    officers.truncate(MOST_OFFICERS);
    let table = table(&officers, page);
    let mut leaders = page.say_first(officers, 4);
    leaders.extend(page.tell(&[
        (Topic::Founders, 1),
        (Topic::LeadershipBackgrounds, 2),
        (Topic::BoardMembers, 1),
    ]));
    let mut changes = page.tell_recent(Topic::RecentKeyHires, 2);
    changes.extend(page.tell_recent(Topic::OrgSignals, 2));
    let workforce = page.tell(&[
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
fn table(officers: &[&Finding], page: &mut Page) -> Option<Part> {
    let material = page.material;
    let row = |Finding { claim, facts, detail }: &Finding| {
        let Some(Detail::Officer(officer)) = detail else { return None };
        // The qualifier of any other officer is a title.
        let is_of_a_part =
            facts.iter().any(|fact| fact.field != Field::Executive && fact.qualifier.is_some());
        let date = material.date(claim).map_or("Undated".to_owned(), month_and_year);
        let cell = |text: &String| fact(text.clone(), vec![claim.id.clone()]);
        (!is_of_a_part)
            .then(|| vec![cell(&officer.name), cell(&officer.title), Sentence::note(date)])
    };
    let mut rows: Vec<_> = officers.iter().filter_map(|finding| row(finding)).collect();
    if rows.len() < 2 {
        return None;
    }
    page.said.extend(rows.iter().flatten().flat_map(|cell| cell.claims.clone()));
    rows.dedup_by(|a, b| a.iter().map(|it| &it.text).eq(b.iter().map(|it| &it.text)));
    Some(Part::Table { columns: ["Officer", "Office", "As of"].map(String::from).into(), rows })
}
