use briefwire_domain::SourceType::{
    CompanySite, Encyclopedia, Filing, News, PressRelease, Transcript,
};

use crate::{COVER, check, check_filing, check_site};

#[test]
fn a_filing_gives_origin_headcount_officers_and_board() {
    check_filing(
        "We were incorporated in Idaho in 1988 and reincorporated in Delaware in 1999.\n\n\
         As of January 31, 2025, we had 2,140 full-time employees. We had 300 employees in our sales team.\n\n\
         | Name | Age | Position |\n|---|---|---|\n| Ines Marlow | 51 | President and Chief Executive Officer |\n\
         | Raj Patel | 44 | CEO, Quillon Inks |\n\nPrior to joining Quillon, Ms. Marlow was a partner at Tarn Advisers.\n\n\
         | Signature | Title |\n|---|---|\n| /s/ OLA BERG Ola Berg | Director |\n| /s/ Kim Soto | Director |\n\n\
         /s/ ADA VOSS\n\nAda Voss\n\nChief Financial Officer\n\n\
         TARN BANK, as Lender\n\nBy: /s/ Eli Voight\n\nName: Eli Voight\n\nTitle: Director\n",
        &[
            "Founded=1988",
            "Headquarters=Boise, Idaho",
            "Employees=2140@2025-01-31",
            "Ceo=Ines Marlow",
            "Cfo=Ada Voss",
            "included Ola Berg and Kim Soto",
            "Prior to joining Quillon, Ines Marlow was a partner at Tarn Advisers.",
        ],
        &["1999", "=300", "Ceo=Raj", "Voight"],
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
fn a_town_may_bear_the_name_of_a_region() {
    for place in ["Ontario, California", "Victoria, British Columbia"] {
        let page = format!("# About Quillon\n\nQuillon is headquartered in {place}.\n");
        check(&[("a.md", CompanySite, "", &page)], &[&format!("Headquarters={place}")], &[]);
    }
}

#[test]
fn a_firm_between_two_titles_is_no_colleague() {
    let release = "# Quillon Opens a Mill\n\nQuillon, Inc. today announced a mill.\n\n\
        “We welcome it,” said Bo Quist, CEO, Tarn Works, Chair of the Paper Guild.\n";
    check(&[("a.md", PressRelease, "2026-03-01", release)], &[], &["Ceo="]);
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
    check_site(page, &["Founded=2016", "Founder=Ola Berg", "Ceo=Ines Marlow"], &["Quist"]);
}

#[test]
fn a_parents_founder_did_not_found_its_subsidiary() {
    let filing = COVER.replace("Quillon", "Tarn")
        + "On May 2, 2024, Ada Voss, Co-Founder and Chief Technology Officer, Quillon, sold shares.\n";
    check(&[("a.md", Filing, "2025-03-10", &filing)], &["=Ada Voss"], &["Founder=Ada"]);
}

#[test]
fn a_headcount_is_of_the_whole() {
    for (sentence, expected) in [
        ("Our workforce at the end of fiscal 2025 was 6,079.", Some(6079)),
        (
            "As of January 31, 2025 and 2024, we had 610 and 1,003 employees, respectively.",
            Some(610),
        ),
        ("We employed 900 people in the U.S. and Canada, most of them in shops.", Some(900)),
        (
            "We had 1,200 and 1,350 employees as of January 31, 2024 and 2025, respectively.",
            Some(1350),
        ),
        ("The Company had 8,000 employees at January 31, 2025.", Some(8000)),
        ("At January 31, 2025, the Group had 1 684 (1 722) employees.", Some(1684)),
        ("I want to thank our 5,600 employees.", Some(5600)),
        ("We have grown to a team of 68.", Some(68)),
        ("We have a team of 12.", None),
        ("In Scotland, we have 280 employees.", None),
        ("At the mill, our 280 employees work in shifts.", None),
        ("When we were founded in 1999, we had 12 employees.", None),
        ("Tarn is a maker of pens. The company has 40 employees.", None),
        ("We have 250 employees with doctorates.", None),
        ("We operate in 15 countries with over 445 employees.", Some(445)),
        ("Our nearly 400 employees, including 140 nurses, work hard.", Some(400)),
        ("We had 420 full-time employees and 4 part-time employees.", Some(420)),
        ("We had 420 full-time employees and 300 part-time employees.", None),
        ("We had 160 employees located in Israel and 150 employees in Japan.", None),
        ("We have 168 employees in the United States.", None),
        ("We had 90 employees engaged in research.", None),
        ("We have 5,000 people using the app.", None),
        ("We are the choice of firms with 500 employees.", None),
        ("Our sales headcount was 120.", None),
        ("We announced a workforce reduction of 700 employees.", None),
        ("The number of employees in the Parent Company was 9.", None),
        ("Tarn, which we bought, had 80 employees.", None),
    ] {
        match expected {
            Some(count) => check_filing(sentence, &[&format!("Employees={count}@")], &[]),
            None => check_filing(sentence, &[], &["Employees"]),
        }
    }
    let bank = "We own Mill Bank (the “Bank”). As of January 31, 2025, the Bank had 310 employees.";
    check_filing(bank, &["Employees/the Bank=310"], &[]);
    let parts = "As of January 31, 2025, we had 460 full-time and 180 part-time employees.";
    check_filing(parts, &[parts], &["Employees"]);
}

#[test]
fn a_total_under_words_on_headcount_counts_staff_unless_it_is_money() {
    let table = |unit| {
        format!(
            "The number of employees was as follows.\n\n| {unit} | 2025 | 2024 |\n|---|---|---|\n\
             | Mills | 310 | 300 |\n| Shops | 120 | 90 |\n| Total | 430 | 390 |\n"
        )
    };
    check_filing(&table("Place"), &["Employees=430@2025", "Employees=390@2024"], &[]);
    for unit in ["CHF 000", "£m", "In dollars"] {
        check_filing(&table(unit), &[], &["Employees"]);
    }
}

#[test]
fn a_title_counts_only_while_it_is_held_at_the_company() {
    for (title, field) in [
        ("Interim Chief Financial Officer", "Cfo"),
        ("Senior Vice President, Finance and CFO", "Cfo"),
        ("Chief Operating and Financial Officer", "Cfo"),
        ("Chairman & Group CEO", "Ceo"),
        ("Chief Executive Officer of the Company", "Ceo"),
        ("Former Chairman and Chief Executive Officer", ""),
        ("Deputy CEO", ""),
        ("CEO-designate", ""),
        ("Chief Executive Officer, Europe", ""),
        ("Chief Executive Officer of Quillon Bank", ""),
        ("Executive Vice President and CEO", ""),
        ("Chief Financial Officer (2015 to 2019)", ""),
        ("Chief Accounting Officer (Principal Accounting Officer)", ""),
    ] {
        let table =
            format!("| Name | Age | Position |\n|---|---|---|\n| Ada Voss | 50 | {title} |\n");
        let others: Vec<&str> =
            ["Ceo", "Cfo"].into_iter().filter(|other| *other != field).collect();
        check_filing(&table, &[field], &others);
    }
}

#[test]
fn a_title_that_slips_into_the_row_above_is_not_that_persons() {
    check_filing(
        "| Signature | Capacity |\n|---|---|\n| /s/ Ines Marlow | Chief Executive Officer |\n\
         | Ines Marlow | (Principal Executive Officer) Chief Financial Officer |\n| /s/ Ada Voss | (Principal Financial Officer) |\n",
        &["Ceo=Ines Marlow"],
        &["Cfo=Ines"],
    );
}

#[test]
fn an_officer_is_dated_and_one_who_left_is_not_current() {
    let about = "<title>About Quillon</title><h3>Ines Marlow</h3><p>CEO</p>";
    check_site(about, &["CEO, according to an undated source."], &[]);
    let report = format!("{COVER}/s/ Ada Voss\n\nChief Financial Officer\n");
    let news = "# Quillon announces a change\n\nAda Voss has resigned as Chief Financial Officer.";
    check(
        &[("a.md", Filing, "2025-03-10", &report), ("b.md", PressRelease, "2025-09-01", news)],
        &["Ada Voss was Quillon’s Chief Financial Officer as of March 2025."],
        &["Cfo="],
    );
}

#[test]
fn an_address_gives_its_town() {
    for (address, town) in [
        ("7 Penn Avenue South Richfield, Minnesota 55423", "Richfield, Minnesota"),
        ("ONE MILL WAY, ST. PAUL, MINNESOTA 55144", "St. Paul, Minnesota"),
        ("25 Virginia Beach Blvd., Virginia Beach, Virginia", "Virginia Beach, Virginia"),
        ("200 Park Avenue, New York, New York 10166", "New York, New York"),
        ("6 Elm Road, Overland Park, KS 66211", "Overland Park, KS"),
        ("Hauptstrasse 12, 8001 Zürich, Switzerland", "Zürich, Switzerland"),
        ("1 Quay Street, London EC2A 4NE, United Kingdom", "London, United Kingdom"),
        ("Level 4, 20 Bond Street, Sydney NSW 2000, Australia", "Sydney, NSW"),
    ] {
        let cover = COVER.replace("12 Mill Road Boise, Idaho 83702", address);
        check(
            &[("a.md", Filing, "2025-03-10", &cover)],
            &[&format!("in {town}, as of March 2025.")],
            &[],
        );
    }
}

#[test]
fn a_later_legal_entity_is_no_founding() {
    for sentence in [
        "We were incorporated in Delaware in 2018 as the successor to a firm of 1860.",
        "Quillon founded its ethics committee in 2021.",
        "Quillon is a unit of Tarn, founded in 1990.",
        "We established a plant in Ohio in 2003.",
    ] {
        check_filing(sentence, &[], &["Founded"]);
    }
}

#[test]
fn signatures_side_by_side_keep_their_columns() {
    let titles = ["Chief Executive Officer", "Chief Financial Officer"];
    let table = format!("| Ines Marlow | Ada Voss |\n|---|---|\n| {} |\n", titles.join(" | "));
    check_filing(&table, &["Ceo=Ines Marlow", "Cfo=Ada Voss"], &[]);
    check_filing(&format!("Ines Marlow Ada Voss\n\n{}\n", titles.join(" ")), &[], &["Ceo", "Cfo"]);
}

#[test]
fn a_release_names_others_officers_too() {
    for (words, stated) in [
        ("Quillon named Ada Voss Chief Financial Officer.", "Cfo=Ada Voss"),
        ("“Good,” said Quillon President and CEO Ines Marlow.", "Ceo=Ines Marlow"),
        ("Ada Voss has been appointed CFO, effective July 1, 2025.", ""),
        ("Tarn has appointed Bo Quist as CEO.", ""),
        ("Quillon appointed Ada Voss as CEO of its German subsidiary.", ""),
        ("The board appointed Ada Voss, CFO of Tarn, as a director.", ""),
        ("Supply Chain\n\nChief Financial Officer\n\nOur supply chain held.", ""),
        ("“Good,” said Tarn’s CEO Bo Quist.", ""),
        ("Quillon will acquire Tarn. “Good,” said Bo Quist, founder and CEO.", ""),
        ("Enquiries:\n\nTarn Communications\n\nBo Quist, Managing Director", ""),
    ] {
        let release = format!("# Quillon announces news\n\n{words}\n");
        let unstated: &[&str] = if stated.is_empty() { &["Ceo=", "Cfo="] } else { &[] };
        check(&[("a.md", PressRelease, "2025-03-03", &release)], &[stated], unstated);
    }
}

#[test]
fn lists_of_officers_come_in_many_layouts() {
    let both = ["Ceo=Ines Marlow", "Cfo=Ada Voss"];
    for list in [
        "Chief Executive Officer\n\nInes Marlow\n\nCFO and Company Secretary\n\nAda Voss\n",
        "Directors\n\nInes Marlow\n\nCEO\n\nAda Voss\n\nCFO\n",
        "Executive directors: Ines Marlow (CEO), Ada Voss (CFO)\n",
        "Contact: Ines Marlow, CEO, +46 70 555 01 Ada Voss, CFO, +46 70 555 02\n",
        "| Name | Office | Principal occupation |\n|---|---|---|\n| Ines Marlow, Ohio | CEO | |\n\
         | Bo Quist, Ohio | Director | CFO |\n| Ada Voss, Ontario, Canada | CFO | |\n",
        "TARN POWER COMPANY\n\n/s/ Bo Quist\n\nCEO\n\nQUILLON, INC.\n\n/s/ Ines Marlow\n\nCEO\n\n\
         /s/ Ada Voss\n\nCFO\n",
    ] {
        check_filing(list, &both, &["Ceo=Bo", "Cfo=Bo"]);
    }
    check_filing("Other directorships: Tarn Works (CEO), Blue Ink (CFO)", &[], &["Ceo", "Cfo"]);
}

#[test]
fn a_page_may_have_the_name_or_number_over_its_label() {
    let page = "<title>About Quillon</title><p>2017 Founded</p><p>240</p><p>Employees</p><p>9,000</p>\
        <p>Customers</p><h3>Ines Marlow</h3><p>CEO</p><h3>Ola Berg</h3><p>CTO</p>";
    check_site(page, &["Founded=2017", "Ceo=Ines"], &["Ceo=Ola", "=9000"]);
    let post = "# Quillon news\n\nPosted by Ines Marlow (CEO) and Ola Berg (CTO)\n";
    check(&[("a.md", CompanySite, "", post)], &["Ceo=Ines Marlow"], &[]);
}

#[test]
fn the_head_office_is_the_companys_own_and_present_one() {
    for (words, town) in [
        (
            "Quillon’s registered office is at 1 Mill Road, Cork, and its head office is in Sligo.",
            "Sligo",
        ),
        ("Quillon was founded in 1972 and has its head office in Lund, Sweden.", "Lund"),
        ("Quillon is a Pune-headquartered maker of ink.", "Pune"),
        ("Head office and registered office: 6 Mill Road, Durban, 4001", "Durban"),
        ("Head Office\n\nLevel 3, 45 Mill Avenue\n\nPerth WA 6005", "Perth"),
        ("Our head office is in Wuxi, Jiangsu, People's Republic of China.", "Wuxi"),
        ("Quillon, with headquarters in Basel, Switzerland, makes ink.", "Basel"),
        ("Quillon supplies Tarn at its headquarters in Oslo, Norway.", ""),
        ("We are glad to back Tarn, based in Oslo, Norway.", ""),
        ("We sold our headquarters in Toledo, Ohio.", ""),
        ("Quillon owns Tarn, which has its headquarters in Toledo, Ohio.", ""),
        ("Quillon is a lender to firms based in Toledo, Ohio.", ""),
    ] {
        let release = format!("# Quillon announces news\n\n{words}\n");
        let files = [("a.md", PressRelease, "2025-03-03", release.as_str())];
        match town {
            "" => check(&files, &[], &["Headquarters"]),
            _ => check(&files, &[&format!("Headquarters={town}")], &[]),
        }
    }
}

#[test]
fn the_company_of_a_founding_is_the_target_only_where_that_is_clear() {
    check_filing("Quillon has made ink since its foundation in 1897.", &["Founded=1897"], &[]);
    check_filing("Ola Berg founded the Company in 1938.", &["Founded=1938", "Founder=Ola"], &[]);
    check_filing("He ran Tarn. Ola Berg founded the company in 2009.", &[], &["Founde"]);
    check_filing("Quillon has backed Tarn since its founding in 1990.", &[], &["Founded"]);
    let rival = "# Quillon grows\n\nQuillon takes on Tarn. Bo Quist founded the company in 2001.";
    check(&[("a.md", News, "", rival)], &[], &["Founde"]);
    let article = "# Quillon raises money\n\nQuillon has new backers. Ola Berg founded the company \
        in 2022.\n\nFounded by Tarn College alumni Ola Berg and Ines Marlow, Quillon makes ink.";
    check(&[("a.md", News, "", article)], &["Founded=2022", "Founder=Ines"], &["Founder=Tarn"]);
}

#[test]
fn corporate_data_gives_the_consolidated_headcount() {
    let data = "Corporate Data\n\n| Founded | 1938 |\n|---|---|\n\
        | Employees | Non-consolidated: 2,318; Consolidated: 7,642 |\n";
    check_filing(data, &["Employees=7642"], &["=2318"]);
}

#[test]
fn a_sentences_date_with_slashes_gives_a_month_only_where_its_order_is_shown() {
    for (more, stated) in [
        ("We signed on 25/04/2025.", "Employees=640@2025-04-03"),
        ("We signed on 04/25/2025.", "Employees=640@2025-03-04"),
        ("", "had 640 employees in 2025."),
    ] {
        let page = format!("# About Quillon\n\nAs of 03/04/2025, we had 640 employees. {more}\n");
        check(&[("a.md", CompanySite, "", &page)], &[stated], &[]);
    }
}
