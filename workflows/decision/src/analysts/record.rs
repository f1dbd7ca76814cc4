//! Everything that a decision's statements may cite, each as a claim that quotes a stored text.

use std::sync::Arc;

use briefwire_agent::prompt::block;
use briefwire_domain::markdown::{one_line, support};
use briefwire_domain::{
    Argued, BlockKind, Claim, ClaimId, ClaimKind, Finding, RejectedClaim, SectionId, SourceType,
    Span, Target, Topic,
};
use briefwire_evidence::{Checker, Entry};
use briefwire_protocol::Exchange;
use briefwire_runtime::{Task, TaskError};
use briefwire_text::prose::estimate_tokens;

use super::grounding::Research;
use crate::types::{Application, Case, Notes};

/// The ids of a grounding run's claims have one or two letters.
const QUESTION: &str = "ask";
const ANSWER: &str = "ans";

#[derive(Clone)]
pub struct Record {
    target: Target,
    /// The question, the answers, and then what a framework adds.
    entries: Vec<Entry>,
    own: Vec<Claim>,
    unanswered: Vec<String>,
    research: Arc<Research>,
}

impl Record {
    pub async fn of(task: &Task, case: &Case) -> Result<Self, TaskError> {
        let research = Arc::new(Research::load(task, case).await?);
        let nobody = || Target { name: "This decision".into(), ..Target::default() };
        let unanswered = case.exchanges.iter().filter(|it| it.response.text().is_none());
        let mut record = Self {
            target: research.target.clone().unwrap_or_else(nobody),
            entries: Vec::new(),
            own: Vec::new(),
            unanswered: unanswered.map(|it| it.question.text.clone()).collect(),
            research,
        };
        record.add_question(case);
        let answers = case.exchanges.iter().filter_map(|Exchange { question, response }| {
            Some((Some(one_line(&question.text)), one_line(response.text()?)))
        });
        let entry = Entry::written(
            "the answers",
            "The answers that were given",
            SourceType::Interview,
            &Vec::from_iter(answers),
        );
        record.add(entry, Topic::Given, (ANSWER, 1));
        Ok(record)
    }

    /// Its claim 0 lets any judgement use the question's words and the frameworks' names.
    fn add_question(&mut self, case: &Case) {
        let titles = Vec::from_iter(case.frameworks.iter().map(|id| case.material.title_of(id)));
        let frameworks =
            (!titles.is_empty()).then(|| format!("Frameworks: {}.", titles.join("; ")));
        let lines = Vec::from_iter(
            [case.question.clone()].into_iter().chain(frameworks).map(|line| (None, line)),
        );
        let entry = Entry::written(
            "the request",
            "The question that was asked",
            SourceType::Interview,
            &lines,
        );
        let spans = Vec::from_iter(entry.document.blocks.iter().skip(1).map(|block| block.span));
        let whole = spans.first().zip(spans.last()).map(|(first, last)| Span(first.0, last.1));
        for (number, topic, span) in
            [(0, Topic::Request, whole), (1, Topic::Given, spans.first().copied())]
        {
            self.own.extend(
                span.map(|span| verbatim(&entry, span, topic, ClaimId::prefixed(QUESTION, number))),
            );
        }
        self.entries.push(entry);
    }

    pub fn question_id() -> ClaimId {
        ClaimId::prefixed(QUESTION, 1)
    }

    /// Makes a claim of each paragraph, numbered from `first`, and gives those claims.
    pub fn add(
        &mut self,
        entry: Entry,
        topic: Topic,
        (prefix, first): (&str, usize),
    ) -> &mut [Claim] {
        let before = self.own.len();
        let paragraphs =
            entry.document.blocks.iter().filter(|block| block.kind == BlockKind::Paragraph);
        self.own.extend(paragraphs.zip(first..).map(|(it, number)| {
            verbatim(&entry, it.span, topic, ClaimId::prefixed(prefix, number))
        }));
        if self.own.len() > before {
            self.entries.push(entry);
        }
        &mut self.own[before..]
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.research.findings.iter().map(|it| &it.claim).chain(&self.own).cloned().collect()
    }

