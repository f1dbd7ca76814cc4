//! One of the seven analysts. It reads the research cache first, and searches only on a miss.

mod remit;

use std::collections::BTreeSet;

use briefwire_agent::Findings;
use briefwire_domain::{Claim, ClaimId, SectionId, SourceType, in_turns};
use briefwire_evidence::{Entry, Library, Passage};
use briefwire_gather::{Gathered, Searcher, gap};
use briefwire_runtime::{Task, TaskError, blocking};
use briefwire_text::prose::stems;
use remit::Remit;
use serde_json::json;

use super::casefile::Casefile;
use super::inquest::{self, Analysis};
use super::sheet::{self, Sheet};
use super::study::in_words;
use super::{Outcome, interview};
use crate::types::{
    Case, Classification, DOCUMENTS, Digest, DomainContext, FOUNDATION, INTERVIEWER, Interview,
    Lens, Lenses, Notes, NotesBody, ResearchGap,
};

const ANALYSTS: &str = include_str!("../../prompts/analysts/analyst.md");
/// With this many claims on its subject, research on another subject serves an analyst too.
const RELEVANT_CLAIMS: usize = 3;
/// The foundation has many, and they would push out those of earlier analysts.
const BACKGROUND_CLAIMS: usize = 12;

pub async fn analyse(task: &Task, lens: Lens, case: &Case) -> Result<Outcome, TaskError> {
    let (mut file, remit) = (Casefile::load(task, case).await?, Remit::of(lens));
    let mut harvest = Gathered::default();
    let miss = match is_cached(&file, lens, &remit) {
        true => None,
        false => Some(quick_search(task, &file, lens, &remit, &mut harvest).await?),
    };
    let (mut docket, sheet) =
        prepare(&mut file, lens, &remit, case, harvest.entries.clone()).await?;
    let ask = Ask { task, instructions: format!("{ANALYSTS}\n{}", remit.instructions), sheet };
    let mut analysis = Lenses::default();
    match lens {
        Lens::MacroEconomy => analysis.macro_economy = ask.of(&mut docket).await?,
        Lens::Complements => analysis.complements = ask.of(&mut docket).await?,
        Lens::Substitutes => analysis.substitutes = ask.of(&mut docket).await?,
        Lens::ComparativeAdvantage => analysis.comparative_advantage = ask.of(&mut docket).await?,
        Lens::ValueChain => analysis.value_chain = ask.of(&mut docket).await?,
        Lens::Jtbd => analysis.jtbd = ask.of(&mut docket).await?,
        Lens::CompetitiveStrategy => analysis.competitive_strategy = ask.of(&mut docket).await?,
    }

    let statements = analysis.citations_of(lens).len();
    let mut gaps = harvest.stated_gaps();
    if !docket.not_found.is_empty() {
        gaps.push(gap(
            lens.section(),
            format!("{}: not found were {}", lens.title(), docket.not_found.join("; ")),
        ));
    }
    let said = format!(
        "statements: {statements}, claims: {}, rejected: {}, research cache: {}",
        docket.findings.len(),
        docket.rejected.len(),
        if miss.is_some() { "miss" } else { "hit" }
    );
    let caveat = (statements == 0).then(|| {
        format!(
            "The analysis of {} is empty: the sources support none of it.",
            lens.title().to_lowercase()
        )
    });
    let sources = briefwire_gather::store(task, &harvest.entries).await?;
    let body = NotesBody::Lens { analysis: analysis.into(), miss };
    Ok(Outcome {
        notes: Notes { findings: docket.findings, sources, gaps, body },
        digest: Digest { statements, ..Digest::default() },
        rejected: docket.rejected,
        said,
        caveat,
    })
}

struct Ask<'a> {
    task: &'a Task,
    instructions: String,
    sheet: Sheet,
}

impl Ask<'_> {
    async fn of<T: Analysis + Default>(
        &self,
        docket: &mut Findings,
    ) -> Result<Option<T>, TaskError> {
        if self.sheet.passages.is_empty() && self.sheet.known.is_empty() {
            return Ok(Some(T::default()));
        }
        Ok(Some(inquest::hold(self.task, &self.instructions, &self.sheet, docket).await?.analysis))
    }
}

fn is_cached(file: &Casefile, lens: Lens, remit: &Remit) -> bool {
    let [own, other] = lens.studies().map(|study| file.claims_of(study.agent()));
    let keywords: BTreeSet<String> = stems(remit.keywords).into_iter().collect();
    let is_relevant =
        |claim: &&&Claim| stems(&claim.text).iter().any(|stem| keywords.contains(stem));
    !own.is_empty() || other.iter().filter(is_relevant).count() >= RELEVANT_CLAIMS
}

