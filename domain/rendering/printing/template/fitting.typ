// Keeps text within its place. All of this needs a context.

#let width-of(string, size, weight: "regular") = measure(text(size: size, weight: weight, string)).width

// No byte of text is wider than its type's size, and none of these is wider than 0.6 of that.
#let narrow = regex("[a-ln-vx-z0-9 .,:/-]+")
#let fits(string, width, size, weight: "regular") = (
  string.len() * size <= width
    or (0.6 * string.len() + 0.4 * string.replace(narrow, "").len()) * size <= width
    or width-of(string, size, weight: weight) <= width
)

// A run that typst may not break: a word, and any spaces that punctuation ties to it.
#let run = regex("(?:[\\p{Ps}\\p{Pi}\"'] +| +[\\p{Pe}\\p{Pf}!?,.:;/]|[^ \\n])+")

// The string, with a line break in each run that would stick out of the width.
#let fitted(string, width, size: 10pt, weight: "regular") = {
  if fits(string, width, size, weight: weight) { return string }
  string.replace(run, match => {
    if fits(match.text, width, size, weight: weight) { return match.text }
    let used = 0pt
    for cluster in match.text.clusters() {
      let advance = width-of(cluster, size, weight: weight)
      if used + advance > 0.97 * width {
        used = 0pt
        "\n"
      }
      used += advance
      cluster
    }
  })
}

#let fitted-in(size, string, width, weight: "regular", ..style) = {
  text(size: size, weight: weight, ..style, fitted(string, width, size: size, weight: weight))
}
