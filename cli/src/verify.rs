//! Checks a bundle on its own: no broker, model or network.

mod verdicts;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use briefwire_brief::BriefWorkflow;
use briefwire_domain::comparison::CompanyClaims;
use briefwire_domain::{
    Argued, ClaimId, Draft, Part, Section, Sentence, SentenceKind, SourceId, markdown, sha256,
};
use briefwire_evidence::{Checker, ComparisonChecker};
use briefwire_protocol::{Report, SCHEMA_VERSION, Seal};
use briefwire_runtime::read_result;
use serde::Serialize;
use serde_json::Value;

pub use self::verdicts::Grounds;
use crate::bundle::{json_of, stays_inside, workflow_in};
use crate::exit::CliError;

#[derive(Debug, Default, Serialize)]
pub struct Verification {
    pub sources: usize,
    pub claims: usize,
    pub sentences: usize,
    /// What its claims and sentences rest on.
    pub statements: Grounds,
    pub faults: Vec<Fault>,
}

#[derive(Debug, Serialize)]
pub struct Fault {
    /// The claims that it concerns.
    pub claims: Vec<String>,
    pub problem: String,
}

pub fn bundle(folder: &Path) -> Result<Verification, CliError> {
    let workflow = workflow_in(folder).unwrap_or(&BriefWorkflow);
    let (name, path) = (json_of(workflow), folder.join(json_of(workflow)));
    let bytes = std::fs::read(&path).map_err(|error| {
        CliError::BadInput(format!(
            "cannot read {} ({error}); give the folder that a brief was written to",
            path.display()
        ))
    })?;
    let mut report = Verification::default();
    match parse(&bytes)? {
        Ok((json, brief)) => {
            let texts = report.read_sources(folder, &brief.draft);
            let stored = brief
                .draft
                .sources
                .iter()
                .filter_map(|source| Some((source, texts.get(&source.id)?.as_str())));
            let companies = json.get("companies").map(read_result::<Vec<CompanyClaims>>);
            let companies = report.if_valid(companies.unwrap_or(Ok(Vec::new())));
            let own = report.if_valid(workflow.statements(&json, &brief.draft));
            let panel = ComparisonChecker::new(&brief.draft.target, &companies, stored);
            report.check_claims(&brief.draft, &panel);
            report.check_sentences(&brief.draft, &own.parts, &panel);
            let mut further =
                Vec::from_iter(own.parts.iter().flat_map(|(_, it)| it.sentences()).cloned());
            if let Some(mut analysis) = own.analysis {
                further.extend(analysis.sentences());
                report.check_analysis(analysis, &brief.draft, &panel.whole);
            }
            report.check_verdicts(&brief, json.get("verdicts").is_some(), &further);
            own.faults.into_iter().for_each(|(claims, fault)| report.add(&claims, fault));
            report.check_seal(
                folder,
                &json,
                &Report { description: workflow.description(), ..brief },
            );
        }
        Err(problem) => report
            .add([], format!("{name} is not a valid {}: {problem}", workflow.description().noun)),
    }
    Ok(report)
}

fn parse(bytes: &[u8]) -> Result<Result<(Value, Report), String>, CliError> {
    let json: Value = match serde_json::from_slice(bytes) {
        Ok(json) => json,
        Err(error) => return Ok(Err(error.to_string())),
    };
    if json["schema_version"].as_u64() > Some(SCHEMA_VERSION.into()) {
        return Err(CliError::bad_input(
            "this bundle was written by a newer Briefwire; upgrade to check it",
        ));
    }
    let brief = serde_path_to_error::deserialize(&json).map_err(|error| error.to_string());
    Ok(brief.map(|brief| (json, brief)))
}

