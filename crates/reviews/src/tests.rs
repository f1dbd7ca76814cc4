use briefwire_domain::{
    Claim, ClaimId, CountTest, Document, Evidence, Finding, Limits, Records, SourceId, Topic,
};

use crate::{Counted, Example, ReviewSet, audit};

/// Of each five, two praise, one blames, one is lukewarm, and one is of another product. Some lack their first cell.
fn reviews(count: usize) -> Vec<[&'static str; 4]> {
    let five = [
        ["Ann", "Folio", "5", "We like it. It is easy to use, as promised."],
        ["", "Folio", "4", "Easy to use!"],
        ["Bo", "Folio", "1", "While easy to use, it is slow to load."],
        ["", "Folio", "3", "It is easy to use."],
        ["Cy", "Tarn", "5", "It is easy to use."],
    ];
    five.into_iter().cycle().take(count).collect()
}

fn read(
    name: &str,
    start: &str,
    rows: &[[&str; 4]],
    write: fn(&[&str; 4]) -> String,
    end: &str,
) -> Document {
    let content = format!("{start}{}{end}", String::from_iter(rows.iter().map(write)));
    briefwire_readers::read(name, content.as_bytes(), &Limits::DEFAULT).unwrap()
}

fn csv(rows: &[[&str; 4]]) -> Document {
    let line = |[a, b, c, d]: &[&str; 4]| format!("{a},{b},{c},\"{d}\"\n");
    read("a.csv", "Author,Product,Rating,Review\n", rows, line, "")
}

fn findings(document: &Document) -> Vec<Finding> {
    let quote = |Example { quote: span, .. }| Evidence {
        source: SourceId::new(1),
        quote: span.of(&document.text).to_owned(),
        span,
        page: None,
        context: Vec::new(),
    };
    let finding = |Counted { count, examples }| {
        let evidence = examples.into_iter().map(quote).collect();
        let claim =
            Claim::fact(ClaimId::new('s', 1), Topic::PositiveThemes, count.statement(), evidence);
        Finding {
            claim: Claim { count: Some(count.into()), ..claim },
            facts: Vec::new(),
            detail: None,
        }
    };
    let counts = ReviewSet::of(document).map(|set| set.counts(None, |product| product == "Folio"));
    counts.into_iter().flatten().map(finding).collect()
}

fn verdict(finding: &Finding, text: &str) -> Result<(), String> {
    audit(finding.claim.count.as_ref().unwrap(), finding, text)
}

#[track_caller]
fn check(document: &Document, fives: usize) {
    let found = findings(document);
    let (all, praise) = (fives * 4, fives * 2);
    let expected = [
        format!("Of {all} reviews of Folio, {praise} mention “easy to use” in what they like."),
        format!("Of {all} reviews of Folio, {fives} mention “slow to load” in what they dislike."),
        format!("Of {all} reviews of Folio, {praise} rate it highly."),
    ];
    let said = Vec::from_iter(found.iter().map(|it| &it.claim.text));
    assert!(expected.iter().all(|text| said.contains(&text)), "{said:#?}");
    for finding in &found {
        assert!((1..=5).contains(&finding.claim.evidence.len()));
        assert_eq!(verdict(finding, &document.text), Ok(()));
    }
}

#[test]
fn each_format_gives_the_same_counts() {
    let rows = reviews(20);
    let object = |[a, b, c, d]: &[&str; 4]| {
        format!(
            r#"{{"author": "{a}", "product": {{"name": "{b}"}}, "rating": {c}, "text": "{d}"}}"#
        )
    };
    let list = Vec::from_iter(rows.iter().map(object));
    let item = |[a, b, c, d]: &[&str; 4]| {
        format!(
            "  - by:\n      name: '{a}'\n    product: {b}\n    review: >\n      {d}\n    stars: {c}\n"
        )
    };
    let line = |[_, b, c, d]: &[&str; 4]| format!("| {b} | {c} | {d} |\n");
    for document in [
        csv(&rows),
        read("a.json", &format!(r#"{{"reviews": [{}]}}"#, list.join(",")), &[], item, ""),
        read("a.jsonl", &list.join("\n"), &[], item, ""),
        read("a.yaml", "reviews:\n", &rows, item, "source: a shop\n"),
        read(
            "a.md",
            "# Reviews\n\n| App | Stars | Comment |\n|-|-|-|\n",
            &rows,
            line,
            "\nThe end.",
        ),
    ] {
        check(&document, 4);
    }
}

#[test]
fn a_file_longer_than_the_sample_is_counted_to_its_end() {
    check(&csv(&reviews(6_000)), 1_200);
}

#[test]
fn four_out_of_ten_is_no_praise() {
    let mut rows = reviews(50);
    rows.extend([["Di", "Folio", "9", "Splendid."]; 5]);
    assert_eq!(findings(&csv(&rows)), []);
}

#[test]
fn no_change_to_a_count_its_rule_or_its_source_passes() {
    let document = csv(&reviews(20));
    let honest = findings(&document).remove(0);
    let changes: [fn(&mut briefwire_domain::Count); 7] = [
        |count| count.matches += 1,
        |count| count.total -= 1,
        |count| count.product = "Tarn".to_owned(),
        |count| count.test = CountTest::Dislikes("easy to use".to_owned()),
        |count| count.fields.text = Some("Author".to_owned()),
        |count| {
            count.records.push(count.records[0]);
            (count.matches, count.total) = (count.matches * 2, count.total * 2);
        },
        |count| {
            let Records::Table { span, .. } = &mut count.records[0] else { panic!() };
            span.1 -= 1;
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut forged = honest.clone();
        let count = forged.claim.count.as_mut().unwrap();
        change(count);
        forged.claim.text = count.statement();
        assert!(verdict(&forged, &document.text).is_err(), "change {number}");
    }
    let (mut reworded, mut misquoted) = (honest.clone(), honest.clone());
    reworded.claim.text = reworded.claim.text.replace("like", "dislike");
    misquoted.claim.evidence[0].span.1 -= 1;
    assert!(
        verdict(&reworded, &document.text).is_err() && verdict(&misquoted, &document.text).is_err()
    );
    let (start, end) = document.text.rsplit_once("Easy to use").unwrap();
    let fault = verdict(&honest, &format!("{start}Hard to use{end}")).unwrap_err();
    assert_eq!(fault, "its rule counts 7 of 16 reviews in the source");
}
