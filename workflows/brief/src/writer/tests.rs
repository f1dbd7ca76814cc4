//! Both writers, on a fictional company whose sources say exactly what its claims say.

mod board_prose;
mod evidence_only;
mod with_model;

use briefwire_domain::{
    AgentConfidence, Area, Claim, ClaimId, Draft, Evidence, Fact, FactValue, Field, Finding, Gap,
    Ledger, Profile, Resolution, Section, SectionId, Source, SourceId, SourceType, Span, Target,
    Topic, sha256,
};
use briefwire_protocol::*;

use crate::writer::Inputs;
use crate::writer::write::from_evidence;

const FILING: usize = 3;
const PRICES: usize = 1;
const OLD_PRICES: usize = 2;
const ARTICLE: usize = 4;
const PROFILE: usize = 6;

const SOURCES: [(SourceType, &str); 6] = [
    (SourceType::CompanySite, "2025-03-01"),
    (SourceType::CompanySite, "2022-03-01"),
    (SourceType::Filing, "2025-02-01"),
    (SourceType::News, "2025-01-15"),
    (SourceType::Jobs, "2025-01-01"),
    (SourceType::Internal, "2025-03-01"),
];

struct Case {
    findings: Vec<Finding>,
    ours: Vec<Finding>,
    gaps: Vec<Gap>,
    texts: Vec<String>,
}

impl Case {
    fn empty() -> Self {
        let texts = (1..=SOURCES.len()).map(|n| format!("Quillon, document {n}\n\n")).collect();
        Self { findings: Vec::new(), ours: Vec::new(), gaps: Vec::new(), texts }
    }

    /// Revenue of `before` million and then `now` million, with a profit or loss in the second year.
    fn with_results(before: u32, now: u32, profit: i32) -> Self {
        let mut case = Self::empty();
        for (id, year, millions) in [("f1", 2024, now), ("f2", 2023, before)] {
            let text = format!("Quillon had revenue of ${millions} million in fiscal {year}.");
            case.claim(id, Topic::Revenue, FILING, &text);
            case.fact(Field::Revenue, None, f64::from(millions) * 1e6, "USD", &format!("FY{year}"));
        }
        let result = if profit < 0 { "a net loss" } else { "net income" };
        let text = format!("Quillon had {result} of ${} million in fiscal 2024.", profit.abs());
        case.claim("f3", Topic::Profitability, FILING, &text);
        case.fact(Field::NetIncome, None, f64::from(profit) * 1e6, "USD", "FY2024");
        case
    }

    fn quillon() -> Self {
        let mut case = Self::with_results(1000, 1250, 250);
        let overview = "Quillon makes route planning software for couriers.";
        case.claim("p1", Topic::ProductOverview, FILING, overview);
        for (id, source, plan, price, date) in [
            ("p2", PRICES, "Solo", 15, "2025-03-01"),
            ("p3", PRICES, "Fleet", 40, "2025-03-01"),
            ("p4", OLD_PRICES, "Fleet", 32, "2022-03-01"),
        ] {
            let text = format!("Quillon listed {plan} at ${price} per user per month on {date}.");
            case.claim(id, Topic::PricingTiers, source, &text);
            case.fact(Field::Price, Some(plan), price.into(), "USD/user/month", date);
        }
        case.claim("m1", Topic::TargetMarket, FILING, "Quillon sells to regional carriers.");
        case.claim("m2", Topic::GtmMotion, OLD_PRICES, "Quillon sells through van dealers.");
        case.claim("t1", Topic::CSuite, FILING, "Mara Voss is the chief executive of Quillon.");
        case.claim("v1", Topic::NegativeThemes, ARTICLE, "Quillon support takes days to answer.");
        case
    }

    fn with_profile(mut self, offer: &str, price: u32) -> Self {
        self.claim("o1", Topic::OurCompany, PROFILE, offer);
        let pricing = format!("We charge ${price} per user per month.");
        self.claim("o2", Topic::OurCompany, PROFILE, &pricing);
        self.fact(Field::Price, None, price.into(), "USD/user/month", "2025-03-01");
        self.claim("o3", Topic::OurCompany, PROFILE, "Our office has a garden.");
        self.ours = self.findings.split_off(self.findings.len() - 3);
        self
    }

    fn claim(&mut self, id: &str, topic: Topic, source: usize, text: &str) {
        let stored = &mut self.texts[source - 1];
        let span = Span(stored.len(), stored.len() + text.len());
        *stored += &format!("{text}\n\n");
        let (source, quote) = (SourceId::new(source), text.to_owned());
        let evidence = Evidence { source, quote, span, page: None, context: Vec::new() };
        let claim = Claim::fact(id.parse().unwrap(), topic, text, vec![evidence]);
        let claim = Claim { confidence: 0.8, ..claim };
        self.findings.push(Finding { claim, facts: Vec::new(), detail: None });
    }

