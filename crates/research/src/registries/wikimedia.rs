//! The company's Wikidata item and its Wikipedia article.

use std::collections::BTreeMap;

use briefwire_domain::SourceType;
use briefwire_gather::RawSource;
use briefwire_providers::Service;
use briefwire_providers::registries::wikidata::Item;
use briefwire_providers::registries::wikipedia::Article;
use briefwire_runtime::{Task, TaskError};
use briefwire_text::quantity::grouped;

use super::Registries;
use super::record::RecordPage;

const HEADCOUNTS_SHOWN: usize = 6;

pub async fn gather(
    registries: &mut Registries,
    task: &Task,
    item: &Item,
    name: &str,
) -> Result<(), TaskError> {
    task.progress("reading Wikidata and Wikipedia").await;
    let mut labels = BTreeMap::new();
    if let Some(wikidata) = &registries.wikidata {
        let ids: Vec<String> = linked(item).into_iter().flat_map(|(_, ids)| ids.to_vec()).collect();
        let named = wikidata.labels(&ids).await;
        let what = "Wikidata's names of people and places";
        labels = registries.answer(Service::Wikidata, what, named)?.unwrap_or_default();
    }
    registries.gathered.read(task, record(item, &labels, name)).await?;

    let Some(wikipedia) = &registries.wikipedia else { return Ok(()) };
    let article = match &item.article {
        Some(title) => wikipedia.article(title).await,
        None => Ok(None),
    };
    // A redirect may lead to the article on its parent.
    let is_ours = |article: &Article| article.wikidata_id.as_ref().is_none_or(|id| *id == item.id);
    let article = article.map(|article| article.filter(is_ours));
    match registries.expected(Service::Wikipedia, &format!("An article on {name}"), article)? {
        Some(article) => registries.gathered.read(task, page(&article, name)).await,
        None => Ok(()),
    }
}

fn linked(item: &Item) -> [(&'static str, &[String]); 5] {
    [
        ("Founders", &item.founders),
        ("CEO", &item.chief_executives),
        // Several would read as the parts of one address.
        ("Headquarters", item.headquarters.get(..1).unwrap_or_default()),
        ("Industry", &item.industries),
        ("Parent company", &item.parents),
    ]
}

fn record(item: &Item, labels: &BTreeMap<String, String>, name: &str) -> RawSource {
    let mut record = RecordPage::new(name, &format!("Wikidata item {}", item.id));
    record.line("Name", [&item.label]);
    record.line("Description", &item.description);
    record.line("Founded", item.founded);
    for (label, ids) in linked(item) {
        record.line(label, ids.iter().filter_map(|id| labels.get(id)));
    }
    for count in item.headcounts.iter().take(HEADCOUNTS_SHOWN) {
        let year = count.year.map(|year| format!(" ({year})")).unwrap_or_default();
        record.line("Employees", [grouped(count.employees as f64, 0) + &year]);
    }
    record.line("Traded as", &item.tickers);
    record.line("Website", item.websites.first());
    record.into_source(item.url(), SourceType::Encyclopedia, item.retrieved)
}

fn page(article: &Article, name: &str) -> RawSource {
    let mut record = RecordPage::new(name, "Wikipedia article");
    for line in article.text.lines().filter(|line| !line.trim().is_empty()) {
        let tag = if line.starts_with("==") { "h2" } else { "p" };
        record.element(tag, line.trim_matches(['=', ' ']));
    }
    record.into_source(article.url(), SourceType::Encyclopedia, article.retrieved)
}
