//! Everything that a decision's statements may cite, each as a claim that quotes a stored text.

use std::collections::BTreeSet;
use std::sync::Arc;

use briefwire_agent::prompt::claim_line;
use briefwire_agent::{Findings, Judge, Prompt, Sources};
use briefwire_domain::markdown::{one_line, support};
use briefwire_domain::{
    Argued, BlockKind, Claim, ClaimId, ClaimKind, Finding, JudgeVerdict, RejectedClaim, SectionId,
    SourceType, Span, Standard, Target, Topic,
};
use briefwire_evidence::{Checker, CitedText, Entry};
use briefwire_protocol::Exchange;
use briefwire_runtime::{Model, Task, TaskError};
use briefwire_text::prose::{estimate_tokens, stems};

use super::grounding::Research;
use crate::types::{Application, Case, Notes};

/// The ids of a grounding run's claims have one or two letters.
const QUESTION: &str = "ask";
const ANSWER: &str = "ans";
/// How many claims of the research the judge of a label sees, beside all that the person said.
const LABEL_CLAIMS: usize = 2;

#[derive(Clone)]
pub struct CitableClaims {
    /// Its findings are a stored text's own words, and what it knows is the research.
    checked: Findings<Texts>,
    unanswered: Vec<String>,
}

#[derive(Clone)]
struct Texts {
    target: Target,
    /// The question, the answers, and then what a framework adds.
    entries: Vec<Entry>,
    research: Arc<Research>,
}

impl Sources for Texts {
    fn checker(&self) -> Checker<'_> {
        let own = self.entries.iter().map(|it| (&it.source, it.document.text.as_str()));
        let researched = self.research.sources.iter().map(|(it, text)| (&it.source, text.as_str()));
        Checker::new(&self.target, own.chain(researched))
    }
}

impl CitableClaims {
    pub async fn of(task: &Task, case: &Case) -> Result<Self, TaskError> {
        let research = Arc::new(Research::load(task, case).await?);
        let nobody = || Target { name: "This decision".into(), ..Target::default() };
        let known = research.findings.iter().map(|it| it.claim.clone()).collect();
        let target = research.target.clone().unwrap_or_else(nobody);
        let texts = Texts { target, entries: Vec::new(), research };
        let unanswered = case.exchanges.iter().filter(|it| it.response.text().is_none());
        let mut citable = Self {
            checked: Findings::new(texts, QUESTION, SectionId::Basis),
            unanswered: unanswered.map(|it| it.question.text.clone()).collect(),
        };
        citable.checked.known = known;
        citable.add_question(case);
        let answers = case.exchanges.iter().filter_map(|Exchange { question, response }| {
            Some((Some(one_line(&question.text)), one_line(response.text()?)))
        });
        let (title, answers) = ("The answers that were given", Vec::from_iter(answers));
        let entry = Entry::written("the answers", title, SourceType::Interview, &answers);
        citable.add(entry, Topic::Given, (ANSWER, 1));
        Ok(citable)
    }

    /// Its claim 0 lets any judgement use the question's words and the frameworks' names.
    fn add_question(&mut self, case: &Case) {
        let titles = Vec::from_iter(case.frameworks.iter().map(|id| case.material.title_of(id)));
        let frameworks =
            (!titles.is_empty()).then(|| format!("Frameworks: {}.", titles.join("; ")));
        let lines = Vec::from_iter(
            [case.question.clone()].into_iter().chain(frameworks).map(|line| (None, line)),
        );
        let title = "The question that was asked";
        let entry = Entry::written("the request", title, SourceType::Interview, &lines);
        let spans = Vec::from_iter(entry.document.blocks.iter().skip(1).map(|block| block.span));
        let whole = spans.first().zip(spans.last()).map(|(first, last)| Span(first.0, last.1));
        for (number, topic, span) in
            [(0, Topic::Request, whole), (1, Topic::Given, spans.first().copied())]
        {
            self.checked.findings.extend(
                span.map(|span| verbatim(&entry, span, topic, ClaimId::prefixed(QUESTION, number))),
            );
        }
        self.checked.library.entries.push(entry);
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
    ) -> &mut [Finding] {
        let before = self.checked.findings.len();
        let paragraphs =
            entry.document.blocks.iter().filter(|block| block.kind == BlockKind::Paragraph);
        self.checked.findings.extend(paragraphs.zip(first..).map(|(it, number)| {
            verbatim(&entry, it.span, topic, ClaimId::prefixed(prefix, number))
        }));
        if self.checked.findings.len() > before {
            self.checked.library.entries.push(entry);
        }
        &mut self.checked.findings[before..]
    }

    pub fn claims(&self) -> Vec<Claim> {
        self.checked.claims()
    }

