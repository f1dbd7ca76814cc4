use briefwire_domain::{Limits, SourceType, Target};

use super::*;

const RESULTS: &str = "# Quillon results\n\nQuillon sells route planning to couriers. Its gross margin rose 190 basis points.
The chief executive said that “small fleets are our best customers”.\n
In millions of dollars\n
| | FY2025 | FY2024 |\n|---|---|---|\n| Revenue | 214.6 | 181.9 |\n| Net income | (12.4) | 3.1 |\n| Cash | 88.2 | 71.5 |\n| Research and development | 40.2 | 31.7 |\n| Total assets | 1,409 | 1,216 |\n";

fn entry(markdown: &str) -> Entry {
    let document = briefwire_readers::read("a.md", markdown.as_bytes(), &Limits::DEFAULT).unwrap();
    Entry { document, ..Entry::written("a.md", "Quillon", SourceType::PressRelease, &[]) }
}

fn checked(memo: &str, ruling: &Ruling) -> Vec<Statement> {
    let library =
        Library::new(Target { name: "Quillon".into(), ..Target::default() }, vec![entry(RESULTS)]);
    let examined = examine(memo::sentences(&entry(memo)), &library, Vec::new());
    examined.into_iter().map(|it| verdict::statement(it, ruling.clone(), "m", &library)).collect()
}

#[test]
fn code_alone_checks_figures_and_quotations_and_leaves_meaning_unjudged() {
    use Verdict::*;
    for (text, expected) in [
        ("Quillon sells route planning to couriers.", Supported),
        ("Revenue was $214.6 million in FY2025.[3]", Supported),
        ("Quillon sells no route planning to couriers.", Unjudged),
        ("Its margin widened by 1.9 points.", Unjudged),
        ("Sales went from $181.9 million to $214.6 million, up 18%.", Unjudged),
        ("Sales rose to $214.6 million from $181.9 million in FY2025.", Unjudged),
        ("Revenue grew 18% in FY2025.", Unjudged),
        ("Revenue grew 28% in FY2025.", NotFound),
        ("Research spending rose 26.8%.", Unjudged),
        ("Research spending rose 28.6%.", NotFound),
        ("Marketing spending rose 26.8%.", NotFound),
        ("Revenue was $241.6 million in FY2025.", Contradicted),
        ("Revenue was $214.6 billion in FY2025.", Contradicted),
        ("Revenue was $181.9 million in FY2025.", Contradicted),
        ("Revenue was $88.2 million in FY2025.", Contradicted),
        ("Net income was $12.4 million in FY2025.", Contradicted),
        ("Cash was negative $88.2 million in FY2025.", Contradicted),
        ("Cash was 88.2% in FY2025.", Unjudged),
        ("Total assets were $1,409 in FY2025.", Unjudged),
        ("It has 4,100 customers in Peru.", NotFound),
        ("He said that “large fleets are our best customers”.", NotFound),
        ("| $ in millions | FY2025 | FY2024 |\n|---|---|---|\n| Cash | 88.2 | 71.5 |", Unjudged),
        (
            "| $ in millions | FY2025 | FY2024 |\n|---|---|---|\n| Cash | 71.5 | 88.2 |",
            Contradicted,
        ),
    ] {
        let [statement] = checked(text, &Ruling::None).try_into().unwrap();
        assert_eq!(statement.verdict, expected, "{statement:#?}");
        assert!(!matches!(expected, Supported | Contradicted) || !statement.evidence.is_empty());
    }
}

#[test]
fn the_reason_tells_a_figure_that_is_worked_out_from_no_figure_at_all() {
    let reason = |text| checked(text, &Ruling::None).remove(0).reason;
    assert!(reason("Revenue grew 18% in FY2025.").contains("worked out"));
    assert!(reason("Couriers like it very much.").contains("no figure"));
}

#[test]
fn a_judge_can_find_more_fault_and_never_less() {
    let passes = Ruling::Supported(CitedText::label("").verdict("m", Vec::new()));
    assert_eq!(checked("It has 4,100 customers in Peru.", &passes)[0].verdict, Verdict::NotFound);
    let refuses =
        Ruling::Contradicted { says: "to farmers".into(), words: vec!["to couriers".into()] };
    let statement = &checked("Quillon sells route planning to farmers.", &refuses)[0];
    assert_eq!(
        (statement.verdict, &*statement.evidence[0].quote),
        (Verdict::Contradicted, "Quillon sells route planning to couriers.")
    );
}

#[test]
fn titles_questions_and_references_are_no_statements() {
    let memo = "# 1. Market view\n\nShould we buy it?\n\nThe reasons are these:\n\n## Sources\n\n- Annual report 2025, page 14\n";
    assert_eq!(checked(memo, &Ruling::None), []);
}
