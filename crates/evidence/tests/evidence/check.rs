//! Claims and sentences against a small library.

use briefwire_domain::RejectionReason::*;
use briefwire_domain::*;
use briefwire_evidence::Library;
use proptest::prelude::*;

use crate::support::{self, Expected, entry, fact, quoting, rejection, source, target};

const FILING: &str = "Acme Labs, Inc. annual report for the fiscal year ended January 31, 2025

As of January 31, 2025, we had 7,645 employees. We did not acquire Initech. Our Relay product serves 900 customers. We spent $4.2 million on research. Orders fell 8% in Europe. Robin Vale, Chair and CEO, and Dana Reyes, CFO, signed this report. Revenue was $412.6 million in fiscal 2025, compared with $371.9 million in fiscal 2024.

# Operations

(in thousands, except per share)

Fiscal Year Ended January 31,
2025 | 2024
Hardware | 100,400 | 90,100
Total revenue | $412,640 | $371,900
Net income (loss) | (3,258) | 1,120

# Interim results

(in millions)

Three Months Ended | Six Months Ended
July 31, 2024 | July 31, 2023 | July 31, 2024 | July 31, 2023
Revenue | 101 | 92 | 199 | 180

Item | 2025 | 2024 | Change
Bookings | 520 | 400 | 30%

Item | 2025 | 2024
Depots | 969 | 982
Selling costs | 26.5 | 20.4

Item | Devices | Services | Total
Revenue | 71 | 30 | 101";

const CALL: &str = "Acme Q4 FY26 earnings call

Dana Reyes

For the full year, we delivered $455 million in revenue. Q4 revenue was $120 million, up 12%. We expect revenue of $500 million in fiscal 2027. Cloud revenue was $61 million. Our cRPO reached $350 million. Relay added $9 million and Beacon $2 million.";

const ARTICLE: &str = "Ten tools to watch

Globex has 300 employees.

Acme Capital raised $90 million.

Acme opened an office in Lisbon. It has 40 engineers there.

Unlike Acme, Hooli raised $55 million.

It costs more than Acme.";

const FACTS: &str = r#"{"entityName":"ACME LABS INC","facts":{"Revenues":{"label":"Sales [a]","units":{"USD":[{"start":"2024-02-01","end":"2025-01-31","val":412640000},{"start":"2025-01-27","end":"2026-01-25","val":455100000,"fy":2027}]}}}}"#;
const PRICES: &str = "name: Acme\ncurrency: USD\nplans:\n  STARTER:\n    price: 25\n  PRO_SUITE:\n    sso: false\n    price: 100";
const REVIEWS: &str = "product | cons\nRelay | Search is slow\nRelay | Slow to load\nRelay | Too dear\nGlobex | Slower than Acme";

fn library() -> Library {
    let profile = Source { our_company: true, ..source(7, SourceType::Internal, "") };
    let entries = vec![
        entry(source(1, SourceType::Filing, "2025-03-05"), FILING),
        entry(source(2, SourceType::Transcript, "2026-02-25"), CALL),
        entry(source(3, SourceType::News, "2025-02-10"), ARTICLE),
        entry(source(4, SourceType::Api, ""), FACTS),
        entry(source(5, SourceType::Dataset, "2025-03-06"), PRICES),
        entry(source(6, SourceType::Reviews, ""), REVIEWS),
        entry(profile, "Tallow charges $85 a seat."),
    ];
    Library::new(target(), entries)
}

#[track_caller]
fn check(cases: &[(&str, &str, Expected)]) {
    support::check(&library(), cases);
}

const REVENUE: &str = "Total revenue | $412,640 | $371,900";
const RESULT: &str = "Net income (loss) | (3,258) | 1,120";
const INTERIM: &str = "Revenue | 101 | 92 | 199 | 180";
const STAFF: &str = "As of January 31, 2025, we had 7,645 employees.";
const GUIDANCE: &str = "We expect revenue of $500 million in fiscal 2027";
const HARDWARE: &str = "Hardware | 100,400 | 90,100";
const QUARTER: &str = "Q4 revenue was $120 million, up 12%";
const RECORD: &str = r#""start":"2025-01-27","end":"2026-01-25","val":455100000,"fy":2027"#;

