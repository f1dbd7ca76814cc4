//! The company's own words, in the styles of several countries and sectors.

use briefwire_domain::SourceType::{CompanySite, Filing, News, PressRelease, Transcript};

use crate::{COVER, check, check_filing};

#[test]
fn a_form_is_quoted_on_its_business_and_not_on_its_formalities() {
    check_filing(
        "## Item 1. Business\n\nQuillon, Inc. is a Delaware corporation formed in 1988. \
         We are a regional insurer of farms, vineyards and rural workshops. We are also a proud neighbour.\n\n\
         We have three reportable segments:\n\n- Crops;\n- Livestock, which covers herds; and\n- Property.\n\n\
         ### Our Strategy\n\nWe pursue it in the following ways:\n\n\
         ### Competition\n\nWe compete with national insurers and farmers’ mutuals on price and claims service. \
         These competitors are larger than we are.\n\n\
         ### Human Capital\n\nOur strategy is to hire the best adjusters in each county.\n",
        &[
            "Its annual report of March 2025 says: “We are a regional insurer of farms",
            "“We have three reportable segments:” “Crops”, “Livestock” and “Property”.",
            "“We compete with national insurers",
        ],
        &["Delaware corporation", "neighbour", "These competitors", "adjusters", "following ways"],
    );
}

#[test]
fn a_risk_is_its_heading_and_the_companys_own_come_first() {
    let more = "It has happened before, at some cost to us. It is hard to foresee, and we cannot insure against all of it in any year.";
    let report = format!(
        "{COVER}## Item 1A. Risk Factors\n\nYou should carefully consider the risks that could harm us.\n\n{more}\n\n\
         The price of our common stock may fall.\n\n{more}\n\n\
         We depend on the Tarn Dam for most of our power.\n\n{more}\n\n\
         ## Item 2. Properties\n\nOur leases may end at short notice.\n\n{more}\n"
    );
    let library = crate::library(&[("report.md", Filing, "2025-03-10", &report)]);
    let found = crate::expect(&library, &[], &["carefully", "leases", "happened before"]);
    let risks = found.iter().filter(|f| f.claim.topic == briefwire_domain::Topic::RiskFactors);
    assert_eq!(
        risks.map(|risk| risk.claim.evidence[0].quote.as_str()).collect::<Vec<_>>(),
        [
            "We depend on the Tarn Dam for most of our power.",
            "The price of our common stock may fall."
        ]
    );
}

#[test]
fn a_british_report_gives_its_trade_its_priorities_and_its_table_of_risks() {
    let report = "# Quillon plc\n\nAnnual Report and Accounts for the year ended 31 March 2025\n\n\
        ## Who we are\n\nQuillon is a builder of canal barges and river ferries.\n\n\
        ## Our strategy\n\nWe have set three strategic priorities:\n\n\
        - Win ferry tenders: we bid in six countries.\n- Electrify the range: hulls come first.\n- Halve our lead times.\n\n\
        ## Principal risks and uncertainties\n\nThe Board reviews the risks that could harm the Group.\n\n\
        | Risk | Mitigation |\n|---|---|\n| Steel prices | We buy ahead. |\n| Late tenders | We bid widely. |\n| Yard safety | We train. |\n\n\
        ## Remuneration report\n\nOur strategy is to pay at the median of the market.\n\n\
        ## Notes to the financial statements\n\n### Events after the reporting period\n\n\
        On 2 May 2025, the Group completed the sale of Tarn Moorings Limited for £14.5m.\n";
    let stated = [
        "“Quillon is a builder of canal barges",
        "“Win ferry tenders”, “Electrify the range” and “Halve our lead times”.",
        "among its risks “Steel prices”, “Late tenders” and “Yard safety”.",
        "completed the sale of Tarn Moorings Limited for £14.5m",
    ];
    check(&[("report.md", Filing, "2025-06-20", report)], &stated, &["median", "Board reviews"]);
}

