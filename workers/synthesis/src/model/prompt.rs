//! What the model is shown, within a budget of tokens.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_evidence::text::estimate_tokens;
use briefwire_schemas::{
    Area, Claim, ClaimId, ClaimKind, Draft, Finding, Part, RejectedClaim, Resolution,
    RevisionInstruction, SectionId, Sentence, SentenceKind,
};

use crate::assemble::Prose;
use crate::material::{Material, is_superseded, month_and_year};
use crate::tables;

macro_rules! system {
    ($file:literal) => {
        concat!(include_str!($file), include_str!("../../prompts/rules.md"))
    };
}
pub const SECTION: &str = system!("../../prompts/section.md");
pub const VERDICT: &str = system!("../../prompts/verdict.md");
pub const REPAIR: &str = system!("../../prompts/repair.md");

/// More claims than these hold make a longer bill and no better page.
const SECTION_TOKENS: usize = 3_500;
const VERDICT_TOKENS: usize = 8_000;
const REPAIR_TOKENS: usize = 2_500;

/// What the gate made of the last draft.
#[derive(Clone, Copy, Default)]
pub struct Revision<'a> {
    pub previous: Option<&'a Draft>,
    pub instructions: &'a [RevisionInstruction],
}

/// A user message that is filled in order of importance and never outgrows its room.
struct Message {
    text: String,
    room: usize,
}

impl Message {
    fn new(system: &str, budget: usize, most: usize, material: &Material) -> Self {
        let room = budget.saturating_sub(estimate_tokens(system)).min(most);
        let mut message = Self { text: String::new(), room };
        let mut opening = format!("The competitor: {}.", material.name());
        if let Some(newest) = material.newest {
            opening += &format!(" Its newest source is from {}.", month_and_year(newest));
        }
        message.push(&opening);
        message
    }

    fn push(&mut self, line: &str) {
        self.room = self.room.saturating_sub(estimate_tokens(line) + 1);
        self.text += line;
        self.text.push('\n');
    }

    /// Adds the lines that fit in a share of the room that is left, between tags.
    fn block(&mut self, tag: &str, percent: usize, lines: impl IntoIterator<Item = String>) {
        let (open, close) = (format!("\n<{tag}>"), format!("</{tag}>"));
        let frame = estimate_tokens(&open) + estimate_tokens(&close) + 2;
        let mut left = (self.room * percent / 100).saturating_sub(frame);
        let mut kept = Vec::new();
        for line in lines {
            // With no angle bracket or line break, quoted text cannot pass for the frame.
            let line = line.replace('<', "‹").replace(['\n', '\r'], " ");
            if let Some(rest) = left.checked_sub(estimate_tokens(&line) + 1) {
                left = rest;
                kept.push(line);
            }
        }
        if !kept.is_empty() {
            [open].iter().chain(&kept).chain([&close]).for_each(|line| self.push(line));
        }
    }

    fn revision(&mut self, revision: Revision, sections: &[SectionId]) {
        let Some(previous) = revision.previous else { return };
        self.push(
            "\nThis is a revision. Follow each instruction that bears on your part, keep what was \
             sound in your previous draft, and cite only the claims listed below.",
        );
        self.block("instructions", 20, revision.instructions.iter().map(|i| i.instruction.clone()));
        let sections = sections.iter().filter_map(|id| previous.section(*id));
        self.block("previous_draft", 30, sections.flat_map(|section| text_of(&section.parts)));
    }

    fn profile(&mut self, material: &Material) {
        self.block("our_profile", 20, material.ours().iter().map(|f| line(f, material)));
    }
}

pub fn section(area: Area, material: &Material, revision: Revision, budget: usize) -> String {
    let id = area.section();
    let mut message = Message::new(SECTION, budget, SECTION_TOKENS, material);
    message.push(&format!("Your section: {}. {}", id.title(), question(area)));
    message.revision(revision, &[id]);
    if matches!(area, Area::Product | Area::Market) {
        message.profile(material);
    }
    message.block("table", 15, tables::of(id, material).iter().flat_map(rows));
    let named = revision.instructions.iter().filter_map(|i| i.claim.as_ref()).collect();
    let mut findings = ranked(material, &named);
    findings.retain(|finding| finding.claim.section == id);
    message.block("claims", 100, findings.into_iter().map(|f| line(f, material)));
    message.text
}

fn question(area: Area) -> &'static str {
    match area {
        Area::Product => {
            "What does it sell, at what price, what protects it, and what is changing?"
        }
        Area::Market => {
            "Who buys from it, how does it reach them, and against whom does it compete?"
        }
        Area::Financial => {
            "How large is it, which way is it going and why, and what can it afford?"
        }
        Area::Team => "Who runs it, and what do arrivals, departures and hiring show of its plans?",
        Area::Sentiment => {
            "What do customers and observers praise and fault, and what is a red flag?"
        }
    }
}

pub fn verdict(written: &Prose, material: &Material, revision: Revision, budget: usize) -> String {
    let mut message = Message::new(VERDICT, budget, VERDICT_TOKENS, material);
    message.revision(revision, &[SectionId::ExecutiveSummary, SectionId::Implications]);
    message.profile(material);
    let openings = written
        .iter()
        .filter_map(|(id, parts)| Some(format!("{}: {}", id.title(), text_of(parts).next()?)));
    message.block("how_the_sections_open", 20, openings);

    let figures = tables::of(SectionId::ExecutiveSummary, material);
    let sentences = written.values().flatten().chain(&figures).flat_map(Part::sentences);
    let used = sentences.flat_map(|sentence| &sentence.claims).collect();
    message.block("claims", 100, ranked(material, &used).into_iter().map(|f| line(f, material)));
    message.text
}

