//! Rounds, totals and investors, as posts and articles tell them.

use briefwire_domain::SourceType::{CompanySite, News, PressRelease};

use crate::check;

const ROUND: &str = "Quillon has raised $6 million in a Series A round led by Larch Capital.";

fn check_story(rest: &str, stated: &[&str], unstated: &[&str]) {
    let story = format!("# Printing money\n\n{ROUND} {rest}\n");
    check(&[("a.md", News, "2025-02-01", &story)], stated, unstated);
}

#[test]
fn the_sentences_after_a_round_give_its_total_and_valuation() {
    for total in [
        "The new money lifts its total funding to $9 million.",
        "That brings the total raised by the startup to $9 million.",
        "The Leeds-based company has raised $9 million to date.",
        "The round, which takes its total to $9 million, closed on Monday.",
    ] {
        check_story(total, &["TotalFunding=9000000"], &["TotalFunding=6"]);
    }
    check_story("The fresh round values the firm at $50 million.", &["Valuation=50000000"], &[]);
}

#[test]
fn an_investors_or_a_rivals_money_is_not_the_companys() {
    for other in [
        "The firm has raised $900 million to date.",
        "Tarn raised a Series C in May. The round values the company at $900 million.",
        "Larch is a fund in Leeds. The company has raised $900 million to date.",
    ] {
        check_story(other, &["FundingRound/Series A=6000000"], &["=900"]);
    }
    let release = format!(
        "# Quillon announces its Series A\n\n{ROUND}\n\n## About Larch Capital\n\n\
         The company has raised $900 million to date.\n"
    );
    check(&[("a.md", PressRelease, "2025-02-01", &release)], &[], &["=900"]);
}

#[test]
fn investors_are_named_without_what_describes_them() {
    check_story(
        "Returning investor Moss Ventures, Oslo-based Fjord Equity and Platen founder Ann Roy also \
         participated. Folio participated in the trial.",
        &["Investor=Moss Ventures", "Investor=Fjord Equity", "Investor=Ann Roy"],
        &["=Platen", "=Oslo", "=Folio"],
    );
}

#[test]
fn a_headline_shows_whose_round_it_is() {
    let story = |headline| {
        format!(
            "# {headline}\n\nQuillon and Tarn both make presses.\n\n\
             The startup said on Monday that it has raised $6 million in a seed round.\n"
        )
    };
    check(&[("a.md", News, "", &story("Quillon lands $6M for ink"))], &["seed=6000000"], &[]);
    check(&[("a.md", News, "", &story("Quillon rival Tarn lands $6M"))], &[], &["FundingRound"]);
}

#[test]
fn a_key_figure_is_the_total_raised_unless_the_company_lends() {
    let page = |trade| format!("# About Quillon\n\nQuillon makes {trade}.\n\n€14m Total funding\n");
    check(&[("a.md", CompanySite, "", &page("presses"))], &["TotalFunding=14000000"], &[]);
    check(&[("a.md", CompanySite, "", &page("loans"))], &[], &["TotalFunding"]);
}
