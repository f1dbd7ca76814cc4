mod exports;

use std::collections::BTreeSet;

use briefwire_domain::{
    Claim, ClaimId, ContextQuote, ContextRole, Draft, Evidence, Paragraph, Part, Section,
    SectionId, Sentence, SentenceKind, Source, SourceId, SourceType, Span, Target, Topic, sha256,
};
use briefwire_protocol::{
    BlobRef, Description, Dimension, Evaluation, RunStatus, StoredSource, Usage, Verdict,
};
use pulldown_cmark::{Event, Options, Parser, Tag};
use scraper::{Html, Selector};

use super::*;

fn source(number: usize, title: &str) -> Source {
    Source {
        id: SourceId::new(number),
        name: format!("file-{title}"),
        url: Some(format!("https://acme.example/{number}")),
        title: title.into(),
        source_type: SourceType::Filing,
        published: "2025-03-04".parse().ok(),
        sha256: sha256(title),
        original_sha256: sha256("original"),
        fetched: None,
        percent_read: None,
        our_company: false,
        currency: None,
    }
}

pub fn fact(number: usize, source: usize, quote: &str, scale: &str) -> Claim {
    let scale = ContextQuote { role: ContextRole::Scale, quote: scale.into(), span: Span(0, 1) };
    let evidence = Evidence {
        source: SourceId::new(source),
        quote: quote.into(),
        span: Span(0, quote.len()),
        page: Some(7),
        context: vec![scale],
    };
    Claim::fact(ClaimId::new('f', number), Topic::OurCompany, quote, vec![evidence])
}

fn section(id: SectionId, parts: Vec<Part>) -> Section {
    Section { id, title: id.title().into(), markdown: String::new(), parts }
}

/// A brief with `text` in every place that outside text can reach.
pub fn brief(text: &str) -> Report {
    let says = |kind, claim: &str| Sentence::new(kind, text, vec![claim.parse().unwrap()]);
    let based_on = vec![ClaimId::new('f', 2), ClaimId::new('f', 3)];
    let judgement = Claim {
        method: Some(text.into()),
        ..Claim::inference(ClaimId::new('w', 1), Topic::OurCompany, text, based_on)
    };
    let cited = says(SentenceKind::Fact, "f1");
    let judged = Paragraph { sentences: vec![says(SentenceKind::Inference, "w1")] };
    let table = Part::Table { columns: vec![text.into()], rows: vec![vec![cited.clone()]] };
    let draft = Draft {
        target: Target { name: text.into(), ..Target::default() },
        prepared_for: Some(text.into()),
        evidence_to: "2025-03-04".parse().ok(),
        sections: vec![
            section(SectionId::ExecutiveSummary, vec![Part::paragraph(vec![cited.strong()])]),
            section(SectionId::Product, vec![table]),
            section(
                SectionId::Implications,
                vec![Part::List { ordered: true, items: vec![judged] }],
            ),
            section(SectionId::Appendix, vec![Part::Heading { text: text.into() }]),
        ],
        claims: vec![
            fact(1, 1, text, text),
            fact(2, 1, "Revenue 41.2", "in millions"),
            fact(3, 2, "Seats cost $9", "USD"),
            judgement,
        ],
        sources: vec![source(1, text), source(2, "Price list")],
        ..Draft::default()
    };
    crate::use_typesetter(briefwire_typeset::typeset);
    Report {
        description: Description {
            file_stem: "brief",
            heading: "Board briefing",
            ..Description::default()
        },
        usage_by_agent: Default::default(),
        decisions: Vec::new(),
        corrections: Default::default(),
        schema_version: 1,
        run_id: "r1".parse().unwrap(),
        workflow: Default::default(),
        question: None,
        company: text.into(),
        status: RunStatus::DeliveredWithCaveat,
        engine: "evidence-only".into(),
        requested_at: chrono::DateTime::UNIX_EPOCH,
        caveats: vec![text.into()],
        draft,
        analysts: Vec::new(),
        quality: Some(Evaluation {
            verdict: Verdict::Revise,
            score: 6.5,
            dimension_scores: [(Dimension::BoardReadiness, 4)].into(),
            scored_by: [].into(),
            revision_instructions: Vec::new(),
            shortfalls: Vec::new(),
            escalation_reason: None,
        }),
        usage: Usage::default(),
        seal: Default::default(),
    }
}

