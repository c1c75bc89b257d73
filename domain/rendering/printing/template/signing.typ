// Room to sign for a delivery.

#import "style.typ": *

#let blank(label, height) = stack(
  spacing: 1.5mm,
  v(height),
  line(length: 100%, stroke: 0.5pt + muted),
  text(size: 8.5pt, fill: muted, label),
)

#let signing((heading, blanks, remarks)) = block(
  width: 100%,
  above: 9mm,
  inset: 4mm,
  stroke: hairline,
  breakable: false,
  {
    block(below: 0mm, caption(heading))
    grid(
      columns: (3fr, 2fr, 3fr),
      column-gutter: 8mm,
      grid.cell(colspan: 3, blank(remarks, 10mm)),
      ..for label in blanks { (blank(label, 13mm),) },
    )
  },
)
