// What stands above the lines.

#import "fitting.typ": *
#import "style.typ": *

#let masthead(title, number, logo, mark) = {
  let title = fitted-in(24pt, title, 106mm, weight: "bold", fill: accent)
  let number = fitted-in(15pt, number, 60mm)
  grid(
    columns: (106mm, 60mm),
    column-gutter: 8mm,
    align: (left + bottom, right + bottom),
    ..if logo == none { (title, number) } else { (stack(spacing: 4mm, title, number), logo) },
  )
  block(above: 3.5mm, below: 7mm, line(length: 100%, stroke: 1.2pt + accent))
  if mark != none {
    block(width: 100%, inset: 3mm, below: 7mm, stroke: 1pt + alarm, {
      align(center, text(size: 14pt, weight: "bold", fill: alarm, mark))
    })
  }
}

#let party(party, width) = if party.name != "" or party.details != "" {
  block(below: 2.5mm, caption(party.role))
  block(below: 2mm, fitted-in(11.5pt, party.name, width, weight: "bold"))
  fitted(party.details, width)
}

#let parties(all) = {
  let (count, gap) = (all.len(), 8mm)
  let width = (body-width - gap * (count - 1)) / count
  grid(columns: (1fr,) * count, column-gutter: gap, ..for each in all { (party(each, width),) })
}

#let fact((label, value)) = block(below: 2mm, caption(label)) + fitted(value, (body-width - 20mm) / 4)

#let facts(pairs) = block(width: 100%, above: 7mm, below: 7mm, inset: 4mm, fill: rgb("#f1f4f8"), {
  grid(columns: (1fr,) * 4, gutter: 4mm, ..pairs.map(fact))
})

#let notes(pairs) = for (label, words) in pairs {
  block(below: 2mm, sticky: true, caption(label))
  block(below: 6mm, fitted(words, body-width))
}
