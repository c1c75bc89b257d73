// What stands below the lines: taxes, totals and how to pay.

#import "fitting.typ": *
#import "style.typ": *

#let caption-width(words) = measure(caption(words)).width

#let tax-table(headings, taxes) = {
  let gap = 14pt
  let widths = headings.map(caption-width)
  for row in taxes {
    for (at, cell) in row.enumerate() { widths.at(at) = calc.max(widths.at(at), width-of(cell, 10pt)) }
  }
  let figures = (widths.at(1) + gap + padding, widths.at(2) + gap + padding)
  let room = body-width - figures.sum() - 2 * padding
  let is-flat = widths.first() <= room
  let columns = (calc.min(widths.first(), room) + 2 * padding, ..figures)
  let shown = grid(
    columns: columns,
    rows: (line-height(8pt) + 2 * padding, if is-flat { line-height(10pt) + 2 * padding } else { auto }),
    align: (left, right, right),
    stroke: (bottom: hairline),
    inset: padding,
    grid.header(..headings.map(caption)),
    ..for (name, ..figures) in taxes { (fitted(name, room), ..figures) },
  )
  (columns.sum(), shown)
}

#let totals-table(totals) = {
  let (gap, leeway, large) = (30pt, 6pt, (size: 12pt, weight: "bold"))
  let (..parts, sum) = totals
  let widths = for cell in sum { (width-of(cell, large.size, weight: large.weight),) }
  for row in parts {
    for (at, cell) in row.enumerate() { widths.at(at) = calc.max(widths.at(at), width-of(cell, 10pt)) }
  }
  let columns = (widths.first() + 2 * padding, widths.last() + gap + padding)
  let heights = (line-height(10pt),) * parts.len() + (line-height(large.size, weight: large.weight),)
  let shown = grid(
    columns: columns,
    rows: heights.map(height => height + 2 * leeway),
    align: (left, right),
    stroke: (bottom: hairline),
    inset: (x: padding, y: leeway),
    ..parts.flatten(),
    ..for cell in sum { (grid.cell(fill: accent, text(fill: white, ..large, cell)),) },
  )
  (columns.sum(), shown)
}

#let summary((headings, taxes, totals, remarks)) = {
  let (rates-width, rates) = if taxes == () { (0pt, []) } else { tax-table(headings, taxes) }
  let (sums-width, sums) = totals-table(totals)
  let together = block.with(width: 100%, above: 7mm)
  if rates-width + sums-width + 8mm > body-width {
    together(align(right, rates + block(breakable: false, sums)))
  } else if taxes.len() > 20 {
    together(grid(columns: (1fr, auto), rates, sums)) // It may run over to the next page.
  } else {
    together(breakable: false, stack(dir: ltr, rates, 1fr, sums))
  }
  if remarks != "" { block(above: 5mm, fitted(remarks, body-width)) }
}

#let payment((heading, details, code, hint)) = block(
  width: 100%,
  above: 6mm,
  inset: 4mm,
  stroke: hairline,
  breakable: false,
  grid(
    columns: (1fr, auto),
    column-gutter: 5mm,
    {
      block(below: 3mm, caption(heading))
      grid(
        columns: (34mm, 1fr),
        row-gutter: 2.2mm,
        ..for (label, value) in details { (text(fill: muted, label), fitted(value, 95mm)) },
      )
      if code != none { block(above: 3mm, text(size: 8.5pt, fill: muted, hint)) }
    },
    if code != none { image(bytes(code), format: "svg", width: 27mm) },
  ),
)
