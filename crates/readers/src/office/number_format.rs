//! The part of Excel's number formats that carries meaning: currency, percent, scale and sign.

use briefwire_text::quantity::grouped;

pub fn apply(value: f64, code: &str) -> String {
    let mut sections = code.split(';');
    let positive = sections.next().unwrap_or_default();
    let negative = sections.next().filter(|_| value < 0.0);
    // Drops padding, fill, colours and conditions, and unwraps `[$€-407]`.
    let section = pattern!(r"[_*].|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]")
        .replace_all(negative.unwrap_or(positive), "$1");
    let digits = pattern!(r#""[^"]*"|\\.|([#0?][#0?,.]*)"#)
        .captures_iter(&section)
        .find_map(|found| found.get(1));
    let Some(digits) = digits.filter(|_| !section.contains("E+") && !section.contains("?/")) else {
        return general(value);
    };
    let literal = |text: Option<&str>| text.unwrap_or_default().replace(['"', '\\'], "");
    let (before, after) = (section.get(..digits.start()), section.get(digits.end()..));
    let is_percent = after.is_some_and(|after| {
        after.contains('%') && !after.contains("\"%") && !after.contains("\\%")
    });
    let (before, after) = (literal(before), literal(after));
    if after.contains(['0', '#']) {
        return general(value);
    }
    let layout = digits.as_str().trim_end_matches(',');
    let thousands = (digits.len() - layout.len()).min(4) as i32;
    let scaled = value.abs() * if is_percent { 100.0 } else { 1.0 } / 1000f64.powi(thousands);
    let decimals = layout.split_once('.').map_or(0, |(_, fraction)| fraction.len().min(12));
    // Excel rounds halves away from zero; formatting alone would round them to even.
    let unit = 10f64.powi(decimals as i32);
    let number = grouped((scaled * unit).round() / unit, decimals);
    let number = if layout.contains(',') { number } else { number.replace(',', "") };
    // A format may show a loss by colour alone.
    let sign = if value < 0.0 && !before.contains(['(', '-', '−', '–']) { "-" } else { "" };
    format!("{sign}{}{number}{}", before.trim_start(), after.trim_end())
}

/// Twelve significant digits hide the noise of binary fractions.
fn general(value: f64) -> String {
    if value.fract() == 0.0 {
        return value.to_string();
    }
    format!("{value:.11e}").parse().unwrap_or(value).to_string()
}
