//! Statements as filers of many kinds print them. A table is written with `;` between its cells.

use briefwire_domain::SourceType::{Dataset, Filing, PressRelease};
use briefwire_domain::{Area, Fact, FactValue, Figure};

use crate::{check, library};

fn report(body: &str) -> String {
    let row = |line: &str| match line.contains(';') {
        true => format!("<tr><td>{}</td></tr>", line.replace(';', "</td><td>")),
        false => format!("</table><p>{line}</p><table>"),
    };
    let rows: String = body.lines().map(|line| row(line.trim())).collect();
    format!("<h1>Quillon Ltd. Annual Report 2025</h1><table>{rows}</table>")
}

/// A body under the title of an annual report, what it must give, and what it must not.
#[track_caller]
fn check_report(body: &str, stated: &[&str], unstated: &[&str]) {
    check(&[("report.html", Filing, "2026-03-10", &report(body))], stated, unstated);
}

/// An income statement that adds up, under `note` and `header`.
fn statement(note: &str, header: &str) -> String {
    format!(
        "Consolidated income statement\n{note}\n;{header}\nRevenue;1,058.9;902.4\n\
        Operating expenses;(960.2);(830.1)\nProfit for the year;98.7;72.3\n"
    )
}

#[test]
fn every_scale_and_currency_is_read_exactly() {
    for (note, words, value) in [
        ("(Dollars in millions)", "$1.06 billion", "1058900000"),
        ("KSEK", "SEK 1.06 million", "1058900"),
        ("In millions of euros", "€1.06 billion", "1058900000"),
        ("in TEUR", "€1.06 million", "1058900"),
        ("£m", "£1.06 billion", "1058900000"),
        ("(₹ in lakhs)", "₹105.9 million", "105890000"),
        ("(Rs. crore)", "₹10.6 billion", "10589000000"),
        ("(Millions of yen)", "¥1.06 billion", "1058900000"),
        ("(NOK 1 000)", "NOK 1.06 million", "1058900"),
        ("RM'000", "MYR 1.06 million", "1058900"),
        ("Rm", "ZAR 1.06 billion", "1058900000"),
        ("(in millions of New Zealand dollars)", "NZD 1.06 billion", "1058900000"),
        ("A$m", "AUD 1.06 billion", "1058900000"),
        ("All amounts are in Canadian dollars.\n$ millions", "CAD 1.06 billion", "1058900000"),
        (
            "Quillon is headquartered in Perth, Australia.\n$ millions",
            "AUD 1.06 billion",
            "1058900000",
        ),
    ] {
        let (lead, note) = note.split_once('\n').unwrap_or(("", note));
        let wanted = format!("Revenue was {words} in fiscal 2025. Revenue={value}@FY2025");
        check_report(&format!("{lead}\n{}", statement(note, "2025;2024")), &[&wanted], &[]);
    }
}

#[test]
fn every_way_to_head_a_year_names_it() {
    for header in [
        "FY2025;FY2024",
        "fy25;fy24",
        "2024/25;2023/24",
        "31.12.2025;31.12.2024",
        "Jan-Dec 2025;Jan-Dec 2024",
        "1-12/2025;1-12/2024",
        "53 weeks ended January 3, 2026;52 weeks ended December 28, 2024",
        "Year to 31 March 2025;Year to 31 March 2024 (restated)",
    ] {
        let years = ["Revenue=1058900000@FY2025", "NetIncome=72300000@FY2024"];
        check_report(&statement("$ millions", header), &years, &["FY2026", "FY2023"]);
    }
}

#[test]
fn a_period_of_another_length_is_no_year() {
    let long = ["Revenue/15 months=1058900000@2025-03-31"];
    let headed = statement("£m", "15 months ended 31 March 2025;Year ended 31 December 2023");
    let told = format!(
        "These accounts cover the fifteen months ended 31 March 2025.\n{}",
        statement("£m", "2025;2023")
    );
    check_report(&headed, &long, &["@FY2025"]);
    check_report(&told, &long, &["@FY2025"]);
}

