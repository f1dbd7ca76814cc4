//! Financial health: growth, profit, funding and outlook.

use briefwire_schemas::{Field, Part, Sentence, SentenceKind, Topic};

use super::{Page, cited, fact, inference, threat};
use crate::figures::{Trend, percent, steepest};
use crate::material::Material;

/// Net income, as a percentage of revenue.
pub const WIDE_MARGIN: f64 = 15.0;
pub const THIN_MARGIN: f64 = 5.0;
/// The least gap between two rates of growth that is worth a remark.
pub const MARKED_POINTS: f64 = 3.0;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let (growth, profit, funding) = (growth(page), profit(page), funding(page));
    let mut outlook = page.tell_recent(Topic::Guidance, 2);
    outlook.extend(page.tell_recent(Topic::Acquisitions, 2));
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
        None => material.movement("Revenue", year),
    }];
    sentences.extend(lines(material));
    sentences.extend(material.figure(Field::Arr).and_then(|arr| page.say_if_new(&arr.fact.claim)));
    let mut drivers = material.recent(Topic::Revenue);
    drivers.retain(|finding| finding.facts.is_empty());
    sentences.extend(drivers.iter().filter_map(|f| page.say_if_new(&f.claim.id)).take(2));
    page.paragraph(trajectory(material), "Revenue.", sentences)
}

/// The best and the worst line of business, where they differ enough to tell apart.
fn lines(material: &Material) -> Option<Sentence> {
    let segments = material.segments();
    let changes = || segments.iter().filter_map(|line| line.change());
    if changes().fold(f64::MIN, f64::max) - changes().fold(f64::MAX, f64::min) < MARKED_POINTS {
        return None;
    }
    let (mut clauses, mut claims, mut during) = (Vec::new(), Vec::new(), String::new());
    for (sign, words) in [(1.0, "grew fastest"), (-1.0, "fell most")] {
        let Some((line, _)): Option<(Trend, _)> = steepest(&segments, sign) else { continue };
        let label = line.now.label();
        clauses.push(format!("{label} {words}, by {}", line.rate()?));
        claims.extend(material.movement(&format!("{label} revenue"), line).claims);
        during = line.now.during();
    }
    let text = format!("Among its lines of business{during}, {}.", clauses.join(", while "));
    (!clauses.is_empty()).then(|| Sentence::new(SentenceKind::Calculated, text, claims))
}

/// Whether the latest quarter continues the year's trend.
fn trajectory(material: &Material) -> Option<Sentence> {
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
        let mut income = material.movement("Net income", net);
        if let (Some(worked), Some((margin, _))) =
            (material.net_margin(net.now), material.margin(net.now))
        {
            let opening = income.text.trim_end_matches('.');
            let text = format!("{opening}, a net margin of {}.", percent(margin));
            income = Sentence { text, claims: cited(&[income, worked.clone()]), ..worked };
        }
        sentences.push(income);
    }
    let margin = material.margin(net.now);
    let cash_flow = material.year(Field::OperatingCashFlow).filter(|flow| flow.now.value > 0.0);
    sentences.extend(cash_flow.map(|flow| material.movement("Operating cash flow", flow)));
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
