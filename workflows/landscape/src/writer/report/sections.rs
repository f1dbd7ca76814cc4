//! The sections of a landscape.

use briefwire_domain::comparison::{Metric, Row};
use briefwire_domain::{
    Area, Conflict, ConflictKind, Draft, Part, Resolution, SectionId, Sentence, not_found, word,
};
use briefwire_writing::appendix;
use briefwire_writing::compose::restate;
use briefwire_writing::section::{SectionBuilder, label};
use briefwire_writing::wording::{blank, capitalised, counted, list, stopped};

use super::ReportBuilder;
use crate::types::{Depth, Member};
use crate::writer::findings::{Item, MOST_VERDICTS};

const FIGURES: [Metric; 5] =
    [Metric::Scale, Metric::Growth, Metric::Margin, Metric::Headcount, Metric::Funding];
const MOST_NAMED: usize = 5;
const GAPS_FOR_A_COMPANY: usize = 5;
const METHOD: &str = "Each company has a brief of its own, and this report rests on their checked claims. Code filled the \
    tables, and converted no currency and no period. Code checked each figure against its source, and a judge read each \
    sentence that a model wrote. That shows that a source says a thing, not that it is so.";

pub fn body(report: &ReportBuilder) -> Vec<(SectionId, Vec<Part>)> {
    let sections = [key_findings, comparison, companies, conflicts, coverage, action_items];
    sections.map(|write| write(report)).map(|out| (out.id, out.parts())).into()
}

fn key_findings(report: &ReportBuilder) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::KeyFindings);
    out.list(true, report.findings.clone());
    if report.findings.iter().flatten().all(|it| it.claims.is_empty()) {
        out.note("The sources give no figure on which these companies can be compared.");
    }
    out
}

fn comparison(report: &ReportBuilder) -> SectionBuilder {
    let (mut out, rows) = (SectionBuilder::new(SectionId::Comparison), &report.draft.comparison);
    let name = |row: &Row| Sentence::note(&row.company).strong();
    let cell = |row: &Row, metric| {
        row.cells
            .get(&metric)
            .map_or_else(blank, |it| Sentence { cited_apart: true, ..it.sentence.clone() })
    };
    let figures = |row| {
        Vec::from_iter([name(row)].into_iter().chain(FIGURES.map(|metric| cell(row, metric))))
    };
    out.grid(
        ["Company"].into_iter().chain(FIGURES.map(Metric::label)),
        rows.iter().map(figures).collect(),
    );
    let offer = |row: &Row| {
        let stated = row.cells.get(&Metric::Positioning);
        let date = stated
            .map_or_else(blank, |it| Sentence::note(it.period.as_deref().unwrap_or("Undated")));
        [name(row), cell(row, Metric::Pricing), cell(row, Metric::Positioning), date]
    };
    out.table(
        ["Company", Metric::Pricing.label(), Metric::Positioning.label(), "Said in"],
        rows.iter().map(offer),
    );
    out.note("A dash is something that was not found in the documents. Any price is a list price.");
    out.list(false, report.notes.iter().map(|note| vec![Sentence::note(note)]));
    out
}

fn companies(report: &ReportBuilder) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::Companies);
    let has_told_verdicts = !report.is_by_model && report.overviews.len() <= MOST_VERDICTS;
    for (member, overview) in report.researched() {
        out.heading(&overview.name);
        let verdict = overview.verdict.iter().filter(|_| !has_told_verdicts);
        let origin = member
            .named_by
            .as_ref()
            .map(|by| Sentence::note(format!("It is here as a competitor of {by}.")));
        out.paragraph(verdict.chain(&overview.summary).cloned().chain(origin));
        let points = [("Strong", &overview.strengths), ("Exposed", &overview.weaknesses)]
            .into_iter()
            .filter(|(_, it)| !it.is_empty());
        let items = points.map(|(lead, points)| {
            Vec::from_iter([label(lead)].into_iter().chain(points.iter().take(2).cloned()))
        });
        out.list(false, items);
        out.or_else("Its sources gave too little to sum up.");
    }
    out
}

