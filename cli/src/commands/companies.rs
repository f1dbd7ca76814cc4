//! The library: companies, their documents, and the saved profile.

use std::path::{Path, PathBuf};

use briefwire_bus::Bus;
use briefwire_client::companies::{self, CompanyPage, KnownCompany};
use briefwire_client::index;
use briefwire_protocol::{Account, Correction, slug};
use briefwire_workflows::WORKFLOWS;

use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::input::sources;
use crate::session::{Roles, Session, with_bus};
use crate::{bundle, print};

pub async fn run(
    name: Option<&str>,
    (add, remove): (&[PathBuf], &[String]),
    common: &Common,
) -> Result<Exit, CliError> {
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        if let Some(name) = name {
            change(bus, name, (add, remove), common).await?;
        }
        let runs = index::all(bus).await?;
        let mut all = companies::all(bus, WORKFLOWS, None, runs.iter().collect()).await?;
        match (name, name.and_then(|name| all.remove(&slug(name)))) {
            (None, _) => {
                print::result(&Vec::from_iter(all.values()), common, || list(all.values()))
            }
            (Some(_), Some(company)) => {
                let page = companies::page(bus, WORKFLOWS, company).await?;
                print::result(&page, common, || show(&page));
            }
            (Some(_), None) if !remove.is_empty() => {}
            (Some(name), None) => {
                return Err(CliError::BadInput(format!(
                    "nothing is known of {name}; see `briefwire companies`"
                )));
            }
        }
        Ok(Exit::Success)
    })
    .await
}

async fn change(
    bus: &Bus,
    name: &str,
    (add, remove): (&[PathBuf], &[String]),
    common: &Common,
) -> Result<(), CliError> {
    let limits = common.workers.limits.limits();
    for file in sources::collect(add, Path::new(bundle::DEFAULT_PARENT), &limits)? {
        if let Some(cause) = &file.document.unreadable {
            print::note(&format!("{} is left out: {cause}", file.document.name));
            continue;
        }
        let bytes = tokio::fs::read(&file.path).await.map_err(CliError::bad_input)?;
        companies::add_documents(bus, None, name, &[(file.document, &bytes)], &limits).await?;
    }
    for document in remove {
        companies::remove_document(bus, None, name, document).await?;
    }
    Ok(())
}

fn list<'a>(companies: impl Iterator<Item = &'a KnownCompany>) {
    print::out(format!(
        "{:<30} {:>7} {:>9}  {:<10}  NEWEST",
        "COMPANY", "REPORTS", "DOCUMENTS", "FIRST"
    ));
    for KnownCompany { name, reports, report_count, first_report_at, documents, .. } in companies {
        let [first, newest] = [*first_report_at, reports.first().map(|it| it.at)]
            .map(|it| it.map_or("-".to_owned(), |at| at.format("%F").to_string()));
        print::out(format!(
            "{name:<30} {report_count:>7} {:>9}  {first:<10}  {newest}",
            documents.len()
        ));
    }
}

fn show(CompanyPage { company, figures, open_questions, .. }: &CompanyPage) {
    let reports = company
        .reports
        .iter()
        .map(|it| format!("{} {} {}", it.at.format("%F"), it.workflow, it.run_id));
    print::out(&company.name);
    for (heading, lines) in [
        ("Reports", reports.collect()),
        ("Documents", company.documents.clone()),
        ("Figures, from the newest brief", figures.iter().map(|it| it.text.clone()).collect()),
        ("Corrections that hold", company.corrections.iter().map(Correction::deed).collect()),
        ("Open questions", open_questions.clone()),
    ] {
        if !lines.is_empty() {
            print::out(format!("\n{heading}\n- {}", lines.join("\n- ")));
        }
    }
}

pub async fn profile(file: Option<&Path>, common: &Common) -> Result<Exit, CliError> {
    let read = |path: &Path| {
        let unusable = |cause: String| CliError::BadInput(format!("{}: {cause}", path.display()));
        let bytes = std::fs::read(path).map_err(|error| unusable(error.to_string()))?;
        let text = briefwire_readers::decode_text(&bytes).ok_or_else(|| {
            unusable("it cannot be read as text; give a text or Markdown file".into())
        })?;
        // Some formats that no run can read, such as RTF, decode as text. An empty file removes the profile.
        if !text.trim().is_empty() {
            briefwire_readers::read(
                &path.to_string_lossy(),
                &bytes,
                &common.workers.limits.limits(),
            )
            .map_err(|error| unusable(error.to_string()))?;
        }
        Ok::<_, CliError>(text)
    };
    let text = file.map(read).transpose()?;
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        if let Some(text) = &text {
            companies::save_profile(bus, None, text).await?;
        }
        let Account { profile, .. } = bus.library_record(&Account::key(None)).await?;
        print::result(&profile, common, || {
            print::out(profile.as_deref().unwrap_or("No profile is saved."))
        });
        Ok(Exit::Success)
    })
    .await
}

pub async fn style(files: &[PathBuf], remove: bool, common: &Common) -> Result<Exit, CliError> {
    let read = |path: &PathBuf| {
        let name = sources::required(path, "style", &common.workers.limits.limits())?.document.name;
        Ok((name, std::fs::read(path).map_err(CliError::bad_input)?))
    };
    let files: Vec<_> = files.iter().map(read).collect::<Result<_, CliError>>()?;
    with_bus(common, Roles::Never, async |Session { bus, .. }: &Session| {
        if remove || !files.is_empty() {
            companies::save_styles(
                bus,
                None,
                &Vec::from_iter(files.iter().map(|(name, bytes)| (&name[..], &bytes[..]))),
            )
            .await?;
        }
        let Account { styles, .. } = bus.library_record(&Account::key(None)).await?;
        let names = Vec::from_iter(styles.into_iter().map(|it| it.name));
        print::result(&names, common, || {
            print::out(if names.is_empty() {
                "No house style is saved.".to_owned()
            } else {
                names.join("\n")
            })
        });
        Ok(Exit::Success)
    })
    .await
}
