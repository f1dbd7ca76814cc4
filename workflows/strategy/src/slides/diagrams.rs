//! The frameworks' own pictures, drawn from the analyses. Each is none where there is nothing to draw.

use briefwire_domain::{Claim, spoken};
use briefwire_writing::wording::capitalised;

use super::lists::Group;
use super::shapes::*;
use super::slide::{Item, ON_DARK, ON_LIGHT, Slide};
use super::text::{Paragraph, Run, Text};
use crate::types::*;

const MOST_STEPS: usize = 6;
const MOST_SUPPORTS: usize = 4;

fn framework(title: &str, lens: Lens, description: &str) -> Slide {
    let mut slide = Slide::new(SlideType::Framework, title, lens.agent().slug);
    slide.spec.visual_description = Some(description.to_owned());
    slide
}

pub fn verdict_scale(slide: &mut Slide, verdict: Outlook) {
    let steps = slide.room.take_top(40.0).columns(Outlook::ALL.len(), 3.0);
    for (frame, step) in steps.into_iter().zip(Outlook::ALL.iter().rev()) {
        let (fill, run) = match *step == verdict {
            true => (PRIMARY, Run::bold(step.label(), WHITE)),
            false => (PALE, Run::plain(step.label(), QUIET_ON_LIGHT)),
        };
        slide.shapes.push(
            Shape::filled(frame, Form::Box, fill).with(4.0, Text::new([run]).sized(12.0).centred()),
        );
    }
    slide.spec.content.data_points.push(format!("Verdict: {}", verdict.label()));
    slide.spec.visual_description = Some("The five verdicts, with this one marked.".to_owned());
}

pub fn swot(swot: &Swot, claims: &[Claim]) -> Option<Slide> {
    swot.quadrants().iter().find(|items| !items.is_empty())?;
    let names = ["Strengths", "Weaknesses", "Opportunities", "Threats"];
    let group = |(name, items): (&str, &[Traced<SwotItem>])| {
        let item = |it: &Traced<SwotItem>| {
            let tag = (it.item.importance == Importance::Critical).then(|| "critical".to_owned());
            Item::new("", &it.item.item, &it.item.claims).tagged(tag)
        };
        let none = items.is_empty().then(|| Item::plain("The sources support none."));
        Group::new(name, items.iter().map(item).chain(none))
    };
    let groups = Vec::from_iter(names.into_iter().zip(swot.quadrants()).map(group));
    let mut slide = Slide::new(SlideType::SwotMatrix, "SWOT", SWOT.slug);
    slide.spec.visual_description = Some(
        "A matrix: what helps on the left, and what lies inside the company on top.".to_owned(),
    );
    let frames: Vec<_> =
        slide.room.rows(2, 8.0).into_iter().flat_map(|row| row.columns(2, 8.0)).collect();
    let size = Slide::size_for(&groups, *frames.first()?, claims);
    for ((frame, group), fill) in frames.into_iter().zip(&groups).zip([LIGHT, PALE, LIGHT, PALE]) {
        slide.card(frame, fill, group, claims, size);
    }
    Some(slide)
}

pub fn value_chain(chain: &ValueChain, claims: &[Claim]) -> Option<Slide> {
    chain.primary_activities.first().or(chain.support_activities.first())?;
    let description =
        "Support activities over the primary ones, which are darker the more they add to margin.";
    let mut slide = framework("Value chain", Lens::ValueChain, description);
    chain
        .vertical_integration_level
        .iter()
        .for_each(|it| slide.headline(Item::rated("Vertical integration", it), claims));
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
    let unit = (free / rows.iter().map(|(.., form)| weight(*form)).sum::<f64>()).min(105.0);
    for (name, row, form) in rows {
        if !name.is_empty() {
            let frame = slide.room.take_top(18.0);
            slide.shapes.push(Shape::text(
                Frame { y: frame.y + 6.0, ..frame },
                Text::new([Run::bold(name, PRIMARY)]),
            ));
        }
        for (frame, activity) in
            slide.room.take_top(unit * weight(form)).columns(row.len(), 4.0).into_iter().zip(row)
        {
            let (fill, colours) = match activity.margin_contribution {
                MarginContribution::High => (PRIMARY, ON_DARK),
                MarginContribution::Medium => (LIGHT, ON_LIGHT),
                MarginContribution::Low | MarginContribution::Negative => (PALE, ON_LIGHT),
            };
            let mut name = slide.say(&item(activity), claims, colours);
            let details = Paragraph::of(name.runs.split_off(1.min(name.runs.len())));
            slide.shapes.push(
                Shape::filled(frame, form, fill)
                    .with(8.0, Text::new([name, details]).sized(13.0).centred()),
            );
        }
    }
    Some(slide)
}

