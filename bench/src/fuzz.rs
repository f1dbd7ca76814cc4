//! Gives the parsers mutated input, and stops at one that makes them panic or take too much time or
//! memory. It is not guided by coverage. A debug build also finds overflows.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use briefwire_domain::{Area, Calculation, Claim, ClaimId, Finding, Limits, Target, Topic};
use briefwire_evidence::{Entry, Library};
use briefwire_protocol::Template;
use briefwire_text::quantity::Notation;
use briefwire_text::{period, quantity};

use crate::dice::Dice;

const MOST_BYTES: usize = 32 * 1024;
const MOST_MEGABYTES: u64 = 1024;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "0", "-1", "00", "9999", "792281625142643375935", "4294967296", "79228162514264337593543950335", "79,228,162,514,264,337,593,543,950,335",
    "0.0000000000000000000000000001", "1e308", "1e-320", "(", ")", "%", "$", "€", "£", "¥", ",", ".", " ", "\u{a0}", "\n", "\n\n",
    "|", "---", "-", "–", "/", "^", "*", "é", "İ", "ß", "𝟗", "٣", "\u{301}", "\u{202e}", "# ", "- ", "  - ", " trillion", " million",
    "(in billions)", "Q4", "Q0", "FY", "H2", "February 29, ", "31 ", "53 weeks ended ", "Total ", "Revenue", "<td colspan=9999>",
    "<td rowspan=9999>", "<tr>", "<table>", "</table>",
];

const STATEMENT: &str = "# Acme annual report\n\n## Consolidated statements of operations\n\n(in millions of US dollars)\n\n\
    | | Year ended December 31, 2025 | Year ended December 31, 2024 |\n|---|---|---|\n| Revenue | $ 1,200 | $ 1,000 |\n\
    | Cost of revenue | 700 | 600 |\n| Gross profit | 500 | 400 |\n| Operating expenses | 300 | 250 |\n\
    | Operating income | 200 | 150 |\n| Income tax | (40) | (30) |\n| Net income | 160 | 120 |\n\n## Revenue by segment\n\n\
    | | 2025 | 2024 |\n|---|---|---|\n| North | 800 | 700 |\n| South | 400 | 300 |\n| Total revenue | 1,200 | 1,000 |\n\n\
    Acme had 640 employees as of December 31, 2025. Revenue grew 20% to $1.2 billion in fiscal 2025.\n";
const TABLE: &str = "<h2>Consolidated income statement</h2><p>In thousands of euros</p><table><tr><th rowspan=2></th>\
    <th colspan=2>Six months ended 30 June</th></tr><tr><th>2025</th><th>2024</th></tr><tr><td>Revenue</td><td>1.200,5</td>\
    <td>900,0</td></tr><tr><td>Cost of sales</td><td>(700,0)</td><td>(500,0)</td></tr><tr><td>Gross profit</td><td>500,5</td>\
    <td>400,0</td></tr><tr><td>Tax</td><td>(100,0)</td><td>(90,0)</td></tr><tr><td>Net profit</td><td>400,5</td><td>310,0</td></tr></table>";

struct Parser {
    name: &'static str,
    sample: &'static str,
    parse: fn(&str),
}

const PARSERS: [Parser; 6] = [
    Parser {
        name: "numbers",
        sample: "US$1,234.5 million, (12.5)%, €3,4 Mrd., ₹1,20,000 crore, 5-10k users, two thirds",
        parse: numbers,
    },
    Parser {
        name: "periods",
        sample: "Q3 FY2025, the 52 weeks ended February 1, 2025, H1 2024/25, 03/04/2025, 2025-12-31, Jan-Mar 2024",
        parse: periods,
    },
    Parser { name: "markdown-tables", sample: STATEMENT, parse: |text| document("a.md", text) },
    Parser { name: "html-tables", sample: TABLE, parse: |text| document("a.html", text) },
    Parser { name: "formulas", sample: "(640 / 12) ^ 2 * -1,000.5e3 + 100", parse: formula },
    Parser {
        name: "templates",
        sample: Template::SHIPPED[1].1,
        parse: |text| drop(Template::read(text)),
    },
];

#[derive(clap::Args)]
pub struct Options {
    /// For each parser
    #[arg(long, default_value_t = 10)]
    seconds: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The most that one input may take
    #[arg(long, default_value_t = 5)]
    limit_seconds: u64,
    /// Gets each input that a parser fails on
    #[arg(long)]
    out: PathBuf,
}

fn numbers(text: &str) {
    for found in quantity::find(text) {
        quantity::format_money(found.value, "USD");
        quantity::format_count(found.value);
    }
    quantity::scale_note(text);
    for cell in text.split(", ") {
        _ = [Notation::Point, Notation::Comma].map(|it| quantity::cell(cell, it));
    }
}

fn periods(text: &str) {
    for (found, _) in period::find(text) {
        _ = (found.words(), found.year_before(), found.last_quarter(), found.day());
    }
    period::Time::read(text).end();
}

