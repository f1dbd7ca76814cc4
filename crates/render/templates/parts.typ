// What the report and the battlecard share. It goes before either.
// Strings from the data are only ever shown, never evaluated.
#let brief = json("data.json")

#let ink = rgb("1c2128")
#let quiet = rgb("59626d")
#let rule = rgb("d0d4da")
#let accent = rgb("17406d")
#let tint = rgb("f0f4f9")
#let warning = rgb("9a4a06")
#let series-colours = (accent, rgb("8fb0d6"))

// A word too long for its line may break anywhere.
#let long-word = regex("[!-~\u{a1}-\u{52f}]{36,}")
#let plain(words) = if words.contains(long-word) {
  show long-word: word => word.text.clusters().map(box).join()
  words
} else { words }

#let shortened(words, length) = {
  let letters = words.clusters()
  if letters.len() > length { letters.slice(0, length).join().trim() + "…" } else { words }
}

#let listed = brief.sources.map(source => source.number)
#let anchor(number) = label("s" + str(number))
#let citation(number) = {
  let mark = "[" + str(number) + "]"
  if number in listed { link(anchor(number), mark) } else { mark }
}

#let marked(piece) = {
  if piece.strong { strong(plain(piece.text)) } else { plain(piece.text) }
  if piece.label != none {
    text(fill: quiet, style: "italic", weight: "regular", size: 0.92em, " (" + piece.label + ")")
  }
  if piece.sources != () {
    let marks = piece.sources.map(citation).join()
    text(fill: accent, weight: "regular", size: 0.8em, "\u{a0}" + marks)
  }
  piece.stop
}
#let prose(pieces) = pieces.map(marked).join(" ")

#let tabulated(data) = {
  set text(size: 0.92em, number-width: "tabular")
  set par(leading: 0.5em)
  let last = data.shares.len() - 1
  // Across the whole page, the eye would lose a name's one figure.
  let width = if data.figures == (false, true) { 70% } else { 100% }
  let row(cells) = {
    // Cells beyond the header's share its last column.
    cells.slice(0, last).map(marked) + (prose(cells.slice(last)),)
  }
  let whole = table(
    columns: data.shares.map(share => share * 1fr),
    align: (x, y) => (if data.figures.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    inset: (x, y) => (
      left: if x == 0 { 0pt } else if data.figures.at(x - 1) and not data.figures.at(x) { 1.6em } else { 0.4em },
      right: if x == last { 0pt } else { 0.4em },
      y: if data.rows.len() > 9 { 0.33em } else { 0.45em },
    ),
    stroke: (x, y) => (bottom: 0.4pt + rule),
    table.header(
      ..data.header.map(cell => text(weight: "semibold", marked(cell))),
      table.hline(stroke: 0.7pt + ink),
    ),
    ..data.rows.map(row).flatten(),
  )
  // A few rows stay on one page, unless they are so tall that they could leave it.
  context {
    let is_long = data.rows.len() > 9 or measure(whole, width: 164mm).height > 110mm
    block(above: 1em, below: 1.3em, width: width, breakable: is_long, whole)
  }
}

#let upright-chart(chart) = {
  let (plot, room) = (27mm, 5mm)
  let extent(value) = plot * calc.abs(value) / (chart.high - chart.low)
  let zero = room + extent(chart.high)
  let height = room + plot + if chart.low < 0 { room } else { 0mm }
  let (slot, width) = (100% / chart.groups.len(), 12mm)
  block(width: 100%, height: height + room, {
    for (position, group) in chart.groups.enumerate() {
      for (series, point) in group.points.enumerate() {
        let x = slot * (position + 0.5) + width * (series - chart.series.len() / 2)
        let value = if point == none { 0 } else { point.value }
        let y = if value < 0 { zero } else { zero - extent(value) }
        let words = if point == none { text(fill: quiet, "n/a") } else { point.label }
        if value != 0 {
          let bar = rect(width: width - 1mm, height: extent(value), fill: series-colours.at(series))
          place(top + left, dx: x + 0.5mm, dy: y, bar)
        }
        let y = if value < 0 { y + extent(value) } else { y - room + 0.5mm }
        place(top + left, dx: x, dy: y, box(width: width, height: room, align(center + horizon, words)))
      }
      let name = box(width: slot, align(center, text(fill: quiet, group.name)))
      place(top + left, dx: slot * position, dy: height + 2mm, name)
    }
    place(top + left, dy: zero, line(length: 100%, stroke: 0.5pt + quiet))
  })
}

#let level-chart(chart) = grid(
  columns: (if chart.groups.any(group => group.name.len() > 40) { 38% } else { auto }, 1fr),
  align: left + horizon,
  inset: (x, y) => (y: 0.9mm, right: if x == 0 { 3mm } else { 0mm }),
  ..chart.groups.map(group => {
    let point = group.points.first()
    let extent(value) = 85% * value / (chart.high - chart.low)
    let bar = rect(width: 100%, height: 4mm, fill: if point.value < 0 { series-colours.at(1) } else { accent })
    let columns = (extent(calc.min(point.value, 0) - chart.low), extent(calc.abs(point.value)), auto)
    (plain(group.name), grid(columns: columns, column-gutter: (0mm, 1.5mm), [], bar, point.label))
  }).flatten(),
)

#let charted(chart) = block(breakable: false, above: 1.3em, below: 1.3em, width: 100%, {
  set text(size: 0.92em)
  let key = chart.series.zip(series-colours).map(((name, colour)) => {
    box(width: 0.7em, height: 0.7em, fill: colour) + h(0.35em) + name
  })
  block(below: 0.8em, {
    text(weight: "semibold", chart.title) + h(0.6em) + text(fill: quiet, prose(chart.caption))
    if key.len() > 1 { h(1fr) + key.join(h(1em)) }
  })
  figure(
    alt: chart.alternative,
    kind: image,
    if chart.upright { upright-chart(chart) } else { level-chart(chart) },
  )
})

#let shown(data) = if data.kind == "heading" {
  heading(level: 2, plain(data.text))
} else if data.kind == "paragraph" {
  par([#prose(data.pieces)])
} else if data.kind == "list" {
  (if data.ordered { enum } else { list })(tight: false, ..data.items.map(item => [#prose(item)]))
} else if data.kind == "table" {
  tabulated(data)
} else {
  charted(data)
}

#set document(
  title: brief.title,
  author: "Briefwire",
  description: brief.head,
  // With no date or run in it, the same report is the same bytes, and is stored once.
  date: none,
)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, lang: "en", hyphenate: false)
#set par(leading: 0.56em, spacing: 0.95em)
#set enum(numbering: n => text(fill: accent, weight: "bold", str(n) + "."), body-indent: 0.6em, spacing: 0.85em)
#set list(marker: text(fill: accent, "•"), spacing: 0.75em)
#show heading.where(level: 1): it => block(
  above: 18pt, below: 9pt, width: 100%, sticky: true, inset: (bottom: 5pt), stroke: (bottom: 0.5pt + rule),
  text(size: 13.5pt, fill: accent, weight: "semibold", it.body),
)
#show heading.where(level: 2): it => block(
  above: 13pt, below: 7pt, sticky: true, text(size: 10.5pt, weight: "semibold", it.body),
)

// A character that no font has is drawn as a box. The PDF writer records the text behind each box
// but a face's first, so an invisible one goes first.
#let first-box = place(pdf.artifact({
  for weight in ("regular", "semibold", "bold") {
    for style in ("normal", "italic") {
      if brief.lacks_glyphs { text(1pt, white.transparentize(100%), weight: weight, style: style, "\u{10fffd}") }
    }
  }
}))

