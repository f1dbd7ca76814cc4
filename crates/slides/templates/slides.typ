// Strings from the data are only ever shown, never evaluated. Every position is worked out already.
#let deck = json("data.json")
#let metrics = deck.metrics
#let colour(name) = rgb(deck.colours.at(name))

#set document(title: deck.title, author: "Briefwire", date: datetime(..deck.date))
#set page(width: deck.page.width * 1pt, height: deck.page.height * 1pt, margin: 0pt)
#set text(font: deck.fonts, lang: "en", hyphenate: false)

// A word too long for its line may break anywhere.
#let long-word = regex("[!-~\u{a1}-\u{52f}]{19,}")

#let written(data, room) = {
  let size = data.size * 1pt
  // Lines are a fixed distance apart, whatever fonts they hold.
  set text(size: size, top-edge: size * 0.92, bottom-edge: -size * (metrics.line - 0.92))
  set par(leading: 0pt, spacing: 0pt)
  show long-word: word => context {
    if measure(text(word.text.clusters().map(box).join())).width > room - metrics.indent * 1pt {
      word.text.clusters().map(box).join()
    } else { word }
  }
  let shown(run) = text(size: size * run.scale, fill: colour(run.colour), weight: if run.is_bold { "bold" } else { "regular" }, run.text)
  let paragraphs = data.paragraphs.map(paragraph => {
    let words = paragraph.runs.map(shown).join()
    if paragraph.is_bullet {
      grid(columns: (metrics.indent * 1pt, 1fr), text(fill: colour("primary"), "•"), align(top, words))
    } else { block(width: 100%, words) }
  })
  align((if data.is_centred { center } else if data.is_flush_right { right } else { left }) + (if data.is_in_middle { horizon } else { top }), stack(spacing: size * metrics.spacing, ..paragraphs))
}

#let corners(form, w, h) = {
  let tip = metrics.tip * 1pt
  (
    step: ((0pt, 0pt), (w - tip, 0pt), (w, h / 2), (w - tip, h), (0pt, h)),
    up: ((0pt, h), (w / 2, 0pt), (w, h)),
    down: ((0pt, 0pt), (w, 0pt), (w / 2, h)),
    left: ((w, 0pt), (w, h), (0pt, h / 2)),
    right: ((0pt, 0pt), (w, h / 2), (0pt, h)),
    box: ((0pt, 0pt), (w, 0pt), (w, h), (0pt, h)),
  ).at(form)
}

#let drawn(shape) = {
  let (x, y, width, height) = shape.frame
  let at = place.with(top + left, dx: x * 1pt, dy: y * 1pt)
  let (w, h) = (width * 1pt, height * 1pt)
  if type(shape.form) == dictionary {
    at(image(deck.pictures.at(shape.form.picture), width: w, height: h, fit: "cover", alt: "An illustration"))
  } else if shape.fill != none {
    at(pdf.artifact(polygon(fill: colour(shape.fill), ..corners(shape.form, w, h))))
  }
  if shape.text != none {
    let (inset, tip) = (shape.padding * 1pt, if shape.form == "step" { metrics.tip * 0.5pt } else { 0pt })
    at(block(width: w - tip, height: h, inset: inset, written(shape.text, w - tip - 2 * inset)))
  }
}

#for (number, shapes) in deck.slides.enumerate() {
  if number > 0 { pagebreak() }
  shapes.map(drawn).join()
}
