//! What changed between two runs, company by company.

use briefwire_bus::Bus;
use briefwire_domain::{Draft, Target};
use briefwire_protocol::{About, Changes, ErrorCode, Stated, slug};

use crate::changes::{self, Snapshot};
use crate::{ClientError, StoredReport};

/// `carried` is what an earlier comparison of one company left unconfirmed.
pub async fn compare(
    bus: &Bus,
    before: &StoredReport,
    after: &StoredReport,
    carried: &[Stated],
) -> Result<Changes, ClientError> {
    let (mut earlier, later) = (companies(before)?, companies(after)?);
    let mut result = Changes {
        before: before.brief.run_id.clone(),
        after: after.brief.run_id.clone(),
        changes: Vec::new(),
        unconfirmed: Vec::new(),
        not_compared: Vec::new(),
    };
    for new in &later {
        let Some(at) = earlier.iter().position(|old| is_same_company(&old.target, &new.target))
        else {
            result.not_compared.push(new.target.name.clone());
            continue;
        };
        let old = earlier.remove(at);
        let old_texts = before.texts(bus, |id| old.source(id).is_some()).await?;
        let new_texts = after.texts(bus, |id| new.source(id).is_some()).await?;
        let old = Snapshot { draft: &old, texts: &old_texts };
        let new = Snapshot { draft: new, texts: &new_texts };
        let found = changes::between(&old, &new, carried);
        result.changes.extend(found.changes);
        result.unconfirmed.extend(found.unconfirmed);
    }
    if result.not_compared.len() == later.len() {
        let on = |it: &StoredReport| format!("run {} is on {}", it.brief.run_id, it.brief.company);
        return Err(not_comparable(format!("{} and {}", on(before), on(after))));
    }
    result.not_compared.extend(earlier.into_iter().map(|it| it.target.name));
    result.changes.sort_by_key(|change| !change.material);
    Ok(result)
}

fn companies(
    StoredReport { brief, companies, .. }: &StoredReport,
) -> Result<Vec<Draft>, ClientError> {
    match brief.description.about {
        About::OneCompany => Ok(vec![brief.draft.clone()]),
        About::SeveralCompanies => Ok(companies
            .iter()
            .filter(|it| it.error.is_none())
            .map(|it| it.part_of(&brief.draft))
            .collect()),
        About::Question => Err(not_comparable(format!(
            "run {} is a {}, which is about no company",
            brief.run_id,
            brief.description.heading.to_lowercase()
        ))),
    }
}

fn not_comparable(cause: String) -> ClientError {
    let hint = "`briefwire landscape` compares companies";
    ClientError::refused(ErrorCode::InvalidRequest, cause, "give two runs on one company", hint)
}

fn is_same_company(a: &Target, b: &Target) -> bool {
    let names = |it: &Target| {
        Vec::from_iter([&it.name].into_iter().chain(&it.aliases).map(|name| slug(name)))
    };
    names(a).contains(&slug(&b.name))
        || names(b).contains(&slug(&a.name))
        || (a.ticker.is_some() && a.ticker == b.ticker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_company_is_the_same_under_another_legal_form_or_by_its_ticker() {
        let target = |name: &str, ticker: Option<&str>| Target {
            name: name.into(),
            ticker: ticker.map(Into::into),
            ..Target::default()
        };
        assert!(is_same_company(&target("Acme, Inc.", None), &target("ACME", None)));
        assert!(is_same_company(&target("Acme", Some("A")), &target("Birch", Some("A"))));
        assert!(!is_same_company(&target("Acme", None), &target("Birch", None)));
    }
}