/// Its queries are fixed, and hold only the company's name and its public classification.
async fn quick_search(
    task: &Task,
    file: &Casefile,
    lens: Lens,
    remit: &Remit,
    harvest: &mut Gathered,
) -> Result<ResearchGap, TaskError> {
    let (mut searcher, target) = (Searcher::wide(task, harvest), &file.dossier.target);
    let outcome = if searcher.can_search() && !file.dossier.documents_only {
        let classification = match file.of(&FOUNDATION).map(|notes| &notes.body) {
            Some(NotesBody::Foundation(classification)) => classification.clone(),
            _ => Classification::default(),
        };
        let queries = remit.searches.map(|query| in_words(query, &target.name, &classification));
        let known = file.entries.iter().filter_map(|entry| entry.source.url.clone()).collect();
        searcher.learn(target, &file.entries).await?;
        harvest.absorb(searcher.research(&queries, target, &known).await?);
        harvest
            .entries
            .retain(|new| file.entries.iter().all(|old| old.source.sha256 != new.source.sha256));
        harvest.gaps.push(gap(
            SectionId::Appendix,
            format!("{}: searched for “{}”", lens.title(), queries.join("”, “")),
        ));
        format!("a quick search for {} found {} more pages", remit.sought, harvest.entries.len())
    } else {
        "no search could be made".to_owned()
    };
    let reason = format!("the research cache had nothing on its subject, and {outcome}");
    Ok(ResearchGap { task_key: lens.agent().slug.to_owned(), reason })
}

/// The order of both claims and passages is research, then the interview, then the rest.
async fn prepare(
    file: &mut Casefile,
    lens: Lens,
    remit: &Remit,
    case: &Case,
    found: Vec<Entry>,
) -> Result<(Findings, Sheet), TaskError> {
    let studies = lens.studies().map(|study| file.of(study.agent()));
    let stored = studies.into_iter().flatten().flat_map(|notes| &notes.sources);
    let ids: BTreeSet<_> = stored.map(|stored| &stored.source.id).collect();
    let researched = file.entries.iter().filter(|entry| ids.contains(&entry.source.id));
    let target = file.dossier.target.clone();
    let first = Library::wide(target.clone(), researched.chain(&found).cloned().collect());
    let answers = answers(file, lens);
    let queries: Vec<String> =
        remit.queries.iter().map(ToString::to_string).chain([case.question.clone()]).collect();
    let library = Library::wide(target, [std::mem::take(&mut file.entries), found].concat());
    let (library, passages) = blocking(move || {
        let ranked = in_turns([sheet::ranked(&first, &queries), sheet::ranked(&library, &queries)]);
        let mut seen = BTreeSet::new();
        let new = ranked.into_iter().filter(|it| seen.insert((it.source.clone(), it.span)));
        let passages = answers.into_iter().chain(new).collect();
        (library, passages)
    })
    .await?;

    let mut docket = Findings::new(library.into(), remit.prefix, lens.section());
    docket.known = file.claims();
    let mut earlier = Lenses::default();
    for notes in remit.reads.iter().filter_map(|other| file.of(other.agent())) {
        if let NotesBody::Lens { analysis, .. } = &notes.body {
            earlier.absorb((**analysis).clone());
        }
    }
    let (heading, known) = (file.heading.clone(), known(file, lens, remit));
    let background = Some(("earlier_analyses", json!(earlier)));
    Ok((docket, Sheet { heading, background, known, passages }))
}

fn interview(file: &Casefile) -> Option<&Interview> {
    let NotesBody::Interview(interview) = &file.of(&INTERVIEWER)?.body else { return None };
    Some(interview)
}

fn context(file: &Casefile, lens: Lens) -> Option<&DomainContext> {
    interview(file)?.user_context.get(&lens.domain()?)
}

fn answers(file: &Casefile, lens: Lens) -> Vec<Passage> {
    let Some(context) = context(file, lens) else { return Vec::new() };
    let transcripts =
        file.entries.iter().filter(|it| it.source.source_type == SourceType::Interview);
    let answers = transcripts.flat_map(|entry| interview::passages(entry, &context.raw_responses));
    answers.map(|(_, passage)| passage).collect()
}

fn known(file: &Casefile, lens: Lens, remit: &Remit) -> Vec<ClaimId> {
    let ids =
        |claims: Vec<&Claim>| Vec::from_iter(claims.into_iter().map(|claim| claim.id.clone()));
    let wanted: BTreeSet<String> = stems(&remit.queries.join(" ")).into_iter().collect();
    let by_relevance = |agent| {
        let mut claims = file.claims_of(agent);
        let shared =
            |claim: &Claim| stems(&claim.text).iter().filter(|it| wanted.contains(*it)).count();
        claims.retain(|claim| shared(claim) > 0);
        claims.sort_by_cached_key(|claim| std::cmp::Reverse(shared(claim)));
        claims.truncate(BACKGROUND_CLAIMS);
        ids(claims)
    };
    let [own, other] = lens.studies().map(|study| ids(file.claims_of(study.agent())));
    let insights =
        context(file, lens).into_iter().flat_map(|context| &context.synthesized_insights);
    let mut told: Vec<ClaimId> = insights.flat_map(|point| point.claims.clone()).collect();
    // An answer is never shown without the document that contradicts it.
    let disputes = interview(file).into_iter().flat_map(|it| &it.discrepancies);
    let bearing = disputes.filter(|it| it.claims.iter().any(|id| told.contains(id)));
    told = bearing.flat_map(|it| it.claims.clone()).chain(told.clone()).collect();
    let earlier = in_turns(remit.reads.iter().map(|lens| ids(file.claims_of(lens.agent()))));
    let mut known =
        in_turns([own, other, told, by_relevance(&DOCUMENTS), by_relevance(&FOUNDATION), earlier]);
    let mut seen = BTreeSet::new();
    known.retain(|id| seen.insert(id.clone()));
    known
}
