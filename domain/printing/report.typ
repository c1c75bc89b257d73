// Arranges the sheets of sheets.py on A4. Their strings are only ever shown, never evaluated.

#let accent = rgb("#1f3a5f")
#let muted = luma(95)
#let alarm = rgb("#b3261e")
#let hairline = 0.4pt + luma(205)
#let side = 18mm
#let body-width = 210mm - 2 * side

#set text(
  font: "Libertinus Serif", // Comes with typst, so pages look alike on every machine.
  size: 10pt,
  number-type: "lining",
  number-width: "tabular",
  ligatures: false,
  overhang: false,
)
#set par(leading: 0.5em)

// A run that typst may not break: a word, and any spaces that punctuation ties to it.
#let ties = "[\\p{Ps}\\p{Pi}\"'] +| +[\\p{Pe}\\p{Pf}!?,.:;/]"
#let run = regex("(?:" + ties + "|[^ \\n])+")
#let tie = regex(ties)
#let space = regex("[ \\n]")

// No byte of text is wider than its type's size, and none of these is wider than 0.6 of that.
#let narrow = regex("[a-ln-vx-z0-9 .,:/-]")
#let surely-fits(string, width, size) = (
  string.len() * size <= width
    or (0.6 * string.len() + 0.4 * string.replace(narrow, "").len()) * size <= width
)

// Shows a string, breaking each run that would stick out of the width. It needs a context.
#let fitted-here(string, width) = {
  let broken(match) = {
    if surely-fits(match.text, width, text.size) or measure(match.text).width <= width { return match.text }
    let used = 0pt
    for cluster in match.text.clusters() {
      let advance = measure(cluster).width
      if used + advance > 0.97 * width {
        used = 0pt
        "\n"
      }
      used += advance
      cluster
    }
  }
  if surely-fits(string, width, text.size) { string } else { string.replace(run, broken) }
}

// The same anywhere. A context is slow, so words that are short for their type go without one.
#let fitted(string, width, size: 10pt) = {
  let fits(string) = surely-fits(string, width, size)
  let is-plain = fits(string) or (not string.contains(tie) and string.split(space).all(fits))
  if is-plain { string } else { context fitted-here(string, width) }
}

#let fitted-in(size, string, width, ..style) = text(size: size, ..style, fitted(string, width, size: size))

#let caption(words) = text(size: 8pt, fill: muted, tracking: 0.06em, upper(words))

#let logos = json(bytes(sys.inputs.logos)).map(svg => image(bytes(svg), format: "svg", width: 60mm))

#let masthead(sheet) = {
  let title = fitted-in(24pt, sheet.title, 106mm, weight: "bold", fill: accent)
  let number = fitted-in(15pt, sheet.number, 60mm)
  grid(
    columns: (106mm, 60mm),
    column-gutter: 8mm,
    align: (left + bottom, right + bottom),
    ..if sheet.logo == none { (title, number) } else {
      (stack(spacing: 4mm, title, number), logos.at(sheet.logo))
    },
  )
  block(above: 3.5mm, below: 7mm, line(length: 100%, stroke: 1.2pt + accent))
  if sheet.mark != none {
    block(width: 100%, inset: 3mm, below: 7mm, stroke: 1pt + alarm, {
      align(center, text(size: 14pt, weight: "bold", fill: alarm, sheet.mark))
    })
  }
}

#let party-width = (body-width - 8mm) / 2

#let party(party) = if party.name != "" or party.details != "" {
  block(below: 2.5mm, caption(party.role))
  block(below: 2mm, fitted-in(11.5pt, party.name, party-width, weight: "bold"))
  fitted(party.details, party-width)
}

#let facts(pairs) = block(width: 100%, above: 7mm, below: 7mm, inset: 4mm, fill: rgb("#f1f4f8"), grid(
  columns: (1fr,) * 4,
  gutter: 4mm,
  ..pairs.map(((label, value)) => block(below: 2mm, caption(label)) + fitted(value, (body-width - 20mm) / 4)),
))

#let notes(pairs) = for (label, words) in pairs {
  block(below: 2mm, sticky: true, caption(label))
  block(below: 6mm, fitted(words, body-width))
}

// Columns are as wide as their longest cells. If that leaves prose too little, labels wrap sooner,
// and then the type shrinks.
#let column-plan(sheet, padding) = {
  let widths(label-limit) = sheet.columns.enumerate().map(((index, column)) => {
    if column.role == "prose" { return 0pt }
    let widest = calc.max(0pt, ..sheet.longest.at(index, default: ()).map(cell => measure(cell).width))
    if column.role == "label" { widest = calc.min(widest * 1.1, label-limit) }
    calc.max(widest, measure(strong(column.heading)).width) + 2 * padding + 0.5pt
  })
  let room = body-width - 40mm
  let natural = widths(35mm)
  if natural.sum() > room { natural = widths(20mm) }
  let scale = calc.min(1, room / natural.sum())
  let rest = body-width - natural.sum() * scale
  (scale: scale, widths: natural.map(width => if width == 0pt { rest } else { width * scale }))
}

