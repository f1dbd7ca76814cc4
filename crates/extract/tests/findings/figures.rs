use briefwire_domain::SourceType::{Dataset, Filing, Internal, News, PressRelease, Transcript};

use crate::{COVER, check, check_filing, expect, library};

#[test]
fn a_statement_gives_each_year_with_its_scale_and_sign() {
    check_filing(
        "## Consolidated Statements of Operations\n\n(in thousands)\n\n\
         | Year Ended January 31, | 2024 | 2025 |\n|---|---|---|\n\
         | Presses | $200,100 | $250,000 |\n| Inks | 171,800 | 162,600 |\n\
         | Total revenue | 371,900 | 412,600 |\n| Net income (loss) | $1,200 | $(3,258) |\n\n\
         ## Retail segment\n\n(in thousands)\n\n| Year Ended January 31, | 2023 |\n|---|---|\n| Revenue | $99,000 |\n",
        &[
            "Total revenue was $412.6 million in fiscal 2025. Revenue=412600000@FY2025",
            "Revenue=371900000@FY2024",
            "The net loss was $3.26 million in fiscal 2025. NetIncome=-3258000@FY2025",
            "SegmentRevenue/Inks=162600000@FY2025",
        ],
        &["99000000", " Revenue=250000000"],
    );
}

#[test]
fn six_months_are_neither_a_quarter_nor_a_year() {
    let release = "<h1>Quillon Reports Second Quarter Fiscal 2026 Results</h1><p>Statements of Income (in millions)</p><table>\
        <tr><th></th><th colspan=2>Three Months Ended July 31,</th><th colspan=2>Six Months Ended July 31,</th></tr>\
        <tr><th></th><th>2025</th><th>2024</th><th>2025</th><th>2024</th></tr>\
        <tr><td>Net sales</td><td>$120</td><td>$101</td><td>$233</td><td>$197</td></tr>\
        <tr><td>Net income</td><td>$12</td><td>$9</td><td>$21</td><td>$17</td></tr></table>";
    check(
        &[("a.md", Filing, "2025-03-10", COVER), ("b.html", PressRelease, "2025-08-20", release)],
        &["Revenue=120000000@FY2026-Q2", "Revenue=101000000@FY2025-Q2"],
        &["233000000@FY2026-Q", "233000000@FY2026\n", "197000000@FY2025-Q"],
    );
}

#[test]
fn a_retailer_keeps_its_own_names_for_years() {
    let body = "Fiscal 2024 ended on January 31, 2025. Fiscal 2024 had 52 weeks.\n\nStatements of Earnings (in millions)\n\n\
         | Year Ended | January 31, 2025 | January 31, 2024 |\n|---|---|---|\n| Net sales | $910 | $880 |\n| Net earnings | $41 | $38 |\n";
    let library = library(&[("a.md", Filing, "2025-03-10", &format!("{COVER}{body}"))]);
    expect(&library, &["Revenue=910000000@FY2024", "Revenue=880000000@FY2023"], &["@FY2025"]);
}

#[test]
fn on_a_call_only_management_states_figures_and_forecasts_are_guidance() {
    let call = "Quillon, Inc. (NYSE:QLN) Q4 2025 Earnings Call\n\nAda Voss - Chief Financial Officer\n\nTom Reyes - Harbor Securities\n\n\
        Ada Voss\n\nFor the full year, revenue was $412 million, up 11%. Now to inks. Revenue was $40 million. \
        We expect fiscal 2026 revenue of $450 to $460 million.\n\n\
        Tom Reyes\n\nThis quarter, revenue was $999 million by my math.\n";
    check(
        &[("call.txt", Transcript, "2025-03-01", call)],
        &[
            "Revenue=412000000@FY2025",
            "$450 million to $460 million for fiscal 2026",
            "Guidance/revenue, low end=450000000@FY2026",
        ],
        &["999", "=40000000", " Revenue=45"],
    );
}

#[test]
fn a_partners_call_is_not_the_targets() {
    let call = format!(
        "Tarn, Inc. (NYSE:TRN) Q2 2025 Earnings Call\n\n{}\n\nBo Quist - Chief Financial Officer\n\nBo Quist\n\n\
         Our work with Quillon goes well. This quarter, revenue was $70 million.\n",
        "The line is open. ".repeat(20)
    );
    check(&[("call.txt", Transcript, "2025-08-01", &call)], &[], &["70", "Quist"]);
}