fn file(brief: &Report, wanted: &str) -> String {
    String::from_utf8(bytes(brief, &SourceTexts::new(), wanted)).unwrap()
}

fn bytes(brief: &Report, texts: &SourceTexts, wanted: &str) -> Vec<u8> {
    match wanted {
        "brief.md" => crate::markdown::render(brief).into(),
        "brief.html" => crate::html::render(brief, texts).unwrap().into(),
        "brief.pdf" => crate::pdf::render(brief).unwrap().bytes,
        _ => crate::docx::render(brief, None).unwrap(),
    }
}

/// What a reader gets from a file.
#[derive(Debug, Default)]
struct Seen {
    text: String,
    elements: Vec<String>,
    links: BTreeSet<String>,
}

fn select<'a>(page: &'a Html, selector: &str) -> Vec<scraper::ElementRef<'a>> {
    page.select(&Selector::parse(selector).unwrap()).collect()
}

fn seen_in_html(brief: &Report) -> Seen {
    let page = Html::parse_document(&file(brief, "brief.html"));
    Seen {
        text: select(&page, "body")[0].text().collect(),
        elements: select(&page, "*").iter().map(|e| e.value().name().to_owned()).collect(),
        links: select(&page, "[href]").iter().map(|a| a.attr("href").unwrap().into()).collect(),
    }
}

fn seen_in_markdown(brief: &Report) -> Seen {
    let mut seen = Seen::default();
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    for event in Parser::new_ext(&file(brief, "brief.md"), options) {
        match event {
            Event::Text(text) => seen.text += &text,
            Event::Start(Tag::Link { dest_url, .. }) => {
                seen.links.insert(dest_url.to_string());
            }
            other => seen.elements.push(format!("{other:?}")),
        }
    }
    seen
}

const FORMATS: [fn(&Report) -> Seen; 2] = [seen_in_html, seen_in_markdown];

#[test]
fn hostile_and_foreign_text_is_shown_whole_and_changes_no_structure() {
    for text in [
        "<script>alert(1)</script>",
        "\"><img src=x onerror=y></title></style>",
        "[a](javascript:b) ![c](https://d.example/e)",
        "=cmd() | `x` ~~y~~ \\",
        "#import *a* _b_ #",
        "> ../ &amp; {{ run }}",
        "1. first",
        "---",
        "株式会社 Café 👩‍💻 🚀",
    ] {
        for see in FORMATS {
            let (seen, plain) = (see(&brief(text)), see(&brief("PLAIN")));
            assert_eq!(seen.text, plain.text.replace("PLAIN", text));
            assert_eq!((seen.elements, seen.links), (plain.elements, plain.links), "{text}");
        }
    }
}

#[test]
fn only_web_addresses_become_links() {
    for (address, link) in [
        ("http://acme.example/a b>(c)", Some("http://acme.example/a%20b%3E(c)")),
        ("javascript:alert(1)", None),
        (" JaVa\nScript:alert(1)", None),
        ("data:text/html,x", None),
        ("file:///etc/hosts", None),
        ("//acme.example", None),
    ] {
        let mut brief = brief("Acme");
        brief.draft.sources[0].url = Some(address.into());
        brief.draft.sources[1].url = None;
        for see in FORMATS {
            let mut links = see(&brief).links;
            links.retain(|link| !link.starts_with('#') && !link.starts_with("sources/s"));
            assert_eq!(links, link.map(String::from).into_iter().collect(), "{address}");
        }
    }
}