#[test]
fn an_old_deal_is_not_recent_and_a_pending_one_is_not_done() {
    check_filing(
        "## Item 8. Financial Statements\n\n\
         In May 2019, we acquired Oldmill Presses for $90 million in cash.\n\n\
         On April 2, 2024, we entered into an agreement to acquire Folio for $40 million.\n\n\
         On July 1, 2024, we completed the acquisition of Folio, a binder of books. The purchase price was $41 million.\n\n\
         On February 3, 2025, we agreed to acquire Platen, a maker of inks, for $700 million.\n\n\
         In June 2024, Tarn acquired Inkwell for $3 billion in shares.\n\n\
         In August 2024, we issued $250 million of senior notes due 2031.\n",
        &[
            "a binder of books.” “The purchase price was $41 million.” Acquisition=Folio",
            "we agreed to acquire Platen",
            "we issued $250 million",
        ],
        &["Oldmill", "$40 million", "Acquisition=Platen", "Inkwell", "FundingRound"],
    );
}

#[test]
fn a_release_and_a_call_are_quoted_by_what_their_sentences_announce() {
    let release = "# Quillon AB year-end report\n\nIn November 2024, Quillon launched a restructuring programme in its sawmills.\n\n\
        Quillon is a Nordic producer of sawn timber and wood pellets. Quillon AB is listed in Stockholm.\n";
    let call = "Quillon Q4 2024 Earnings Call\n\nAnn Roy -- Chief Executive Officer\n\n\
        Thank you all. Our strategy is to own the forests that feed our mills.\n\n\
        Bo Lund -- Tarn Securities -- Analyst\n\nOur strategy is to sell your shares before the spring.\n";
    check(
        &[("a.md", PressRelease, "2025-02-01", release), ("b.txt", Transcript, "2025-02-02", call)],
        &[
            "Its release of February 2025 says: “Quillon is a Nordic producer",
            "On its call of February 2025, Ann Roy said: “Our strategy is to own the forests",
        ],
        &["sell your shares"],
    );
}

#[test]
fn competitors_are_firms_and_not_places_products_or_partners() {
    check_filing(
        "## Item 1. Business\n\n### Competition\n\n\
         Our principal competitors are Tarn Mills, Inc., Moss & Reed and several Asian exporters. \
         Our resorts compete with those in other destinations, including Port Ellen. \
         We do not compete with Folio.\n\n### Suppliers\n\nWe buy from firms such as Platen.\n",
        &["Its annual report of March 2025 names Tarn Mills and Moss & Reed as competitors."],
        &["=Asian", "=Port Ellen", "=Folio", "=Platen"],
    );
}

#[test]
fn a_start_ups_posts_give_its_rival_its_round_and_its_prices() {
    let post = "# News from Quillon\n\nQuillon is the open source alternative to Inkwell. We admire Platen.\n\n\
        Today we are glad to announce that we closed a €2M seed round, bringing our total funding to €2.6M.\n\n\
        We welcome Larch Ventures and Ann Roy.\n\n\
        The Solo plan costs €12 a month. Inkwell’s Team plan costs €90 a month. \
        We are adding the Studio plan. Priced at €40/mo for 3 users, this plan has proofs. \
        Extra users are €9/mo. The Founders plan was €5 a month.\n";
    let stated = [
        "Competitor=Inkwell",
        "FundingRound/seed=2000000@2025-02",
        "TotalFunding=2600000@2025-02",
        "Investor=Larch Ventures",
        "Solo plan lists at €12 per month",
        "Studio plan lists at €40 per month for 3 users",
    ];
    let unstated = ["=Platen", "Valuation", "=Ann Roy", "€90", "€9 ", "€5"];
    check(&[("a.md", CompanySite, "2025-02-01", post)], &stated, &unstated);
}

#[test]
fn borrowed_money_and_one_round_are_not_the_total_raised() {
    let news = "# Quillon grows\n\nQuillon has raised $20 million to open in Spain. \
        Quillon secured a $50 million credit facility led by Tarn Bank.\n";
    check(&[("a.md", News, "2025-02-01", news)], &[], &["Funding", "Investor"]);
}