impl Verification {
    fn add<'a>(&mut self, claims: impl IntoIterator<Item = &'a ClaimId>, problem: String) {
        self.faults
            .push(Fault { claims: claims.into_iter().map(ClaimId::to_string).collect(), problem });
    }

    fn read_sources(&mut self, folder: &Path, draft: &Draft) -> BTreeMap<SourceId, String> {
        let mut texts = BTreeMap::new();
        for source in &draft.sources {
            self.sources += 1;
            let name = format!("sources/{}.txt", source.id);
            let quoting = draft
                .claims
                .iter()
                .filter(|claim| claim.evidence.iter().any(|quote| quote.source == source.id));
            let quoting = quoting.map(|claim| &claim.id);
            match std::fs::read(folder.join(&name)) {
                Ok(bytes) => {
                    if sha256(&bytes) != source.sha256 {
                        self.add(quoting, format!("{name} is not the text that was stored"));
                    }
                    texts.insert(source.id.clone(), String::from_utf8_lossy(&bytes).into_owned());
                }
                Err(error) => self.add(quoting, format!("{name} cannot be read: {error}")),
            }
        }
        texts
    }

    fn check_claims(&mut self, draft: &Draft, checker: &ComparisonChecker) {
        for claim in &draft.claims {
            self.claims += 1;
            if let Err(rejected) = checker.finding(&draft.finding(claim), &draft.claims) {
                self.add([&claim.id], failed_check(&claim.text, &rejected.detail));
            }
        }
        let named = draft
            .facts
            .iter()
            .map(|fact| &fact.claim)
            .chain(draft.conflicts.iter().flat_map(|conflict| &conflict.claims));
        for id in named.filter(|id| draft.claim(id).is_none()).collect::<BTreeSet<_>>() {
            self.add(
                [id],
                "a fact or conflict names this claim, which is not in the brief".to_owned(),
            );
        }
    }

    fn check_sentences(
        &mut self,
        draft: &Draft,
        parts: &[(String, Part)],
        checker: &ComparisonChecker,
    ) {
        let sections = draft
            .sections
            .iter()
            .flat_map(|it| it.sentences().map(|sentence| (&it.title, sentence)));
        let cells = draft
            .comparison
            .iter()
            .flat_map(|row| row.cells.values().map(|cell| (&row.company, &cell.sentence)));
        let cards = parts
            .iter()
            .flat_map(|(place, part)| part.sentences().into_iter().map(move |it| (place, it)));
        for (place, sentence) in
            sections.chain(cells).chain(cards).filter(|(_, it)| it.kind != SentenceKind::Note)
        {
            self.sentences += 1;
            if let Err(rejected) = checker.sentence(sentence, &draft.claims) {
                let problem = failed_check(&sentence.text, &rejected.detail);
                self.add(&sentence.claims, format!("{place}: {problem}"));
            }
        }
        for section in &draft.sections {
            self.find_in(&section.markdown, section, &format!("the markdown of {}", section.title));
        }
    }

    fn if_valid<T: Default>(&mut self, read: Result<T, String>) -> T {
        read.map_err(|problem| self.add([], format!("its analysis is not valid: {problem}")))
            .unwrap_or_default()
    }

    /// The statements of the structured output.
    fn check_analysis(&mut self, mut analysis: Box<dyn Argued>, draft: &Draft, checker: &Checker) {
        self.sentences += analysis.sentences().len();
        for rejected in checker.retain_supported(&mut analysis, &draft.claims) {
            self.add(
                [],
                format!("the analysis: {}", failed_check(&rejected.text, &rejected.detail)),
            );
        }
    }

    /// Names each sentence of a section that a rendering of it lacks.
    fn find_in(&mut self, rendering: &str, section: &Section, place: &str) {
        // Citation marks go before a sentence's full stop.
        let shown = |sentence: &Sentence| {
            rendering.contains(markdown::escape(&sentence.text).trim_end_matches('.'))
        };
        for sentence in section
            .sentences()
            .filter(|sentence| sentence.kind != SentenceKind::Note && !shown(sentence))
        {
            self.add(
                &sentence.claims,
                format!("{place} lacks the checked sentence {:?}", sentence.text),
            );
        }
    }

    fn check_seal(&mut self, folder: &Path, json: &Value, brief: &Report) {
        let (own, markdown) = (brief.description.file("json"), brief.description.file("md"));
        if brief.seal == Seal::default() {
            return self.add([], format!("{own} has no seal, so changes to it cannot be told"));
        }
        let files: Vec<(&str, Vec<u8>)> = brief
            .seal
            .files
            .keys()
            .filter(|name| stays_inside(name))
            .filter_map(|name| Some((name.as_str(), std::fs::read(folder.join(name)).ok()?)))
            .collect();
        let now = Seal::of(json, files.iter().map(|(name, bytes)| (*name, bytes.as_slice())));
        for id in differing(&brief.seal.claims, &now.claims) {
            let problem =
                "the claim or one of its facts was changed, added or removed after publishing"
                    .to_owned();
            self.faults.push(Fault { claims: vec![id.clone()], problem });
        }
        for id in differing(&brief.seal.sections, &now.sections) {
            self.add([], format!("the section {id} was changed after publishing"));
        }
        for key in differing(&brief.seal.fields, &now.fields) {
            self.add([], format!("`{key}` in {own} was changed after publishing"));
        }
        for name in differing(&brief.seal.files, &now.files) {
            let content = files.iter().find(|(file, _)| file == name).map(|(_, bytes)| bytes);
            let what =
                if content.is_some() { "was changed after publishing" } else { "is missing" };
            self.add([], format!("{name} {what}"));
            if let Some(bytes) = content.filter(|_| *name == markdown) {
                let text = String::from_utf8_lossy(bytes);
                for section in &brief.draft.sections {
                    self.find_in(&text, section, &markdown);
                }
            }
        }
    }
}

fn failed_check(text: &str, detail: &str) -> String {
    format!("{text:?} fails its check: {detail}")
}

fn differing<'a>(
    sealed: &'a BTreeMap<String, String>,
    now: &'a BTreeMap<String, String>,
) -> BTreeSet<&'a String> {
    sealed.keys().chain(now.keys()).filter(|key| sealed.get(*key) != now.get(*key)).collect()
}
