#set page(paper: "a4", margin: (x: 18mm, y: 16mm))
#first-box

#let card(size) = {
  set text(size: size)
  set par(leading: 0.5em, spacing: 0.7em)
  set list(spacing: 0.6em)
  set enum(spacing: 0.6em)
  block(width: 100%, below: 1em, inset: (bottom: 0.7em), stroke: (bottom: 1.5pt + accent), {
    block(below: 0.9em, text(size: 0.85em, fill: accent, weight: "semibold", tracking: 0.04em, "BATTLECARD"))
    block(below: 0.9em, text(size: if brief.company.len() > 36 { 1.4em } else { 2.3em }, weight: "semibold", plain(brief.company)))
    text(size: 0.9em, fill: quiet, plain(brief.head))
  })
  for (position, data) in brief.blocks.enumerate() {
    if data.kind == "heading" {
      block(above: 1.2em, below: 0.7em, text(fill: accent, weight: "semibold", size: 1.1em, data.text))
    } else if position == 0 {
      block(width: 100%, fill: tint, inset: 0.8em, shown(data))
    } else { shown(data) }
  }
  block(above: 1.4em, width: 100%, inset: (top: 0.7em), stroke: (top: 0.5pt + rule), {
    set text(size: 0.78em, fill: quiet)
    for source in brief.sources {
      [#text(fill: accent, "[" + str(source.number) + "]")#anchor(source.number) ]
      plain(shortened(source.title, 70)) + " · " + plain(shortened(source.detail, 60)) + h(0.8em)
    }
  })
}

// The largest type that keeps it on one page.
#layout(page => {
  let fits(size) = measure(card(size), width: page.width).height <= page.height
  card(((10.5pt, 10pt, 9.5pt, 9pt, 8.5pt, 8pt, 7pt).find(fits), 6pt).find(size => size != none))
})
