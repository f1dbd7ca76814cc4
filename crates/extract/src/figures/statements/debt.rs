//! Which lines of a balance sheet are the company's borrowings. A sum that may lack one is not stated.

use briefwire_tables::{Grid, Line, Proof};
use briefwire_text::phrases::{Phrases, Words};

use super::lines::total_assets;
use crate::draft::tidy;
use crate::reading::without_brackets;

const MOST_LINES: usize = 6;
/// What follows one of these says how a line is measured, and not what it is.
const QUALIFIERS: Phrases = "net|less|including|excluding|inclusive|at|see";
const BORROWINGS: Phrases = "debt|debts|borrowing|borrowings|loan|loans|note|notes|bond|bonds|\
    debenture|debentures|mortgage|mortgages|overdraft|overdrafts|revolver|revolvers|revolving|\
    commercial paper|commercial papers|line of credit|lines of credit|facility|facilities|\
    credit agreement|credit agreements|interest bearing";
/// At its start, these make a line another: "Accrued interest on notes".
const OTHERS: Phrases = "account|accounts|accrued|interest|interests|deferred|trade";
/// These do so wherever they stand: "Convertible note derivative".
const NEVER: Phrases = "receivable|receivables|investment|investments|derivative|derivatives|\
    conversion|warrant|warrants|tax|taxes|equity|reserve|reserves|losses|fee|fees|commitment|\
    commitments|deposit|deposits|closure|closures|closing|closings|interest on";
const DEDUCTIONS: Phrases = "issuance|discount|discounts|unamortized";
/// Ways to borrow under other names.
const DOUBTFUL: Phrases = "repurchase agreement|repurchase agreements|agreement to repurchase|\
    agreements to repurchase|securitization|securitizations|securitized|senior|subordinated|\
    secured|unsecured|recourse|bank|banks|maturities|floor plan|floorplan|convertible|financing|\
    financings|fhlb";
/// A label of these alone may well be debt: "Long-term obligations".
const UNTELLING: Phrases =
    "current|noncurrent|non|portion|portions|of|long|term|obligation|obligations|liabilities";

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
    let is_instalment = |it: &usize| head(&grid.lines[*it]).opens_with("current portion");
    (lines.len() <= MOST_LINES && lines.iter().all(is_sure) && !lines.iter().all(is_instalment))
        .then_some(lines)
}

fn kind(line: &Line) -> Kind {
    let head = head(line);
    let is_other =
        head.has(NEVER) || head.opens_with(OTHERS) && !head.opens_with("interest bearing");
    let is_untelling = head.past(UNTELLING).is_empty()
        && (head.has("obligation|obligations|portion|portions") || head.is("long term"));
    match head.has(BORROWINGS) {
        // It would be counted twice.
        _ if head.opens_with("less") && head.has("current") => Kind::Doubtful,
        true if head.has(DEDUCTIONS) || is_other && head.has("and") => Kind::Doubtful,
        _ if is_other => Kind::Other,
        true => Kind::Borrowing,
        false if is_untelling || head.has("trust preferred") => Kind::Doubtful,
        false if head.has("lease|leases|stock|share|shares|preferred") => Kind::Other,
        false if head.has(DOUBTFUL) => Kind::Doubtful,
        false => Kind::Other,
    }
}

/// The words that name the line, without marks, qualifiers and the number of a note.
fn head(line: &Line) -> String {
    let words = tidy(&without_brackets(line.printed).replace(|c: char| !c.is_alphanumeric(), " "));
    let is_number = |rest: &str| rest.split(' ').next().is_some_and(|it| it.parse::<u8>().is_ok());
    let notes = words.places("note").filter(|note| is_number(words.around(*note).1));
    let ends = words.places(QUALIFIERS).chain(notes).map(|word| word.0).filter(|at| *at > 0);
    words.head(ends.min().unwrap_or(words.len())).trim_end().to_owned()
}