    /// A claim and its fact for a line of the statements, in millions of dollars.
    fn figure(
        &mut self,
        field: Field,
        qualifier: Option<&str>,
        name: &str,
        millions: i32,
        period: &str,
    ) {
        let when = period.parse::<briefwire_text::period::Period>().unwrap().words();
        let text = format!("Quillon had {name} of ${} million in {when}.", millions.abs());
        self.claim(&format!("f{}", 100 + self.findings.len()), Topic::Revenue, FILING, &text);
        self.fact(field, qualifier, f64::from(millions) * 1e6, "USD", period);
    }

    /// Adds a fact to the last claim.
    fn fact(
        &mut self,
        field: Field,
        qualifier: Option<&str>,
        value: f64,
        unit: &str,
        period: &str,
    ) {
        let finding = self.findings.last_mut().unwrap();
        finding.facts.push(Fact {
            qualifier: qualifier.map(str::to_owned),
            unit: Some(unit.to_owned()),
            period: Some(period.to_owned()),
            ..Fact::new(field, FactValue::Number(value), finding.claim.id.clone())
        });
    }

    fn inputs(self) -> Inputs {
        let source = |(number, (source_type, date)): (usize, (SourceType, &str))| Source {
            id: SourceId::new(number),
            name: format!("{number}.txt"),
            url: None,
            title: format!("Document {number}"),
            source_type,
            published: date.parse().ok(),
            sha256: sha256(&self.texts[number - 1]),
            original_sha256: String::new(),
            fetched: None,
            percent_read: None,
            currency: None,
            our_company: number == PROFILE,
        };
        let sources: Vec<_> = (1..).zip(SOURCES).map(source).collect();
        let (findings, conflicts) = briefwire_evidence::reconcile(self.findings, &sources);
        let dossier = Dossier {
            target: Target { name: "Quillon".into(), ..Target::default() },
            profile: Some(Profile { name: Some("Larkspur".into()), findings: self.ours }),
            ..Dossier::default()
        };
        let ledger = Ledger { findings, conflicts, gaps: self.gaps, agents: Vec::new() };
        Inputs { dossier, ledger, sources, texts: self.texts }
    }
}

fn text(draft: &Draft, id: SectionId) -> &str {
    &draft.section(id).unwrap().markdown
}

fn by_code(inputs: &Inputs) -> Draft {
    from_evidence(&inputs.fact_base(), &inputs.checker(), Default::default()).draft
}

#[track_caller]
fn assert_has(text: &str, expected: &[&str]) {
    for words in expected {
        assert!(text.contains(words), "no {words:?} in\n{text}");
    }
}

/// Repeats the check on a draft alone, as the gate does.
#[track_caller]
fn assert_stands_alone(draft: &Draft, texts: &[String]) {
    let stored = |source: &Source| texts.iter().find(|text| sha256(text) == source.sha256).unwrap();
    let sources = draft.sources.iter().map(|source| (source, stored(source).as_str()));
    let checker = briefwire_evidence::Checker::new(&draft.target, sources);
    for claim in draft.claims.iter().filter(|claim| claim.id.has_letter(ClaimId::WRITER)) {
        assert_eq!(checker.finding(&draft.finding(claim), &draft.claims), Ok(()));
    }
    for sentence in draft.sections.iter().flat_map(Section::sentences) {
        assert_eq!(checker.sentence(sentence, &draft.claims), Ok(()));
    }
}

#[test]
fn a_contested_point_is_material_if_it_would_be_set_against_the_readers_own() {
    for (plan, is_material) in [("Fleet", true), ("Depot", false)] {
        let mut case = Case::empty();
        let prices = [("Fleet", 40, PRICES), ("Depot", 400, PRICES), (plan, 140, ARTICLE)];
        for (number, (plan, price, source)) in (1..).zip(prices) {
            let text = format!("Quillon lists {plan} at ${price} per user per month.");
            case.claim(&format!("p{number}"), Topic::PricingTiers, source, &text);
            case.fact(Field::Price, Some(plan), price.into(), "USD/user/month", "2025-03-01");
        }
        let mut inputs = case.with_profile("We sell route planning.", 32).inputs();
        inputs.ledger.conflicts[0].resolution = Resolution::Contested;
        crate::writer::ledger::mark_material(&mut inputs.ledger, &inputs.dossier, &inputs.sources);
        assert_eq!(inputs.ledger.conflicts[0].material, is_material, "{plan}");
    }
}

#[test]
fn an_analyst_that_delivered_nothing_has_no_confidence_and_its_gap_is_kept_once() {
    let gap = |section, reason: &str| Gap { section, reason: reason.into() };
    let (blocked, unread) =
        (gap(SectionId::Team, "Timed out."), gap(SectionId::Appendix, "Unreadable."));
    let dossier =
        Dossier { gaps: vec![unread.clone(), blocked.clone()], ..Case::empty().inputs().dossier };
    let ledger =
        crate::writer::ledger::gather(&dossier, Vec::new(), std::slice::from_ref(&blocked));
    assert_eq!(ledger.gaps, [blocked, unread]);
    assert_eq!(ledger.agents, Area::ALL.map(|area| AgentConfidence { area, confidence: 0.0 }));
}
