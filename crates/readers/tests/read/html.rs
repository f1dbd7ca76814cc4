use briefwire_domain::BlockKind;

use crate::{check, headers_of, tables};

#[test]
fn only_what_a_visitor_reads_is_evidence() {
    let cases: &[(&str, &[&str])] = &[
        ("<p>Now <s>$145</s><b>19% off</b></p>", &["Now 19% off"]),
        ("<p><span>$145</span><span>19% off</span></p>", &["$145 19% off"]),
        ("<p><span class='old-price'>$30</span>$24 a seat</p>", &["$24 a seat"]),
        ("<p>From $19<sup>99</sup> for 40<sup>1</sup> seats</p>", &["From $19.99 for 40 seats"]),
        ("<p>We are {{ site.team_size }} people. We make pumps.</p>", &["We make pumps."]),
        ("<nav>Home</nav><div id='cookie-bar'>Accept</div><p>Pumps.</p>", &["Pumps."]),
        (
            "<p>Pumps.</p><script>let a</script><p hidden>a</p><p style='display: none'>b</p><p style='font-size:0'>c</p>",
            &["Pumps."],
        ),
        ("<p class='hidden md:block'>Pumps.</p><p class='hidden'>Valves.</p>", &["Pumps."]),
        (
            "<p>Pumps.</p><footer><p>Blog</p><p>© Larkspur AS</p></footer>",
            &["Pumps.", "© Larkspur AS"],
        ),
        (
            "<p><span style='font-family:Arial'>In 203</span><span style='font-family:Arial'>1.</span></p>",
            &["In 2031."],
        ),
        (
            "<div><h3>Team</h3><div>$12</div><ul><li>Ten seats</li></ul></div>",
            &["Team", "$12", "Ten seats"],
        ),
        (
            "<dl><dt>Founded</dt><dd>2013</dd><dt>Staff</dt><dd>90</dd></dl>",
            &["Founded | 2013\nStaff | 90"],
        ),
        (
            "<table><tr><td>•</td><td>Pumps</td></tr><tr><td>•</td><td>Valves</td></tr></table>",
            &["Pumps", "Valves"],
        ),
    ];
    for (page, blocks) in cases {
        check("page", page, blocks);
    }
}

#[test]
fn the_text_behind_read_more_replaces_its_preview() {
    let start = "Larkspur makes pumps for dairies in Norway and Sweden, and it has";
    let page = format!("<div>{start}... <a>Read more</a></div><div hidden>{start} 90 staff.</div>");
    check("page", page, &[&format!("{start} 90 staff.")]);
}