#[test]
fn the_groups_reported_figure_is_told_from_its_neighbours() {
    let group = statement("$ millions", "2025;2024");
    let other = |title: &str| {
        format!(
            "{title}\n$ millions\n;2025;2024\nRevenue;700.5;610.2\nCosts;(600.0);(550.0)\nNet income;100.5;60.2\n{group}"
        )
    };
    for title in [
        "Parent company income statement",
        "Standalone statement of profit and loss",
        "Statement of income of the guarantor subsidiaries",
        "Unaudited pro forma statement of operations",
        "Inks segment",
        "Tarn Power Company\nConsolidated statements of income",
    ] {
        check_report(&other(title), &[" Revenue=1058900000@FY2025"], &["700500000", "100500000"]);
    }
    let columns = |header: &str| {
        format!(
            "Consolidated income statement\n$ millions\n;{header}\nRevenue;700.5;1,058.9\nCosts;(600.0);(960.2)\nNet income;100.5;98.7"
        )
    };
    for header in [
        "2025 As previously reported;2025 As restated",
        "2025 As reported;2025 As revised",
        "2025 Underlying;2025 Total",
        "Company 2025;Group 2025",
        "2025 Pro forma;2025",
    ] {
        check_report(&columns(header), &[" Revenue=1058900000@FY2025"], &["700500000"]);
    }
    check_report(
        "Standalone statement of profit and loss\n₹ crore\n;2025\nRevenue from operations;700.5\nProfit for the year;100.5",
        &["Revenue/parent company alone=7005000000"],
        &[" Revenue="],
    );
}

#[test]
fn net_income_is_the_owners_share() {
    let ending = |rows| {
        format!(
            "Consolidated income statement\n$ millions\n;2025\nRevenue;900\nProfit before tax;120\nTax;(30)\n{rows}"
        )
    };
    for rows in [
        "Net income;90\nLess: noncontrolling interests;(15)\nNet income attributable to Quillon;75",
        "Profit for the year;90\nAttributable to:;\nNon-controlling interests;15\nOwners of the parent;75",
        "Consolidated net income;90\nMinority interests;15\nNet income, Group share;75",
        "Profit for the year;90\nTotal comprehensive income;99\nProfit attributable to:;\nShareholders;75\nNon-controlling interests;15",
        "Net income;75\nPreferred dividends;(5)\nNet income available to common stockholders;70",
    ] {
        let unstated = ["=90000000@", "=70000000@", "=15000000@"];
        check_report(&ending(rows), &["NetIncome=75000000@FY2025"], &unstated);
    }
    check_report(&ending("Net income;90\nNon-controlling interests;15"), &[], &["NetIncome"]);
}

#[test]
fn each_sector_has_its_own_top_line() {
    let income =
        |rows| format!("Consolidated income statement\n$ millions\n;2025\n{rows}\nNet income;96");
    check_report(
        &income(
            "Interest income;521\nInterest expense;203\nNet interest income;318\nFees;60\nTrading;24\nTotal other income;84",
        ),
        &[
            "Revenue (net interest income plus total other income) was $402 million",
            "NetInterestIncome=318000000",
        ],
        &["521000000"],
    );
    let net_of_interest = income("Total revenues;700\nInterest expense;200\nNet revenues;500");
    check_report(&net_of_interest, &[" Revenue=500000000"], &["700000000"]);
    let insurer = income("Premiums earned;640\nInvestment income;60\nTotal revenues;700");
    check_report(&insurer, &[" Revenue=700000000", "Premiums=640000000"], &[]);
    let with_other_income =
        income("Revenue from operations;640\nOther income;60\nTotal income;700");
    check_report(&with_other_income, &[" Revenue=640000000"], &["700000000"]);
    let without_total = income("Product revenue;640\nService revenue;60\nCosts;604");
    check_report(&without_total, &["NetIncome=96000000"], &[" Revenue="]);
}

