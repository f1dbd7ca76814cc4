//! Values for the HTML and XML templates.

use minijinja::{Value, context};

use crate::chart::Chart;

pub fn list(items: impl IntoIterator<Item = impl Into<Value>>) -> Value {
    Value::from(items.into_iter().map(Into::into).collect::<Vec<Value>>())
}

pub fn chart(chart: &Chart) -> Value {
    let (low, high) = chart.range();
    let groups = chart.groups.iter().map(|group| {
        let points = group.points.iter().map(|point| {
            point
                .as_ref()
                .map(|point| context! { value => point.value, label => point.label.as_str() })
        });
        context! { name => group.name.as_str(), points => list(points) }
    });
    context! {
        upright => chart.upright,
        title => chart.title.as_str(),
        alternative => chart.alternative(),
        series => list(chart.series.iter().map(String::as_str)),
        groups => list(groups),
        low,
        high,
    }
}
