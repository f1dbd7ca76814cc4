//! A chart that PowerPoint can edit, with the workbook that holds its values.

use briefwire_render::values::list;
use minijinja::{Value, context};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Workbook, XlsxError};

use crate::look::Look;
use crate::plot::{Bar, Kind, Plot};
use crate::shapes::Colour;
use crate::text::clean;

/// One column of the workbook.
struct Series {
    name: String,
    /// None for what is there only to place something else.
    colour: Option<Colour>,
    values: Vec<Option<f64>>,
    /// What stands before each label's number. None for no labels.
    sign: Option<&'static str>,
}

/// A bridge is stacked columns, whose steps stand on one that is not shown. A stacked column's label
/// cannot stand above it, so further hidden ones of the same size carry the labels at their base.
fn series_of(plot: &Plot) -> Vec<Series> {
    let bars = plot.bars();
    let column = |at: usize, value: &dyn Fn(&Bar) -> Option<f64>| {
        Vec::from_iter(bars.iter().map(|it| value(it.get(at)?.as_ref()?)))
    };
    if plot.kind != Kind::Bridge {
        let series = |((at, name), colour): ((usize, &String), Colour)| Series {
            name: name.clone(),
            colour: Some(colour),
            values: column(at, &|it| Some(it.to)),
            sign: Some(""),
        };
        return plot
            .series
            .iter()
            .enumerate()
            .zip([Colour::Primary, Colour::Soft])
            .map(series)
            .collect();
    }
    let mut all = vec![Series {
        name: "Base".to_owned(),
        colour: None,
        values: column(0, &|it| Some(it.from.min(it.to))),
        sign: None,
    }];
    for (name, colour, sign) in [
        ("Total", Colour::Soft, ""),
        ("Rise", Colour::Primary, "+"),
        ("Fall", Colour::Warning, "−"),
    ] {
        let values = column(0, &|it| (it.colour == colour).then(|| (it.to - it.from).abs()));
        all.push(Series {
            name: name.to_owned(),
            colour: Some(colour),
            values: values.clone(),
            sign: None,
        });
        all.push(Series {
            name: format!("{name}, as its label"),
            colour: None,
            values,
            sign: Some(sign),
        });
    }
    all
}

pub fn of(plot: &Plot, look: &Look) -> Result<(Value, Vec<u8>), XlsxError> {
    let (all, names, mut workbook) = (
        series_of(plot),
        Vec::from_iter(plot.groups.iter().map(|it| clean(&it.0))),
        Workbook::new(),
    );
    // With no clock in it, the same deck gives the same bytes.
    workbook.set_properties(
        &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
    );
    let sheet = workbook.add_worksheet();
    for (name, row) in names.iter().zip(1..) {
        sheet.write_string(row, 0, name)?;
    }
    for (series, column) in all.iter().zip(1..) {
        sheet.write_string(0, column, &series.name)?;
        for (value, row) in
            series.values.iter().zip(1..).filter_map(|(it, row)| Some(((*it)?, row)))
        {
            sheet.write_number(row, column, value)?;
        }
    }
    let digits =
        format!("#,##0{}{}", if plot.decimals > 0 { "." } else { "" }, "0".repeat(plot.decimals))
            + if plot.is_percent { "\"%\"" } else { "" };
    let series = all.iter().zip('B'..).map(|(it, column)| {
        context! {
            name => clean(&it.name),
            column => column.to_string(),
            colour => it.colour.map(|own| look.colour(own)),
            label_place => if plot.kind == Kind::Bridge { "inBase" } else { "outEnd" },
            format => it.sign.map(|sign| if sign.is_empty() { digits.clone() } else { format!("\"{sign}\"{digits}") }),
            values => list(it.values.iter().copied()),
        }
    });
    let (low, high) = plot.range();
    let marked = plot.marked.filter(|_| plot.kind != Kind::Bridge);
    let paler = marked.into_iter().flat_map(|it| (0..names.len()).filter(move |at| *at != it));
    let data = context! {
        paler => list(paler),
        names,
        series => list(series),
        is_upright => plot.kind != Kind::Ranking,
        is_bridge => plot.kind == Kind::Bridge,
        floor => if low < 0.0 { low - 0.15 * (high - low) } else { low },
        ceiling => (plot.kind == Kind::Bridge).then_some(high + 0.12 * (high - low)),
        soft => look.colour(Colour::Soft),
        ink => look.colour(Colour::Ink),
        quiet => look.colour(Colour::Quiet),
        size => look.type_size(12.0),
    };
    Ok((data, workbook.save_to_buffer()?))
}
