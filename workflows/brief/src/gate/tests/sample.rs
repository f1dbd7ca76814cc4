//! A sound brief about a fictional company, written by hand.

use std::collections::BTreeMap;

use briefwire_domain::SentenceKind::{Fact as Stated, Inference};
use briefwire_domain::{
    AgentConfidence, Area, Claim, ClaimId, Draft, Evidence, Fact, FactValue, Field, Paragraph,
    Part, Section, SectionId, Sentence, SentenceKind, Source, SourceId, SourceType, Span, Target,
    Topic, sha256,
};
use briefwire_evidence::Entry;

const TYPES: [SourceType; 4] =
    [SourceType::Filing, SourceType::CompanySite, SourceType::News, SourceType::Reviews];

/// Id, topic, source number and text. Each text is also its source's wording.
const CLAIMS: [(&str, Topic, usize, &str); 11] = [
    ("f1", Topic::Revenue, 1, "Quillon had revenue of $412 million in fiscal 2024."),
    ("f2", Topic::Profitability, 1, "Quillon had net income of $31 million in fiscal 2024."),
    ("f3", Topic::Revenue, 3, "Quillon had revenue of $300 million in fiscal 2024."),
    ("p1", Topic::PricingTiers, 2, "Quillon charges $40 a month for the Fleet plan."),
    ("p2", Topic::RoadmapSignals, 2, "Quillon launched Beacon, a route planner for couriers."),
    ("m1", Topic::TargetMarket, 1, "Quillon sells to regional couriers."),
    ("m2", Topic::Competitors, 3, "Quillon competes with Harrowgate."),
    ("t1", Topic::CSuite, 1, "Mara Voss is the chief executive of Quillon."),
    ("t2", Topic::HeadcountEstimate, 1, "Quillon has 1,900 employees."),
    ("v1", Topic::NegativeThemes, 4, "Quillon support takes days to answer."),
    ("v2", Topic::PositiveThemes, 4, "Quillon maps are accurate."),
];

pub fn id(text: &str) -> ClaimId {
    text.parse().unwrap()
}

pub fn say(kind: SentenceKind, text: &str, claims: &str) -> Sentence {
    Sentence::new(kind, text, claims.split_whitespace().map(id).collect())
}

pub fn list(items: impl IntoIterator<Item = Vec<Sentence>>) -> Part {
    let items = items.into_iter().map(|sentences| Paragraph { sentences }).collect();
    Part::List { ordered: true, items }
}

pub fn revenue(claim: &str, value: f64) -> Fact {
    Fact {
        unit: Some("USD".into()),
        period: Some("FY2024".into()),
        current: true,
        ..Fact::new(Field::Revenue, FactValue::Number(value), id(claim))
    }
}

/// The draft, with its Markdown still to be rendered, and its sources' texts.
pub fn sample() -> (Draft, BTreeMap<String, String>) {
    let mut texts = vec![String::new(); TYPES.len()];
    let claims = CLAIMS.map(|(claim, topic, source, text)| {
        let stored = &mut texts[source - 1];
        let span = Span(stored.len(), stored.len() + text.len());
        *stored += &format!("{text}\n\n");
        let (source, quote) = (SourceId::new(source), text.to_owned());
        let evidence = Evidence { source, quote, span, page: None, context: Vec::new() };
        Claim { confidence: 0.8, ..Claim::fact(id(claim), topic, text, vec![evidence]) }
    });
    let sources = (1..).zip(TYPES).zip(&texts).map(|((number, source_type), text)| Source {
        id: SourceId::new(number),
        sha256: sha256(text),
        original_sha256: sha256(text),
        ..Entry::written(&format!("{number}.txt"), "Quillon", source_type, &[]).source
    });
    let section = |id: SectionId| Section {
        id,
        title: id.title().into(),
        markdown: String::new(),
        parts: vec![content(id, &claims)],
    };
    let draft = Draft {
        target: Target { name: "Quillon".into(), ..Target::default() },
        sections: SectionId::ALL.map(section).to_vec(),
        claims: claims.to_vec(),
        facts: vec![revenue("f1", 412e6)],
        sources: sources.collect(),
        agents: Area::ALL.map(|area| AgentConfidence { area, confidence: 0.7 }).to_vec(),
        ..Draft::default()
    };
    (draft, texts.into_iter().map(|text| (sha256(&text), text)).collect())
}

fn content(section: SectionId, claims: &[Claim]) -> Part {
    match section {
        SectionId::ExecutiveSummary => Part::paragraph(vec![
            say(Inference, "Quillon is a moderate threat among couriers.", "m1"),
            say(Stated, "Its revenue was $412 million in fiscal 2024.", "f1"),
            say(Stated, "It has launched Beacon, a route planner.", "p2"),
            Sentence::note("Threat is rated low, moderate or high."),
        ]),
        SectionId::Implications => list(
            [
                ("Sales should quote against the $40 Fleet plan.", "p1"),
                ("Product should test our planner against Beacon.", "p2"),
                ("Approach the couriers whom its support takes days to answer.", "v1 m1"),
            ]
            .map(|(text, claims)| vec![say(Inference, text, claims)]),
        ),
        SectionId::Appendix => {
            let agents = Area::ALL.map(|area| [area.section().title(), "0.70"]);
            let rows = agents.into_iter().chain(CLAIMS.map(|(id, ..)| [id, "0.80"]));
            Part::Table {
                columns: vec!["Of".into(), "Confidence".into()],
                rows: rows.map(|row| row.map(Sentence::note).to_vec()).collect(),
            }
        }
        _ => {
            let own = claims.iter().filter(|claim| claim.section == section).take(2);
            let facts = own.map(|claim| say(Stated, &claim.text, claim.id.as_str()));
            let mut sentences: Vec<_> = facts.collect();
            let text = format!("Its {} looks sound.", section.title().to_lowercase());
            sentences.insert(0, Sentence::new(Inference, text, sentences[0].claims.clone()));
            Part::paragraph(sentences)
        }
    }
}
