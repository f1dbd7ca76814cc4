//! The slides of a brief: the answer, what follows from it, the evidence, and what is in doubt.

use briefwire_domain::{Draft, Part, SectionId, Sentence, SentenceKind, Topic, not_found};
use briefwire_protocol::without_hints;
use briefwire_slides::figures::Figures;
use briefwire_slides::spec::SlideType;
use briefwire_slides::{Deck, Exhibit, Group, Item, Table};
use briefwire_writing::compose::{CHANGES, CHECKS, COMPARISON};
use briefwire_writing::wording::counted;

const MOST_POINTS: usize = 4;
const FEWEST_ANSWERS: usize = 3;
const MOST_BESIDE_A_CHART: usize = 3;

pub fn write(deck: &mut Deck) {
    let draft = &deck.report.draft;
    let figures = Figures::of(draft);
    deck.cover(None);
    answer(deck, draft, &figures);
    implications(deck, draft);
    let open = own_sections(deck, draft).into_iter().map(|it| ("No answer", it));
    let money = [
        (figures.top_line(), Topic::Revenue),
        (figures.bridge().or_else(|| figures.mix()), Topic::Revenue),
        (figures.margin(""), Topic::Profitability),
        (figures.cash(), Topic::FinancialHealthSignals),
    ];
    for (exhibit, topic) in money {
        chart(deck, exhibit, (SectionId::Financial, topic));
    }
    chart(deck, figures.prices(), (SectionId::Product, Topic::PricingTiers));
    for id in [SectionId::Product, SectionId::Market, SectionId::Team, SectionId::Sentiment] {
        findings(deck, draft, id);
    }
    let checks = listed(draft, CHECKS).into_iter().map(|it| ("To verify", Item::said(it)));
    let gaps = draft.gaps.iter().filter(|it| !not_found::things(&it.reason).is_empty());
    deck.doubts(
        open.chain(checks)
            .chain(gaps.map(|it| ("Not found", Item::plain(&without_hints(&it.reason))))),
    );
}

fn parts(draft: &Draft, id: SectionId) -> &[Part] {
    draft.section(id).map_or(&[], |it| &it.parts)
}

/// The statements of its running text.
fn prose(draft: &Draft, id: SectionId) -> impl Iterator<Item = &Sentence> {
    let paragraphs = parts(draft, id).iter().filter(|it| !matches!(it, Part::Table { .. }));
    paragraphs.flat_map(Part::sentences).filter(|it| it.is_statement())
}

fn plain(sentence: &Sentence) -> Item {
    Item::said([&Sentence { strong: false, ..sentence.clone() }])
}

/// The items under a heading of the implications.
fn listed<'a>(draft: &'a Draft, heading: &str) -> Vec<&'a [Sentence]> {
    let found = parts(draft, SectionId::Implications).windows(2).find_map(|pair| match pair {
        [Part::Heading { text }, Part::List { items, .. }] if text == heading => Some(items),
        _ => None,
    });
    found.into_iter().flatten().map(|it| &it.sentences[..]).collect()
}

/// Without a model there is no verdict, and the top line leads.
fn answer(deck: &mut Deck, draft: &Draft, figures: &Figures) {
    let (tiles, mut summary) =
        (figures.headlines(), prose(draft, SectionId::ExecutiveSummary).map(plain));
    // With its newest result struck, an older year would pass for the latest.
    let (company, corrected) = (&deck.report.company, deck.report.corrections.on_figures());
    let tiles = if corrected.is_some() { Vec::new() } else { tiles };
    let lead = match corrected {
        Some(_) => Some(Item::plain(&format!("The team has corrected figures on {company}"))),
        None => figures.in_a_line(company),
    };
    let lead = lead.filter(|_| draft.evidence_only);
    let Some(title) = lead.or_else(|| summary.next()) else { return };
    let mut slide = deck.slide(SlideType::ExecutiveSummary, &title);
    slide.tiles(&tiles);
    let is_on_a_tile = |it: &Item| {
        draft.evidence_only
            && tiles.iter().any(|tile| it.claims.iter().any(|id| tile.claims.contains(id)))
    };
    let points = deck.fresh(summary.filter(|it| !is_on_a_tile(it)), MOST_POINTS);
    let against =
        deck.fresh(listed(draft, COMPARISON).into_iter().map(Item::said), MOST_BESIDE_A_CHART);
    slide.columns(vec![
        Group::new(if draft.evidence_only { "In short" } else { "Why" }, points),
        match &corrected {
            Some(note) => Group::new("Corrected", [Item::plain(note)]),
            None => Group::new("Against our own figures", against),
        },
    ]);
    deck.push(slide);
}

