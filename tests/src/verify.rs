//! `briefwire verify` on a real bundle, altered in one way at a time.

use serde_json::Value;

use crate::support::{Home, traced_bundle};

/// Alters one file, expects `verify` to say all of `expected`, and puts the file back.
async fn check(home: &Home, file: &str, alter: impl FnOnce(String) -> String, expected: &[&str]) {
    let name = format!("out/{file}");
    let original = home.read(&name);
    home.write(&name, alter(original.clone()));
    let said = home.run(&["verify", "out"]).await.exits(1).stdout;
    assert!(expected.iter().all(|words| said.contains(words)), "{expected:?} in {said}");
    home.write(&name, original);
}

fn at(pointer: String, alter: impl FnOnce(&Value) -> Value) -> impl FnOnce(String) -> String {
    move |text| {
        let mut json: Value = serde_json::from_str(&text).unwrap();
        let place = json.pointer_mut(&pointer).unwrap();
        *place = alter(place);
        json.to_string()
    }
}

fn swap(from: &str, to: &str) -> impl FnOnce(&Value) -> Value {
    move |value| serde_json::from_str(&value.to_string().replace(from, to)).unwrap()
}

#[tokio::test]
async fn each_alteration_is_found_and_its_claim_is_named() {
    let mut home = Home::new().await;
    home.brief(&["--out", "out"]).await.exits(0);
    home.set("BRIEFWIRE_NATS_SERVER", "/no/broker/is/needed");
    home.run(&["verify", "out"]).await.exits(0);

    let draft = traced_bundle(&home.path("out")).draft;
    let fact = draft.facts.iter().position(|fact| fact.value.number() == Some(214.6e6)).unwrap();
    let index = draft.claims.iter().position(|claim| claim.id == draft.facts[fact].claim).unwrap();
    let claim = &draft.claims[index];
    let (id, source) = (claim.id.as_str(), format!("sources/{}.txt", claim.evidence[0].source));
    let json = "brief.json";

    for (place, from, to, fault) in [
        (format!("/claims/{index}/evidence/0/quote"), "214", "241", "is not in s"),
        (format!("/claims/{index}/text"), "million", "billion", "wrong scale"),
        ("/sections/0/parts".to_owned(), "214.6", "314.6", "fails its check"),
        ("/sections/0/markdown".to_owned(), "214.6", "314.6", "lacks the checked"),
    ] {
        check(&home, json, at(place, swap(from, to)), &[id, fault]).await;
    }
    let other_value = at(format!("/facts/{fact}/value"), |_| 214_700_000.into());
    check(&home, json, other_value, &[id, "was changed"]).await;
    check(&home, json, at("/quality/score".into(), |_| 1.into()), &["`quality`"]).await;
    check(&home, json, |text| text[..100].to_owned(), &["not a valid brief"]).await;
    check(&home, "brief.md", |text| text.replace("214.6", "314.6"), &[id, "brief.md lacks"]).await;
    check(&home, "brief.html", |text| text.replace("214.6", "314.6"), &["brief.html was changed"])
        .await;
    check(&home, &source, |text| text + " and more", &[id, "not the text that was stored"]).await;

    let compact = at("/status".into(), Value::clone)(home.read("out/brief.json"));
    home.write("out/brief.json", compact);
    home.run(&["verify", "out"]).await.exits(0);
    home.run(&["verify", "absent"]).await.refuses("give the folder");
}

#[tokio::test]
async fn a_count_keeps_a_few_examples_and_is_made_again_from_its_source() {
    let home = Home::new().await;
    let row = |number| match number % 3 {
        0 => format!("Quillon,1,It is slow to load on van {number}.\n"),
        _ => format!("Quillon,5,It is easy to use on van {number}.\n"),
    };
    let rows = String::from_iter((1..=3_000).map(row));
    home.write("reviews.csv", format!("product,rating,review\n{rows}"));
    home.run(&["brief", "Quillon", "--sources", "reviews.csv", "--out", "out"]).await.exits(0);
    home.run(&["verify", "out"]).await.exits(0);
    assert!(home.read("out/brief.html").len() < 100_000);

    let claims = traced_bundle(&home.path("out")).draft.claims;
    let text = "Of 3000 reviews of Quillon, 2000 mention “easy to use” in what they like.";
    let index = claims.iter().position(|claim| claim.text == text).unwrap();
    let (id, place) = (claims[index].id.as_str(), format!("/claims/{index}/count"));
    assert_eq!(claims[index].evidence.len(), 5);
    let says_more = |text: String| {
        text.replace("2000 mention", "2500 mention")
            .replace(r#""matches": 2000"#, r#""matches": 2500"#)
            .replace(r#""mentions": 2000"#, r#""mentions": 2500"#)
    };
    check(&home, "brief.json", says_more, &[id, "its rule counts 2000 of 3000"]).await;
    let other_column = at(format!("{place}/fields/text"), |_| "product".into());
    check(&home, "brief.json", other_column, &[id, "its rule counts 0 of 3000"]).await;
    check(&home, "brief.json", at(place, |_| Value::Null), &[id, "but quotes 5"]).await;
    let far_down =
        |text: String| text.replace("easy to use on van 2999", "hard to use on van 2999");
    check(&home, "sources/s1.txt", far_down, &[id, "its rule counts 1999 of 3000"]).await;
}
