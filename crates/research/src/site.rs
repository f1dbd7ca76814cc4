//! The company's own site, and the job boards that it points to.

mod boards;
mod bounds;
mod crawl;
mod frontier;
mod kind;
mod outline;
mod place;
mod sitemap;

use briefwire_gather::Harvest;
use briefwire_providers::Service;
use briefwire_providers::web::Pages;
use briefwire_runtime::{Task, TaskError};
use url::Url;

/// `company` is the target's name. What is asked for depends only on the replies so far, never on
/// their timing, so a task that is delivered again finds every request in its journal.
pub async fn gather(task: &Task, website: &Url, company: &str) -> Result<Harvest, TaskError> {
    let mut harvest = Harvest::default();
    let pages = Pages::new(&task.caller(), &task.assignment.binding.scope);
    let Some(pages) = harvest.client(Service::Pages, pages) else { return Ok(harvest) };
    if task.source_settings().max_site_pages == 0 {
        harvest.note("The company's website was not read, as --max-site-pages is 0");
        return Ok(harvest);
    }
    let named = crawl::crawl(task, &pages, website, &mut harvest).await?;
    for board in boards::own(named, company, website) {
        boards::read(task, &board, company, &mut harvest).await?;
    }
    Ok(harvest)
}

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is a valid constant")
}

/// "a, b and c"; none for no items.
fn series<T: std::borrow::Borrow<str>>(items: &[T], conjunction: &str) -> Option<String> {
    Some(match items.split_last()? {
        (only, []) => only.borrow().to_owned(),
        (last, rest) => format!("{} {conjunction} {}", rest.join(", "), last.borrow()),
    })
}
