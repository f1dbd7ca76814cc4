//! Text that a page's style sheets hide.

use crate::{check, read};

const BODY: &str = "<p>Pumps.</p><div id=box class='box wide'><p class=note>Valves.</p></div>";

#[test]
fn what_a_sheet_hides_on_every_screen_is_left_out() {
    for sheet in [
        ".note { display: none }",
        "/* old */ #box > P{DISPLAY:NONE!important} #box p.note{display:block}",
        "a:hover, .box .note { visibility: hidden }",
        "div:not(.open) p { font-size: 0 }",
        "[id=box] { position: absolute; left: -9999px }",
        "p + div p { opacity: 0 }",
        ".note { display: block } .note { display: none }",
        ".box .note { display: none } .note { display: block }",
        ".note { display: none } @media print { .note { display: block } }",
        "@import 'a.css'; @font-face { src: url(a) } p { color } @layer a { .note { display: none } }",
    ] {
        check("a.html", format!("<style>{sheet}</style>{BODY}"), &["Pumps."]);
    }
}

#[test]
fn what_a_sheet_may_show_is_read() {
    for sheet in [
        "@media (max-width: 40em) { .note { display: none } }",
        ".note { display: none } @media (min-width: 40em) { .note { display: block } }",
        ".note { display: none; @media (min-width: 40em) { display: block } }",
        ".note { display: none } .note { display: flex }",
        ".wide .note { display: block } .note { display: none }",
        ".note { display: block } @layer a { #box .note { display: none } }",
        ".note::before, .note:hover, .other .note { display: none }",
        ".note { opacity: 0; transition: opacity 1s }",
        ".box { font-size: 0 }",
        "body { display: none }",
    ] {
        check("a.html", format!("<style>{sheet}</style>{BODY}"), &["Pumps.", "Valves."]);
    }
    for page in [
        "<style media='(max-width: 40em)'>p { display: none }</style><p>Pumps.</p>",
        "<noscript><style>p { display: none }</style></noscript><p>Pumps.</p>",
        "<template><style>p { display: none }</style></template><p>Pumps.</p>",
        "<style>p { display: none }</style><p style='display: block'>Pumps.</p>",
        "<style>#app { display: none }</style><div id=app><main>Pumps.</main></div>",
    ] {
        check("a.html", format!("<html>{page}"), &["Pumps."]);
    }
}

#[test]
fn a_tab_with_prices_a_date_tip_and_a_price_in_pieces_are_kept() {
    let page = "<style>.off { display: none }</style><div class=off>As of May 2031</div>\
        <div class=off role=tabpanel>Team $12</div><div class=off role=tabpanel>Valves.</div>\
        <p><span class=off>$19</span><span aria-hidden=true>$19</span></p>";
    check("a.html", page, &["As of May 2031", "Team $12", "$19"]);
}

#[test]
fn a_single_file_page_has_its_linked_sheets_applied() {
    let part = |kind, address, body| {
        format!(
            "--cut\r\nContent-Type: text/{kind}\r\nContent-Transfer-Encoding: quoted-printable\r\n\
            Content-Location: {address}\r\n\r\n{body}\r\n"
        )
    };
    let page = "<link rel=3Dstylesheet href=3Dcid:a@saved><p>Pumps.</p><p class=3Dnote>Valves.</p>";
    let file = [
        "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=cut\r\n\r\n".to_owned(),
        part("html", "https://larkspur.example/", page),
        part("css", "cid:a@saved", ".note { dis=\r\nplay: none }"),
        part("css", "cid:frame@saved", "p { display: none }"),
    ];
    check("a.mhtml", file.concat(), &["Pumps."]);
}

#[test]
fn thousands_of_rules_are_applied_and_costly_ones_are_a_warning() {
    let page = |rule: fn(usize) -> String| {
        let sheet: String = (0..5_000).map(rule).collect();
        let body: String =
            (0..5_000).map(|n| format!("<div class=c{n}><p>Old</p></div>")).collect();
        read("a.html", format!("<style>{sheet}</style><h1>Pumps</h1>{body}"))
    };
    let named = page(|n| format!(".c{n} p {{ display: none }}"));
    assert_eq!((named.text.as_str(), named.warnings.len()), ("Pumps", 0));
    let costly = page(|n| format!("div ~ div:not(.c{n}) {{ display: none }}"));
    assert!(costly.warnings.concat().contains("too costly"));
}
