//! The appendix of a strategy report. Only code writes it.

use std::collections::BTreeMap;

use briefwire_domain::{Draft, SectionId, Sentence, in_turns, spoken};
use briefwire_writing::appendix;
use briefwire_writing::section::{SectionBuilder, label};
use briefwire_writing::wording::{capitalised, counted, stopped};

use crate::types::*;
use crate::writer::confidence::ConfidenceScale;
use crate::writer::context::Context;
use crate::writer::trace::source_name;

/// `strategy.json` has them all.
const MOST_LEADS: usize = 12;

const SCALE: &str = "Code scores each statement by its sources: 1.0 for an internal document with public confirmation, \
    0.8 for an interview answer with public confirmation, 0.6 for filings, structured data or an internal document \
    alone, 0.4 for other sources, and 0.2 for a judgement on one such claim or on a contested one. It ranks \
    statements and is not a probability.";
const METHOD: &str = "Language models read the sources and made every judgement, the ratings and the verdict among \
    them. Each factual claim quotes a stored source. Code checked the quote, and the figures of each claim \
    and sentence against it. In a fresh call, a model then judged each against its source text. What failed was left out. That shows that \
    a source said it, not that the source is right. \"Inference\" marks a judgement that rests on cited claims. The \
    five coherence checks are fixed rules over the analysts' ratings, and the risks that they add are all ranked medium.";

pub fn write(
    draft: &Draft,
    cited_sources: usize,
    scale: &ConfidenceScale,
    context: &Context,
) -> SectionBuilder {
    let mut out = SectionBuilder::new(SectionId::Appendix);
    out.under("Sources", appendix::sources(draft, cited_sources, crate::types::DESCRIPTION.name));
    confidence(&mut out, scale, context);
    interview(&mut out, context);
    research(&mut out, context);
    out.under("Conflicts", [appendix::conflicts(draft)]);
    out.under("Gaps", [appendix::gaps(draft)]);
    out.heading("Method");
    out.note(METHOD);
    out
}

fn confidence(out: &mut SectionBuilder, scale: &ConfidenceScale, context: &Context) {
    out.heading("Confidence");
    let (mode, multiplier) = (spoken(&context.mode), context.mode.multiplier());
    out.note(format!("{SCALE} The mode “{mode}” multiplies each by {multiplier}, up to 1."));
    let row = |lens: &Lens| {
        let statements = scale.work.lenses.citations_of(*lens);
        let overall = scale.metadata(&statements, Vec::new()).overall;
        [lens.title().to_owned(), statements.len().to_string(), format!("{overall:.2}")]
            .map(Sentence::note)
    };
    out.table(["Analysis", "Statements", "Confidence"], Lens::ALL.iter().map(row));
    let remedies: Vec<_> =
        context.limits(None).into_iter().map(|(_, remedy)| Sentence::note(remedy)).collect();
    if !remedies.is_empty() {
        out.paragraph([label("What would raise it")].into_iter().chain(remedies));
    }
}

fn interview(out: &mut SectionBuilder, Context { interview, .. }: &Context) {
    out.heading("Interview");
    let row = |(domain, context): (&InterviewDomain, &DomainContext)| {
        let share = interview.context_completeness.get(domain).copied().unwrap_or_default();
        let source = match context.source {
            ContextSource::UserResponse => "The interview",
            ContextSource::Document => "Documents",
            ContextSource::Inferred | ContextSource::Unknown => "Nobody",
        };
        let open = Some(context.gaps_remaining.join(" ")).filter(|text| !text.is_empty());
        let (share, open) = (format!("{:.0}%", share * 100.0), open.unwrap_or("–".to_owned()));
        [domain.title().to_owned(), share, source.to_owned(), open].map(Sentence::note)
    };
    out.table(
        ["Domain", "Covered", "By", "Unanswered, and what was done without it"],
        interview.user_context.iter().map(row),
    );
}

fn research(out: &mut SectionBuilder, Context { cache, gaps, .. }: &Context) {
    out.heading("Deep research");
    let row = |entry: &ResearchEntry| {
        let ResearchIndicators { researched_by, pages_read, .. } = &entry.confidence_indicators;
        let by = if *researched_by == DeepResearch::Own {
            "Own search".to_owned()
        } else {
            researched_by.to_string()
        };
        let task = capitalised(&spoken(&entry.task_key));
        [task, by, pages_read.to_string(), entry.claims.len().to_string()].map(Sentence::note)
    };
    out.table(["Task", "By", "Pages read", "Checked claims"], cache.values().map(row));
    let mut reasons: Vec<&String> = Vec::new();
    for gap in gaps {
        reasons.extend(Some(&gap.reason).filter(|reason| !reasons.contains(reason)));
    }
    let with_tasks = |reason: &String| {
        let alike = gaps.iter().filter(|gap| gap.reason == *reason);
        let tasks: Vec<_> = alike.map(|gap| source_name(&gap.task_key)).collect();
        vec![label(&capitalised(&tasks.join(", "))), Sentence::note(stopped(&capitalised(reason)))]
    };
    out.list(false, reasons.into_iter().map(with_tasks));

    let unchecked = |entry| unconfirmed(entry).collect();
    let leads: Vec<(&Lead, &str)> = in_turns(cache.values().map(unchecked));
    if !leads.is_empty() {
        out.heading("Unverified leads");
        out.note(format!(
            "The research reports make {} that could not be confirmed. Nothing in this report rests on them, and they are not printed. These are pages that they cite; strategy.json lists all.",
            counted(leads.len(), "statement")
        ));
        let pages = BTreeMap::from_iter(
            leads.iter().flat_map(|(lead, why)| lead.urls.iter().map(move |url| (url, why))),
        );
        let item = |(url, why)| vec![label(&format!("Unverified: {why}")), Sentence::note(url)];
        out.list(false, pages.into_iter().take(MOST_LEADS).map(item));
    }
}

fn unconfirmed(entry: &ResearchEntry) -> impl Iterator<Item = (&Lead, &'static str)> {
    entry.leads.iter().filter_map(|lead| match lead.status {
        LeadStatus::Confirmed => None,
        LeadStatus::Unconfirmed => Some((lead, "not found on its page")),
        LeadStatus::Unread => Some((lead, "its page was not read")),
        LeadStatus::Uncited => Some((lead, "it cites nothing")),
    })
}