fn is_for_review(conflict: &Conflict) -> bool {
    conflict.kind != ConflictKind::Temporal
        && (conflict.kind == ConflictKind::Numeric || conflict.resolution != Resolution::BothValid)
}

fn conflicts(report: &ReportBuilder) -> SectionBuilder {
    let (mut out, draft) = (SectionBuilder::new(SectionId::Conflicts), &report.draft);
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
        out.note("No conflict between the sources' figures or names is open.");
    }
    out.list(false, open.into_iter().map(item));
    out
}

fn coverage(report: &ReportBuilder) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::Coverage);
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
    out.note("In brackets is the number of checked claims. Thin coverage has few, or rests on weak sources.");
    out.grid(
        ["Company"].into_iter().chain(topics.iter().map(String::as_str)),
        report.members.iter().map(row).collect(),
    );
    let lacks = |member: &Member| {
        let mut topics = Vec::from_iter(member.coverage.values());
        topics.sort_by_key(|it| std::cmp::Reverse(it.depth));
        let gaps = briefwire_domain::in_turns(topics.into_iter().map(|it| it.gaps.clone()));
        let gaps = gaps.into_iter().filter(|gap| not_found::things(gap).is_empty());
        let overview = report.overviews.iter().find(|it| it.name == member.name);
        let gaps = overview.and_then(|it| it.not_found.clone()).into_iter().chain(gaps);
        let causes =
            member.own.error.iter().map(|it| capitalised(it)).chain(gaps.take(GAPS_FOR_A_COMPANY));
        let notes = Vec::from_iter(causes.map(|it| Sentence::note(stopped(&it))));
        (!notes.is_empty()).then(|| [vec![label(&member.name)], notes].concat())
    };
    out.heading("What we do not know");
    out.list(false, report.members.iter().filter_map(lacks));
    out
}

fn action_items(report: &ReportBuilder) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::ActionItems);
    let chore = |lead: &str, text: String| -> Item { vec![label(lead), Sentence::note(text)] };
    let contested =
        report.draft.conflicts.iter().filter(|it| it.resolution == Resolution::Contested).count();
    let open = counted(contested, "open point");
    let how = format!("Have an analyst decide the {open} under Conflicts for Review.");
    let settle = (contested > 0).then(|| chore("Settle what is contested", how));
    let is_bare = |it: &&Member| it.coverage.values().any(|it| it.depth > Depth::Thin);
    let bare =
        Vec::from_iter(report.members.iter().filter(is_bare).map(|it| &it.name).take(MOST_NAMED));
    let how = format!("Find documents on {}, where a whole topic is missing.", list(&bare));
    let fill = (!bare.is_empty()).then(|| chore("Fill the gaps", how));
    let why =
        "It would set each competitor against our own figures, and add a battlecard for each.";
    let has_profile = report.draft.sources.iter().any(|it| it.our_company);
    let profile = (!has_profile).then(|| chore("Add a profile of our company", why.to_owned()));
    out.list(true, report.actions.iter().cloned().chain(settle).chain(fill).chain(profile));
    if out.parts().is_empty() {
        out.note("The sources give too little to act on.");
    }
    out
}

pub fn appendix(draft: &Draft, cited_sources: usize, is_by_model: bool) -> Vec<Part> {
    let mut out = SectionBuilder::new(SectionId::Appendix);
    out.under("Sources", appendix::sources(draft, cited_sources, crate::types::DESCRIPTION.name));
    out.heading("Method");
    out.note(METHOD);
    let others = draft.conflicts.iter().filter(|it| !is_for_review(it)).count();
    if others > 0 {
        out.note(format!("landscape.json also keeps {} that changed over time or differ slightly, and every gap.", counted(others, "value")));
    }
    out.note(if is_by_model {
        "A language model wrote the key findings and the actions that cite sources."
    } else {
        "Code wrote the key findings and the actions from the briefs."
    });
    out.parts()
}