#[test]
fn the_balance_sheet_cash_flows_and_segments_are_read() {
    let body = statement("€m", "2025;2024")
        + "Consolidated balance sheet\n€m\n;31 December 2025\nLoans to associates;9\nCash and cash equivalents;41\nTotal assets;50\n\
        Bank borrowings;12\nTrade payables;8\nBonds;10\nTotal equity;20\n\
        Consolidated statement of cash flows\n€m\n;2025\nCash generated from operations;130\nNet cash from operating activities;110\n\
        Purchase of property, plant and equipment;(35)\n\
        Segment information for 2025\n€m;Presses;Inks;Eliminations;Total\nRevenue;700.0;400.0;(41.1);1,058.9";
    let stated = [
        "Debt (bank borrowings plus bonds) was €22 million on 31 December 2025.",
        "Cash=41000000@2025-12-31",
        "OperatingCashFlow=110000000@FY2025",
        "CapitalExpenditure=35000000@FY2025",
        "SegmentRevenue/Inks=400000000@FY2025",
    ];
    check_report(&body, &stated, &["Eliminations", "130000000"]);
}

#[test]
fn an_unclear_table_is_quoted_and_gives_no_figure() {
    for (note, header, why) in [
        ("(in millions of Ruritanian crowns)", "2025;2024", "its currency"),
        ("(in XOF millions)", "2025;2024", "its currency"),
        ("$", "2025;2024", "what units"),
        ("$ millions", "Current;Prior", "which periods"),
        ("$ millions", "2025;2025", "which periods"),
    ] {
        let text = statement(note, header);
        check_report(&text, &["“Revenue; 1,058.9; 902.4”", why], &["Revenue=", "NetIncome="]);
    }
    let misread = statement("$ millions", "2025;2024").replace("902.4", "982.4");
    let foreign = "Konzern-Gewinn- und Verlustrechnung\nin TEUR\n;2025;2024\nUmsatzerlöse;1.058;902\nJahresüberschuss;98;72";
    check_report(&misread, &["Revenue=1058900000@FY2025"], &["@FY2024"]);
    check_report(foreign, &[], &["Revenue="]);
}

#[test]
fn a_file_of_figures_reads_the_same_however_it_is_laid_out() {
    for file in [
        "USD thousands,FY2025,FY2024\nRevenue,73420,64100\nNet income,6500,-810\n",
        "Quillon results (USD thousands)\n\nmetric,fy2024,fy2025\nrevenue,64100,73420\nnet_income,-810,6500\n",
        "FY2024;FY2025;USD thousands\n64100;73420;Revenue\n-810;6500;Net income\n",
        "year,revenue_usd,net_income_usd\n2024,64100000,-810000\n2025,73420000,6500000\n",
    ] {
        let stated =
            ["Revenue=73420000@FY2025", "Revenue=64100000@FY2024", "NetIncome=-810000@FY2024"];
        check(&[("figures.csv", Dataset, "", file)], &stated, &[]);
    }
}

#[test]
fn a_plain_sentence_gives_its_figure_and_the_one_that_it_compares() {
    let both: &[&str] = &["Revenue=412600000@FY2025", "Revenue=371000000@FY2024"];
    for (sentence, stated) in [
        (
            "Net sales for 2025 rose 11% to $412.6 million, compared with $371.0 million in 2024.",
            both,
        ),
        ("Group revenue of £412.6m (2024: £371.0m)", both),
        ("Net sales were EUR 412.6 (371.0) million.", both),
        (
            "Net sales amounted to SEK 412.6 million (371.0), and the net loss was SEK 3 million.",
            &["NetIncome=-3000000@FY2025"],
        ),
        ("In services, we achieved revenue of $99 million in 2025.", &[]),
        ("Adjusted net income was $99 million in 2025.", &[]),
        ("Revenue increased by $99 million in 2025.", &[]),
        ("We had $99 million of revenue from inks in 2025.", &[]),
    ] {
        let release = format!("# Quillon Reports Full Year 2025 Results\n\n{sentence}\n");
        check(&[("a.md", PressRelease, "2026-02-10", &release)], stated, &["99000000"]);
    }
}

#[test]
fn a_note_of_units_under_one_year_heads_both() {
    let header = "2025;2024\n;(In millions of dollars, except per unit amounts);";
    let both: &[&str] = &["Revenue=1058900000@FY2025", "Revenue=902400000@FY2024"];
    check_report(&statement("Year ended December 31", header), both, &[]);
}