#let line-table(sheet) = context {
  let padding = 5pt
  let (scale, widths) = column-plan(sheet, padding)
  let row(index, cells) = {
    // Only a row that might outgrow a page may be split.
    let all = cells.join()
    let breakable = all.len() > 250 or all.matches("\n").len() > 10
    cells.enumerate().map(((at, cell)) => table.cell(breakable: breakable, {
      let room = widths.at(at) - 2 * padding * scale
      if sheet.columns.at(at).role == "figure" { cell } else { fitted-here(cell, room) }
      if "surveyed" in sheet and (breakable or at == 0) [#metadata(index)<row-end>]
    }))
  }
  set text(size: text.size * scale)
  context table(
    columns: widths,
    align: sheet.columns.map(column => if column.role == "figure" { right } else { left }),
    inset: (x: padding * scale, y: 5pt),
    stroke: (_, y) => (bottom: if y > 0 { hairline }),
    fill: (_, y) => if y == 0 { accent },
    table.header(..sheet.columns.map(column => text(fill: white, strong(column.heading)))),
    ..sheet.rows.enumerate().map(((index, cells)) => row(index, cells)).flatten(),
  )
}

#let summary((headings, taxes, totals, remarks)) = context {
  set table(align: (x, _) => if x == 0 { left } else { right }, stroke: (bottom: hairline, rest: none))
  let rates = table(
    columns: 3,
    inset: (x, _) => (left: if x == 0 { 5pt } else { 14pt }, right: 5pt, y: 5pt),
    table.header(..headings.map(caption)),
    ..taxes.map(((name, ..figures)) => (fitted(name, 90mm), figures)).flatten(),
  )
  let sums = table(
    columns: 2,
    inset: (x, _) => (left: if x == 0 { 5pt } else { 30pt }, right: 5pt, y: 6pt),
    ..totals.slice(0, -1).flatten(),
    ..totals.last().map(cell => table.cell(fill: accent, text(size: 12pt, fill: white, strong(cell)))),
  )
  // Measuring lays both tables out again, and is needless where all their cells are short.
  let is-short = taxes.flatten().all(cell => cell.len() <= 12) and totals.all(row => row.last().len() <= 12)
  let side-by-side = is-short or measure(rates).width + measure(sums).width + 8mm <= body-width
  block(width: 100%, above: 7mm, breakable: taxes.len() > 20 or not side-by-side, if side-by-side {
    grid(columns: (1fr, auto), rates, sums)
  } else {
    align(right, rates + block(breakable: false, sums))
  })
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
        ..details.map(((label, value)) => (text(fill: muted, label), fitted(value, 95mm))).flatten(),
      )
      if code != none { block(above: 3mm, text(size: 8.5pt, fill: muted, hint)) }
    },
    if code != none { image(bytes(code), format: "svg", width: 27mm) },
  ),
)

#let footer(sheet, page-number) = {
  set text(size: 8.5pt, fill: muted)
  if sheet.footer != "" {
    let words = fitted(sheet.footer, body-width)
    block(width: 100%, below: 2.5mm, inset: (top: 2mm), stroke: (top: hairline), words)
  }
  grid(
    columns: (1fr, 55mm),
    align: (left, right),
    fitted(sheet.title + " " + sheet.number, body-width - 55mm),
    if sheet.mark != none { text(fill: alarm, strong(sheet.mark)) + " · " } + page-number,
  )
  if sheet.notice != none { block(above: 2mm, sheet.notice) }
}

#let page-number(sheet, end) = context {
  let number = sheet.pages_before + counter(page).get().first()
  let count = if sheet.page_count == none { counter(page).at(end).first() } else { sheet.page_count }
  sheet.page_label.replace("{page}", str(number)).replace("{count}", str(count))
}

#let watermark(mark) = if mark != none {
  rotate(-40deg, text(size: 80pt, weight: "bold", fill: alarm.transparentize(88%), mark))
}

#let sheets = json(bytes(sys.inputs.sheets))
#set document(title: sheets.first().title + " " + sheets.first().number) if sheets.len() == 1
#set text(lang: sheets.first().language)

#for (index, sheet) in sheets.enumerate() {
  let end = label("end-" + str(index))
  context page(
    paper: "a4",
    margin: (x: side, top: 18mm, bottom: 16mm + measure(footer(sheet, none), width: body-width).height),
    footer: footer(sheet, page-number(sheet, end)),
    footer-descent: 5mm,
    foreground: watermark(sheet.mark),
    {
      counter(page).update(1)
      if sheet.pages_before == 0 {
        masthead(sheet)
        grid(columns: (1fr, 1fr), column-gutter: 8mm, ..sheet.parties.map(party))
        facts(sheet.facts)
        notes(sheet.notes)
      }
      text(size: 9.5pt, line-table(sheet))
      if sheet.closes and sheet.summary != none { summary(sheet.summary) }
      if sheet.closes and sheet.payment != none { payment(sheet.payment) }
      [#metadata(none)#end]
      if "surveyed" in sheet {
        context {
          let pages = (1,) * sheet.rows.len()
          for found in query(<row-end>) {
            pages.at(found.value) = calc.max(pages.at(found.value), found.location().page())
          }
          [#metadata(pages + (here().page(),))<last-pages>]
        }
      }
    },
  )
}