fn implications(deck: &mut Deck, draft: &Draft) {
    let changes = listed(draft, CHANGES);
    if let Some(largest) = changes.first().filter(|_| changes.len() > 1) {
        let title =
            Item::plain(&format!("The sources show {}", counted(changes.len(), "notable change")));
        let lead = largest
            .iter()
            .find(|it| it.is_statement())
            .map(plain)
            .filter(|it| it.text.len() < 150 && !it.text.contains('“'));
        let title = lead
            .map_or(title, |it| Item { text: format!("The largest change: {}", it.text), ..it });
        let rows = changes
            .iter()
            .zip(1_u8..)
            .map(|(it, rank)| [Item::label(&rank.to_string()), Item::said(*it)]);
        return deck.table(
            SlideType::KeyFindings,
            &title,
            Table::new(["", "What changed, the largest first"], rows),
        );
    }
    let advice = parts(draft, SectionId::Implications).iter().find_map(|part| match part {
        Part::List { ordered: true, items } if changes.is_empty() => Some(items),
        _ => None,
    });
    let rows = Vec::from_iter(advice.into_iter().flatten().filter_map(|item| {
        let statements = Vec::from_iter(item.sentences.iter().filter(|it| it.is_statement()));
        let [headline, reasons @ .., action] = &statements[..] else { return None };
        Some([Item::said([*headline]), Item::said(reasons.iter().copied()), plain(action)])
    }));
    let Some([first, ..]) = rows.first() else { return };
    let title = Item {
        lead: String::new(),
        text: format!("What matters most for us: {}", first.words()),
        ..first.clone()
    };
    rows.iter().flatten().for_each(|it| _ = deck.is_new(it));
    deck.table(
        SlideType::Recommendations,
        &title,
        Table::new(["What it means", "The evidence", "What to do"], rows),
    );
}

/// Sections with little to show share a slide. It gives the questions that have no answer.
fn own_sections(deck: &mut Deck, draft: &Draft) -> Vec<Item> {
    let (mut pooled, mut open) = (Vec::new(), Vec::new());
    // Quotes that may not answer their questions are for the report alone.
    for section in draft.sections.iter().filter(|it| it.id.is_asked_for() && !draft.evidence_only) {
        let of_table = section
            .parts
            .iter()
            .filter_map(|it| if let Part::Table { rows, .. } = it { Some(rows) } else { None });
        let of_table = of_table
            .flatten()
            .filter_map(|row| Some((row.first()?.text.as_str(), vec![row.get(1)?.clone()])));
        let all = briefwire_questions::questions_in(&section.parts).chain(of_table);
        let (answered, unanswered): (Vec<_>, Vec<_>) =
            all.partition(|it| it.1.iter().any(Sentence::is_statement));
        open.extend(unanswered.iter().map(|it| Item::plain(it.0)));
        pooled.extend(answered);
        if pooled.len() >= FEWEST_ANSWERS {
            answers(deck, std::mem::take(&mut pooled));
        }
    }
    answers(deck, pooled);
    open
}

fn answers(deck: &mut Deck, all: Vec<(&str, Vec<Sentence>)>) {
    let is_a_conclusion =
        |it: &&Sentence| it.is_statement() && !it.text.starts_with('“') && it.text.contains(' ');
    let first = all
        .iter()
        .filter(|it| it.0.ends_with('?'))
        .flat_map(|it| it.1.first())
        .find(is_a_conclusion);
    let title = first.map_or_else(
        || Item::plain(&format!("The sources settle {} on our list", counted(all.len(), "point"))),
        plain,
    );
    let rows = all.iter().map(|(asked, answer)| [Item::label(asked), Item::said(answer)]);
    deck.table(
        SlideType::KeyFindings,
        &title,
        Table::new(["We asked", "What the sources say"], rows),
    );
}

/// Beside it stands what the section says on its topic, beyond the figures that are drawn.
fn chart(deck: &mut Deck, exhibit: Option<Exhibit>, (section, topic): (SectionId, Topic)) {
    let (Some(exhibit), draft) = (exhibit, &deck.report.draft) else { return };
    let drawn = &exhibit.plot.caption.claims;
    let bears = |it: &&Sentence| {
        let cited = briefwire_domain::markdown::support(&it.claims, &draft.claims);
        let is_drawn = it.kind != SentenceKind::Inference
            && cited.iter().any(|claim| drawn.contains(&claim.id));
        !is_drawn && cited.iter().any(|claim| claim.topic == topic)
    };
    let beside = deck.fresh(prose(draft, section).filter(bears).map(plain), MOST_BESIDE_A_CHART);
    deck.exhibit(exhibit, Group::new("Also in the brief", beside));
}

/// Only a section that opens with a conclusion gets a slide.
fn findings(deck: &mut Deck, draft: &Draft, id: SectionId) {
    let mut sentences = prose(draft, id);
    let Some(lead) = sentences.next().filter(|it| it.kind == SentenceKind::Inference).map(plain)
    else {
        return;
    };
    let rows = deck.fresh(
        sentences.filter(|it| it.kind != SentenceKind::Inference).map(plain),
        MOST_POINTS + 1,
    );
    if rows.len() > 1 {
        deck.evidence(&lead, rows);
    }
}
