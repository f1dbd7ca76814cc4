//! Leadership and workforce.

use briefwire_schemas::{Detail, Fact, Field, Finding, Officer, Part, Sentence, Topic};

use super::{Page, fact, inference};
use crate::material::{Material, month_and_year};
use crate::wording::{has_word, list};

const MOST_OFFICERS: usize = 4;

pub fn write(page: &mut Page) -> Vec<Option<Part>> {
    let mut leaders = officers(page);
    leaders.extend(page.tell(&[(Topic::Founders, 1), (Topic::LeadershipBackgrounds, 1)]));
    let mut changes = page.tell_recent(Topic::RecentKeyHires, 2);
    changes.extend(page.tell_recent(Topic::OrgSignals, 2));
    let workforce = page.tell(&[
        (Topic::HeadcountEstimate, 1),
        (Topic::EmployeeCountTrend, 1),
        (Topic::HiringFocusAreas, 2),
    ]);
    if let Some(staff) = page.material.figure(Field::Employees).filter(|_| !workforce.is_empty()) {
        changes.retain(|change| !change.text.contains(&format!(" {} employees", staff.amount())));
    }
    vec![
        page.paragraph(founder_led(page.material), "Who leads it.", leaders),
        page.paragraph(None, "Workforce.", workforce),
        page.paragraph(None, "Changes and organisation.", changes),
    ]
}

/// The chief executive and the finance chief first; those named at one date share a sentence.
fn officers(page: &mut Page) -> Vec<Sentence> {
    let material = page.material;
    let mut findings = material.topic(Topic::CSuite);
    findings.sort_by_key(|finding| {
        [Field::Ceo, Field::Cfo].map(|office| finding.facts.iter().all(|f| f.field != office))
    });
    findings.truncate(MOST_OFFICERS);

    let date = |finding: &Finding| material.date(&finding.claim).map(month_and_year);
    let mut sentences = Vec::new();
    for group in findings.chunk_by(|a, b| date(a) == date(b)) {
        let titled = group.iter().filter_map(|finding| officer(finding));
        let holders: Vec<_> = titled.map(|o| format!("{} ({})", o.name, o.title)).collect();
        let claims = group.iter().map(|finding| finding.claim.id.clone());
        if holders.len() < group.len().max(2) {
            sentences.extend(claims.filter_map(|id| page.say_if_new(&id)));
            continue;
        }
        let when = group.first().and_then(|first| date(first)).map(|d| format!(" in {d}"));
        let opening = if sentences.is_empty() { "Its officers" } else { "Others" };
        let text = format!("{opening}{} included {}.", when.unwrap_or_default(), list(&holders));
        sentences.push(page.cover(fact(text, claims.collect())));
    }
    sentences
}

fn officer(finding: &Finding) -> Option<&Officer> {
    match &finding.detail {
        Some(Detail::Officer(officer)) => Some(officer),
        _ => None,
    }
}

fn founder_led(material: &Material) -> Option<Sentence> {
    let chief = material.current(Field::Ceo)?;
    if material.is_old(material.claim(&chief.claim)?) {
        return None;
    }
    // The surname alone would take an heir for the founder.
    let name = |fact: &Fact| {
        let mut names = fact.value.text()?.split_whitespace().map(str::to_lowercase);
        names.next().zip(names.next_back())
    };
    let mut claims = vec![chief.claim.clone()];
    if !has_word(&material.claim(&chief.claim)?.text, "founder cofounder") {
        let founders = material.facts(Field::Founder);
        let same = founders.into_iter().find(|f| name(f).is_some() && name(f) == name(chief))?;
        claims.push(same.claim.clone());
    }
    Some(inference("A founder runs the company.", claims))
}
