//! The brief in the shape that the template reads.

use briefwire_domain::markdown::{Marked, one_line};
use briefwire_protocol::Report;
use serde_json::{Value, json};

use crate::blocks::{self, Block, Chapter};
use crate::chart::Chart;
use crate::outline::{self, Reference};

pub fn of(brief: &Report) -> Value {
    let layout = blocks::layout(brief, crate::outline::ClaimLedger::LeftOut);
    json!({
        "company": one_line(&brief.company),
        "title": outline::title(brief),
        "kicker": brief.description.heading,
        "question": brief.question.as_deref().map(one_line),
        "head": outline::head(brief).join(" · "),
        "caveats": each(&brief.caveats, |caveat| one_line(caveat).into()),
        "body": each(&layout.body, chapter),
        "sources_title": outline::SOURCES,
        "sources": each(&layout.references, reference),
        "appendix": chapter(&layout.appendix),
        "closing": layout.closing.as_ref().map(chapter),
    })
}

pub fn each<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}

fn chapter(chapter: &Chapter) -> Value {
    json!({ "id": chapter.id, "title": chapter.title, "blocks": each(&chapter.blocks, block) })
}

pub fn block(block: &Block) -> Value {
    match block {
        Block::Heading(text) => json!({ "kind": "heading", "text": text }),
        Block::Paragraph(pieces) => json!({ "kind": "paragraph", "pieces": line(pieces) }),
        Block::List { ordered, items } => {
            json!({ "kind": "list", "ordered": ordered, "items": each(items, |item| line(item)) })
        }
        Block::Table(table) => json!({
            "kind": "table",
            "header": line(&table.header),
            "rows": each(&table.rows, |row| line(row)),
            "figures": table.figures,
            "shares": table.shares,
        }),
        Block::Chart(drawn) => chart(drawn),
    }
}

fn line(pieces: &[Marked]) -> Value {
    each(pieces, |Marked { text, strong, marks, stop }| {
        json!({
            "text": text,
            "strong": strong,
            "label": marks.label,
            "sources": marks.sources,
            "stop": stop,
        })
    })
}

fn chart(chart: &Chart) -> Value {
    let mut drawn = chart.data();
    (drawn["kind"], drawn["caption"]) = ("chart".into(), line(&chart.caption));
    drawn
}

pub fn reference(source: &Reference) -> Value {
    json!({
        "number": source.number,
        "title": source.title,
        "detail": source.detail(),
        "link": source.link.as_ref().map(url::Url::as_str),
    })
}