fn library(name: &str, text: &str) -> Option<Library> {
    let document = briefwire_readers::read(name, text.as_bytes(), &Limits::DEFAULT).ok()?;
    let target = Target { name: "Acme".into(), ..Target::default() };
    Some(Library::new(target, vec![Entry::new(name, document)]))
}

fn document(name: &str, text: &str) {
    if let Some(library) = library(name, text) {
        library.checker().admit(briefwire_extract::findings(&library, Area::Financial));
    }
}

fn formula(text: &str) {
    let said = "Acme had 640 employees.";
    let Some(library) = library("a.txt", said) else { return };
    let quotes = library.entries().iter().map(|it| it.evidence(it.document.blocks[0].span));
    let fact = Claim::fact(ClaimId::new('f', 1), Topic::Revenue, said, quotes.collect());
    let calculation =
        Calculation { formulas: vec![text.to_owned()], assumptions: vec![text.to_owned()] };
    let (id, based_on) = (ClaimId::new('f', 2), vec![fact.id.clone()]);
    let claim = Claim::calculated(id, Topic::Revenue, "That is 53 a month.", based_on, calculation);
    _ = library.checker().finding(&Finding { claim, facts: Vec::new(), detail: None }, &[fact]);
}

fn mutated(sample: &str, dice: &mut Dice) -> String {
    let mut text = sample.to_owned();
    for _ in 0..=dice.below(8) {
        let start = text.floor_char_boundary(dice.below(text.len() + 1));
        let end = text.floor_char_boundary(start + dice.below(60));
        let piece = PIECES[dice.below(PIECES.len())];
        let is_of_a_number = |it: char| it.is_ascii_digit() || it == ',';
        match dice.below(8) {
            0 => text.replace_range(start..end, ""),
            1 => text.insert_str(start, &text[start..end].repeat(1 << dice.below(10))),
            2 => text.insert_str(start, &piece.repeat(1 << dice.below(12))),
            3 | 4 => text.insert_str(start, piece),
            // A number in a number's place keeps a table whole.
            _ => {
                let Some(from) = text[start..].find(is_of_a_number).map(|it| start + it) else {
                    continue;
                };
                let to =
                    text[from..].find(|it| !is_of_a_number(it)).map_or(text.len(), |it| from + it);
                text.replace_range(from..to, PIECES[dice.below(11)]);
            }
        }
        text.truncate(text.floor_char_boundary(MOST_BYTES));
    }
    text
}

/// Linux only.
fn resident_megabytes() -> Option<u64> {
    let pages = std::fs::read_to_string("/proc/self/statm").ok()?;
    Some(pages.split(' ').nth(1)?.parse::<u64>().ok()? / 256)
}

pub fn run(options: &Options) -> Result<()> {
    static IN_HAND: Mutex<Option<(String, Instant)>> = Mutex::new(None);
    static PLACES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    std::fs::create_dir_all(&options.out)?;
    let (out, limit) = (options.out.clone(), Duration::from_secs(options.limit_seconds));
    let keep = move |what: String| {
        let (Ok(in_hand), Ok(mut places)) = (IN_HAND.lock(), PLACES.lock()) else { return };
        if let Some((input, _)) = in_hand.as_ref().filter(|_| places.insert(what.clone())) {
            let file = out.join(format!("{}.txt", places.len()));
            println!("{what}: {} {:?}", file.display(), std::fs::write(&file, input));
        }
    };
    let on_panic = keep.clone();
    std::panic::set_hook(Box::new(move |panic| {
        let trace = std::backtrace::Backtrace::force_capture().to_string();
        let own = trace.lines().find(|it| it.contains("briefwire_") && !it.contains("fuzz"));
        on_panic(format!("{panic} in {}", own.unwrap_or_default().trim()))
    }));
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_millis(50));
            let is_late =
                IN_HAND.lock().is_ok_and(|it| it.as_ref().is_some_and(|it| it.1.elapsed() > limit));
            if is_late || resident_megabytes() > Some(MOST_MEGABYTES) {
                keep(format!("too {}", if is_late { "slow" } else { "much memory" }));
                std::process::exit(1);
            }
        }
    });
    for Parser { name, sample, parse } in PARSERS {
        let (mut dice, started, mut inputs) = (Dice(options.seed), Instant::now(), 0);
        let mut slowest = Duration::ZERO;
        while started.elapsed().as_secs() < options.seconds {
            let (input, begun) = (mutated(sample, &mut dice), Instant::now());
            _ = IN_HAND.lock().map(|mut it| it.replace((input.clone(), begun)));
            _ = catch_unwind(|| parse(&input));
            (inputs, slowest) = (inputs + 1, slowest.max(begun.elapsed()));
        }
        println!("{name}: {inputs} inputs, the slowest in {} ms", slowest.as_millis());
    }
    ensure!(PLACES.lock().is_ok_and(|it| it.is_empty()), "a parser has panicked");
    Ok(())
}
