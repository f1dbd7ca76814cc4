//! The sections of a landscape.

use briefwire_domain::comparison::{Metric, Row};
use briefwire_domain::{
    Area, Conflict, ConflictKind, Draft, Part, Resolution, SectionId, Sentence, not_found, word,
};
use briefwire_writing::appendix;
use briefwire_writing::compose::restate;
use briefwire_writing::pages::{BlockType, Pages, label};
use briefwire_writing::tables::blank;
use briefwire_writing::wording::{capitalised, counted, list, stopped};

use super::Report;
use crate::types::{Depth, Member};
use crate::writer::findings::{Item, MOST_VERDICTS};

const FIGURES: [Metric; 5] =
    [Metric::Scale, Metric::Growth, Metric::Margin, Metric::Headcount, Metric::Funding];
const MOST_NAMED: usize = 5;
const GAPS_FOR_A_COMPANY: usize = 5;
const METHOD: &str = "Each company has a brief of its own, and this report rests on their checked claims. Code filled the \
    tables, and converted no currency and no period. A sentence on several companies holds no figure, so that each figure is \
    checked against its own company's sources. That shows that a source says a thing, not that it is so.";

pub fn body(report: &Report) -> Vec<(SectionId, Vec<Part>)> {
    let sections = [key_findings, comparison, companies, conflicts, coverage, action_items];
    sections.map(|write| write(report)).map(|pages| (pages.id, pages.parts())).into()
}

fn key_findings(report: &Report) -> Pages {
    let mut pages = Pages::new(SectionId::KeyFindings);
    pages.list(true, report.findings.clone());
    if report.findings.iter().flatten().all(|it| it.claims.is_empty()) {
        pages.note("The sources give no figure on which these companies can be compared.");
    }
    pages
}

fn comparison(report: &Report) -> Pages {
    let (mut pages, rows) = (Pages::new(SectionId::Comparison), &report.draft.comparison);
    let name = |row: &Row| Sentence::note(&row.company).strong();
    let cell = |row: &Row, metric| {
        row.cells
            .get(&metric)
            .map_or_else(blank, |it| Sentence { cited_apart: true, ..it.sentence.clone() })
    };
    let figures = |row| {
        Vec::from_iter([name(row)].into_iter().chain(FIGURES.map(|metric| cell(row, metric))))
    };
    pages.grid(
        ["Company"].into_iter().chain(FIGURES.map(Metric::label)),
        rows.iter().map(figures).collect(),
    );
    let offer = |row: &Row| {
        let said = row
            .cells
            .get(&Metric::Positioning)
            .map(|it| Sentence::note(it.period.as_deref().unwrap_or("Undated")));
        [
            name(row),
            cell(row, Metric::Pricing),
            cell(row, Metric::Positioning),
            said.unwrap_or_else(blank),
        ]
    };
    pages.table(
        ["Company", Metric::Pricing.label(), Metric::Positioning.label(), "Said in"],
        rows.iter().map(offer),
    );
    pages.note(
        "A dash is something that was not found in the documents. Any price is a list price.",
    );
    pages.list(false, report.notes.iter().map(|note| vec![Sentence::note(note)]));
    pages
}

fn companies(report: &Report) -> Pages {
    let mut pages = Pages::new(SectionId::Companies);
    let has_told_verdicts = !report.is_by_model && report.portraits.len() <= MOST_VERDICTS;
    for (member, portrait) in
        report.members.iter().filter(|it| it.own.error.is_none()).zip(&report.portraits)
    {
        pages.heading(&portrait.name);
        let verdict = portrait.verdict.iter().filter(|_| !has_told_verdicts);
        let origin = member
            .named_by
            .as_ref()
            .map(|by| Sentence::note(format!("It is here as a competitor of {by}.")));
        pages.paragraph(verdict.chain(&portrait.summary).cloned().chain(origin));
        let points = [("Strong", &portrait.strengths), ("Exposed", &portrait.weaknesses)]
            .into_iter()
            .filter(|(_, it)| !it.is_empty());
        pages.list(
            false,
            points.map(|(lead, points)| {
                Vec::from_iter([label(lead)].into_iter().chain(points.iter().take(2).cloned()))
            }),
        );
        pages.or_else("Its sources gave too little to sum up.");
    }
    pages
}

fn is_for_review(conflict: &Conflict) -> bool {
    conflict.kind != ConflictKind::Temporal
        && (conflict.kind == ConflictKind::Numeric || conflict.resolution != Resolution::BothValid)
}