#[test]
fn good_writing_passes() {
    check(&[
        (REVENUE, "Acme's sales were $412.6 million in fiscal 2025.", None),
        (REVENUE, "Revenue rose to $413 million in FY25 from $372 million in FY24.", None),
        (RESULT, "Acme made a net loss of $3.3 million in fiscal 2025.", None),
        (INTERIM, "Revenue was $101 million in the second quarter of fiscal 2025.", None),
        (STAFF, "Acme's workforce was about 7,600 in January 2025.", None),
        ("we delivered $455 million in revenue", "Revenue was $455 million in fiscal 2026.", None),
        (QUARTER, "Revenue grew 12% to $120 million in Q4 FY2026.", None),
        ("Depots | 969 | 982", "Acme had 969 depots in 2025.", None),
        ("Selling costs | 26.5 | 20.4", "Selling costs were 26.5% of sales in 2025.", None),
        ("Depots | 969 | 982", "It had 982 depots at most over 2024 to 2025.", None),
        (GUIDANCE, "Guidance for FY27 is $500 million.", None),
        ("Our cRPO reached $350 million", "Contracted revenue stood at $350 million.", None),
        ("We did not acquire Initech", "Acme has not bought Initech.", None),
        (
            "It has 40 engineers there",
            "As of February 2025 Acme had 40 engineers at one site.",
            None,
        ),
        (RECORD, "Revenue was $455.1 million in fiscal 2026.", None),
        ("price: 100", "The Pro Suite plan lists at $100.", None),
    ]);
}

#[test]
fn a_real_quote_that_does_not_hold_the_claim_fails() {
    check(&[
        (STAFF, "Acme had 7,900 employees.", Some(Value)),
        (STAFF, "Acme had 7,645 employees in 2021.", Some(Period)),
        ("serves 900 customers", "Relay brings in $900.", Some(Value)),
        ("price: 100", "The Pro Suite plan lists at €100.", Some(Value)),
    ]);
}

#[test]
fn scale_and_sign_cannot_change() {
    check(&[
        ("We spent $4.2 million on research", "Acme spent $4.2 billion on research.", Some(Scale)),
        ("We spent $4.2", "Acme spent $4.2 on research.", Some(Scale)),
        (REVENUE, "Revenue was $412.6 billion in fiscal 2025.", Some(Scale)),
        (REVENUE, "Revenue was $412,640 in fiscal 2025.", Some(Scale)),
        (RESULT, "Net income was $3.3 million in fiscal 2025.", Some(Sign)),
        ("Orders fell 8% in Europe", "Orders rose 8% in Europe.", Some(Sign)),
        (RESULT, "Acme had a net loss of $1.1 million in fiscal 2024.", Some(Sign)),
    ]);
}

#[test]
fn a_figure_keeps_its_period_and_scope() {
    check(&[
        (REVENUE, "Revenue was $371.9 million in fiscal 2025.", Some(Period)),
        (INTERIM, "Revenue was $199 million in Q2 FY2025.", Some(Period)),
        (INTERIM, "Revenue was $199 million in fiscal 2025.", Some(Period)),
        (INTERIM, "Revenue was $92 million in Q2 FY2025.", Some(Period)),
        (
            "$371.9 million in fiscal 2024",
            "Revenue was $371.9 million in fiscal 2025.",
            Some(Period),
        ),
        ("Q4 revenue was $120 million", "Revenue was $120 million in fiscal 2026.", Some(Period)),
        (RECORD, "Revenue was $455.1 million in fiscal 2027.", Some(Period)),
        (INTERIM, "Annual revenue was $101 million.", Some(Period)),
        ("Bookings | 520 | 400 | 30%", "Bookings rose 30% in 2025.", None),
        (HARDWARE, "Total revenue was $100.4 million in fiscal 2025.", Some(Subject)),
    ]);
}

