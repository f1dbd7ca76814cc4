//! The frameworks' own pictures, drawn from the analyses. One with too little to draw gets no slide.

use briefwire_domain::{Point, spoken};
use briefwire_slides::shapes::Colour::{Lead, Light, OnPrimary, Pale, Primary, Quiet, Soft};
use briefwire_slides::shapes::{Form, Frame, GAP, Shape};
use briefwire_slides::spec::SlideType;
use briefwire_slides::text::{Paragraph, Run, Text};
use briefwire_slides::{Deck, Group, Item, ON_DARK, ON_LIGHT, Slide};
use briefwire_writing::wording::{capitalised, list};

use crate::types::*;

const MOST_STEPS: usize = 6;
const MOST_SUPPORTS: usize = 4;
const FEWEST: usize = 3;
const IN_A_QUADRANT: usize = 3;

fn framework<'a>(deck: &mut Deck<'a>, title: &Item, description: &str) -> Slide<'a> {
    let mut slide = deck.slide(SlideType::Framework, title);
    slide.spec.visual_description = Some(description.to_owned());
    slide
}

pub fn verdict_scale(slide: &mut Slide, verdict: Outlook) {
    let steps = slide.room.take_top(40.0).columns(Outlook::ALL.len(), 3.0);
    for (frame, step) in steps.into_iter().zip(Outlook::ALL.iter().rev()) {
        let (fill, run) = match *step == verdict {
            true => (Primary, Run::bold(step.label(), OnPrimary)),
            false => (Pale, Run::plain(step.label(), Quiet)),
        };
        slide.shapes.push(
            Shape::filled(frame, Form::Box, fill).with(4.0, Text::new([run]).sized(12.0).centred()),
        );
    }
    slide.spec.content.data_points.push(format!("Verdict: {}", verdict.label()));
    slide.spec.visual_description = Some("The five verdicts, with this one marked.".to_owned());
}

pub fn swot(deck: &mut Deck, swot: &Swot, insight: Option<&Point>) {
    let tensions = swot.key_tensions.iter().map(|it| Item::new("", &it.tension, &it.claims));
    let titles = insight
        .map(Item::of)
        .into_iter()
        .chain(tensions)
        .chain(swot.strategic_priorities.iter().map(Item::of));
    let has_enough = swot.quadrants().iter().filter(|it| !it.is_empty()).count() >= FEWEST;
    let Some(title) = deck.fresh(titles.filter(|_| has_enough), 1).pop() else { return };
    let names = ["Strengths", "Weaknesses", "Opportunities", "Threats"];
    let group = |(name, items): (&str, &[Traced<SwotItem>])| {
        let mut items = Vec::from_iter(items.iter().map(|it| &it.item));
        items.sort_by_key(|it| it.importance);
        let none = items.is_empty().then(|| Item::plain("The sources support none."));
        Group::new(
            name,
            items
                .iter()
                .take(IN_A_QUADRANT)
                .map(|it| Item::new("", &it.item, &it.claims))
                .chain(none),
        )
    };
    let groups = names.into_iter().zip(swot.quadrants()).map(group);
    let mut slide = deck.slide(SlideType::SwotMatrix, &title);
    slide.spec.visual_description = Some(
        "A matrix: what helps on the left, and what lies inside the company on top.".to_owned(),
    );
    let frames = slide.room.rows(2, 8.0).into_iter().flat_map(|row| row.columns(2, 8.0));
    let cards = frames
        .zip([Light, Pale, Light, Pale])
        .zip(groups)
        .map(|((frame, fill), group)| (frame, fill, group));
    slide.cards(&Vec::from_iter(cards), 16.0);
    deck.push(slide);
}

