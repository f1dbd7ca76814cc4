//! A website as people and registries write it.

use url::Url;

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
pub fn host(site: &str) -> Option<String> {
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

/// Whether `text` has the host whole: "tarn.example" is not in "entarn.example" or "tarn.example.org".
pub fn mentions(text: &str, host: &str) -> bool {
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
