use std::path::Path;

use crate::arguments::Common;
use crate::exit::{CliError, Exit};
use crate::{print, verify};

pub fn run(folder: &Path, common: &Common) -> Result<Exit, CliError> {
    let report = verify::bundle(folder)?;
    if common.json {
        print::json(&report);
    } else {
        for fault in &report.faults {
            print::out(match fault.claims.as_slice() {
                [] => fault.problem.clone(),
                [claim] => format!("claim {claim}: {}", fault.problem),
                claims => format!("claims {}: {}", claims.join(", "), fault.problem),
            });
        }
        let outcome = match report.faults.len() {
            0 => "no fault".to_owned(),
            count => format!("faults: {count}"),
        };
        print::out(format!(
            "Checked {} sources, {} claims and {} sentences; {outcome}.",
            report.sources, report.claims, report.sentences
        ));
        report.statements.lines().into_iter().for_each(print::out);
    }
    Ok(if report.faults.is_empty() { Exit::Success } else { Exit::Failed })
}
