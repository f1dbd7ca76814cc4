//! Which lines of a balance sheet are the company's borrowings. A sum that may lack one is not stated.

use briefwire_tables::{Grid, Line, Proof};

use super::lines::total_assets;

const MOST_LINES: usize = 6;
/// What follows one of these says how a line is measured, and not what it is.
const QUALIFIERS: [&str; 6] = ["net", "less", "including", "excluding", "inclusive", "at"];
#[rustfmt::skip]
const BORROWINGS: [&str; 16] = [
    "debt", "borrowing", "loan", "note", "bond", "debenture", "mortgage", "overdraft", "revolver", "revolving",
    "commercial paper", "line of credit", "facility", "facilitie", "credit agreement", "interest bearing",
];
/// At its start, these make a line another: "Accrued interest on notes".
const OTHERS: [&str; 5] = ["account", "accrued", "interest", "deferred", "trade"];
/// These do so wherever they stand: "Convertible note derivative".
#[rustfmt::skip]
const NEVER: [&str; 16] = [
    "receivable", "investment", "derivative", "conversion", "warrant", "tax", "taxe", "equity", "reserve", "losse",
    "fee", "commitment", "deposit", "closure", "closing", "interest on",
];
const DEDUCTIONS: [&str; 3] = ["issuance", "discount", "unamortized"];
/// Ways to borrow under other names.
#[rustfmt::skip]
const DOUBTFUL: [&str; 16] = [
    "repurchase agreement", "agreement to repurchase", "securitization", "securitized", "senior", "subordinated",
    "secured", "unsecured", "recourse", "bank", "maturitie", "floor plan", "floorplan", "convertible", "financing", "fhlb",
];
/// A label of these alone may well be debt: "Long-term obligations".
const UNTELLING: [&str; 9] =
    ["current", "noncurrent", "non", "portion", "of", "long", "term", "obligation", "liabilitie"];

#[derive(PartialEq)]
enum Kind {
    Borrowing,
    Doubtful,
    Other,
}

/// A proved total of several stands for them.
pub(super) fn borrowings(grid: &Grid, proof: &Proof) -> Option<Vec<usize>> {
    // A note under the balance sheet may list some of them again.
    let is_end = |line: &Line| {
        line.label.words().eq(["liabilities"])
            || line.label.has("liabilities") && line.label.has("equity")
    };
    let below =
        (total_assets(grid)? + 1..grid.lines.len()).take_while(|it| !is_end(&grid.lines[*it]));
    let mut lines = Vec::from_iter(below.filter(|it| !grid.lines[*it].section_has(&["assets"])));
    for sum in proof.sums.iter().filter(|sum| kind(&grid.lines[sum.line]) == Kind::Borrowing) {
        lines.retain(|line| !sum.terms.contains(line));
    }
    lines.retain(|it| kind(&grid.lines[*it]) != Kind::Other && !grid.lines[*it].size().is_zero());
    // An unproved total would be counted twice.
    let is_sure = |it: &usize| {
        kind(&grid.lines[*it]) == Kind::Borrowing
            && (!grid.lines[*it].label.is_total || proof.sum_at(*it).is_some())
    };
    let is_instalment = |it: &usize| head(&grid.lines[*it]).starts_with(" current portion ");
    (lines.len() <= MOST_LINES && lines.iter().all(is_sure) && !lines.iter().all(is_instalment))
        .then_some(lines)
}

fn kind(line: &Line) -> Kind {
    let head = head(line);
    let has = |terms: &[&str]| terms.iter().any(|it| head.contains(&format!(" {it} ")));
    let starts = |terms: &[&str]| terms.iter().any(|it| head.starts_with(&format!(" {it} ")));
    let is_other = has(&NEVER) || starts(&OTHERS) && !starts(&["interest bearing"]);
    let is_untelling = head.split_whitespace().all(|word| UNTELLING.contains(&word));
    match has(&BORROWINGS) {
        // It would be counted twice.
        _ if starts(&["less"]) && has(&["current"]) => Kind::Doubtful,
        true if has(&DEDUCTIONS) || is_other && has(&["and"]) => Kind::Doubtful,
        _ if is_other => Kind::Other,
        true => Kind::Borrowing,
        false if has(&["trust preferred"]) => Kind::Doubtful,
        false if has(&DOUBTFUL) && !has(&["lease", "stock", "share", "preferred"]) => {
            Kind::Doubtful
        }
        false if is_untelling && (has(&["obligation", "portion"]) || head == " long term ") => {
            Kind::Doubtful
        }
        false => Kind::Other,
    }
}

/// The words that name the line, each between spaces and without a final "s".
fn head(line: &Line) -> String {
    let lower = line.printed.to_lowercase();
    let outside = Vec::from_iter(lower.split(['(', ')']).step_by(2)).join(" ");
    let words =
        Vec::from_iter(outside.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
    let is_reference = |at: usize| {
        let is_number = |it: &&str| it.len() < 3 && it.parse::<u8>().is_ok();
        words[at] == "see"
            || words[at] == "note" && at > 0 && words.get(at + 1).is_some_and(is_number)
    };
    let named = (0..words.len())
        .take_while(|at| !is_reference(*at) && (*at == 0 || !QUALIFIERS.contains(&words[*at])));
    let singular = |word: &str| {
        word.strip_suffix('s').filter(|it| !it.ends_with('s')).unwrap_or(word).to_owned()
    };
    format!(" {} ", Vec::from_iter(named.map(|at| singular(words[at]))).join(" "))
}
