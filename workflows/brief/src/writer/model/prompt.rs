//! What the model is shown, within a budget of tokens.

use std::collections::{BTreeMap, BTreeSet};

use briefwire_domain::{
    Area, Claim, ClaimId, ClaimKind, Detail, Finding, Part, RejectedClaim, Resolution, SectionId,
    Sentence, SentenceKind, Topic,
};
use briefwire_text::prose::estimate_tokens;
use briefwire_writing::figures::Trend;
use briefwire_writing::material::{Material, is_superseded, month_and_year};
use briefwire_writing::{Prose, tables};

use super::Revision;

macro_rules! system {
    ($file:literal) => {
        concat!(include_str!($file), include_str!("../../../prompts/writer/rules.md"))
    };
}
pub const SECTION: &str = system!("../../../prompts/writer/section.md");
pub const VERDICT: &str = system!("../../../prompts/writer/verdict.md");
pub const REPAIR: &str = system!("../../../prompts/writer/repair.md");

/// More claims than these hold make a longer bill and no better page.
const SECTION_TOKENS: usize = 2_500;
const VERDICT_TOKENS: usize = 5_000;
const REPAIR_TOKENS: usize = 2_000;
/// A model with less room than this to read in has little to answer in.
const SMALL_BUDGET: usize = 6_000;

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
        self.ordered_block(tag, percent, lines.into_iter().enumerate());
    }

    /// The best claims that fit, in the ledger's order, which keeps a topic's claims together.
    fn claims(&mut self, best_first: Vec<&Finding>, material: &Material) {
        let place = |f: &Finding| material.claims.iter().position(|c| c.id == f.claim.id);
        let lines = best_first.into_iter().filter_map(|f| Some((place(f)?, line(f, material))));
        self.ordered_block("claims", 100, lines);
    }

    fn ordered_block(
        &mut self,
        tag: &str,
        percent: usize,
        lines: impl Iterator<Item = (usize, String)>,
    ) {
        let (open, close) = (format!("\n<{tag}>"), format!("</{tag}>"));
        let frame = estimate_tokens(&open) + estimate_tokens(&close) + 2;
        let mut left = (self.room * percent / 100).saturating_sub(frame);
        let mut kept = BTreeMap::new();
        for (place, line) in lines {
            // With no angle bracket or line break, quoted text cannot pass for the frame.
            let line = line.replace('<', "‹").replace(['\n', '\r'], " ");
            if let Some(rest) = left.checked_sub(estimate_tokens(&line) + 1) {
                left = rest;
                kept.insert(place, line);
            }
        }
        if !kept.is_empty() {
            [open].iter().chain(kept.values()).chain([&close]).for_each(|line| self.push(line));
        }
    }

    fn revision(&mut self, revision: Revision, sections: &[SectionId]) {
        let Some(previous) = revision.previous else { return };
        self.push(
            "\nThis is a revision. Follow each instruction, keep what was \
             sound in your previous draft, and cite only the claims listed below.",
        );
        let instructions = revision.instructions_for(sections).into_iter();
        self.block("instructions", 20, instructions.map(|i| i.instruction.clone()));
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
    // Staff numbers are found with the accounts, and say most about the team.
    let is_borrowed =
        |claim: &Claim| area == Area::Team && claim.topic == Topic::EmployeeCountTrend;
    findings.retain(|finding| finding.claim.section == id || is_borrowed(&finding.claim));
    message.claims(findings, material);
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
    if budget < SMALL_BUDGET {
        message.push("Your reply must be short: give three implications and no key figures.");
    }
    message.revision(revision, &[SectionId::ExecutiveSummary, SectionId::Implications]);
    message.profile(material);
    let openings = written
        .iter()
        .filter_map(|(id, parts)| Some(format!("{}: {}", id.title(), text_of(parts).next()?)));
    message.block("how_the_sections_open", 20, openings);

    let gaps = material.ledger.gaps.iter().filter(|gap| gap.section != SectionId::Appendix);
    message.block("not_found", 8, gaps.map(|gap| gap.reason.clone()));
    let figures = tables::of(SectionId::ExecutiveSummary, material);
    message.block("table", 10, figures.iter().flat_map(rows));
    // A section that was kept holds code's tables, which cite every figure.
    let prose = written.values().flatten().filter(|part| !matches!(part, Part::Table { .. }));
    let sentences = prose.chain(&figures).flat_map(Part::sentences);
    let used = sentences.flat_map(|sentence| &sentence.claims).collect();
    message.claims(ranked(material, &used), material);
    message.text
}