#[test]
fn lines_that_add_up_to_revenue_by_another_logic_are_no_segments() {
    let with = |table: &str| {
        format!("{}Sales review\n€m\n;2025;2024\n{table}", statement("€m", "2025;2024"))
    };
    for table in [
        "Revenue;1,058.9;902.4\nStaff expense;700.0;600.0\nPre-provision profit;358.9;302.4",
        "Segment revenue;900.0;800.0\nDeferrals;158.9;102.4\nRevenue;1,058.9;902.4",
    ] {
        check_report(&with(table), &[], &["SegmentRevenue"]);
    }
    let hotel = with("Rooms;1,000.0;900.0\nReimbursed costs;58.9;2.4\nRevenue;1,058.9;902.4");
    check_report(&hotel, &["SegmentRevenue/Rooms=1000000000@FY2025"], &[]);
    check_report(
        &with("Sales by area;;\nU.S.;700.0;600.0\nU.A.E.;358.9;302.4\nTotal;1,058.9;902.4"),
        &["SegmentRevenue/U.S.=700000000@FY2025", "SegmentRevenue/U.A.E.=358900000@FY2025"],
        &["by area"],
    );
}

#[test]
fn a_column_keeps_the_period_that_stands_over_it() {
    let quarters = "Consolidated income statement\n€m\n\
        ;Q1 2025</td><td></td><td>Q2 2025</td><td></td><td>H1 2025;\n\
        ;Amount;Percent of sales;Amount;Percent of sales;Amount;Percent of sales\n\
        Revenue;410.0;100.0;520.0;100.0;930.0;100.0\n\
        Operating expenses;(369.0);90.0;(468.0);90.0;(837.0);90.0\n\
        Net income;41.0;10.0;52.0;10.0;93.0;10.0\n";
    let balances = |days: &str, years: &str| {
        format!(
            "{}Consolidated balance sheets\nAt {days}\n€m\n;{years}\nCash and cash equivalents;210.5;180.2\n\
            Inventories;100.0;90.0\nTotal assets;310.5;270.2\nLiquidity facility advances;10.5;0.2\n\
            Long-term debt;100.0;90.0\nTotal equity;200.0;180.0\n",
            statement("€m", "2025;2024")
        )
    };
    check_report(quarters, &["Revenue=520000000@FY2025-Q2"], &["930000000@FY2025-Q2"]);
    check_report(
        &balances("January 3, 2026 and December 28, 2024", "2025;2024"),
        &["Cash=210500000@FY2025", "Debt=110500000@FY2025"],
        &["@2025-01-03"],
    );
    check_report(
        &balances("December 27, 2025 and December 28, 2024", "2025;2024"),
        &["Cash=210500000@2025-12-27", "Cash=180200000@2024-12-28"],
        &[],
    );
}

#[test]
fn the_day_of_a_release_ends_no_period() {
    for news in ["its second quarter ended June 30, 2026", "the second quarter of 2026"] {
        let release = format!(
            "# Quillon Reports Results\n\nLEEDS, August 6, 2026 - Quillon Ltd. today announced \
            results for {news}.\n"
        );
        let annual = report(&statement("€m", "Year ended 31 December 2025;2024"));
        check(
            &[("a.md", PressRelease, "2026-08-06", &release), ("b.html", Filing, "", &annual)],
            &["Revenue=1058900000@FY2025"],
            &[],
        );
    }
}

#[test]
fn the_check_refuses_a_figure_that_its_quote_does_not_print() {
    let library = library(&[("report.html", Filing, "", &report(&statement("€m", "2025;2024")))]);
    let read = briefwire_extract::findings(&library, Area::Financial).remove(0);
    let changes: [fn(&mut Figure); 5] = [
        |figure| figure.value *= rust_decimal::Decimal::TEN,
        |figure| figure.value = -figure.value,
        |figure| figure.currency = "USD".to_owned(),
        |figure| figure.period = "FY2019".parse().unwrap(),
        |figure| (figure.scale, figure.value) = (1_000, 1_058_900.into()),
    ];
    let mut changed = Vec::from_iter(changes.map(|change| {
        let mut finding = read.clone();
        let figure = finding.claim.figure.as_mut().unwrap();
        change(figure);
        finding.facts = vec![figure.fact(finding.claim.id.clone())];
        finding
    }));
    changed.extend([read.clone(), read.clone()]);
    changed[5].claim.text = read.claim.text.replace("1.06", "1.6");
    changed[6].facts = vec![Fact { value: FactValue::Number(1.0), ..read.facts[0].clone() }];
    assert_eq!(library.checker().finding(&read, &[]), Ok(()));
    assert_eq!(library.checker().admit(changed).0, []);
}

