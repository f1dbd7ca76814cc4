//! A job board as a source: its roles in a table, under their counts.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::SourceType;
use briefwire_gather::{Gathered, RawSource};
use briefwire_providers::jobs::{Board, JobBoards, Listing, Opening};
use briefwire_runtime::{Task, TaskError};
use briefwire_text::wording::list;
use url::Url;

use super::bounds::host;

/// A company that is changing vendors has two.
const MAX_BOARDS: usize = 2;
const GROUPS_COUNTED: usize = 3;

/// A site that names several boards may be showing its partners' too. Then only those named after
/// the company are its own.
pub fn own(mut boards: BTreeSet<Board>, company: &str, website: &Url) -> Vec<Board> {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let names = [company, host(website).split('.').next().unwrap_or_default()].map(plain);
    if boards.len() > 1 {
        boards.retain(|board| {
            let board = plain(&board.name.replace("%20", ""));
            names.iter().any(|name| {
                !name.is_empty() && (board.starts_with(name) || name.starts_with(&board))
            })
        });
    }
    boards.into_iter().take(MAX_BOARDS).collect()
}

pub async fn read(
    task: &Task,
    board: &Board,
    company: &str,
    gathered: &mut Gathered,
) -> Result<(), TaskError> {
    let (service, scope) = (board.vendor.service(), &task.assignment.binding.scope);
    let what = format!("The {service} job board “{}”", board.name);
    if !scope.allows_host(board.vendor.host()) {
        gathered.note(format!("{what} was left out by --allow-domain or --deny-domain"));
        return Ok(());
    }
    let client = gathered.client(service, JobBoards::new(&task.caller(), board.vendor));
    let Some(client) = client else { return Ok(()) };
    let Some(found) = gathered.answer(&what, client.listing(&board.name).await)? else {
        return Ok(());
    };
    let lack = match found {
        None => "does not exist, though the company's website names it",
        Some(listing) if listing.openings.is_empty() => "lists no open role; it may be out of use",
        Some(listing) if !scope.allows_date(Some(listing.retrieved.date_naive())) => {
            "was left out, as it shows today's roles and today is outside --since and --until"
        }
        Some(listing) => return gathered.read(task, raw_source(board, company, &listing)).await,
    };
    gathered.note(format!("{what} {lack}"));
    Ok(())
}

pub fn raw_source(board: &Board, company: &str, listing: &Listing) -> RawSource {
    let service = board.vendor.service();
    let text = markdown(&service.to_string(), &cell(company), listing);
    let title = format!("Open roles at {company}, from its {service} board");
    let page = RawSource::fetched(board.url(), text.into(), listing.retrieved);
    let (name, published) =
        (format!("{}-jobs.md", service.slug()), Some(listing.retrieved.date_naive()));
    RawSource { name, published, ..page.titled(title, SourceType::Jobs) }
}

fn markdown(vendor: &str, company: &str, listing: &Listing) -> String {
    let Listing { openings, is_whole, retrieved } = listing;
    let (total, day) = (openings.len(), retrieved.format("%-d %B %Y"));
    let (bound, plural) =
        (if *is_whole { "" } else { "at least " }, if total == 1 { "" } else { "s" });
    let mut lines = vec![
        format!("# Open roles at {company}\n"),
        format!(
            "Briefwire made the counts from the table below, which holds what {vendor} sent.\n"
        ),
        format!(
            "{company} listed {bound}{total} open role{plural} on its {vendor} job board on {day}.\n"
        ),
    ];
    let teams = largest(openings.iter().filter_map(|opening| opening.team.as_deref()));
    let places = largest(openings.iter().filter_map(|opening| opening.location.as_deref()));
    for (by, counts) in [("team", teams), ("location", places)] {
        if *is_whole && !counts.is_empty() {
            lines.push(format!(
                "By {by}, {company} has the most open roles in {}.\n",
                list(&counts)
            ));
        }
    }
    lines.push("| Title | Team | Location | Posted |\n|---|---|---|---|".to_owned());
    lines.extend(openings.iter().map(|Opening { title, team, location, posted }| {
        let [team, location] =
            [team, location].map(|text| cell(text.as_deref().unwrap_or_default()));
        let posted = posted.map(|day| day.to_string()).unwrap_or_default();
        format!("| {} | {team} | {location} | {posted} |", cell(title))
    }));
    lines.join("\n")
}

/// The most frequent values, each like "Sales (12 roles)". One role is no focus.
fn largest<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut counts = BTreeMap::<String, usize>::new();
    for value in values.map(cell).filter(|value| !value.is_empty()) {
        *counts.entry(value).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    let shown = counts.into_iter().take(GROUPS_COUNTED);
    shown.map(|(value, count)| format!("{value} ({count} roles)")).collect()
}

/// One line with nothing that Markdown would take for its own.
fn cell(text: &str) -> String {
    let text = text.replace('|', "/").replace(['<', '>', '*', '`', '\\', '[', ']'], " ");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_several_boards_only_the_companys_own_is_read() {
        let own = |text| {
            let boards = Board::named_in(text).into_iter().collect();
            let own = own(boards, "Orla Marine", &"https://orla.example".parse().unwrap());
            own.into_iter().map(|board| board.name).collect::<Vec<_>>()
        };
        assert_eq!(own("jobs.lever.co/tidewater"), ["tidewater"]);
        assert_eq!(own("jobs.lever.co/tidewater jobs.ashbyhq.com/OrlaHQ"), ["OrlaHQ"]);
        assert!(own("jobs.lever.co/tidewater jobs.lever.co/keel").is_empty());
    }
}
