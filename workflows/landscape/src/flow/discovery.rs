//! Which companies a landscape takes in.

use briefwire_domain::in_turns;
use briefwire_engine::Run;
use briefwire_protocol::{ChildBrief, Company, slug};

use crate::types::LandscapeParameters;

/// First those that were named. Once all of them have reported, the competitors that they name.
pub fn newcomers(run: &Run) -> Vec<ChildBrief> {
    let Some(landscape) = run.spec.parameters.read::<LandscapeParameters>() else {
        return Vec::new();
    };
    match run.children.len() {
        0 => landscape
            .companies
            .iter()
            .map(|it| ChildBrief { company: it.clone(), named_by: None, report: None })
            .collect(),
        named if named == landscape.companies.len() && !run.awaits_briefs() => {
            discovered(&landscape, &run.children)
        }
        _ => Vec::new(),
    }
}

fn discovered(landscape: &LandscapeParameters, children: &[ChildBrief]) -> Vec<ChildBrief> {
    let rivals_of = |child: &ChildBrief| {
        let named_by = Some(child.company.company_name.clone());
        let rivals = child.found().into_iter().flat_map(|found| &found.rivals);
        Vec::from_iter(rivals.map(|name| ChildBrief {
            company: company(name, landscape),
            named_by: named_by.clone(),
            report: None,
        }))
    };
    let mut rivals = in_turns(children.iter().map(rivals_of));
    // What the requester has documents on is likelier to be what they mean.
    rivals.sort_by_key(|child| {
        !landscape.candidates.iter().any(|it| it.slug() == child.company.slug())
    });
    let mut taken = Vec::from_iter(children.iter().map(|child| child.company.slug()));
    rivals.retain(|child| {
        let slug = child.company.slug();
        let is_new = !taken.iter().any(|other| begins(&slug, other) || begins(other, &slug));
        taken.extend(is_new.then_some(slug));
        is_new
    });
    rivals.truncate(landscape.most().saturating_sub(children.len()));
    rivals
}

/// A source often names a rival's product, such as "Birch Cloud" for Birch.
fn company(name: &str, landscape: &LandscapeParameters) -> Company {
    let Some(known) = landscape.candidates.iter().find(|it| begins(&slug(name), &it.slug())) else {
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
    use briefwire_protocol::{BlobRef, ChildOutcome, ChildReport, RunId};

    use super::*;

    #[test]
    fn each_competitor_comes_once_and_those_with_documents_first() {
        let child = |name: &str, rivals: &[&str]| {
            let rivals = rivals.iter().map(|it| it.to_string()).collect();
            let outcome =
                Ok(ChildReport { paper: BlobRef::of(&[]), sources: BlobRef::of(&[]), rivals });
            let report = ChildOutcome {
                run_id: RunId::for_request("r"),
                reused: false,
                usage: Default::default(),
                delivered: Vec::new(),
                outcome,
            };
            ChildBrief { company: Company::named(name), named_by: None, report: Some(report) }
        };
        let children = [
            child("Acme", &["Birch Inc.", "Cole", "Dale", "Elm Tree Cloud"]),
            child("Birch", &["Acme Pro", "Cole Suite", "Fir"]),
        ];
        let landscape = LandscapeParameters {
            companies: Vec::from_iter(children.iter().map(|it| it.company.clone())),
            discover: true,
            max_discovered: Some(3),
            candidates: vec![Company::named("elm-tree"), Company::named("unnamed")],
        };
        let found = discovered(&landscape, &children);
        assert_eq!(
            Vec::from_iter(found.iter().map(|it| it.company.company_name.as_str())),
            ["Elm Tree", "Cole", "Dale"]
        );
    }
}
