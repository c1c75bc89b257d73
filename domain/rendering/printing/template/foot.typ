// The foot of every page.

#import "fitting.typ": *
#import "style.typ": *

#let footer-size = 8.5pt
#let name-width = body-width - 55mm

#let footer(words, name, mark, notice, page-number) = {
  set text(size: footer-size, fill: muted)
  if words != "" {
    let words = fitted(words, body-width, size: footer-size)
    block(width: 100%, below: 2.5mm, inset: (top: 2mm), stroke: (top: hairline), words)
  }
  grid(
    columns: (name-width, 1fr),
    align: (left, right),
    fitted(name, name-width, size: footer-size),
    if mark != none { text(fill: alarm, weight: "bold", mark) + " · " } + page-number,
  )
  if notice != none { block(above: 2mm, notice) }
}

#let measured(..parts) = measure(footer(..parts, none), width: body-width).height

// Any name of one line is as high as another, so most sheets share one measurement.
#let footer-height(words, name, mark, notice) = {
  let is-one-line = "\n" not in name and fits(name, name-width, footer-size)
  measured(words, if is-one-line { "X" } else { name }, mark, notice)
}

// Every page has the same footer, which looks up what to say. Pages that are styled alike share the
// layout of all that they have in common.
#let foot = state("foot")
#let page-footer = context if foot.get() != none {
  let (parts, wording, pages-before, page-count, end) = foot.get()
  let number = pages-before + counter(page).get().first()
  let count = if page-count == none { counter(page).at(end).first() } else { page-count }
  footer(..parts, wording.replace("{page}", str(number)).replace("{count}", str(count)))
}