pub fn value_chain(deck: &mut Deck, chain: &ValueChain) -> Option<()> {
    let best = chain
        .primary_activities
        .iter()
        .filter(|it| it.margin_contribution == MarginContribution::High);
    let best = Vec::from_iter(best);
    if best.is_empty() || chain.primary_activities.len() < FEWEST.max(best.len() + 1) {
        return None;
    }
    let names = list(&Vec::from_iter(best.iter().map(|it| format!("“{}”", it.activity))));
    let claims = Vec::from_iter(best.iter().flat_map(|it| it.claims.clone()));
    let title = Item::new("", &format!("Its margin comes most from {names}"), &claims);
    let description =
        "Support activities over the primary ones, which are darker the more they add to margin.";
    let mut slide = framework(deck, &title, description);
    let item = |it: &ActivityItem| {
        let tags = [
            format!("{} margin", spoken(&it.margin_contribution)),
            spoken(&it.strategic_importance),
        ];
        Item::new(&it.activity, "", &it.claims)
            .tagged(tags.into_iter().chain(it.outsourced.then(|| "outsourced".to_owned())))
    };
    let bands = [
        ("Support activities", &chain.support_activities, MOST_SUPPORTS, Form::Box),
        ("Primary activities", &chain.primary_activities, MOST_STEPS, Form::Step),
    ];
    let rows: Vec<_> = bands
        .iter()
        .flat_map(|(name, items, most, form)| {
            let per_row = items.len().div_ceil(items.len().div_ceil(*most).max(1)).max(1);
            items
                .chunks(per_row)
                .take(2)
                .zip([*name, ""])
                .map(move |(row, name)| (name, row, *form))
        })
        .collect();
    let names = rows.iter().filter(|(name, ..)| !name.is_empty()).count() as f64;
    let weight = |form: Form| if form == Form::Step { 1.6 } else { 1.0 };
    let free = slide.room.height - names * (18.0 + GAP) - (rows.len() as f64 - 1.0) * GAP;
    let unit = (free / rows.iter().map(|(.., form)| weight(*form)).sum::<f64>()).min(150.0);
    for (name, row, form) in rows {
        if !name.is_empty() {
            let frame = slide.room.take_top(18.0);
            slide.shapes.push(Shape::text(
                Frame { y: frame.y + 6.0, ..frame },
                Text::new([Run::bold(name, Lead)]),
            ));
        }
        for (frame, activity) in
            slide.room.take_top(unit * weight(form)).columns(row.len(), 4.0).into_iter().zip(row)
        {
            let (fill, colours) = match activity.margin_contribution {
                MarginContribution::High => (Primary, ON_DARK),
                MarginContribution::Medium => (Light, ON_LIGHT),
                MarginContribution::Low | MarginContribution::Negative => (Pale, ON_LIGHT),
            };
            let mut name = slide.say(&item(activity), colours);
            let details = Paragraph::of(name.runs.split_off(1.min(name.runs.len())));
            slide.shapes.push(
                Shape::filled(frame, form, fill)
                    .with(8.0, Text::new([name, details]).sized(13.0).centred()),
            );
        }
    }
    deck.push(slide);
    Some(())
}

pub fn five_forces(deck: &mut Deck, forces: &[ForceItem]) -> Option<()> {
    let level = [Level::High, Level::Medium, Level::Low]
        .into_iter()
        .find(|level| forces.iter().any(|it| it.intensity == *level));
    let strongest = Vec::from_iter(
        forces.iter().filter(|it| Some(it.intensity) == level && forces.len() >= FEWEST),
    );
    let names = list(&Vec::from_iter(strongest.iter().map(|it| spoken(&it.force))));
    let words = match strongest.len() == forces.len() {
        true => format!(
            "Every force that could be rated puts {} pressure on it",
            spoken(&strongest.first()?.intensity)
        ),
        false => {
            format!("Competitive pressure comes most from {}", strongest.first().map(|_| names)?)
        }
    };
    let title =
        Item::new("", &words, &Vec::from_iter(strongest.iter().flat_map(|it| it.claims.clone())));
    let description = "Rivalry in the middle and the other four forces around it, darker where the pressure is higher.";
    let mut slide = framework(deck, &title, description);
    const ARROW: f64 = 22.0;
    let rows = slide.room.rows(3, ARROW);
    let cell = |row: usize, column: usize| rows[row].columns(3, ARROW)[column];
    let wide =
        |row: usize| Frame { x: rows[row].x + 130.0, width: rows[row].width - 260.0, ..rows[row] };
    // The middle row's boxes are narrower, so they take height from the others.
    let taller = |frame: Frame| Frame { y: frame.y - 22.0, height: frame.height + 44.0, ..frame };
    let middle = taller(cell(1, 1));
    let (across, down) =
        (middle.x + middle.width / 2.0 - 12.0, middle.y + middle.height / 2.0 - 12.0);
    let upright = |y| Frame { x: across, y, width: 24.0, height: ARROW - 8.0 };
    let level = |x| Frame { x, y: down, width: ARROW - 8.0, height: 24.0 };
    let places = [
        (Force::Rivalry, middle, None),
        (
            Force::NewEntrants,
            Frame { height: rows[0].height - 22.0, ..wide(0) },
            Some((Form::Down, upright(middle.y - ARROW + 4.0))),
        ),
        (
            Force::SupplierPower,
            taller(cell(1, 0)),
            Some((Form::Right, level(middle.x - ARROW + 4.0))),
        ),
        (
            Force::BuyerPower,
            taller(cell(1, 2)),
            Some((Form::Left, level(middle.x + middle.width + 4.0))),
        ),
        (
            Force::Substitutes,
            Frame { y: rows[2].y + 22.0, height: rows[2].height - 22.0, ..wide(2) },
            Some((Form::Up, upright(middle.y + middle.height + 4.0))),
        ),
    ];
    for (force, frame, arrow) in places {
        let rated = forces.iter().find(|it| it.force == force);
        let (fill, colours) = match rated.map(|it| it.intensity) {
            Some(Level::High) => (Primary, ON_DARK),
            Some(Level::Medium) => (Light, ON_LIGHT),
            Some(Level::Low) | None => (Pale, ON_LIGHT),
        };
        let name = capitalised(&spoken(&force));
        let heading =
            format!("{name}: {}", rated.map_or("not rated".to_owned(), |it| spoken(&it.intensity)));
        let reason = rated.map_or(Item::plain("The sources do not show it."), |it| {
            Item::new("", &it.reason, &it.claims)
        });
        slide.say(&Item { lead: format!("{heading}."), ..reason.clone() }, colours);
        let text = Text::new([
            Run::bold(&heading, colours[0]).into(),
            reason.paragraph(slide.claims, colours),
        ]);
        slide.shapes.push(Shape::card(frame, fill, text.sized(13.0).centred()));
        slide.shapes.extend(arrow.map(|(form, frame)| Shape::filled(frame, form, Soft)));
        slide.spec.content.data_points.push(heading);
    }
    deck.push(slide);
    Some(())
}

