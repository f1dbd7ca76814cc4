//! Dates whose day, month and year are all beyond doubt.

use chrono::NaiveDate;

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

pub fn all(text: &str) -> impl Iterator<Item = NaiveDate> {
    pattern!(
        r"(?xi-u)\b(?:
            (?<y1>[12][0-9]{3})[-/](?<m1>[01][0-9])[-/](?<d1>[0-3][0-9])
          | (?<m2>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?\ (?<d2>[0-3]?[0-9])(?:st|nd|rd|th)?\ ?,?\ (?<y2>[12][0-9]{3})\b
          | (?<d3>[0-3]?[0-9])(?:st|nd|rd|th)?\ (?:day\ of\ )?(?<m3>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[.,]?\ (?<y3>[12][0-9]{3})\b
        )"
    )
    .captures_iter(text)
    .filter_map(|found| {
        let field = |names: [&str; 3]| names.iter().find_map(|name| found.name(name)).map(|part| part.as_str());
        let month = field(["m1", "m2", "m3"])?;
        let named = (1..).zip(MONTHS).find(|(_, name)| name.eq_ignore_ascii_case(month));
        let month = named.map(|(number, _)| number).or_else(|| month.parse().ok())?;
        NaiveDate::from_ymd_opt(field(["y1", "y2", "y3"])?.parse().ok()?, month, field(["d1", "d2", "d3"])?.parse().ok()?)
    })
    // The first day of Unix time is what software writes for no date.
    .filter(|date| *date != NaiveDate::default())
}

pub fn first(text: &str) -> Option<NaiveDate> {
    all(text).next()
}

pub fn words(date: NaiveDate) -> String {
    date.format("%B %-d, %Y").to_string()
}
