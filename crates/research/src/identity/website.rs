//! Which of a name's companies a website belongs to.

use briefwire_providers::Service;
use briefwire_runtime::TaskError;
use url::Url;

use super::names::{Fit, Name};
use super::{Company, Known, Verdict};
use crate::registries::{Registries, annual_report};

/// Each costs a download of an annual report.
const MAX_FILERS: usize = 6;

pub fn with_scheme(site: &str) -> String {
    if site.contains("://") { site.to_owned() } else { format!("https://{site}") }
}

/// The name in what is written as a website: "www.tarn.example" gives "Tarn".
pub fn named_by(written: &str) -> Option<String> {
    let host = host(written).filter(|_| !written.trim().contains(' '))?;
    let (stem, ending) = (host.split('.').next()?, host.rsplit_once('.')?.1);
    let is_ending = ending.len() > 1 && ending.bytes().all(|byte| byte.is_ascii_lowercase());
    let (first, rest) = stem.split_at_checked(1)?;
    (is_ending && written.contains(&format!(".{ending}"))).then(|| first.to_uppercase() + rest)
}

/// With its port, and without `www.`.
fn host(site: &str) -> Option<String> {
    let url = Url::parse(&with_scheme(site.trim())).ok()?;
    let host = &url[url::Position::BeforeHost..url::Position::AfterPort];
    Some(host.strip_prefix("www.").unwrap_or(host).to_owned())
}

pub fn is_same_site(one: &str, other: &str) -> bool {
    let is_below = |low: &str, high: &str| low.strip_suffix(high).is_some_and(|s| s.ends_with('.'));
    host(one).zip(host(other)).is_some_and(|(one, other)| {
        one == other || is_below(&one, &other) || is_below(&other, &one)
    })
}

/// A registrant counts only if Wikidata or its own filings give the site, so that a private
/// company is never taken for its listed namesake.
pub async fn among_known(
    registries: &mut Registries,
    name: &Name,
    site: &str,
    known: &Known,
) -> Result<Verdict, TaskError> {
    let (mut at_site, others): (Vec<_>, Vec<_>) =
        known.namesakes(name).into_iter().partition(|(_, company)| company.is_at(site));
    // Subsidiaries share their parent's site.
    let best = at_site.first().map_or(Fit::None, |(fit, _)| *fit);
    at_site.retain(|(fit, _)| *fit == best);
    let owner = match Verdict::among(at_site.into_iter().map(|(_, company)| company).collect()) {
        Verdict::Settled(owner) if owner.identity.cik.is_none() => Some(*owner),
        Verdict::Unknown => None,
        verdict => return Ok(verdict),
    };
    let filers = others.into_iter().filter_map(|(_, it)| Some((it.identity.cik?, it)));
    let mut unconfirmed = Vec::new();
    for (cik, mut filer) in filers.take(MAX_FILERS) {
        if gives_site(registries, cik, site).await? {
            filer.identity.website_url = Some(site.to_owned());
            return Ok(Verdict::Settled(owner.into_iter().fold(filer, Company::with).into()));
        }
        unconfirmed.push(filer.identity.to_string());
    }
    if let Some(namesake) = unconfirmed.first() {
        registries.harvest.note(format!(
            "No filing was used: {namesake} has a like name, but nothing shows that {site} is its \
             website. If it is the company meant, add --ticker"
        ));
    }
    Ok(Verdict::among(owner.into_iter().collect()))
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

/// Whether `text` has the host whole: "tarn.example" is not in "entarn.example" or "tarn.example.org".
fn mentions(text: &str, host: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '-';
    text.match_indices(host).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + host.len()..]);
        !before.ends_with(joins) && !after.trim_start_matches('.').starts_with(joins)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_told_from_a_lookalike() {
        assert!(is_same_site("http://www.Tarn.example/en", "investors.tarn.example"));
        assert!(!is_same_site("entarn.example", "tarn.example"));
        assert!(mentions("Our website is www.Tarn.example.</p>", "tarn.example"));
        assert!(!mentions("See entarn.example or tarn.example.org", "tarn.example"));
    }

    #[test]
    fn only_an_address_is_taken_for_a_website() {
        assert_eq!(named_by("https://www.tarn.example/about").as_deref(), Some("Tarn"));
        for name in ["Tarn", "Tarn S.A.", "St.Tarn", "TRN.B", "T.A.R.N."] {
            assert_eq!(named_by(name), None, "{name}");
        }
    }
}