pub fn positioning(
    deck: &mut Deck,
    strategy: &CompetitiveStrategy,
    insight: Option<&Point>,
) -> Option<()> {
    let (own, company) = (strategy.current_position.as_ref()?, deck.report.company.as_str());
    strategy.rival_positions.iter().find(|it| it.name != company)?;
    let title = deck
        .fresh(
            insight.map(Item::of).into_iter().chain([Item::new("", &own.reason, &own.claims)]),
            1,
        )
        .pop()?;
    let description = "Cost against differentiation, and a broad against a narrow market, with the company and its rivals.";
    let mut slide = framework(deck, &title, description);
    let mut map = slide.room.take_left(slide.room.width * 0.58);
    let mut across = map.take_top(16.0);
    let sides = map.take_left(52.0).rows(2, 6.0);
    across.take_left(52.0);
    let axes = across
        .columns(2, 6.0)
        .into_iter()
        .zip(["Wins on cost", "Wins on difference"])
        .chain(sides.into_iter().zip(["Broad market", "Narrow market"]));
    slide.shapes.extend(axes.map(|(frame, name)| {
        Shape::text(frame, Text::new([Run::plain(name, Quiet)]).sized(12.0).centred())
    }));

    let others = || strategy.rival_positions.iter().filter(|it| it.name != company);
    let rivals = |position| others().filter(move |it| it.position == position);
    let is_middle_used =
        own.value == Position::StuckInMiddle || rivals(Position::StuckInMiddle).next().is_some();
    let rows = map.rows(if is_middle_used { 3 } else { 2 }, 6.0);
    let (top, bottom) = (rows.first()?.columns(2, 6.0), rows.last()?.columns(2, 6.0));
    let cells =
        [top[0], top[1], bottom[0], bottom[1]].into_iter().chain(is_middle_used.then(|| rows[1]));
    for (frame, position) in cells.zip(Position::ALL.iter().copied()) {
        let is_own = position == own.value;
        let (fill, colours) = if is_own { (Primary, ON_DARK) } else { (Pale, ON_LIGHT) };
        let mut paragraphs: Vec<Paragraph> =
            vec![Run::small(&capitalised(position.label()), colours[1]).into()];
        paragraphs.extend(is_own.then(|| Run::bold(company, OnPrimary).into()));
        for rival in rivals(position) {
            let item = Item::new("", &rival.name, &rival.claims);
            slide.say(&item.clone().tagged([position.label().to_owned()]), colours);
            paragraphs.push(item.paragraph(slide.claims, colours));
        }
        slide
            .shapes
            .push(Shape::filled(frame, Form::Box, fill).with(8.0, Text::new(paragraphs).centred()));
    }
    let stated = |what, it: &briefwire_domain::Rating<Position>| {
        Item::new(&format!("{what}: {}.", it.value.label()), &it.reason, &it.claims)
    };
    let items = [
        Some(stated("Now", own)),
        strategy.recommended_position.as_ref().map(|it| stated("Recommended", it)),
        strategy.target_segment.as_ref().map(|it| Item::new("For whom.", &it.text, &it.claims)),
    ];
    let (group, frame) = (Group::new("The company", items.into_iter().flatten()), slide.room);
    slide.cards(&[(frame, Light, group)], 16.0);
    deck.push(slide);
    Some(())
}