#[test]
fn debt_is_all_of_the_borrowings_or_is_not_stated() {
    let sheet = |liabilities: &str| {
        format!(
            "{}Consolidated balance sheets\nAt 31 December\n€m\n;2025;2024\nCash and cash equivalents;910.5;880.2\n\
            Inventories;103.0;94.0\nTotal assets;1,013.5;974.2\nTrade payables;61.3;47.9\n\
            Current portion of long-term debt;7.0;6.0\n{liabilities}\nTotal equity;233.3;181.1\n",
            statement("€m", "2025;2024")
        )
    };
    for line in [
        "Long-term debt, net of deferred issuance costs of €2.1",
        "Senior convertible notes",
        "Note payable to an affiliate (Note 12)",
        "Term loan, less current portion",
        "Non-current interest-bearing liabilities",
        "Debt securities issued",
        "Accrued interest on notes;3.3;2.2\nConvertible note derivative;9.1;8.4\nOther provisions, note 14;5.2;4.9\nBonds",
        "Bonds;420.0;311.0\nLess current portion;(20.0);(11.0)\nTotal long-term debt",
    ] {
        let sheet = sheet(&format!("{line};400.0;300.0"));
        check_report(&sheet, &["Debt=407000000@2025-12-31"], &[]);
    }
    for line in [
        "Long-term obligations",
        "Bonds;55.0;44.0\nFHLB advances",
        "Bonds;55.0;44.0\nRepurchase agreements",
        "Bonds;55.0;44.0\nAccounts and notes payable",
        "Bonds;900.0;800.0\nLess: current portion",
        "Other liabilities",
    ] {
        let sheet = sheet(&format!("{line};400.0;300.0"));
        check_report(&sheet, &["Cash=910500000@2025-12-31"], &["Debt="]);
    }
}

#[test]
fn arithmetic_tells_a_top_line_and_a_minority_is_known_however_it_is_spelled() {
    let income = |lines: &str| format!("Consolidated income statement\n€m\n;2025;2024\n{lines}\n");
    let costs = "Research;310.2;280.4\nAdministration;44.1;40.3";
    let minority = |dash: &str| {
        income(&format!(
            "Revenue;510.0;420.0\nCosts;410.0;340.0\nNet income;100.0;80.0\n\
            Net income attributable to non{dash}controlling interests;9.0;7.0\nNet income attributable to Quillon;91.0;73.0"
        ))
    };
    check_report(
        &income(&format!(
            "Licence revenue;120.5;90.2\n{costs}\nOperating loss;(233.8);(230.5)\nNet loss;(231.0);(229.0)"
        )),
        &["Revenue=120500000@FY2025"],
        &[],
    );
    check_report(
        &income(&format!(
            "Licence revenue;120.5;90.2\nRoyalties;70.0;60.0\n{costs}\nOperating loss;(163.8);(170.5)\nNet loss;(161.0);(169.0)"
        )),
        &["NetIncome=-161000000@FY2025"],
        &["Revenue="],
    );
    check_report(&minority(" - "), &["NetIncome=91000000@FY2025"], &["NetIncome=9000000@"]);
    check_report(&minority("‑"), &["NetIncome=91000000@FY2025"], &["NetIncome=9000000@"]);
}

