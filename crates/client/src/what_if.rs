//! Trying other figures in a delivered result, and running it again with them.

use briefwire_bus::Bus;
use briefwire_engine::Run;
use briefwire_protocol::{ErrorCode, ErrorInfo, Rerun};
use briefwire_runtime::{Figures, Registry, Request, WhatIf};

use crate::{ClientError, StoredReport, start};

fn nothing_to_change() -> ClientError {
    let remedy = "open a decision that has a cost-benefit analysis, a matrix or a tree";
    ClientError::Refused(ErrorInfo::new(
        ErrorCode::NotFound,
        "this result has no figures that can be changed",
        remedy,
    ))
}

pub async fn work_out(
    bus: &Bus,
    workflows: Registry,
    run: &Run,
    figures: &Figures,
) -> Result<WhatIf, ClientError> {
    let (spec, blob) = (run.spec(), StoredReport::of(bus, run).await?.blob);
    let json = bus.get_json(&spec.run_id, &blob).await?;
    let worked =
        workflows.get(spec.parameters.workflow.as_str()).and_then(|it| it.what_if(&json, figures));
    worked.ok_or_else(nothing_to_change)?.map_err(|it| ClientError::Refused(it.info))
}

/// The request for a new run that has these figures. It still needs an id.
pub async fn request(
    bus: &Bus,
    workflows: Registry,
    run: &Run,
    figures: &Figures,
) -> Result<Request, ClientError> {
    let all = work_out(bus, workflows, run, figures)
        .await?
        .calculations
        .into_iter()
        .flat_map(|it| it.figures);
    let changed =
        Figures::from_iter(all.filter(|it| it.value != it.reported).map(|it| (it.id, it.value)));
    if changed.is_empty() {
        return Err(ClientError::invalid("no figure differs from the report's; change one first"));
    }
    let mut request = start::request_of(bus, workflows, run.spec()).await?;
    let from = request
        .workflow
        .with_figures(&mut request.parameters, &changed)
        .ok_or_else(nothing_to_change)?;
    request.common.rerun =
        Some(Rerun { run_id: run.spec().run_id.clone(), from: from.to_owned(), version: None });
    Ok(request)
}

/// A figure as people type it, such as `8%`, `-$1,200` or `1.5 million`.
pub fn read_figure(typed: &str) -> Result<f64, ClientError> {
    let found = briefwire_text::quantity::find(typed);
    // "1,5" could be one and a half, or a slip.
    let is_grouped =
        typed.split(',').skip(1).all(|it| it.chars().take_while(char::is_ascii_digit).count() == 3);
    let value = typed.trim().parse().ok().or(found
        .first()
        .filter(|it| found.len() == 1 && is_grouped && it.span.1 + 1 >= typed.trim_end().len())
        .map(|it| it.value));
    let refusal = || {
        ClientError::invalid(&format!("{typed:?} is no number; write it like 1200, 1,200.50 or 8%"))
    };
    value.filter(|it: &f64| it.is_finite()).ok_or_else(refusal)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_figure_is_read_as_people_type_it_or_refused() {
        for (typed, value) in [
            (" 8 ", 8.0),
            ("8%", 8.0),
            ("-$1,200", -1200.0),
            ("1.5 million", 1.5e6),
            ("$40k", 4e4),
            ("1,200.50", 1200.5),
        ] {
            assert_eq!(super::read_figure(typed).ok(), Some(value), "{typed}");
        }
        for typed in ["", "many", "1,5", "NaN", "3 or 4", "12 apples"] {
            assert!(super::read_figure(typed).is_err(), "{typed}");
        }
    }
}
