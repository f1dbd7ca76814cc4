//! Which companies a landscape takes in.

use briefwire_domain::in_turns;
use briefwire_engine::Run;
use briefwire_protocol::{Company, Seat, slug};

use crate::types::Survey;

/// First those that were named. Once all of them have reported, the competitors that they name.
pub fn newcomers(run: &Run) -> Vec<Seat> {
    let Some(survey) = run.spec.parameters.read::<Survey>() else { return Vec::new() };
    match run.seats.len() {
        0 => survey
            .companies
            .iter()
            .map(|it| Seat { company: it.clone(), named_by: None, report: None })
            .collect(),
        named if named == survey.companies.len() && !run.awaits_briefs() => {
            discovered(&survey, &run.seats)
        }
        _ => Vec::new(),
    }
}

fn discovered(survey: &Survey, seats: &[Seat]) -> Vec<Seat> {
    let rivals_of = |seat: &Seat| {
        let named_by = Some(seat.company.company_name.clone());
        let rivals = seat.found().into_iter().flat_map(|found| &found.rivals);
        Vec::from_iter(rivals.map(|name| Seat {
            company: company(name, survey),
            named_by: named_by.clone(),
            report: None,
        }))
    };
    let mut rivals = in_turns(seats.iter().map(rivals_of));
    // What the requester has documents on is likelier to be what they mean.
    rivals.sort_by_key(|seat| !survey.candidates.iter().any(|it| it.slug() == seat.company.slug()));
    let mut taken = Vec::from_iter(seats.iter().map(|seat| seat.company.slug()));
    rivals.retain(|seat| {
        let slug = seat.company.slug();
        let is_new = !taken.iter().any(|other| begins(&slug, other) || begins(other, &slug));
        taken.extend(is_new.then_some(slug));
        is_new
    });
    rivals.truncate(survey.most().saturating_sub(seats.len()));
    rivals
}

/// A source often names a rival's product, such as "Birch Cloud" for Birch.
fn company(name: &str, survey: &Survey) -> Company {
    let Some(known) = survey.candidates.iter().find(|it| begins(&slug(name), &it.slug())) else {
        return Company::named(name);
    };
    let words = Vec::from_iter(name.split(' '));
    let spelled =
        (1..=words.len()).map(|count| words[..count].join(" ")).find(|it| slug(it) == known.slug());
    Company { company_name: spelled.unwrap_or_else(|| known.company_name.clone()), ..known.clone() }
}

fn begins(slug: &str, start: &str) -> bool {
    slug.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

#[cfg(test)]
mod tests {
    use briefwire_protocol::{BlobRef, Found, Report, RunId};

    use super::*;

    #[test]
    fn each_competitor_comes_once_and_those_with_documents_first() {
        let seat = |name: &str, rivals: &[&str]| {
            let rivals = rivals.iter().map(|it| it.to_string()).collect();
            let outcome = Ok(Found { paper: BlobRef::of(&[]), sources: BlobRef::of(&[]), rivals });
            let report = Report {
                run_id: RunId::for_request("r"),
                reused: false,
                usage: Default::default(),
                delivered: Vec::new(),
                outcome,
            };
            Seat { company: Company::named(name), named_by: None, report: Some(report) }
        };
        let seats = [
            seat("Acme", &["Birch Inc.", "Cole", "Dale", "Elm Tree Cloud"]),
            seat("Birch", &["Acme Pro", "Cole Suite", "Fir"]),
        ];
        let survey = Survey {
            companies: Vec::from_iter(seats.iter().map(|it| it.company.clone())),
            discover: true,
            max_discovered: Some(3),
            candidates: vec![Company::named("elm-tree"), Company::named("unnamed")],
        };
        let found = discovered(&survey, &seats);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.company.company_name.as_str())),
            ["Elm Tree", "Cole", "Dale"]
        );
    }
}
