//! Which of a name's companies a website belongs to.

use briefwire_providers::Service;
use briefwire_runtime::TaskError;

use super::address::{host, is_same_site, mentions};
use super::names::{Match, Name};
use super::{Company, Known, Lookup};
use crate::registries::{Registries, annual_report};

/// Each costs a download of an annual report.
const MAX_FILERS: usize = 6;

/// A registrant counts only if Wikidata or its own filings give the site, so that a private
/// company is never taken for its listed namesake.
pub async fn among_known(
    registries: &mut Registries,
    name: &Name,
    site: &str,
    known: &Known,
) -> Result<Lookup, TaskError> {
    let (mut at_site, others): (Vec<_>, Vec<_>) =
        known.namesakes(name).into_iter().partition(|(_, company)| company.is_at(site));
    // Subsidiaries share their parent's site.
    let best = at_site.first().map_or(Match::None, |(fit, _)| *fit);
    at_site.retain(|(fit, _)| *fit == best);
    let owner = match Lookup::among(at_site.into_iter().map(|(_, company)| company).collect()) {
        Lookup::Settled(owner) if owner.identity.cik.is_none() => Some(*owner),
        Lookup::Unknown => None,
        lookup => return Ok(lookup),
    };
    let filers = others.into_iter().filter_map(|(_, it)| Some((it.identity.cik?, it)));
    let mut unconfirmed = Vec::new();
    for (cik, mut filer) in filers.take(MAX_FILERS) {
        if gives_site(registries, cik, site).await? {
            filer.identity.website_url = Some(site.to_owned());
            return Ok(Lookup::Settled(owner.into_iter().fold(filer, Company::with).into()));
        }
        unconfirmed.push(filer.identity.to_string());
    }
    if let Some(namesake) = unconfirmed.first() {
        registries.gathered.note(format!(
            "No filing was used: {namesake} has a like name, but nothing shows that {site} is its \
             website. If it is the company meant, add --ticker"
        ));
    }
    Ok(Lookup::among(owner.into_iter().collect()))
}

/// Whether the filer's record or latest annual report gives the site.
pub async fn gives_site(
    registries: &mut Registries,
    cik: u64,
    site: &str,
) -> Result<bool, TaskError> {
    let (Some(sec), Some(host)) = (&registries.sec, host(site)) else { return Ok(false) };
    let gives = async {
        let Some(record) = sec.submissions(cik).await? else { return Ok(false) };
        if record.websites.iter().any(|own| is_same_site(own, site)) {
            return Ok(true);
        }
        let Some(report) = annual_report(&record.filings) else { return Ok(false) };
        let file = sec.document(cik, report, &report.document).await?;
        Ok(file.is_some_and(|file| mentions(&String::from_utf8_lossy(&file.bytes), &host)))
    };
    let gives = gives.await;
    Ok(registries
        .answer(Service::Sec, "An annual report, to confirm a website,", gives)?
        .unwrap_or(false))
}