#[test]
fn a_list_of_firms_ends_where_its_names_do() {
    for (list, names) in [
        (
            "the Bank of Orkney plc, Moss & Reed, and 7Hills (Rome)",
            "Bank of Orkney, Moss & Reed and 7Hills",
        ),
        ("Platen Co., Ltd. and J.P. Quire S.A., among others", "Platen and J.P. Quire"),
        ("Rowe’s, eFolio and tarn.io", "Rowe’s, eFolio and tarn.io"),
        ("Tarn, Folio, OEMs and Platen’s resellers", "Tarn and Folio"),
    ] {
        let stated = format!("names {names} as competitors");
        check_filing(&format!("Our competitors include {list}.\n"), &[&stated], &[]);
    }
}

#[test]
fn indian_and_german_reports_name_their_sections_in_their_own_ways() {
    let indian = "# Quillon Limited\n\nAnnual Report for the year ended 31 March 2025\n\n## About the Company\n\n\
        Quillon Limited is India’s second largest maker of tractors.\n\n## Risks and concerns\n\n\
        A weak monsoon could adversely affect demand for tractors. We watch the rains.\n\n## Board's Report\n\n\
        During the year, the Company acquired a 74% stake in Tarn Engines for ₹420 crore.\n";
    check(
        &[("a.md", Filing, "2025-06-10", indian)],
        &["“Quillon Limited is India’s second", "warns: “A weak monsoon", "for ₹420 crore"],
        &["Acquisition=", "watch the rains"],
    );
    let german = "# Quillon AG\n\nAnnual Report for the year ended 31 December 2024\n\n## Business activities\n\n\
        The Group is divided into the three segments Pumps, Valves and Service.\n\n\
        ## Report on opportunities and risks\n\n### Project risks\n\n\
        Large fixed-price projects may lead to losses if costs are misjudged. We review all bids.\n";
    let stated = ["three segments Pumps, Valves and Service", "warns: “Large fixed-price projects"];
    check(&[("a.md", Filing, "2025-03-10", german)], &stated, &["review all bids"]);
}

#[test]
fn two_deals_of_one_month_are_both_told_and_a_directors_other_job_is_not() {
    let deal = |name, price| {
        format!(
            "In May 2024, the Company acquired all outstanding stock of {name}, a mill, for ${price} million.\n\n"
        )
    };
    let people = "In June 2024, the Board appointed Ann Roy as Chief Financial Officer.\n\n\
        Bo Lund was appointed Chief Executive of Platen in July 2024.\n";
    check_filing(
        &(deal("Tarn", 900) + &deal("Folio", 70) + people),
        &["Acquisition=Tarn", "Acquisition=Folio", "“In June 2024, the Board appointed Ann Roy"],
        &["“Bo Lund"],
    );
}

#[test]
fn a_later_call_closes_an_announced_deal() {
    let call = "Quillon, Inc. (NYSE:QLN) Q4 2025 Earnings Call\n\nAda Voss - Chief Financial Officer\n\nAda Voss\n\n\
        Ink sales, inclusive of Tarn, reached $90 million.\n";
    let news =
        "# Deals\n\nIn May 2024, Quillon announced plans to acquire Tarn for about $400 million.\n";
    let files = [("call.txt", Transcript, "2025-03-01", call), ("a.md", News, "2024-05-20", news)];
    check(&files, &["By March 2025, Tarn was part of Quillon."], &[]);
}

#[test]
fn a_rival_may_be_named_in_passing() {
    let post = |words| format!("# News from Quillon\n\nQuillon prints books. {words}\n");
    for words in [
        "Printers leave our largest rival, Tarn, for our ink.",
        "Tarn, our nearest competitor, prints only in black.",
        "Tarn is one of our main competitors.",
        "Our competitor Tarn sells through dealers.",
        "Rivals such as Tarn charge by the page.",
        "Our chief rival remains Tarn.",
        "For posters we compete with the likes of Tarn.",
        "We compete with Folio, which is older, as well as with Leeds startup Tarn.",
    ] {
        check(&[("a.md", CompanySite, "", &post(words))], &["Competitor=Tarn"], &["=Leeds"]);
    }
    for words in [
        "Meanwhile, our main rival, a bank, raised its fees.",
        "We import files from our competitors’ Windows apps.",
        "Tarn is no longer our competitor.",
        "Price is our main competitor’s weak point.",
    ] {
        check(&[("a.md", CompanySite, "", &post(words))], &[], &["Competitor="]);
    }
}

