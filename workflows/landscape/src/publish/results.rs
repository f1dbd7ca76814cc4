//! `manifest.json`, which gives each task's status, and a file of each task's result.

use std::collections::BTreeMap;

use briefwire_domain::{Draft, word};
use serde::Serialize;

use crate::types::{Depth, Landscape, Member, Research, TaskResult, TaskStatus};

pub fn files(Landscape { report, study }: &Landscape) -> Vec<(String, Vec<u8>)> {
    let tasks = |member: &Member| {
        let own = member.own.part_of(&report.draft);
        Vec::from_iter(Research::ALL.iter().map(|topic| result(member, *topic, &own)))
    };
    let results = Vec::from_iter(study.companies.iter().flat_map(tasks));
    let manifest = BTreeMap::from_iter(results.iter().map(|it| (&it.task_id, it.status)));
    let files = results.iter().map(|it| (format!("results/{}.json", it.task_id), json(it)));
    [("manifest.json".to_owned(), json(&manifest))].into_iter().chain(files).collect()
}

fn json(value: &impl Serialize) -> Vec<u8> {
    format!("{:#}\n", serde_json::json!(value)).into_bytes()
}

fn result(member: &Member, topic: Research, own: &Draft) -> TaskResult {
    let Draft { mut claims, mut facts, mut conflicts, mut sources, .. } = own.clone();
    claims.retain(|claim| claim.topic.area().is_some_and(|area| topic.areas().contains(&area)));
    facts.retain(|fact| claims.iter().any(|claim| claim.id == fact.claim));
    conflicts.retain(|conflict| claims.iter().any(|claim| conflict.claims.contains(&claim.id)));
    sources.retain(|source| {
        claims.iter().flat_map(|claim| &claim.evidence).any(|quote| quote.source == source.id)
    });
    let mut coverage = member.coverage.clone();
    coverage.retain(|area, _| topic.areas().contains(area));
    let failed = coverage.values().find(|it| it.depth == Depth::Failed);
    TaskResult {
        task_id: format!("{}-{}", member.slug, word(&topic)),
        company: member.name.clone(),
        topic,
        status: if failed.is_some() { TaskStatus::Failed } else { TaskStatus::Completed },
        run_id: member.run_id.clone(),
        reused: member.reused,
        error: member.own.error.clone().or_else(|| failed?.gaps.first().cloned()),
        coverage,
        claims,
        facts,
        conflicts,
        sources,
    }
}
