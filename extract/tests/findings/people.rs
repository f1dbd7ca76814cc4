use briefwire_schemas::SourceType::{CompanySite, Encyclopedia, Filing, News, Transcript};

use crate::{COVER, check, check_filing};

#[test]
fn a_filing_gives_origin_headcount_officers_and_board() {
    check_filing(
        "We were incorporated in Idaho in 1988 and reincorporated in Delaware in 1999.\n\n\
         As of January 31, 2025, we had 2,140 full-time employees. We had 300 employees in our sales team.\n\n\
         | Name | Age | Position |\n|---|---|---|\n| Ines Marlow | 51 | President and Chief Executive Officer |\n\
         | Raj Patel | 44 | CEO, Quillon Inks |\n\nPrior to joining Quillon, Ms. Marlow was a partner at Tarn Advisers.\n\n\
         | Signature | Title |\n|---|---|\n| /s/ OLA BERG Ola Berg | Director |\n| /s/ Kim Soto | Director |\n\n\
         /s/ ADA VOSS\n\nAda Voss\n\nChief Financial Officer\n",
        &[
            "Founded=1988",
            "Headquarters=Boise, Idaho",
            "Employees=2140@2025-01-31",
            "Ceo=Ines Marlow",
            "Cfo=Ada Voss",
            "included Ola Berg and Kim Soto",
            "Prior to joining Quillon, Ines Marlow was a partner at Tarn Advisers.",
        ],
        &["1999", "=300", "Ceo=Raj"],
    );
}

#[test]
fn a_former_officer_is_dated_and_a_guest_is_no_officer() {
    let old = format!(
        "{COVER}| Name | Age | Position |\n|---|---|---|\n| Lee Hart | 60 | Chief Financial Officer |\n"
    );
    let call = "Quillon Q4 FY2026 earnings call\n\nSam Ito\n\nVP of Investor Relations\n\n\
        Joining me are Ines Marlow, Chair and CEO, and Ada Voss, Chief Financial Officer.\n\n\
        Ines Marlow\n\nChair and CEO\n\nHere is a customer.\n\nBo Quist\n\nCEO\n\nWe have 9,000 employees.\n";
    check(
        &[("a.md", Filing, "2025-03-10", &old), ("b.txt", Transcript, "2026-03-01", call)],
        &[
            "Ada Voss is Quillon’s Chief Financial Officer, as of March 2026",
            "Lee Hart was Quillon’s Chief Financial Officer as of March 2025",
        ],
        &["Quist", "9,000"],
    );
}

#[test]
fn a_profile_counts_only_when_it_is_the_targets() {
    let page = "<title>Quillon | Company Overview</title><h1>Quillon</h1><p>Stats as of May 2025</p>\
        <table><tr><th>Founded</th><td>2013</td></tr><tr><th>Founders</th><td>Ines Marlow, Ola Berg</td></tr>\
        <tr><th>Headquarters</th><td>Boise, Idaho, U.S.</td></tr><tr><th>Key people</th><td>Ines Marlow (CEO)</td></tr>\
        <tr><th>Employees</th><td>450</td></tr></table>";
    let stated = [
        "Founded=2013",
        "Founder=Ola Berg",
        "Headquarters=Boise, Idaho",
        "Ceo=Ines Marlow",
        "Employees=450@2025-05",
    ];
    check(&[("a.html", Encyclopedia, "", page)], &stated, &[]);
    check(&[("a.html", News, "", &page.replace("Quillon", "Quillon Capital"))], &[], &stated);
}

#[test]
fn a_blog_guest_runs_another_company() {
    let page = "<title>About Quillon</title><h1>About Quillon</h1><p>Founded in 2016 by Ines Marlow and Ola Berg, Quillon makes presses.</p>\
        <p>We spoke with Bo Quist, Co-founder and CEO of Tarn, about ink.</p><h3>Ines Marlow</h3><p>Co-founder and CEO</p>";
    check(
        &[("a.html", CompanySite, "", page)],
        &["Founded=2016", "Founder=Ola Berg", "Ceo=Ines Marlow"],
        &["Quist"],
    );
}

#[test]
fn a_parents_founder_did_not_found_its_subsidiary() {
    let filing = COVER.replace("Quillon", "Tarn")
        + "On May 2, 2024, Ada Voss, Co-Founder and Chief Technology Officer, Quillon, sold shares.\n";
    check(&[("a.md", Filing, "2025-03-10", &filing)], &["=Ada Voss"], &["Founder=Ada"]);
}