#[test]
fn a_deals_price_may_lead_into_a_table() {
    check_filing(
        "In May 2024, the Company acquired Tarn, a mill. Its results are included. Costs were low. \
         The purchase price was $800 million, which was made up as follows (in millions):\n",
        &["a mill.” “The purchase price was $800 million”."],
        &["made up"],
    );
}

const ANNOUNCED: &str =
    "On April 2, 2024, we entered into an agreement to acquire Folio for $40 million.";

#[test]
fn a_deal_that_is_off_is_told_by_its_ending() {
    let release = format!("# Quillon to buy Folio\n\n{ANNOUNCED}\n");
    for ending in [
        "On July 1, 2024, we terminated the agreement to acquire Folio.",
        "In July 2024, Quillon and Folio mutually agreed to terminate the Merger Agreement.",
        "In July 2024, the proposed acquisition of Folio, Inc. was blocked by a court.",
        "In July 2024, a regulator prohibited our planned purchase of Folio.",
        "In July 2024, we decided not to proceed with the Folio acquisition.",
        "The Folio deal fell through in July 2024 for want of approvals.",
    ] {
        let unstated = ["$40 million", "Acquisition="];
        check_filing(&format!("{ANNOUNCED}\n\n## Other\n\n{ending}\n"), &[ending], &unstated);
        let later = format!("# Quillon update\n\n{ending}\n");
        let files = [
            ("a.md", PressRelease, "2024-04-02", release.as_str()),
            ("b.md", PressRelease, "2024-07-30", &later),
        ];
        check(&files, &[ending], &unstated);
    }
    check_filing(
        &format!("{ANNOUNCED} On July 1, 2024, the Merger Agreement was terminated.\n"),
        &["The deal with Folio is off.", "the Merger Agreement was terminated"],
        &["$40 million"],
    );
    check_filing(
        "In May 2024, we agreed to sell Platen for $9 million. In July 2024, the sale was abandoned by both sides.\n",
        &["the sale was abandoned"],
        &["$9 million"],
    );
}

#[test]
fn a_deal_stands_when_something_else_ends_or_when_it_only_might() {
    for other in [
        "If the agreement with Folio is terminated, we owe a fee.",
        "The agreement with Folio may be terminated by either side.",
        "The agreement with Folio has not been terminated by either side.",
        "In July 2024, a regulator sued to block the acquisition of Folio.",
        "In July 2024, we terminated the bridge loan for the acquisition of Folio.",
        "In July 2024, we terminated the Credit Agreement that was to pay for Folio.",
        "In July 2024, the waiting period for the acquisition of Folio was terminated.",
        "In July 2024, we abandoned the acquisition of Platen.",
        "In March 2023, the proposed acquisition of Folio was blocked.",
        "In May 2024, we agreed to buy Platen. In July 2024, the deal collapsed for want of votes.",
        "Following the acquisition of Folio, a lease was terminated.",
        "The agreement with Folio prohibited the sale of its presses.",
        "In July 2024, the purchase order was cancelled.",
        "In July 2024, the agreement with our landlord was terminated.",
    ] {
        let body = format!("{ANNOUNCED} {other}\n");
        check_filing(&body, &[ANNOUNCED], &["Folio is off", "Acquisition="]);
    }
    let revived = "In June 2024, a court blocked the acquisition of Folio. \
        On October 1, 2024, we completed the acquisition of Folio for $41 million.";
    check_filing(&format!("{ANNOUNCED} {revived}\n"), &["Acquisition=Folio"], &["blocked"]);
}
