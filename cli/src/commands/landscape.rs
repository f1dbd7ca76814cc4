//! Starting a landscape.

use std::collections::BTreeMap;
use std::path::PathBuf;

use briefwire_landscape::LandscapeWorkflow;
use briefwire_landscape::types::LandscapeParameters;
use briefwire_protocol::{BriefRequest, Parameters, slug};
use briefwire_runtime::Request;

use super::request::RequestBuilder;
use super::start;
use crate::arguments::{Common, LandscapeArguments};
use crate::exit::{CliError, Exit};
use crate::print;

pub async fn run(arguments: &LandscapeArguments, common: &Common) -> Result<Exit, CliError> {
    let LandscapeArguments {
        companies,
        sources,
        discover,
        max_discovered,
        our_company,
        template,
        style,
        out,
        id,
    } = arguments;
    let (mut folders, mut builder) =
        (folders(sources)?, RequestBuilder::new(out.as_deref(), common));
    let mut landscape = LandscapeParameters {
        discover: *discover,
        max_discovered: max_discovered.filter(|_| *discover),
        ..LandscapeParameters::default()
    };
    let lacking = Vec::from_iter(
        companies.iter().map(|name| slug(name)).filter(|slug| !folders.contains_key(slug)),
    );
    if !sources.is_empty() && !lacking.is_empty() {
        let problem =
            format!("--sources has no folder with files that is called {}", lacking.join(" or "));
        if lacking.len() == companies.len() && !discover {
            return Err(CliError::BadInput(format!(
                "{problem}; put each company's documents in a folder of that name"
            )));
        }
        print::note(&format!("{problem}, so only outside sources are read for that."));
    }
    for name in companies {
        let paths = folders.remove(&slug(name)).unwrap_or_default();
        landscape.companies.push(builder.company(name, &paths)?);
    }
    for (name, paths) in folders.iter().filter(|_| *discover) {
        landscape.candidates.push(builder.company(name, paths)?);
    }
    let shared = BriefRequest {
        request_id: id.clone(),
        our_company: builder.profile(our_company.as_deref())?,
        template: crate::input::template::read(template.template.as_deref())?,
        styles: builder.styles(style)?,
        ..BriefRequest::default()
    };
    let parameters = Parameters::new(&landscape);
    let request = Request { common: shared, workflow: &LandscapeWorkflow, parameters };
    start::deliver(builder.build(request)?, out.clone(), common).await
}

/// The folders that hold something, by the slug of their name.
fn folders(roots: &[PathBuf]) -> Result<BTreeMap<String, Vec<PathBuf>>, CliError> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for root in roots {
        let entries = root.read_dir().map_err(|error| {
            CliError::BadInput(format!(
                "--sources: cannot open {} ({error}); give a folder with a folder for each company",
                root.display()
            ))
        })?;
        let mut entries = Vec::from_iter(entries.flatten());
        entries.sort_by_key(|entry| entry.file_name());
        let is_shown = |entry: &std::fs::DirEntry| {
            !entry.file_name().to_string_lossy().starts_with(['.', '_'])
        };
        for entry in entries.into_iter().filter(is_shown) {
            if entry.path().read_dir().is_ok_and(|inside| inside.flatten().any(|it| is_shown(&it)))
            {
                folders
                    .entry(slug(&entry.file_name().to_string_lossy()))
                    .or_default()
                    .push(entry.path());
            }
        }
    }
    Ok(folders)
}