    /// Removes what fails its check. A judgement that cites nothing rests on the question.
    pub fn sift(&self, argued: &mut impl Argued) -> Vec<RejectedClaim> {
        argued.sift(&mut |statement| {
            if statement.claims.is_empty() {
                statement.claims.push(Self::question_id());
            }
            true
        });
        self.checker().sift(argued, &self.claims())
    }

    fn checker(&self) -> Checker<'_> {
        let own = self.entries.iter().map(|it| (&it.source, it.document.text.as_str()));
        let researched =
            self.research.sources.iter().map(|(stored, text)| (&stored.source, text.as_str()));
        Checker::new(&self.target, own.chain(researched))
    }

    /// For a prompt. What the person said is never cut, and research takes the room that is left.
    pub fn text(&self, budget: usize) -> String {
        let line = |claim: &Claim| {
            let heading = claim
                .evidence
                .iter()
                .flat_map(|it| &it.context)
                .next_back()
                .map(|it| it.quote.as_str());
            let origin = match claim.topic {
                Topic::Given if claim.id == Self::question_id() => "the question".to_owned(),
                Topic::Given => format!("in answer to “{}”", heading.unwrap_or_default()),
                Topic::Assumption => "assumption".to_owned(),
                _ => "result".to_owned(),
            };
            format!("{} [{origin}]: {}", claim.id, claim.text)
        };
        let own = Vec::from_iter(self.own.iter().filter(|it| it.topic != Topic::Request).map(line));
        let unanswered = block("unanswered", self.unanswered.iter().cloned(), usize::MAX);
        let said: usize = own.iter().chain([&unanswered]).map(|line| estimate_tokens(line)).sum();
        let room = budget.saturating_sub(said);
        let summary = block("earlier_conclusions", self.research.summary.iter().cloned(), room / 5);
        let research = self.research.lines(room.saturating_sub(estimate_tokens(&summary)));
        block("claims", own.into_iter().chain(research), usize::MAX) + &summary + &unanswered
    }

    /// Of the research, it keeps what the application cites and whatever contradicts that.
    pub async fn into_notes(
        self,
        task: &Task,
        application: Application,
    ) -> Result<Notes, TaskError> {
        let claims = self.claims();
        let own = self.own.iter().map(|claim| claim.id.clone());
        let cited: Vec<ClaimId> = own.chain(application.citations().concat()).collect();
        let cited =
            Vec::from_iter(support(&cited, &claims).into_iter().map(|claim| claim.id.clone()));
        let (mut findings, conflicts, mut sources) = self.research.bearing_on(&cited);
        let own = self.own.iter().map(|claim| Finding {
            claim: claim.clone(),
            facts: Vec::new(),
            detail: None,
        });
        findings.extend(own);
        sources.extend(briefwire_gather::store(task, &self.entries).await?);
        Ok(Notes { application, target: self.target, findings, conflicts, sources })
    }
}

fn verbatim(entry: &Entry, span: Span, topic: Topic, id: ClaimId) -> Claim {
    let evidence = entry.evidence(span);
    let claim = Claim {
        section: SectionId::Basis,
        ..Claim::fact(id, topic, evidence.quote.clone(), vec![evidence])
    };
    let (confidence, method) = match topic {
        Topic::Assumption => (0.3, "Assumed by the model. Nobody gave this figure."),
        Topic::Calculation => (0.5, "Worked out by code from the framework's figures."),
        _ => return Claim { confidence: 0.75, ..claim },
    };
    let based_on = vec![Record::question_id()];
    Claim {
        kind: ClaimKind::Estimate,
        method: Some(method.to_owned()),
        confidence,
        based_on,
        ..claim
    }
}