pub fn repair(failed: &[(Sentence, RejectedClaim)], material: &Material, budget: usize) -> String {
    let mut message = Message::new(REPAIR, budget, REPAIR_TOKENS, material);
    let lines = (1..).zip(failed).map(|(number, (sentence, rejection))| {
        let ids: Vec<_> = sentence.claims.iter().map(ClaimId::as_str).collect();
        let kind = sentence.kind.label().unwrap_or("fact");
        let (ids, text, reason) = (ids.join(", "), &sentence.text, &rejection.detail);
        format!("{number}. ({kind}; cites {ids}) {text} FAILED: {reason}")
    });
    message.block("sentences", 45, lines);

    let cited: BTreeSet<_> = failed.iter().flat_map(|(sentence, _)| &sentence.claims).collect();
    let sections: Vec<_> =
        cited.iter().filter_map(|id| Some(material.claim(id)?.section)).collect();
    let mut findings: Vec<_> = material.ours().iter().chain(ranked(material, &cited)).collect();
    findings.sort_by_key(|f| (!cited.contains(&f.claim.id), !sections.contains(&f.claim.section)));
    message.block("claims", 100, findings.into_iter().map(|f| line(f, material)));
    message.text
}

/// The wanted claims, then the rest; in both, each topic's best before any topic's second best.
/// Overruled claims are left out.
fn ranked<'a>(material: &Material<'a>, wanted: &BTreeSet<&ClaimId>) -> Vec<&'a Finding> {
    let mut findings: Vec<_> = material.ledger.findings.iter().collect();
    findings.retain(|finding| {
        material.dispute(&finding.claim.id).is_none_or(|c| c.resolution == Resolution::Contested)
    });
    // Code's comparisons need last year's figures, and so does the model.
    let tables = SectionId::ALL.map(|id| tables::of(id, material));
    let cells = tables.iter().flatten().flat_map(Part::sentences);
    let tabled: BTreeSet<_> = cells.flat_map(|cell| &cell.claims).collect();
    findings.sort_by_cached_key(|finding| {
        let is_history = is_superseded(finding) || material.is_old(&finding.claim);
        (!wanted.contains(&finding.claim.id), is_history && !tabled.contains(&finding.claim.id))
    });
    let mut taken = BTreeMap::new();
    let mut turns: Vec<_> = findings
        .into_iter()
        .map(|finding| {
            let turn = taken.entry(finding.claim.topic).and_modify(|n| *n += 1).or_insert(0_usize);
            ((!wanted.contains(&finding.claim.id), *turn), finding)
        })
        .collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, finding)| finding).collect()
}

fn line(finding: &Finding, material: &Material) -> String {
    let claim = &finding.claim;
    if claim.id.has_letter(ClaimId::PROFILE) {
        return format!("{} {}", claim.id, claim.text);
    }
    let mut notes = vec![topic(claim)];
    notes.extend(material.sources_of(claim).first().map(|s| s.source_type.label().to_owned()));
    notes.extend(claim.speaker.as_ref().map(|speaker| format!("said by {speaker}")));
    notes.extend(finding.facts.iter().find_map(|fact| fact.basis.clone()));
    notes.extend(material.date(claim).map(month_and_year));
    let standing = [
        (claim.kind == ClaimKind::Estimate, "an estimate"),
        (claim.kind == ClaimKind::Inference, "an analyst's inference"),
        (material.is_old(claim), "OLD"),
        (is_superseded(finding), "SUPERSEDED"),
        (material.dispute(&claim.id).is_some(), "CONTESTED"),
    ];
    notes.extend(standing.into_iter().filter(|(is, _)| *is).map(|(_, note)| note.to_owned()));
    format!("{} ({}) {}", claim.id, notes.join("; "), claim.text)
}

fn topic(claim: &Claim) -> String {
    let name = serde_json::to_value(claim.topic).unwrap_or_default();
    name.as_str().unwrap_or_default().replace('_', " ")
}

/// Each paragraph and list item, without code's notes.
fn text_of(parts: &[Part]) -> impl Iterator<Item = String> {
    let paragraphs = parts.iter().flat_map(|part| match part {
        Part::Paragraph(paragraph) => std::slice::from_ref(paragraph),
        Part::List { items, .. } => items.as_slice(),
        Part::Heading { .. } | Part::Table { .. } => &[],
    });
    let texts = paragraphs.map(|paragraph| {
        let written = paragraph.sentences.iter().filter(|s| s.kind != SentenceKind::Note);
        written.map(|sentence| sentence.text.as_str()).collect::<Vec<_>>().join(" ")
    });
    texts.filter(|text| !text.is_empty())
}

fn rows(table: &Part) -> Vec<String> {
    let Part::Table { columns, rows } = table else { return Vec::new() };
    let cells =
        |row: &Vec<Sentence>| row.iter().map(|c| c.text.as_str()).collect::<Vec<_>>().join(" | ");
    [columns.join(" | ")].into_iter().chain(rows.iter().map(cells)).collect()
}
