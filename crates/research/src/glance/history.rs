//! What changed on a site's home and pricing pages before it was watched.

use briefwire_changes::{Earlier, in_version};
use briefwire_domain::SourceType;
use briefwire_gather::RawSource;
use briefwire_protocol::{Archive, Change, KnownPage};
use briefwire_providers::wayback::Wayback;
use briefwire_runtime::blocking;
use chrono::{Datelike, Utc};
use url::Url;

use super::Look;
use crate::site::kind::Kind;

const YEARS: i32 = 2;
const CAPTURES_OF_A_PAGE: usize = 4;
/// These bound the record, which is one message.
const MOST_OF_A_STEP: usize = 8;
const MOST_PAGES: usize = 3;

fn is_wanted(page: &&KnownPage) -> bool {
    let path = Url::parse(page.address()).map(|it| it.path().trim_matches('/').to_owned());
    path.is_ok_and(|it| it.is_empty() || Kind::named(&it).is_some_and(|it| it.0 == Kind::Pricing))
}

/// None if the archive did not answer.
pub(super) async fn read(look: &Look<'_>, pages: &[KnownPage]) -> Option<Archive> {
    let (wayback, mut changes) = (Wayback::new(&look.caller).ok()?, Vec::<Change>::new());
    for page in pages.iter().filter(is_wanted).take(MOST_PAGES) {
        let captures = wayback.captures(page.address(), Utc::now().year() - YEARS).await.ok()?;
        let mut later = look.earlier(page).await.ok()?.entry;
        for capture in
            captures.iter().step_by(captures.len().div_ceil(CAPTURES_OF_A_PAGE).max(1)).rev()
        {
            let Some(bytes) = wayback.page(capture).await.ok()? else { continue };
            let source = RawSource::fetched(capture.address(), bytes, capture.at);
            let source = RawSource { source_type: Some(SourceType::CompanySite), ..source };
            let Ok(entry) = source.read_within(look.limits).await.ok()? else { continue };
            // A capture of a notice has far less than the page.
            if entry.document.text.len() * 4 < later.document.text.len() {
                continue;
            }
            // So that each quote can be found again.
            for text in [&entry.document.text, &later.document.text] {
                look.bus.put_bytes(&look.store, text.as_bytes()).await.ok()?;
            }
            let (company, earlier) =
                (look.company.clone(), Earlier { entry: entry.clone(), rotating: Vec::new() });
            let mut new = std::mem::replace(&mut later, entry);
            let address = new.source.url.replace(page.address().to_owned());
            let found = blocking(move || in_version(&company, &earlier, &new, &[])).await.ok()?;
            for mut change in
                found.into_iter().flatten().filter(|it| it.material).take(MOST_OF_A_STEP)
            {
                change
                    .after
                    .iter_mut()
                    .zip(&address)
                    .for_each(|(side, it)| side.source.clone_from(it));
                changes.push(change);
            }
        }
    }
    changes.sort_by_key(|it| {
        std::cmp::Reverse(it.before.as_ref().or(it.after.as_ref()).and_then(|it| it.date))
    });
    Some(Archive { changes })
}