#[test]
fn the_readers_profile_says_nothing_of_the_target() {
    check(&[("Tallow charges $85 a seat", "Acme charges $85 a seat.", Some(Subject))]);
}

#[test]
fn invented_sources_and_quotes_fail() {
    let library = library();
    let changed = |change: fn(&mut Finding)| {
        let mut finding = quoting(&library, REVENUE, "Revenue was $412.6 million.");
        change(&mut finding);
        rejection(&library, &finding)
    };
    assert_eq!(changed(|_| ()), None);
    assert_eq!(changed(|f| f.claim.evidence[0].source = SourceId::new(99)), Some(UnknownSource));
    assert_eq!(changed(|f| f.claim.evidence[0].quote.push('0')), Some(QuoteNotFound));
    assert_eq!(changed(|f| f.claim.evidence[0].context[0].quote.push('!')), Some(QuoteNotFound));
    assert_eq!(changed(|f| f.claim.evidence.clear()), Some(Ungrounded));
    assert_eq!(changed(|f| f.claim.topic = Topic::OurCompany), Some(Subject));
}

#[test]
fn facts_are_checked_apart_from_the_text() {
    let library = library();
    let signed = "Robin Vale, Chair and CEO, and Dana Reyes, CFO, signed this report.";
    for (quote, field, value, period, expected) in [
        (REVENUE, Field::Revenue, "412640000", "FY2025", None),
        (REVENUE, Field::Revenue, "412640", "FY2025", Some(Scale)),
        (REVENUE, Field::Revenue, "371900000", "FY2025", Some(Period)),
        (RESULT, Field::NetIncome, "-3258000", "FY2025", None),
        (RESULT, Field::NetIncome, "3258000", "FY2025", Some(Sign)),
        (GUIDANCE, Field::Guidance, "5e8", "FY2027", None),
        (signed, Field::Ceo, "Robin Vale", "", None),
        (signed, Field::Cfo, "Dana Reyes", "", None),
    ] {
        let mut finding = quoting(&library, quote, "Acme reports it.");
        finding.facts.push(fact(&finding.claim.id, field, value, period));
        assert_eq!(rejection(&library, &finding), expected, "{field:?} {value} {period}");
    }
}

#[test]
fn a_theme_counts_its_quotes() {
    let library = library();
    let theme = |mentions, reviews| {
        let text = format!("{mentions} of {reviews} reviews of Relay complain of speed.");
        let mut finding = quoting(&library, "Search is slow", &text);
        finding.claim.evidence.extend(quoting(&library, "Slow to load", "").claim.evidence);
        let theme = Theme { name: "Speed".into(), product: "Relay".into(), mentions, reviews };
        rejection(&library, &Finding { detail: Some(Detail::Theme(theme)), ..finding })
    };
    assert_eq!([theme(2, 3), theme(3, 3), theme(2, 40)], [None, Some(Value), Some(Value)]);
}

#[test]
fn inferences_rest_on_accepted_claims_and_are_less_certain() {
    let library = library();
    let infer = |number, text, base| {
        let based_on = vec![ClaimId::new('f', base)];
        let claim = Claim::inference(ClaimId::new('w', number), Topic::Assessment, text, based_on);
        Finding { claim, facts: Vec::new(), detail: None }
    };
    let (admitted, rejected) = library.checker().admit(vec![
        quoting(&library, STAFF, "Acme had 7,645 employees."),
        infer(1, "With 7,645 staff, Acme can outsell us.", 1),
        infer(2, "Acme could field 2,000 sellers.", 1),
        infer(4, "Acme is large.", 9),
    ]);
    assert_eq!(admitted.iter().map(|f| f.claim.confidence).collect::<Vec<_>>(), [0.95, 0.7]);
    assert_eq!(rejected.iter().map(|r| r.reason).collect::<Vec<_>>(), [Value, Ungrounded]);
}

