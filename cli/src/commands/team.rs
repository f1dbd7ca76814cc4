//! What a team does with its results: search, battlecards, refreshing, email, and other figures.

use std::path::PathBuf;

use briefwire_client::battlecards::{self, RowEdit};
use briefwire_client::email::{self, EmailRequest};
use briefwire_client::search::{self, Query};
use briefwire_client::tokens::new_request_id;
use briefwire_client::{StoredReport, index, read_run, start, what_if};
use briefwire_domain::markdown::{self, escape};
use briefwire_protocol::RunId;
use briefwire_runtime::Figures;
use briefwire_workflows::WORKFLOWS;

use super::request::with_flags;
use crate::arguments::{Common, Person, WhatIfArguments};
use crate::exit::{CliError, Exit};
use crate::print;
use crate::session::{Roles, Session, with_bus};
use crate::watch::RunWatcher;

pub async fn search(words: &[String], limit: usize, common: &Common) -> Result<Exit, CliError> {
    let query = Query::parse(&words.join(" "))?;
    let all = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let (mut searched, mut all) = (std::collections::BTreeSet::new(), Vec::new());
        // The newest often give enough, and are found without listing all.
        for least in [limit, usize::MAX] {
            for id in index::recently_active(bus, least).await? {
                if all.len() < limit
                    && searched.insert(id.clone())
                    && let Ok(Some(run)) = read_run(bus, WORKFLOWS, &id).await
                {
                    all.extend(search::in_run(bus, &run, &query).await?);
                }
            }
            if all.len() == limit {
                break;
            }
        }
        Ok(all)
    })
    .await?;
    print::result(&all, common, || {
        for found in &all {
            print::out(format!(
                "{} ({} {}, {})",
                found.title,
                found.workflow,
                found.run_id,
                found.at.format("%F")
            ));
            found.statements.iter().for_each(|it| print::out(format!("  {}", it.text)));
            found.passages.iter().for_each(|it| {
                print::out(format!("  “{}” ({}, {})", it.text, it.source, it.title))
            });
        }
        if all.is_empty() {
            print::out("No sentence has all of these words.");
        }
    });
    Ok(Exit::Success)
}

/// `written` is a row's title and text, and whether that takes the place of what the row says.
pub async fn battlecard(
    (id, company): (&RunId, &str),
    written: Option<(String, String, bool)>,
    person: &Person,
    common: &Common,
) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let run = RunWatcher::new(bus, id).existing().await?;
        let (report, owner) =
            (StoredReport::of(bus, &run).await?, run.spec().binding.owner.as_deref());
        let card = battlecards::find(&report, company)?;
        if let Some((title, text, replaces)) = written.clone() {
            let old = battlecards::rows(bus, owner, card)
                .await?
                .into_iter()
                .find(|it| it.title.to_lowercase() == title.to_lowercase());
            let (title, before, revision) =
                old.map_or((title, String::new(), 0), |it| (it.title, it.text, it.revision));
            let text = if replaces { text } else { format!("{before}\n{text}") };
            battlecards::write(
                bus,
                owner,
                card,
                (&RowEdit { title, text, revision }, &person.signature()),
            )
            .await?;
        }
        let rows = battlecards::rows(bus, owner, card).await?;
        print::result(
            &serde_json::json!({"company": card.company, "parts": card.parts, "rows": rows}),
            common,
            || {
                print::out(format!("# {}: battlecard\n", escape(&card.company)));
                for row in &rows {
                    let lines =
                        String::from_iter(row.text.lines().map(|it| format!("- {}\n", escape(it))));
                    let by = row.by.as_deref().filter(|_| !lines.is_empty());
                    let signed = by.map_or("Nobody has written this yet.".to_owned(), |by| {
                        format!("{lines}\nBy {}, with no checked source.", escape(by))
                    });
                    print::out(format!("### {}\n\n{signed}\n", escape(&row.title)));
                }
                print::out(format!(
                    "## From the sources\n\n{}",
                    markdown::render(&card.parts, &report.brief.draft.claims)
                ));
            },
        );
        Ok(Exit::Success)
    })
    .await
}

pub async fn refresh(
    run: &RunId,
    (out, id): (Option<PathBuf>, Option<String>),
    common: &Common,
) -> Result<Exit, CliError> {
    let request = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let earlier = RunWatcher::new(bus, run).existing().await?;
        Ok(start::afresh(
            bus,
            WORKFLOWS,
            earlier.spec(),
            &id.clone().unwrap_or_else(new_request_id),
        )
        .await?)
    });
    super::start::run_request(with_flags(request.await?, common), out, common).await
}

pub async fn email(
    id: &RunId,
    request: EmailRequest,
    person: &Person,
    common: &Common,
) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let run = RunWatcher::new(bus, id).existing().await?;
        email::send(bus, &common.workers, &run, (&request, &person.signature()), None).await?;
        print::note("The mail server has taken it.");
        Ok(Exit::Success)
    })
    .await
}

pub async fn what_if(
    WhatIfArguments { run, figures, rerun, out, id }: &WhatIfArguments,
    common: &Common,
) -> Result<Exit, CliError> {
    let read = |given: &String| {
        let malformed = || {
            CliError::BadInput(format!("{given:?} names no figure; write it like cost-benefit.1=8"))
        };
        let (id, value) = given.split_once('=').ok_or_else(malformed)?;
        Ok((id.trim().to_owned(), what_if::read_figure(value)?))
    };
    let figures: Figures = figures.iter().map(read).collect::<Result<_, CliError>>()?;
    if *rerun {
        let mut request = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
            let run = RunWatcher::new(bus, &run.run_id).existing().await?;
            Ok(what_if::request(bus, WORKFLOWS, &run, &figures).await?)
        })
        .await?;
        request.common.request_id.clone_from(id);
        return super::start::run_request(with_flags(request, common), out.clone(), common).await;
    }
    let worked = with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        let run = RunWatcher::new(bus, &run.run_id).existing().await?;
        Ok(what_if::work_out(bus, WORKFLOWS, &run, &figures).await?)
    })
    .await?;
    print::result(&worked, common, || {
        for it in &worked.calculations {
            print::out(&it.title);
            for figure in
                it.figures.iter().filter(|it| figures.is_empty() || it.value != it.reported)
            {
                let was = if figure.value != figure.reported {
                    format!(" (was {})", figure.reported)
                } else if figure.is_assumed {
                    " (assumed)".to_owned()
                } else {
                    String::new()
                };
                print::out(format!(
                    "  {:<20} {}: {}{was}",
                    figure.id,
                    figure.label,
                    format!("{} {}", figure.value, figure.unit).trim_end()
                ));
            }
            it.results.iter().for_each(|result| {
                print::out(format!(
                    "  {} {result}",
                    if it.reported.contains(result) { "=" } else { "→" }
                ))
            });
        }
    });
    Ok(Exit::Success)
}