fn conflicts(report: &Report) -> Pages {
    let (mut pages, draft) = (Pages::new(SectionId::Conflicts), &report.draft);
    let item = |conflict: &Conflict| {
        let outcome = match conflict.resolution {
            Resolution::Contested => "Contested — requires validation",
            Resolution::Resolved => "One side is used",
            Resolution::BothValid => "Both are kept",
        };
        let sides = conflict.claims.iter().filter_map(|id| draft.claim(id)).map(restate);
        Vec::from_iter([label(outcome), Sentence::note(&conflict.note)].into_iter().chain(sides))
    };
    let mut open = Vec::from_iter(draft.conflicts.iter().filter(|it| is_for_review(it)));
    open.sort_by_key(|it| it.resolution != Resolution::Contested);
    if open.is_empty() {
        pages.note("The figures and names that could be compared across sources agree.");
    }
    pages.list(false, open.into_iter().map(item));
    pages
}

fn coverage(report: &Report) -> Pages {
    let mut pages = Pages::new(SectionId::Coverage);
    let topics = Area::ALL.map(|area| capitalised(&word(&area)));
    let row = |member: &Member| {
        let cells = member.coverage.values().map(|it| match it.claims {
            0 => it.depth.label().to_owned(),
            claims => format!("{} ({claims})", it.depth.label()),
        });
        Vec::from_iter(
            [Sentence::note(&member.name).strong()].into_iter().chain(cells.map(Sentence::note)),
        )
    };
    pages.note("In brackets is the number of checked claims. Thin coverage has few, or rests on weak sources.");
    pages.grid(
        ["Company"].into_iter().chain(topics.iter().map(String::as_str)),
        report.members.iter().map(row).collect(),
    );
    let lacks = |member: &Member| {
        let mut topics = Vec::from_iter(member.coverage.values());
        topics.sort_by_key(|it| std::cmp::Reverse(it.depth));
        let gaps = briefwire_domain::in_turns(topics.into_iter().map(|it| it.gaps.clone()));
        let gaps = gaps.into_iter().filter(|gap| not_found::things(gap).is_empty());
        let portrait = report.portraits.iter().find(|it| it.name == member.name);
        let gaps = portrait.and_then(|it| it.not_found.clone()).into_iter().chain(gaps);
        let causes =
            member.own.error.iter().map(|it| capitalised(it)).chain(gaps.take(GAPS_FOR_A_COMPANY));
        let notes = Vec::from_iter(causes.map(|it| Sentence::note(stopped(&it))));
        (!notes.is_empty()).then(|| [vec![label(&member.name)], notes].concat())
    };
    pages.heading("What we do not know");
    pages.list(false, report.members.iter().filter_map(lacks));
    pages
}

fn action_items(report: &Report) -> Pages {
    let mut pages = Pages::new(SectionId::ActionItems);
    let chore = |lead: &str, text: String| -> Item { vec![label(lead), Sentence::note(text)] };
    let contested =
        report.draft.conflicts.iter().filter(|it| it.resolution == Resolution::Contested).count();
    let settle = (contested > 0).then(|| {
        chore(
            "Settle what is contested",
            format!(
                "Have an analyst decide the {} under Conflicts for Review.",
                counted(contested, "open point")
            ),
        )
    });
    let is_bare = |it: &&Member| it.coverage.values().any(|it| it.depth > Depth::Thin);
    let bare =
        Vec::from_iter(report.members.iter().filter(is_bare).map(|it| &it.name).take(MOST_NAMED));
    let fill = (!bare.is_empty()).then(|| {
        chore(
            "Fill the gaps",
            format!("Find documents on {}, where a whole topic is missing.", list(&bare)),
        )
    });
    let profile = (!report.draft.sources.iter().any(|it| it.our_company)).then(|| {
        chore(
            "Add a profile of our company",
            "It would set each competitor against our own figures, and add a battlecard for each."
                .to_owned(),
        )
    });
    pages.list(true, report.actions.iter().cloned().chain(settle).chain(fill).chain(profile));
    if pages.parts().is_empty() {
        pages.note("The sources give too little to act on.");
    }
    pages
}

pub fn appendix(draft: &Draft, cited_sources: usize, is_by_model: bool) -> Vec<Part> {
    let mut pages = Pages::new(SectionId::Appendix);
    pages.heading("Sources");
    for part in appendix::sources(draft, cited_sources, crate::DESCRIPTION.name) {
        pages.add(BlockType::Paragraph, part);
    }
    pages.heading("Method");
    pages.note(METHOD);
    let others = draft.conflicts.iter().filter(|it| !is_for_review(it)).count();
    if others > 0 {
        pages.note(format!("landscape.json also keeps {} that changed over time or differ slightly, and every gap.", counted(others, "value")));
    }
    pages.note(if is_by_model {
        "A language model wrote the key findings and the actions that cite sources."
    } else {
        "Code wrote the key findings and the actions from the briefs."
    });
    pages.parts()
}