#[test]
fn caveats_come_first_implications_follow_the_summary_and_scores_close() {
    let brief = Report { caveats: vec!["Review this.".into()], ..brief("Acme") };
    for see in FORMATS {
        let text = see(&brief).text;
        assert!(text.trim_start().starts_with("Caveat. Review this."), "{text}");
        let order = [
            "For Acme · Evidence to 4 March 2025 · Evidence-only",
            "Executive Summary",
            "Strategic Implications",
            "Acme◊",
            "Product & Pricing",
            "Appendix",
            "Price list",
            "did not pass its automated review (REVISE), with a weighted score of 6.5",
            "Board readiness",
        ];
        assert!(order.map(|words| text.find(words).expect(words)).is_sorted(), "{text}");
    }
}

#[test]
fn a_citation_leads_to_its_source_and_only_its_own_quotes() {
    let page = Html::parse_document(&file(&brief("Acme"), "brief.html"));
    let notes: Vec<String> = select(&page, "#implications .citations a")
        .iter()
        .map(|citation| select(&page, citation.attr("href").unwrap())[0].text().collect())
        .collect();
    for words in ["Source 1", "Revenue 41.2", "Scale: in millions", "Page 7", "Method: Acme"] {
        assert!(notes[0].contains(words), "{notes:?}");
    }
    assert!(notes[1].contains("Price list") && notes[1].contains("Seats cost $9"), "{notes:?}");
    assert!(!notes[0].contains("Seats") && !notes[1].contains("Revenue"), "{notes:?}");

    for link in select(&page, "a[href^='#']") {
        assert_eq!(select(&page, link.attr("href").unwrap()).len(), 1, "{}", link.html());
    }
}

#[test]
fn references_replace_the_writers_list_of_sources_and_keep_its_length() {
    let mut brief = brief("Acme");
    brief.draft.sources.extend([source(3, "Old news"), source(4, "Older news")]);
    let items = vec![Paragraph { sentences: vec![Sentence::note("As written")] }; 3];
    brief.draft.sections[3].parts =
        vec![Part::Heading { text: "Sources".into() }, Part::List { ordered: true, items }];
    for see in FORMATS {
        let text = see(&brief).text;
        let count = |words| text.matches(words).count();
        assert_eq!(["Sources", "; not cited"].map(count), [1, 1], "{text}");
        assert_eq!(["As written", "Older news"].map(count), [0, 0], "{text}");
    }
}

#[test]
fn the_page_loads_nothing() {
    let html = file(&brief("Acme"), "brief.html");
    assert!(select(&Html::parse_document(&html), "script, link, [src]").is_empty());
    assert!(!html.contains("url(") && !html.contains("@import"));
}

#[test]
fn the_json_reads_back_as_the_brief() {
    let brief = brief("株式会社 🚀");
    let mut bundle = crate::Bundle::default().sealed_in("brief.json", serde_json::json!(brief));
    let json = String::from_utf8(bundle.files.remove(0).1).unwrap();
    assert!(json.contains("\n  \"company\": \"株式会社 🚀\""));
    let (seal, description) = (Seal::default(), brief.description);
    assert_eq!(Report { seal, description, ..serde_json::from_str(&json).unwrap() }, brief);
}

#[test]
fn a_renumbered_source_keeps_its_text() {
    let stored = [(1, "report"), (2, "prices")].map(|(number, text)| StoredSource {
        source: source(number, text),
        document: BlobRef::of(b"document"),
        text: BlobRef::of(text.as_bytes()),
    });
    let texts = publish::source_texts(&[source(1, "prices")], &stored).unwrap();
    assert_eq!((texts[0].name.as_str(), &texts[0].blob), ("sources/s1.txt", &stored[1].text));

    let error = publish::source_texts(&[source(1, "other")], &stored).unwrap_err();
    assert!(error.to_string().contains("file-other"), "{error}");
}