#[test]
fn a_name_is_no_currency_and_a_part_of_a_result_is_not_the_result() {
    let income = |over: &str, rest: &str| {
        format!(
            "{over}\nConsolidated statements of operations\n(In millions)\n;2025;2024\nRevenue;$510.0;$420.0\n\
            Costs;410.0;340.0\nNet income;100.0;80.0\n{rest}\n"
        )
    };
    for (over, rest, result) in [
        ("NOK GROUP INC.", "", "$100 million"),
        (
            "",
            "Noncontrolling interests;9.0;7.0\nNet (loss) income attributable to TRY;91.0;73.0",
            "$91 million",
        ),
        (
            "",
            "Attributable to noncontrolling interests:\nVentures;5.0;4.0\nPartners;4.0;3.0\nNet income attributable to common stockholders;91.0;73.0",
            "$91 million",
        ),
        (
            "",
            "Net income (non-controlling interests);9.0;7.0\nNet income (controlling interest);91.0;73.0",
            "$91 million",
        ),
        (
            "",
            "Net and comprehensive income attributable to noncontrolling interest;9.0;7.0\nNet and comprehensive income attributable to Quillon;91.0;73.0",
            "$91 million",
        ),
        ("", "Net income applicable to unvested shares;2.0;1.0", "$100 million"),
        (
            "",
            "Preferred dividends;12.0;11.0\nNet income available to limited partners;88.0;69.0",
            "$100 million",
        ),
    ] {
        let text = income(over, rest);
        check_report(&text, &["$510 million", result], &["NOK 510", "NetIncome=88000000"]);
    }
}

#[test]
fn a_sign_follows_the_label_only_where_the_statement_prints_none() {
    let flows = |net: &str| {
        format!(
            "{}Consolidated statements of cash flows\n€m\n;2025;2024\nProfit for the year;98.7;72.3\n\
            Receivables;(8.2);(2.1)\n{net};90.5;70.2\nNet cash used in investing activities;(30.0);(20.0)\n\
            Discontinued operations\nNet cash provided by operating activities;4.0;3.0\n",
            statement("€m", "2025;2024")
        )
    };
    let loss = "Consolidated income statement\n€m\n;2025;2024\nResearch;310.2;280.4\nAdministration;44.1;40.3\n\
        Loss before income taxes;354.3;320.7\nNet loss;354.3;320.7\n";
    let provided = flows("Net cash provided by operating activities");
    check_report(&provided, &["OperatingCashFlow=90500000@FY2025"], &[]);
    check_report(&flows("Net cash used in operating activities"), &[], &["OperatingCashFlow="]);
    check_report(loss, &["PretaxIncome=-354300000@FY2025"], &[]);
}

#[test]
fn a_header_with_slashes_is_read_in_the_order_that_its_document_shows() {
    let sheet = |more: &str| {
        format!(
            "{more}\nConsolidated balance sheet\n$m\n;10/1/2025;10/2/2024\n\
            Cash and cash equivalents;910.5;880.2\nInventories;103.0;94.0\nTotal assets;1,013.5;974.2"
        )
    };
    let (october, january) = ("Cash=910500000@2025-10-01", "Cash=910500000@2025-01-10");
    check_report(&sheet("Shares are counted at 11/14/2025."), &[october], &[january]);
    check_report(&sheet("The year ended on October 1, 2025."), &[october], &[january]);
    check_report(&sheet("Form 10-K"), &[october], &[january]);
    check_report(&sheet("Shares are counted at 14/02/2025."), &[january], &[october]);
    check_report(&sheet("We make ink."), &[], &["Cash="]);
    check_report(&statement("$m", "06/30/2025;06/30/2024"), &["Revenue=1058900000@FY2025"], &[]);
}

#[test]
fn capital_expenditure_is_the_whole_or_is_not_stated() {
    let flows = |lines: &str| {
        format!(
            "Consolidated statement of cash flows\n€m\n;2025\nNet cash from operating activities;110\n\
            {lines}\nNet cash used in investing activities;(90)\nNet cash from financing activities;5\n\
            Purchases of property and equipment on credit;3"
        )
    };
    for lines in [
        "Purchases of property, equipment and other assets;(35)\nProceeds from sale of equipment;4",
        "Purchase of property, plant and equipment;(35)\nPurchase of investment property;(20)",
        "Capital expenditures;(35)\nAcquisition of mineral properties;(20)",
        "Purchases of rental equipment;(30)\nPurchases of property and equipment;(5)\n\
        Total purchases of property and equipment;(35)",
    ] {
        check_report(&flows(lines), &["CapitalExpenditure=35000000@FY2025"], &[]);
    }
    for lines in [
        "Purchases of rental equipment;(80)\nPurchases of property and equipment;(5)",
        "Additions to property and equipment;(5)\nAdditions to oil and gas properties;(80)",
        "Drilling;(80)\nAdditions to other property and equipment;(5)",
    ] {
        check_report(&flows(lines), &["OperatingCashFlow="], &["CapitalExpenditure="]);
    }
}

