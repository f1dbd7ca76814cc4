//! A check's bundle: its JSON, and a page with each statement beside its passages.

use briefwire_domain::markdown::one_line;
use briefwire_domain::{Evidence, Span, word};
use briefwire_protocol::{Delivery, PublishTask, without_hints};
use briefwire_render::values::list;
use briefwire_render::{Bundle, Rendering, SourceTexts, html, outline};
use briefwire_runtime::{Task, TaskError};
use briefwire_writing::wording::counted;
use minijinja::context;

use crate::types::{CheckDraft, CheckReport, Outcome, Verdict};

/// How many statements of one verdict the top of the page links to.
const MAX_LINKS: usize = 30;

pub async fn publish(task: &Task, order: &PublishTask) -> Result<Delivery, TaskError> {
    let CheckDraft { outcome, .. } = task.load(&order.draft).await?;
    briefwire_render::publish(task, order, |report, material| {
        let (check, mut bundle) = (CheckReport { report, outcome }, Bundle::default());
        bundle.add("check.html", || Rendering::of(page(&check, &material.texts)));
        bundle.sealed_in("check.json", serde_json::json!(check))
    })
    .await
}

fn page(
    CheckReport { report, outcome }: &CheckReport,
    texts: &SourceTexts,
) -> Result<String, minijinja::Error> {
    let (Outcome { memo, statements }, references) = (outcome, outline::references(report));
    let passage = |quote: &Evidence| {
        let title = report.draft.source(&quote.source).map(|it| one_line(&it.title));
        context! { number => quote.source.number(), title, quote => html::quote(quote, None, texts) }
    };
    let mut shown_to = 0;
    let marked = list(statements.iter().map(|it| {
        let before =
            Span(std::mem::replace(&mut shown_to, it.span.1), it.span.0).of(&memo.text).trim();
        context! {
            before,
            text => it.text.as_str(),
            verdict => word(&it.verdict),
            label => it.verdict.label(),
            reason => it.reason.as_str(),
            passages => list(it.evidence.iter().map(passage)),
        }
    }));
    let count = |verdict: &Verdict| {
        let numbers = statements
            .iter()
            .zip(1_usize..)
            .filter(|(it, _)| it.verdict == *verdict)
            .map(|(_, number)| number);
        let links = if matches!(verdict, Verdict::Contradicted | Verdict::NotFound) {
            MAX_LINKS
        } else {
            0
        };
        context! {
            verdict => word(verdict),
            label => verdict.label(),
            meaning => verdict.meaning(),
            count => numbers.clone().count(),
            links => list(numbers.take(links)),
        }
    };
    let judge = statements.iter().find_map(|it| it.judge.as_deref());
    let head = [
        format!(
            "{} against {}",
            counted(statements.len(), "statement"),
            counted(references.len(), "source")
        ),
        judge.map_or("Checked by code alone".to_owned(), |it| {
            format!("Checked by code, and judged by {}", one_line(it))
        }),
    ];
    let content = context! {
        name => one_line(&memo.name),
        head => list(head),
        caveats => list(report.caveats.iter().map(|it| without_hints(it))),
        counts => list(Verdict::ALL.iter().map(count)),
        statements => marked,
        rest => Span(shown_to, memo.text.len()).of(&memo.text).trim(),
        sources => list(references.iter().map(html::reference)),
        gaps => list(report.draft.gaps.iter().map(|it| one_line(&it.reason))),
    };
    html::page(include_str!("../templates/check.html"), content)
}