pub fn five_forces(forces: &[ForceItem], claims: &[Claim]) -> Option<Slide> {
    forces.first()?;
    let description = "Rivalry in the middle and the other four forces around it, darker where the pressure is higher.";
    let mut slide = framework("Five forces", Lens::CompetitiveStrategy, description);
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
            Some(Level::High) => (PRIMARY, ON_DARK),
            Some(Level::Medium) => (LIGHT, ON_LIGHT),
            Some(Level::Low) | None => (PALE, ON_LIGHT),
        };
        let name = capitalised(&spoken(&force));
        let heading =
            format!("{name}: {}", rated.map_or("not rated".to_owned(), |it| spoken(&it.intensity)));
        let reason = rated.map_or(Item::plain("The sources do not show it."), |it| {
            Item::new("", &it.reason, &it.claims)
        });
        slide.say(&Item { lead: format!("{heading}."), ..reason.clone() }, claims, colours);
        let text =
            Text::new([Run::bold(&heading, colours[0]).into(), reason.paragraph(claims, colours)]);
        slide.shapes.push(Shape::card(frame, fill, text.sized(13.0).centred()));
        slide.shapes.extend(arrow.map(|(form, frame)| Shape::filled(frame, form, ACCENT)));
        slide.spec.content.data_points.push(heading);
    }
    Some(slide)
}

pub fn positioning(
    strategy: &CompetitiveStrategy,
    company: &str,
    insight: Option<Item>,
    claims: &[Claim],
) -> Option<Slide> {
    let own = strategy.current_position.as_ref()?;
    let description = "Cost against differentiation, and a broad against a narrow market, with the company and its rivals.";
    let mut slide = framework("Competitive position", Lens::CompetitiveStrategy, description);
    insight.into_iter().for_each(|item| slide.headline(item, claims));
    let mut map = slide.room.take_left(440.0);
    let mut across = map.take_top(16.0);
    let sides = map.take_left(52.0).rows(2, 6.0);
    across.take_left(52.0);
    let axes = across
        .columns(2, 6.0)
        .into_iter()
        .zip(["Wins on cost", "Wins on difference"])
        .chain(sides.into_iter().zip(["Broad market", "Narrow market"]));
    slide.shapes.extend(axes.map(|(frame, name)| {
        Shape::text(frame, Text::new([Run::plain(name, QUIET)]).sized(12.0).centred())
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
        let (fill, colours) = if is_own { (PRIMARY, ON_DARK) } else { (PALE, ON_LIGHT) };
        let mut paragraphs: Vec<Paragraph> =
            vec![Run::small(&capitalised(position.label()), colours[1]).into()];
        paragraphs.extend(is_own.then(|| Run::bold(company, WHITE).into()));
        for rival in rivals(position) {
            let item = Item::new("", &rival.name, &rival.claims);
            slide.say(&item.clone().tagged([position.label().to_owned()]), claims, colours);
            paragraphs.push(item.paragraph(claims, colours));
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
    let size = Slide::size_for(std::slice::from_ref(&group), frame, claims);
    slide.card(frame, LIGHT, &group, claims, size);
    Some(slide)
}
