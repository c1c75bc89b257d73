// The table of lines.

#import "fitting.typ": *
#import "style.typ": *

#let table-size = 9.5pt

#let natural-width(column, longest, label-limit) = if column.role == "prose" { 0pt } else {
  let widest = 0pt
  for cell in longest { widest = calc.max(widest, width-of(cell, table-size)) }
  if column.role == "label" { widest = calc.min(widest * 1.1, label-limit) }
  calc.max(widest, width-of(column.heading, table-size, weight: "bold")) + 2 * padding + 0.5pt
}

// Columns are as wide as their longest cells. If that leaves prose too little, labels wrap sooner,
// and then the type shrinks.
#let column-plan(columns, longest) = {
  let room = body-width - 40mm
  let natural = ()
  for label-limit in (35mm, 20mm) {
    natural = for (at, column) in columns.enumerate() {
      (natural-width(column, longest.at(at, default: ()), label-limit),)
    }
    if natural.sum() <= room { break }
  }
  let scale = calc.min(1, room / natural.sum())
  let rest = body-width - natural.sum() * scale
  let widths = for width in natural { (if width == 0pt { rest } else { width * scale },) }
  (
    size: table-size * scale,
    inset: (x: padding * scale, y: padding),
    widths: widths,
    aligns: for column in columns { (if column.role == "figure" { right } else { left },) },
    wrapping: for (at, column) in columns.enumerate() {
      if column.role != "figure" { ((at, widths.at(at) - 2 * padding * scale),) }
    },
  )
}

#let line-headings(columns) = grid.header(..for column in columns {
  (grid.cell(fill: accent, stroke: none, text(fill: white, weight: "bold", column.heading)),)
})

// In a survey, each row marks where it ends.
#let line-table(columns, longest, rows, is-survey) = {
  let (size, inset, widths, aligns, wrapping) = column-plan(columns, longest)
  let heights = (line-height(size, weight: "bold") + 2 * padding,)
  let flat = line-height(size) + 2 * padding
  let cells = for (index, row) in rows.enumerate() {
    let height = flat
    for (at, room) in wrapping {
      let cell = row.at(at)
      if "\n" in cell or not fits(cell, room, size) {
        height = auto
        row.at(at) = fitted(cell, room, size: size)
      }
    }
    heights.push(height)
    if height == flat and not is-survey { row } else {
      // Only a row that might outgrow a page may be split.
      let all = rows.at(index).join()
      let breakable = height == auto and (all.len() > 250 or all.matches("\n").len() > 10)
      for (at, cell) in row.enumerate() {
        let end = if is-survey and (breakable or at == 0) [#metadata(index)<row-end>]
        (grid.cell(breakable: breakable, cell + end),)
      }
    }
  }
  set text(size: size)
  grid(
    columns: widths,
    rows: heights,
    align: aligns,
    inset: inset,
    stroke: (bottom: hairline),
    line-headings(columns),
    ..cells,
  )
}

// The page on which each row ends, and then the one on which the sheet does.
#let last-pages(row-count) = context {
  let pages = (1,) * row-count
  for found in query(<row-end>) {
    pages.at(found.value) = calc.max(pages.at(found.value), found.location().page())
  }
  [#metadata(pages + (here().page(),))<last-pages>]
}