    pub fn checker(&self) -> Checker<'_> {
        self.checked.library.checker()
    }

    pub fn judge<'m>(&self, model: &'m Model) -> Judge<'m, Model> {
        let background = self.checker().background(&self.claims());
        // Without research there is no company, and the question is the last line.
        let skipped = usize::from(self.checked.library.research.target.is_none());
        Judge::new(model, background.into_iter().skip(skipped).collect())
    }

    /// A name, question, reason or assumption that cites nothing, with what it may take for granted.
    pub fn label(&self, text: &str) -> CitedText {
        let given =
            self.checked.findings.iter().map(|it| &it.claim).filter(|it| it.topic == Topic::Given);
        let words = BTreeSet::from_iter(stems(text));
        let shared =
            |claim: &Claim| BTreeSet::from_iter(stems(&claim.text)).intersection(&words).count();
        let mut related = Vec::from_iter(
            self.checked.known.iter().map(|it| (shared(it), it)).filter(|it| it.0 > 1),
        );
        related.sort_by_key(|(shared, _)| std::cmp::Reverse(*shared));
        let premises = given.chain(related.into_iter().take(LABEL_CLAIMS).map(|(_, claim)| claim));
        self.checker().quoting(text, Standard::Label, premises.flat_map(|it| &it.evidence))
    }

    /// For each of these texts, whether the judge lets it stand as a [`Self::label`].
    pub async fn judge_labels(
        &self,
        model: &Model,
        texts: Vec<String>,
    ) -> Result<Vec<bool>, TaskError> {
        let (mut judge, labels) =
            (self.judge(model), Vec::from_iter(texts.iter().map(|it| self.label(it))));
        judge.read(labels.clone()).await?;
        Ok(labels.iter().map(|it| judge.verdict(it).is_ok()).collect())
    }

    /// Removes what fails its check. A judgement that cites nothing rests on the question.
    pub fn retain_supported(&self, argued: &mut impl Argued) -> Vec<RejectedClaim> {
        argued.retain_statements(&mut |statement| {
            if statement.claims.is_empty() {
                statement.claims.push(Self::question_id());
            }
            true
        });
        self.checked.retain_supported(argued)
    }

    /// What the person said is never cut, and research takes the room that is left.
    pub fn add_to(&self, prompt: &mut Prompt) {
        let line = |claim: &Claim| {
            let heading = claim.evidence.iter().flat_map(|it| &it.context).next_back();
            let origin = match claim.topic {
                Topic::Given if claim.id == Self::question_id() => "the question".to_owned(),
                Topic::Given => format!("in answer to “{}”", heading.map_or("", |it| &it.quote)),
                Topic::Assumption => "assumption".to_owned(),
                _ => "result".to_owned(),
            };
            claim_line(claim, &origin, false)
        };
        let own = self.checked.findings.iter().map(|it| &it.claim);
        let own = Vec::from_iter(own.filter(|it| it.topic != Topic::Request).map(line));
        let (research, given) = (&self.checked.library.research, estimate_tokens(&own.join("\n")));
        prompt.whole("unanswered", &self.unanswered);
        let tokens = prompt.room().saturating_sub(given) / 5;
        prompt.block("earlier_conclusions", tokens, &research.summary);
        let researched = research.lines(prompt.room_under("claims").saturating_sub(given));
        prompt.whole("claims", [own, researched].concat());
    }

    /// Of the research, it keeps what the application cites and whatever contradicts that.
    pub async fn into_notes(
        self,
        task: &Task,
        application: Application,
        verdicts: Vec<JudgeVerdict>,
    ) -> Result<Notes, TaskError> {
        let claims = self.claims();
        let Findings { findings: own, library: Texts { target, entries, research }, .. } =
            self.checked;
        let ids = own.iter().map(|it| it.claim.id.clone()).chain(application.citations().concat());
        let cited = support(&Vec::from_iter(ids), &claims).into_iter().map(|it| it.id.clone());
        let (mut findings, conflicts, mut sources) = research.bearing_on(&Vec::from_iter(cited));
        findings.extend(own);
        sources.extend(briefwire_gather::store(task, &entries).await?);
        Ok(Notes { application, verdicts, target, findings, conflicts, sources })
    }
}

fn verbatim(entry: &Entry, span: Span, topic: Topic, id: ClaimId) -> Finding {
    let evidence = entry.evidence(span);
    let mut claim = Claim::fact(id, topic, evidence.quote.clone(), vec![evidence]);
    let (confidence, method) = match topic {
        Topic::Assumption => (0.3, Some("Assumed by the model. Nobody gave this figure.")),
        Topic::Calculation => (0.5, Some("Worked out by code from the framework's figures.")),
        _ => (0.75, None),
    };
    (claim.section, claim.confidence) = (SectionId::Basis, confidence);
    if let Some(method) = method {
        (claim.kind, claim.method) = (ClaimKind::Estimate, Some(method.to_owned()));
        claim.based_on = vec![CitableClaims::question_id()];
    }
    Finding { claim, facts: Vec::new(), detail: None }
}