#[test]
fn a_release_alone_shows_the_fiscal_calendar() {
    let release = "# Quillon Reports Second Quarter Fiscal 2026 Results\n\nQuillon today reported its second quarter ended July 31, 2025.\n\n\
        Statements of Income (in millions)\n\n| Three Months Ended July 31, | 2025 | 2024 |\n|---|---|---|\n| Revenue | $120 | $101 |\n| Net income | $12 | $9 |\n";
    check(&[("a.md", PressRelease, "2025-08-20", release)], &["Revenue=120000000@FY2026-Q2"], &[]);
}

#[test]
fn on_a_profile_the_startup_is_the_target_only_where_it_was_named() {
    let page = "<title>Quillon | Company Overview</title><h1>Quillon</h1>\
        <p>Quillon makes presses. The startup has raised $80 million from Birch Ventures and Elm Fund. It is valued at $2 billion.</p>\
        <h2>More stories</h2><p>The startup has raised $500 million to sell ink.</p>";
    let stated = ["TotalFunding=80000000", "Investor=Elm Fund", "Valuation=2000000000"];
    check(&[("a.html", News, "", page)], &stated, &["500"]);
}

#[test]
fn funding_belongs_to_the_company_that_raised_it() {
    let article = "# Printing start-ups\n\nIn May 2024, Quillon raised $40 million in a Series B round led by Fenwick Partners, valuing it at $600 million.\n\n\
        Quillon has raised a total of $55 million.\n\nTarn, a rival of Quillon, raised $90 million in a Series C round.\n\n\
        Quillon Capital raised $300 million in new funding.\n\nThe market for presses had revenue of $9 billion in 2024.\n";
    let rows = "Company,Valuation ($B),Select Investors\nTarn,$2.70,\"Quillon Capital, Oak Fund\"\nQuillon Labs,$0.60,\"Birch Ventures, Elm Fund\"\n";
    let files = [("a.md", News, "2024-06-01", article), ("b.csv", Dataset, "", rows)];
    let stated = [
        "FundingRound/Series B=40000000@2024-05",
        "TotalFunding=55000000",
        "Valuation=600000000",
        "Investor=Fenwick Partners",
        "Investor=Elm Fund",
    ];
    check(&files, &stated, &["90 million", "300 million", "9 billion", "2.7", "Oak"]);
}

#[test]
fn a_list_of_forecasts_takes_its_period_from_the_line_above() {
    let release = "# Quillon Reports Fourth Quarter Fiscal 2025 Results\n\n\
        For the first quarter of fiscal 2026, we expect:\n\n- Total revenue of $108 million to $110 million\n\n\
        For the full year fiscal 2026, we expect:\n\n- Total revenue of $450 million to $460 million\n\n\
        For fiscal 2027, we expect for the Inks segment:\n\n- Revenue of $77 million\n";
    let stated = ["low end=108000000@FY2026-Q1", "high end=460000000@FY2026"];
    check(&[("a.md", PressRelease, "2025-03-01", release)], &stated, &["77", " Revenue="]);
}

#[test]
fn a_company_that_was_bought_has_its_everyday_name() {
    check_filing(
        "In May 2024, we acquired all outstanding shares of Ink and Quill LLC (“Quill Works”) for $9 million.\n",
        &["Acquisition=Quill Works"],
        &["Acquisition=Ink"],
    );
}

#[test]
fn a_column_may_be_headed_by_a_quarter_and_two_digits() {
    let letter = "# Quillon Reports Results\n\nStatements of Income (in millions)\n\n\
        | | Q2-24 | Q1-25 | Q2-25 |\n|---|---|---|---|\n| Revenue | $101 | $113 | $120 |\n| Net income | $9 | $8 | $12 |\n";
    for letter in [letter.to_owned(), letter.replace("-2", "’2")] {
        let stated = ["Revenue=120000000@FY2025-Q2", "Revenue=101000000@FY2024-Q2"];
        check(&[("a.md", PressRelease, "2025-08-20", &letter)], &stated, &["113"]);
    }
}

#[test]
fn a_later_own_figure_replaces_an_earlier_one_and_any_other_rival_is_kept() {
    let says = |revenue| {
        format!(
            "# Quillon reports results\n\nQuillon reported revenue of ${revenue} million for fiscal 2024.\n"
        )
    };
    let (low, high) = (says(48), says(61));
    let both = ["Revenue=48000000@FY2024", "Revenue=61000000@FY2024"];
    let pair =
        |first, second, day| [("a.md", first, "2025-02-10", &*low), ("b.md", second, day, &*high)];
    check(&pair(PressRelease, PressRelease, "2025-06-10"), &both[1..], &both[..1]);
    check(&pair(PressRelease, PressRelease, "2025-02-10"), &both, &[]);
    check(&pair(PressRelease, Internal, "2025-06-10"), &both, &[]);
    check(&pair(News, News, "2025-06-10"), &both, &[]);
}
