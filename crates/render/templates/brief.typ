#set page(
  paper: "a4",
  margin: (x: 23mm, top: 22mm, bottom: 22mm),
  header: context if here().page() > 1 {
    set text(size: 8.5pt, fill: quiet)
    shortened(brief.company, 45) + h(1fr) + brief.kicker
  },
  footer: context {
    set text(size: 8.5pt, fill: quiet)
    [Made with Briefwire #h(1fr) Page #here().page() of #counter(page).final().first()]
  },
)

#first-box

#if brief.caveats != () {
  block(width: 100%, below: 16pt, inset: (x: 10pt, y: 8pt), fill: rgb("fdf4e7"), stroke: (left: 2.5pt + warning), {
    set text(size: 9.5pt)
    for caveat in brief.caveats { par(text(fill: warning, strong("Caveat. ")) + plain(caveat)) }
  })
}

#block(width: 100%, inset: (bottom: 9pt), stroke: (bottom: 1.5pt + accent), {
  let length = brief.company.len()
  let size = if length > 90 { 15pt } else if length > 36 { 20pt } else { 28pt }
  block(below: 10pt, text(size: 8.5pt, fill: accent, weight: "semibold", tracking: 0.04em, upper(brief.kicker)))
  show title: set text(size: size, weight: "semibold")
  show title: set par(leading: 0.4em)
  show title: set block(above: 0pt, below: 11pt)
  title(plain(brief.company))
  if brief.question != none { block(below: 10pt, text(size: 13pt, plain(brief.question))) }
  text(size: 9.5pt, fill: quiet, plain(brief.head))
})

// A report is too long to be read without its contents.
#if brief.question != none or brief.closing != none {
  block(above: 10pt, context {
    set text(size: 9pt, fill: quiet)
    let entry(it) = link(it.location(), box[#it.body #text(fill: accent, str(it.location().page()))])
    query(heading.where(level: 1)).map(entry).join(h(0.5em) + "·" + h(0.5em))
  })
}

#for chapter in brief.body {
  heading(plain(chapter.title))
  for (position, data) in chapter.blocks.enumerate() {
    if chapter.id == "executive_summary" and position == 0 and data.kind == "paragraph" {
      block(width: 100%, fill: tint, inset: (x: 10pt, y: 9pt), shown(data))
    } else { shown(data) }
  }
}

#set text(size: 8.8pt)
#set par(leading: 0.5em, spacing: 0.8em)
#v(10pt)
#heading(brief.appendix.title)
#heading(level: 2, brief.sources_title)
#for source in brief.sources {
  let name = plain(source.title)
  let entry = block(breakable: false, spacing: 0.8em, grid(
    columns: (2.2em, 1fr),
    text(fill: accent, "[" + str(source.number) + "]"),
    {
      if source.link == none { name } else { link(source.link, text(fill: accent, name)) }
      text(fill: quiet, " · " + plain(source.detail))
    },
  ))
  [#entry#anchor(source.number)]
}
#for (position, data) in brief.appendix.blocks.enumerate() {
  let next = brief.appendix.blocks.at(position + 1, default: (kind: none))
  if data.kind == "paragraph" and next.kind == "table" { block(sticky: true, shown(data)) } else { shown(data) }
}

#if brief.closing != none {
  v(10pt)
  set text(size: 10.5pt)
  heading(brief.closing.title)
  brief.closing.blocks.map(shown).join()
}