#[test]
fn prose_keeps_to_the_claims_that_it_cites() {
    use SentenceKind::{Calculated, Fact, Inference, Note};
    let library = library();
    let text = "Revenue was $412.6 million in fiscal 2025 and $371.9 million in fiscal 2024.";
    let claims = [quoting(&library, REVENUE, text).claim];
    for (kind, text, expected) in [
        (Fact, "Acme's fiscal 2025 sales were $413 million.", None),
        (Fact, "Revenue was $371.9 million in fiscal 2025.", Some(Period)),
        (Fact, "Revenue grew 11% in fiscal 2025.", Some(Value)),
        (Calculated, "Revenue grew 11% in fiscal 2025, or $40.7 million.", None),
        (Calculated, "Revenue grew 14% in fiscal 2025.", Some(Value)),
        (Inference, "Protect our accounts from Acme.", None),
        (Inference, "The Board should revisit this within two quarters.", None),
        (Note, "All 12 sources were read.", None),
    ] {
        let sentence = Sentence::new(kind, text, vec![claims[0].id.clone()]);
        let result = library.checker().sentence(&sentence, &claims);
        assert_eq!(result.as_ref().err().map(|r| r.reason), expected, "{text}: {result:?}");
    }
    let undated = [quoting(&library, REVENUE, "Revenue was once $371.9 million.").claim];
    let redated =
        Sentence::new(Fact, "Sales were $371.9 million in FY2025.", vec![undated[0].id.clone()]);
    assert_eq!(library.checker().sentence(&redated, &undated).unwrap_err().reason, Period);
    let uncited = Sentence::new(Fact, "Acme is large.", Vec::new());
    assert_eq!(library.checker().sentence(&uncited, &claims).unwrap_err().reason, Ungrounded);
}

proptest! {
    #[test]
    fn a_figure_that_no_source_has_never_passes(
        text in r#"([0-9$(),.%:{}" \n-]| \| |\n\n|é|日|FY24|Acme|not |2024|in millions){1,40}"#,
        start in 0usize..60,
        length in 0usize..60,
    ) {
        let text = format!("Acme\n\n{text}");
        let library = Library::new(target(), vec![entry(source(1, SourceType::Transcript, ""), &text)]);
        library.search(&["Acme".into()], 500);
        let evidence = library.entries()[0].evidence(Span(start, start + length));
        let claim = format!("{}; and £987,654,321.12", evidence.quote);
        let claim = Claim::fact(ClaimId::new('f', 1), Topic::Revenue, claim, vec![evidence]);
        let finding = Finding { claim, facts: Vec::new(), detail: None };
        prop_assert!(rejection(&library, &finding).is_some());
    }
}

#[test]
fn an_estimate_states_only_what_its_formulas_give() {
    let library = library();
    let text = "Revenue was $412.6 million in fiscal 2025 and $371.9 million in fiscal 2024.";
    let claims = [quoting(&library, REVENUE, text).claim];
    let cases: [(&str, &str, &[&str], _); 7] = [
        ("The ratio of the change was 0.05.", "(412.6e6 - 371.9e6) / 2 / 371.9e6", &[], None),
        ("That is $34.4 million a month.", "412.6e6 / 12", &[], None),
        ("That is $43.4 million a month.", "412.6e6 / 12", &[], Some(Value)),
        (
            "If 7% of it left, Acme would forgo $28.9 million.",
            "412.6e6 * 0.07",
            &["7% leaves"],
            None,
        ),
        ("Acme forgoes $28.9 million.", "412.6e6 * 0.07", &[], Some(Value)),
        ("That is $1,200.", "12 * 100", &[], Some(Ungrounded)),
        ("That is $6 million.", "revenue / 12", &[], Some(Value)),
    ];
    for (text, formula, assumptions, expected) in cases {
        let calculation = Calculation {
            formulas: vec![formula.into()],
            assumptions: assumptions.iter().map(|&words| words.into()).collect(),
        };
        let id = ClaimId::new('w', 1);
        let based_on = vec![claims[0].id.clone()];
        let claim = Claim::calculated(id, Topic::Assessment, text, based_on, calculation);
        let result =
            library.checker().finding(&Finding { claim, facts: Vec::new(), detail: None }, &claims);
        assert_eq!(result.as_ref().err().map(|r| r.reason), expected, "{text}: {result:?}");
    }
}