pub fn repair(failed: &[(Sentence, RejectedClaim)], material: &Material, budget: usize) -> String {
    let mut message = Message::new(REPAIR, budget, REPAIR_TOKENS, material);
    let lines = (1..).zip(failed).map(|(number, (sentence, rejection))| {
        let (own, ids): (Vec<_>, Vec<_>) =
            sentence.claims.iter().partition(|id| id.has_letter(ClaimId::WRITER));
        let ids: Vec<_> = ids.into_iter().map(ClaimId::as_str).collect();
        let method = own.into_iter().find_map(|id| material.workings.get(id)?.method);
        let method = method.map(|method| format!("; formulas {method}")).unwrap_or_default();
        let kind = sentence.kind.label().unwrap_or("fact");
        let (ids, text, reason) = (ids.join(", "), &sentence.text, &rejection.detail);
        format!("{number}. ({kind}; cites {ids}{method}) {text} FAILED: {reason}")
    });
    message.block("sentences", 45, lines);

    let cited: BTreeSet<_> = failed.iter().flat_map(|(sentence, _)| &sentence.claims).collect();
    let sections: Vec<_> =
        cited.iter().filter_map(|id| Some(material.claim(id)?.section)).collect();
    let mut findings: Vec<_> = material.ours().iter().chain(ranked(material, &cited)).collect();
    findings.sort_by_key(|f| (!cited.contains(&f.claim.id), !sections.contains(&f.claim.section)));
    message.claims(findings, material);
    message.text
}

/// The wanted claims, then the rest; in both, each topic's best before any topic's second best.
/// A topic's figures take their turns apart from its words, which they would otherwise crowd out.
/// Overruled claims are left out.
fn ranked<'a>(material: &Material<'a>, wanted: &BTreeSet<&ClaimId>) -> Vec<&'a Finding> {
    let mut findings: Vec<_> = material.ledger.findings.iter().collect();
    findings.retain(|finding| {
        material.dispute(&finding.claim.id).is_none_or(|c| c.resolution == Resolution::Contested)
    });
    // Code's comparisons need last year's figures, and so does the model.
    let lines = material.businesses();
    let compared = tables::key_trends(material).into_iter().chain(material.prices()).chain(lines);
    let compared: Vec<_> = compared.flat_map(Trend::claims).collect();
    findings.sort_by_cached_key(|finding| {
        let is_history = is_superseded(finding) || material.is_old(&finding.claim);
        let place = compared.iter().position(|id| *id == finding.claim.id);
        (!wanted.contains(&finding.claim.id), place.is_none(), place, is_history)
    });
    let mut taken = BTreeMap::new();
    let mut turns: Vec<_> = findings
        .into_iter()
        .map(|finding| {
            let lane = (finding.claim.topic, is_statement_line(finding));
            let turn = taken.entry(lane).and_modify(|n| *n += 1).or_insert(0_usize);
            ((!wanted.contains(&finding.claim.id), *turn), finding)
        })
        .collect();
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, finding)| finding).collect()
}

fn is_statement_line(finding: &Finding) -> bool {
    finding.facts.iter().any(|fact| fact.field.is_flow() || fact.field.is_balance())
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
    let includes = match &finding.detail {
        Some(Detail::Plan(plan)) if !plan.includes.is_empty() => {
            format!(" Among its features: {}.", plan.includes.join("; "))
        }
        _ => String::new(),
    };
    format!("{} ({}) {}{includes}", claim.id, notes.join("; "), claim.text)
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
