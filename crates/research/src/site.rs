//! The company's own site, and the job boards that it points to.

pub(crate) mod boards;
mod bounds;
mod crawl;
pub(crate) mod kind;
mod linked;
pub(crate) mod outline;
mod place;
mod queue;
mod reports;
mod sitemap;
pub(crate) mod visit;

use briefwire_domain::Target;
use briefwire_gather::Gathered;
use briefwire_providers::Service;
use briefwire_providers::web::PageFetcher;
use briefwire_runtime::{Task, TaskError};
use url::Url;

/// What is asked for depends only on the replies so far, never on
/// their timing, so a task that is delivered again finds every request in its journal.
pub async fn gather(task: &Task, website: &Url, target: &Target) -> Result<Gathered, TaskError> {
    let company = &target.name;
    let files_with_the_sec = target.identity.as_ref().is_some_and(|it| it.cik.is_some());
    let mut gathered = Gathered::default();
    let pages = PageFetcher::new(&task.caller(), &task.assignment.binding.scope);
    let Some(pages) = gathered.client(Service::Pages, pages) else { return Ok(gathered) };
    if task.source_settings().max_site_pages == 0 {
        gathered.note("The company's website was not read, as --max-site-pages is 0");
        return Ok(gathered);
    }
    let named = crawl::crawl(task, &pages, website, !files_with_the_sec, &mut gathered).await?;
    for board in boards::own(named, company, website) {
        boards::read(task, &board, company, &mut gathered).await?;
    }
    Ok(gathered)
}
