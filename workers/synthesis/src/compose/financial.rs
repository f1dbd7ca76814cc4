//! Financial health: growth, profit, funding and outlook.

use briefwire_schemas::{Field, Part, Sentence, Topic};

use super::{Page, calculated, fact, inference, paragraph, threat};
use crate::figures::{Trend, percent, steepest};
use crate::material::Material;

pub fn write(page: &mut Page) -> Vec<Part> {
    let growth = growth(page);
    let profit = profit(page);
    let funding = page.tell(&[
        (Topic::TotalRaised, 1),
        (Topic::LastValuation, 1),
        (Topic::FundingRounds, 2),
        (Topic::KeyInvestors, 2),
    ]);
    let outlook = page.tell(&[
        (Topic::Guidance, 2),
        (Topic::Acquisitions, 2),
        (Topic::FinancialHealthSignals, 2),
    ]);
    [
        growth,
        profit,
        paragraph(None, "Funding.", funding),
        paragraph(None, "Outlook and other signals.", outlook),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// Such as "Revenue rose 10% to $41.5 billion in fiscal 2026."
pub fn movement(subject: &str, trend: Trend) -> Sentence {
    let (amount, during) = (trend.now.amount(), trend.now.during());
    match trend.change().filter(|change| change.abs() >= 0.05) {
        Some(change) => {
            let verb = if change < 0.0 { "fell" } else { "rose" };
            let text =
                format!("{subject} {verb} {} on the year to {amount}{during}.", percent(change));
            calculated(text, trend.claims())
        }
        None => fact(format!("{subject} was {amount}{during}."), vec![trend.now.claim()]),
    }
}

fn growth(page: &mut Page) -> Option<Part> {
    let material = page.material;
    let Some(year) = material.year(Field::Revenue) else {
        return paragraph(None, "Revenue.", page.tell(&[(Topic::Revenue, 2)]));
    };
    let mut sentences = vec![match year.before {
        Some(before) => fact(
            format!(
                "Revenue went from {}{} to {}{}.",
                before.amount(),
                before.during(),
                year.now.amount(),
                year.now.during()
            ),
            year.claims(),
        ),
        None => movement("Revenue", year),
    }];
    let segments = material.segments();
    if let Some(largest) = segments.first() {
        let text = format!(
            "The largest line that it reports is {}, at {}{}.",
            largest.now.label(),
            largest.now.amount(),
            largest.now.during()
        );
        sentences.push(calculated(text, segments.iter().map(|s| s.now.claim()).collect()));
    }
    for (sign, words) in [(1.0, "grew fastest, by"), (-1.0, "fell most, by")] {
        if let Some((segment, change)) = steepest(&segments, sign) {
            let text = format!("{} {words} {}.", segment.now.label(), percent(change));
            sentences.push(calculated(text, segment.claims()));
        }
    }
    let recurring = material.figure(Field::Arr).and_then(|arr| material.claim(&arr.fact.claim));
    sentences.extend(recurring.filter(|claim| page.is_new(claim)).map(|claim| page.say(claim)));
    paragraph(trajectory(material), "Revenue.", sentences)
}

/// Whether the latest quarter continues the year's trend.
fn trajectory(material: &Material) -> Option<Sentence> {
    const MARKED_POINTS: f64 = 3.0;
    let latest = material.momentum()?;
    let change = latest.change()?;
    let year = material.year(Field::Revenue)?;
    let shift = year.change().map_or(0.0, |yearly| change - yearly);
    let turn = match (shift.abs() >= MARKED_POINTS, shift > 0.0) {
        (false, _) => "",
        (true, true) => ", and the latest quarter's trend was stronger than the last full year's",
        (true, false) => ", and the latest quarter's trend was weaker than the last full year's",
    };
    let mut claims = latest.claims();
    if !turn.is_empty() {
        claims.extend(year.claims());
    }
    Some(inference(format!("The business is {}{turn}.", threat::pace(change)), claims))
}

fn profit(page: &mut Page) -> Option<Part> {
    const WIDE_MARGIN: f64 = 15.0;
    const THIN_MARGIN: f64 = 5.0;
    let material = page.material;
    let Some(net) = material.year(Field::NetIncome) else {
        return paragraph(None, "Profit.", page.tell(&[(Topic::Profitability, 2)]));
    };
    let mut sentences = Vec::new();
    if net.now.value < 0.0 {
        sentences.extend(material.claim(&net.now.fact.claim).map(|claim| page.say(claim)));
    } else {
        sentences.push(movement("Net income", net));
    }
    let margin = material.margin(net.now);
    if let Some((margin, revenue)) = margin.filter(|(margin, _)| *margin > 0.0) {
        let text = format!("That is a net margin of {}.", percent(margin));
        sentences.push(calculated(text, vec![net.now.claim(), revenue.claim()]));
    }
    let cash_flow = material.year(Field::OperatingCashFlow).filter(|flow| flow.now.value > 0.0);
    sentences.extend(cash_flow.map(|flow| movement("Operating cash flow", flow)));
    let cash = material.figure(Field::Cash).and_then(|cash| material.claim(&cash.fact.claim));
    sentences.extend(cash.filter(|claim| page.is_new(claim)).map(|claim| page.say(claim)));

    let lead = margin.map(|(margin, revenue)| {
        let text = match margin {
            WIDE_MARGIN.. => "A wide margin gives it room to cut prices or outspend a rival.",
            THIN_MARGIN.. => "It earns enough to fund its own plans.",
            0.0.. => "A thin margin leaves it little room for a price war.",
            _ => "It spends more than it earns.",
        };
        inference(text, vec![net.now.claim(), revenue.claim()])
    });
    paragraph(lead, "Profit.", sentences)
}
