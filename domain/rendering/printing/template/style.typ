// The colours and measures that all parts of a page share.

#let accent = rgb("#1f3a5f")
#let muted = luma(95)
#let alarm = rgb("#b3261e")
#let hairline = 0.4pt + luma(205)
#let padding = 5pt // in a table's cell
#let side = 18mm
#let body-width = 210mm - 2 * side

#let caption(words) = text(size: 8pt, fill: muted, tracking: 0.06em, upper(words))

// The height of one line, which is that of the font's capitals. A row whose height is given is laid out once.
#let line-height(size, weight: "regular") = size * if weight == "bold" { 0.645 } else { 0.658 }
