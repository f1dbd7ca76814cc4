//! Financial health: growth, profit, funding and outlook.

use briefwire_schemas::{Field, Part, Sentence, Topic};

use super::{Page, calculated, fact, inference, threat};
use crate::figures::{Trend, percent, steepest};
use crate::material::Material;

/// Net income, as a percentage of revenue.
pub const WIDE_MARGIN: f64 = 15.0;
pub const THIN_MARGIN: f64 = 5.0;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let (growth, profit, funding) = (growth(page), profit(page), funding(page));
    let mut outlook = page.tell(&[(Topic::Guidance, 2), (Topic::Acquisitions, 2)]);
    // Those with a figure of their own are told above.
    let mut signals = page.material.topic(Topic::FinancialHealthSignals);
    signals.retain(|finding| finding.facts.is_empty());
    outlook.extend(signals.iter().filter_map(|f| page.say_if_new(&f.claim.id)).take(2));
    vec![growth, profit, funding, page.paragraph(None, "Outlook and other signals.", outlook)]
}

fn funding(page: &mut Page) -> Option<Part> {
    let material = page.material;
    let (raised, worth) = (material.figure(Field::TotalFunding), material.figure(Field::Valuation));
    let mut sentences = match raised.zip(worth) {
        Some((raised, worth)) => {
            let text = format!(
                "{} had raised {}{}, and was valued at {}{}.",
                material.name(),
                raised.amount(),
                raised.during(),
                worth.amount(),
                worth.during()
            );
            vec![fact(text, vec![raised.claim(), worth.claim()])]
        }
        None => page.tell(&[(Topic::TotalRaised, 1), (Topic::LastValuation, 1)]),
    };
    sentences.extend(page.tell(&[(Topic::FundingRounds, 2)]));
    match page.roll(Field::Investor, "Its investors include") {
        Some(sentence) => sentences.push(sentence),
        None => sentences.extend(page.tell(&[(Topic::KeyInvestors, 1)])),
    }
    page.paragraph(None, "Funding.", sentences)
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
        let reported = page.tell(&[(Topic::Revenue, 2)]);
        return page.paragraph(None, "Revenue.", reported);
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
    let moves = |line: &&Trend| line.change().is_some();
    if segments.iter().filter(moves).count() > 1 {
        for (sign, words) in [(1.0, "grew fastest"), (-1.0, "fell most")] {
            sentences.extend(steepest(&segments, sign).map(|(line, change)| {
                let (label, during) = (line.now.label(), line.now.during());
                let text =
                    format!("Of its lines, {label} {words}{during}, by {}.", percent(change));
                calculated(text, line.claims())
            }));
        }
    }
    sentences.extend(material.figure(Field::Arr).and_then(|arr| page.say_if_new(&arr.fact.claim)));
    let mut drivers = material.recent(Topic::Revenue);
    drivers.retain(|finding| finding.facts.is_empty());
    sentences.extend(drivers.iter().filter_map(|f| page.say_if_new(&f.claim.id)).take(2));
    page.paragraph(trajectory(material), "Revenue.", sentences)
}

/// Whether the latest quarter continues the year's trend.
fn trajectory(material: &Material) -> Option<Sentence> {
    const MARKED_POINTS: f64 = 3.0;
    let latest = material.momentum()?;
    let change = latest.change()?;
    let year = material.year(Field::Revenue)?;
    let shift = year.change().map_or(0.0, |yearly| change - yearly);
    let turn = match (shift.abs() >= MARKED_POINTS, shift > 0.0, change > 0.0) {
        (false, ..) => "",
        (true, true, true) => ", and the pace has picked up",
        (true, false, true) => ", though the pace has eased",
        (true, true, false) => ", though the decline has eased",
        (true, false, false) => ", and the trend has worsened",
    };
    let mut claims = latest.claims();
    if !turn.is_empty() {
        claims.extend(year.claims());
    }
    Some(inference(format!("The business is {}{turn}.", threat::pace(change)), claims))
}

fn profit(page: &mut Page) -> Option<Part> {
    let material = page.material;
    let Some(net) = material.year(Field::NetIncome) else {
        let reported = page.tell(&[(Topic::Profitability, 2)]);
        return page.paragraph(None, "Profit.", reported);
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
    sentences
        .extend(material.figure(Field::Cash).and_then(|cash| page.say_if_new(&cash.fact.claim)));

    let lead = margin.map(|(margin, revenue)| {
        let text = match margin {
            WIDE_MARGIN.. => "A wide margin gives it room to cut prices or outspend a rival.",
            THIN_MARGIN.. => "It earns enough to fund its own plans.",
            0.0.. => "A thin margin leaves it little room for a price war.",
            _ => "It spends more than it earns.",
        };
        inference(text, vec![net.now.claim(), revenue.claim()])
    });
    page.paragraph(lead, "Profit.", sentences)
}
