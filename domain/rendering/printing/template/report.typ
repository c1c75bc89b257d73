// Arranges the sheets of wording/sheets.py on A4. Their strings are only ever shown, never evaluated.
//
// typst remembers what a function gave for its arguments, within one context. So all sheets share a
// context, and a function takes only what it needs. Loops are far cheaper than closures.

#import "foot.typ": foot, footer-height, page-footer
#import "head.typ": facts, masthead, notes, parties
#import "lines.typ": last-pages, line-table
#import "signing.typ": signing
#import "style.typ": alarm, side
#import "summary.typ": payment, summary

#set text(
  font: "Libertinus Serif", // Comes with typst, so pages look alike on every machine.
  size: 10pt,
  number-type: "lining",
  number-width: "tabular",
  ligatures: false,
  overhang: false,
)
#set par(leading: 0.5em)
#show heading: none

#let watermark(mark) = if mark != none {
  rotate(-40deg, text(size: 80pt, weight: "bold", fill: alarm.transparentize(88%), mark))
}

#let logos = json(bytes(sys.inputs.logos)).map(svg => image(bytes(svg), format: "svg", width: 60mm))

#if sys.inputs.specimen != "" { page(sys.inputs.specimen + text(weight: "bold", sys.inputs.specimen)) }

#context for (index, sheet) in json(bytes(sys.inputs.sheets)).enumerate() {
  let end = label("end-" + str(index))
  let foot-parts = (sheet.footer, sheet.title + " " + sheet.number, sheet.mark, sheet.notice)
  page(
    paper: "a4",
    margin: (x: side, top: 18mm, bottom: 16mm + footer-height(..foot-parts)),
    footer: page-footer,
    footer-descent: 5mm,
    foreground: watermark(sheet.mark),
    {
      heading[Sheet] // Its bookmark tells binding.py where the sheet starts.
      counter(page).update(1)
      foot.update((foot-parts, sheet.page_label, sheet.pages_before, sheet.page_count, end))
      if sheet.pages_before == 0 {
        masthead(sheet.title, sheet.number, if sheet.logo != none { logos.at(sheet.logo) }, sheet.mark)
        parties(sheet.parties)
        facts(sheet.facts)
        notes(sheet.notes)
      }
      line-table(sheet.columns, sheet.longest, sheet.rows, "surveyed" in sheet)
      if sheet.closes and sheet.summary != none { summary(sheet.summary) }
      if sheet.closes and sheet.payment != none { payment(sheet.payment) }
      if sheet.closes and sheet.signing != none { signing(sheet.signing) }
      [#metadata(none)#end]
      if "surveyed" in sheet { last-pages(sheet.rows.len()) }
    },
  )
}