#[test]
fn the_description_comes_first_and_linked_data_last() {
    let page = r#"<html><head><meta name="description" content="Dairy pumps.">
        <script type="application/ld+json">{"@type": "Organization"}</script></head><body><h1>Larkspur</h1>"#;
    let document =
        check("page", page, &["Dairy pumps.", "Larkspur", r#"{"@type": "Organization"}"#]);
    assert_eq!(document.blocks[2].kind, BlockKind::Json);
}

#[test]
fn signs_join_their_figures_under_spanning_headers() {
    let page = "<table>
        <tr><td rowspan=2></td><td colspan=6>Year Ended June 30,</td></tr>
        <tr><td colspan=3>2031</td><td colspan=3>2030</td></tr>
        <tr><td>Results:</td></tr>
        <tr><td>Net income</td><td>$</td><td>1,204</td><td></td><td>$</td><td>(35</td><td>)</td></tr>
        <tr><td>Growth</td><td></td><td>9.5</td><td>%</td><td></td><td>(2.0</td><td>)%</td></tr>
        <tr><td>Grants</td><td colspan=3></td><td></td><td>7</td></tr></table>";
    let document = check(
        "page",
        page,
        &[
            "Year Ended June 30,\n2031 | 2030\nResults:\nNet income | $1,204 | $(35)\nGrowth | 9.5% | (2.0)%\nGrants |  | 7",
        ],
    );
    assert_eq!(headers_of(&document, "$(35)"), ["Year Ended June 30,", "2030"]);
    assert_eq!(tables(&document).map(|table| table.header_rows).collect::<Vec<_>>(), [2]);
}

#[test]
fn an_infobox_has_no_header() {
    let page = "<table><tr><th>Founded</th><td>1999</td></tr>
        <tr><th>Founders</th><td><ul><li>Ada Voss</li><li>Tom Reed</li></ul></td></tr></table>";
    let document = check("page", page, &["Founded | 1999\nFounders | Ada Voss; Tom Reed"]);
    assert!(headers_of(&document, "Ada Voss; Tom Reed").is_empty());
}

#[test]
fn inline_xbrl_is_tagged_where_it_shows() {
    let page = r#"<html xmlns:ix="x"><body><div style="display:none"><ix:header>
        <ix:nonNumeric name="dei:AmendmentFlag" contextRef="c">false</ix:nonNumeric>
        <xbrli:unit id="u"><xbrli:measure>iso4217:USD</xbrli:measure></xbrli:unit>
        <xbrli:context id="c"><xbrldi:explicitMember dimension="a:Axis">a:Pumps</xbrldi:explicitMember>
        <xbrli:startDate>2030-07-01</xbrli:startDate><xbrli:endDate>2031-06-30</xbrli:endDate></xbrli:context>
        </ix:header></div><table><tr><td>Net loss</td><td>$</td><td>(<ix:nonFraction name="us-gaap:NetIncomeLoss"
        contextRef="c" unitRef="u" scale="6" sign="-">1,204.1</ix:nonFraction>)</td></tr></table>"#;
    let document = check("page", page, &["Net loss | $(1,204.1)"]);
    let [hidden, loss] = &document.tagged[..] else { panic!("{:?}", document.tagged) };
    assert_eq!((hidden.text.as_str(), hidden.span), ("false", None));
    assert_eq!(loss.span.unwrap().of(&document.text), "1,204.1");
    assert_eq!((loss.number, loss.unit.as_deref()), (Some(-1_204_100_000.0), Some("USD")));
    assert_eq!((loss.start, loss.end), ("2030-07-01".parse().ok(), "2031-06-30".parse().ok()));
    assert_eq!(loss.dimensions, [("a:Axis".to_owned(), "a:Pumps".to_owned())]);
}

#[test]
fn raised_cents_are_cents_and_footnote_marks_are_not() {
    for (price, text) in [
        ("<sup>$</sup>19<sup>99</sup>", "$19.99"),
        ("$19.<sup>99</sup>", "$19.99"),
        ("$1,299<sup>.50</sup>", "$1,299.50"),
        ("£19<span class='price__cents'>99</span>", "£19.99"),
        ("$19<span style='vertical-align: super'>99</span>", "$19.99"),
        ("<b>19</b><sup>99</sup> €", "19.99 €"),
        ("CHF 19<sup>90</sup>", "CHF 19.90"),
        ("$19<sup>1</sup>", "$19"),
        ("$19<sup><a href='#n'>12</a></sup>", "$19"),
        ("$19.50<sup>12</sup>", "$19.50"),
        ("400<sup>12</sup> seats", "400 seats"),
    ] {
        check("a.html", format!("<p>{price}</p>"), &[text]);
    }
}

#[test]
fn prices_are_kept_where_they_look_like_clutter() {
    let cards = "<a href=a><h3>Pump</h3><p>$90</p></a><a href=b><h3>Valve</h3><p>$12</p></a>";
    let grid: &[&str] = &["Pump", "$90", "Valve", "$12"];
    for (page, blocks) in [
        (format!("<div class='related-products'>{cards}</div>"), grid),
        (format!("<aside>{cards}</aside>"), grid),
        (format!("<div role=tabpanel hidden>{cards}</div>"), grid),
        ("<button>Buy for $90</button><button>Share</button>".into(), &["Buy for $90"]),
        ("<p><i aria-hidden=true>$90</i><i class=sr-only>Price: $90</i>".into(), &["$90"]),
        ("<p><i aria-hidden=true>$90</i><i>$90</i>".into(), &["$90"]),
        ("<div class='card'><footer>$90 a month</footer></div>".into(), &["$90 a month"]),
    ] {
        check("a.html", page, blocks);
    }
}

#[test]
fn a_filings_styled_lines_are_headings() {
    for (style, kind) in [
        ("font-weight:700", BlockKind::Heading { level: 3 }),
        ("font: bold 10pt Times", BlockKind::Heading { level: 3 }),
        ("font-weight:400;font-style:italic", BlockKind::Heading { level: 4 }),
        ("text-decoration:underline", BlockKind::Heading { level: 4 }),
        ("font-weight:400", BlockKind::Paragraph),
    ] {
        let page = format!("<div><span style='{style}'>Competition</span></div>");
        assert_eq!(check("a.html", page, &["Competition"]).blocks[0].kind, kind, "{style}");
    }
}

#[test]
fn a_filings_sentence_is_whole_though_its_lines_are_blocks() {
    let start = "In May the Company bought Tarn Limited, which is the largest maker";
    let item = "the Company shall keep its pumps insured at all times of the year; and";
    let page = format!(
        "<html xmlns:ix='ix'><div><ix:nonNumeric name='dei:DocumentType' contextRef='c'>10-K</ix:nonNumeric></div>\
         <div>{start}</div><div>of dairy pumps.</div><div>{item}</div><div>pay its rent.</div>"
    );
    check("a.htm", page, &["10-K", &format!("{start} of dairy pumps."), item, "pay its rent."]);
}