#[test]
fn a_bank_is_known_by_its_whole_statement_and_not_by_a_summary_before_it() {
    let body = "Selected income statement data\n$m\n;2025;2024\nTotal net revenue;900.5;800.5\nNet income;250.5;200.5\n\
        Consolidated statements of income\n$m\n;2025;2024\nNoninterest revenue;400.0;350.0\n\
        Net interest income;500.5;450.5\nTotal net revenue;900.5;800.5\nExpenses;650.0;600.0\nNet income;250.5;200.5";
    let stated = ["NetInterestIncome=500500000@FY2025", "Revenue=900500000@FY2025"];
    check_report(body, &stated, &[]);
}

/// The grids are those that the PDF reader makes of such pages.
#[test]
fn charts_and_tiles_that_line_up_like_a_table_give_no_figure() {
    let figures =
        |rows: &str| format!("Key figures\n$m\n;2023;2024;2025\n{rows}\nNet income;28.8;31.5;38.2");
    let unstated: &[&str] = &["Revenue=", "NetIncome="];
    check_report(&figures("Revenue;340.1;371.0;412.6"), &["Revenue=412600000@FY2025"], &[]);
    // A tile beside another measure's chart, and bars under the top of their axis.
    check_report(&figures("Revenue;44.0;49.9;55.4\n$412.6m;;;"), &[], unstated);
    check_report(&figures("Revenue;;;500.0\n;;;412.6\n;340.1;371.0;"), &[], unstated);
}

#[test]
fn a_tiles_label_does_not_take_the_next_tiles_number() {
    use briefwire_domain::SourceType::{CompanySite, News};
    let stacked = "$412.6m (2025)\nRevenue\n$38.2m (2025)\nNet income\nover 1,200 in all our plants and offices\nEmployees\n2,500 worldwide\nCustomers";
    let beside =
        "Employees;2,500\n1,200;Customers\nRevenue;$38.2m (2025)\n$412.6m (2025);Net income";
    let page = |tiles| report(tiles).replace("Ltd. Annual Report 2025", "profile");
    for (kind, tiles) in [(CompanySite, stacked), (News, stacked), (CompanySite, beside)] {
        check(&[("a.html", kind, "", &page(tiles))], &[], &["Revenue=", "Employees="]);
    }
    let profile = page("Founded\n2013\nEmployees\n1,200");
    check(&[("a.html", News, "", &profile)], &["Employees=1200"], &[]);
}

#[test]
fn a_joint_filing_gives_one_registrants_statements() {
    let flows = |name: &str, rows: &str| {
        format!(
            "{name}\nConsolidated statement of cash flows\n(Dollars in millions)\n;2025;2024\n{rows}"
        )
    };
    let body = [
        format!("QUILLON CORPORATION\n{}", statement("(Dollars in millions)", "2025;2024")),
        flows(
            "QUILLON COMPANY POWER LLC",
            "Net income;90;70\nDepreciation;15;12\nOther;5;3\nNet cash provided by operating activities;110;85\n",
        ),
        flows(
            "QUILLON CORPORATION",
            "Net income;98.7;72.3\nDepreciation;21.3;17.7\nNet cash provided by operating activities;120;90\n",
        ),
    ];
    check_report(&body.concat(), &["OperatingCashFlow=120000000@FY2025"], &["110000000"]);
}

#[test]
fn a_number_too_large_for_any_accounts_is_no_figure() {
    for huge in ["79228162514264337593543950335", "79228162514264337593"] {
        let body = statement("(Dollars in billions)", "2025;2024").replace("1,058.9", huge);
        check_report(&body.replace("98.7", &format!("({huge})")), &[], &["7922", "79,22", "79.2"]);
    }
}
