//! The bundle of a brief.

use std::collections::BTreeMap;

use briefwire_domain::Area;
use briefwire_protocol::{AnalystReport, BlobRef, Delivery, PublishTask, Report};
use briefwire_render::Bundle;
use briefwire_runtime::{Task, TaskError};
use serde::Deserialize;
use serde_json::json;

use crate::flow;

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let reports = order.own.get(flow::REPORTS).and_then(|it| Deserialize::deserialize(it).ok());
    let reports: BTreeMap<Area, BlobRef> = reports.unwrap_or_default();
    let mut analysts = Vec::new();
    for report in reports.values() {
        analysts.push(task.load::<AnalystReport>(report).await?.output);
    }
    briefwire_render::publish(task, order, |brief, material| {
        let brief = Report { analysts, ..brief };
        let mut bundle = Bundle::of_report(&brief, material);
        briefwire_slides::add(&mut bundle, &brief, &material.style, crate::deck::write);
        bundle.sealed_in("brief.json", json!(brief))
    })
    .await
}
