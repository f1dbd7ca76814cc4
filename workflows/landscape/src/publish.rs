//! A landscape's bundle: the report, a workbook, the battlecards, and each task's result.

mod results;
mod workbook;

use std::collections::BTreeSet;

use briefwire_domain::markdown::{escape, one_line, support};
use briefwire_domain::{ClaimId, Draft, Part, markdown};
use briefwire_protocol::{Delivery, PublishTask, Report};
use briefwire_render::outline::Reference;
use briefwire_render::pdf::data;
use briefwire_render::{Bundle, Material, Rendering, blocks, outline, pdf};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::appendix::NOT_CITED;
use briefwire_writing::wording::day;
use serde_json::json;

use crate::types::{Battlecard, Landscape, LandscapeDraft};

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let LandscapeDraft { study, .. } = task.load(&order.draft).await?;
    // Its work grows with its companies, and waits for nothing.
    let _excused = task.deadline.excuse();
    briefwire_render::publish(task, order, |report, material| {
        render(&Landscape { report, study }, material)
    })
    .await
}

fn render(landscape: &Landscape, material: &Material) -> Bundle {
    let report = &landscape.report;
    let mut bundle = Bundle::of_report(report, material);
    briefwire_slides::add(&mut bundle, report, &material.style, |deck| {
        crate::deck::write(deck, &landscape.study.companies)
    });
    bundle.add("landscape.xlsx", || Rendering::of(workbook::render(landscape)));
    let references = outline::references(report);
    for battlecard in &landscape.study.battlecards {
        let card = Card::of(battlecard, report, &references);
        let [markdown, pdf] =
            ["md", "pdf"].map(|extension| format!("battlecards/{}.{extension}", battlecard.slug));
        bundle.add(&markdown, || Ok(Rendering { bytes: card.markdown().into(), note: None }));
        bundle.add(&pdf, || card.pdf(&pdf));
    }
    bundle.files.extend(results::files(landscape));
    bundle.sealed_in("landscape.json", serde_json::json!(landscape))
}

/// The numbers of the sources that these claims rest on.
fn source_numbers(ids: &[ClaimId], draft: &Draft) -> BTreeSet<usize> {
    let quotes = support(ids, &draft.claims).into_iter().flat_map(|claim| &claim.evidence);
    quotes.filter_map(|quote| quote.source.number()).collect()
}

struct Card<'a> {
    pub report: &'a Report,
    pub company: String,
    pub title: String,
    pub head: String,
    pub parts: &'a [Part],
    /// Those that it cites, under the report's numbers.
    pub references: Vec<Reference>,
}

impl<'a> Card<'a> {
    fn of(
        Battlecard { company, parts, .. }: &'a Battlecard,
        report: &'a Report,
        references: &[Reference],
    ) -> Self {
        let draft = &report.draft;
        let ids =
            Vec::from_iter(parts.iter().flat_map(Part::sentences).flat_map(|it| it.claims.clone()));
        let cited = source_numbers(&ids, draft);
        let own = references.iter().filter(|it| cited.contains(&it.number));
        let as_cited = |it: &Reference| Reference {
            description: it.description.replace(NOT_CITED, ""),
            name: None,
            ..it.clone()
        };
        let sources =
            draft.sources.iter().filter(|it| it.id.number().is_some_and(|n| cited.contains(&n)));
        let head = [
            draft.prepared_for.as_deref().map(|name| format!("For {}", one_line(name))),
            Draft::date_of(sources, &support(&ids, &draft.claims))
                .map(|date| format!("Evidence to {}", day(date))),
            Some(format!("Made with Briefwire, run {}", report.run_id)),
        ];
        let (company, head) =
            (one_line(company), Vec::from_iter(head.into_iter().flatten()).join(" · "));
        Self {
            title: format!("{company}: battlecard"),
            company,
            head,
            report,
            parts,
            references: own.map(as_cited).collect(),
        }
    }

    fn pdf(&self, name: &str) -> Result<Rendering, String> {
        let claims = &self.report.draft.claims;
        let blocks =
            Vec::from_iter(self.parts.iter().filter_map(|part| blocks::block(part, claims)));
        let data = json!({
            "company": self.company,
            "title": self.title,
            "head": self.head,
            "blocks": data::each(&blocks, data::block),
            "sources": data::each(&self.references, data::reference),
        });
        let template = &[pdf::PARTS, include_str!("../templates/battlecard.typ")].concat();
        pdf::typeset(pdf::Job { name, template, data, files: Vec::new(), wants_sans: false })
    }

    fn markdown(&self) -> String {
        let source = |Reference { number, title, description, text_path, .. }: &Reference| {
            format!(
                "- [{number}] {} · {description} · [stored text](../{text_path})\n",
                escape(title)
            )
        };
        let (title, head) = (escape(&self.title), escape(&self.head));
        let body = markdown::render(self.parts, &self.report.draft.claims);
        let sources = String::from_iter(self.references.iter().map(source));
        format!("# {title}\n\n{head}\n\n{body}\n\n### {}\n\n{sources}", outline::SOURCES)
    }
}
