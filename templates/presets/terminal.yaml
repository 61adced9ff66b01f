# Dark science fiction: a phosphor accent, amber labels, bevelled panels and instrument drawings.

accent: "#46e0b4"

fonts:
  body: IBM Plex Sans
  heading: [Chakra Petch, IBM Plex Sans]
  sans: IBM Plex Sans
  code: IBM Plex Mono

styles:
  # Text

  page:
    background: "#0b1116"
    gap: 2.2em
    ink_saving:
      accent_color: legible(accent)
  body:
    font_size: 0.94em
    line_height: 1.42
    color: "#cbd8d8"
    text_align: left
    paragraph_spacing: 0.65em
    ink_saving:
      color: black
    site:
      line_height: 1.6
      hyphens: none
      paragraph_spacing: 0.9em
  strong:
    color: color-mix(currentcolor, contrast-color(background) 35%)
    site:
      color: currentcolor
  code:
    font_size: 0.92em
    color: "#ffb454"
    ink_saving:
      color: currentcolor
  code-block:
    color: accent
    background: color-mix(paper, currentcolor 4%)
    border: 0.5pt color-mix(accent, paper 70%)
    radius: 0
    padding: 0.6pem 0.7pem
  badge:
    font_family: code
    font_size: 0.8em
    text_transform: uppercase
    radius: 0.3em
    corner_shape: bevel
    padding: 0 0.45em
  list:
    list_style_type: ▸ – ·
    padding_left: 1.25em
  list-marker:
    font_family: code
  rule:
    ornament: builtin:terminal/chevrons.svg 0.55em
    border_top: 0.5pt color-mix(accent, paper 55%)
    width: 50%
    gap: 0.4em
    min_height: 1.3em

  # Headings

  heading:
    text_transform: uppercase
    letter_spacing: 0.05em
  h1:
    font_size: 2.1em
    padding_bottom: 0.3pem
    border_bottom: 1.2pt accent
  h2:
    font_size: 1.45em
    color: contrast-color(paper)
    background: linear-gradient(to right, color-mix(accent, paper 76%), paper)
    border_bottom: none
    border_left: 0.3pem accent
    padding: 0.24em 0 0.2em 0.5em
    margin: 2.1pem 0 0.8pem
    compact:
      font_size: 1.25em
      color: accent
      background: none
      border_left: none
      padding: 0
    site:
      font_size: 1.35em
  h3:
    font_size: 1.2em
    margin: 1.5pem 0 0.35pem
    compact:
      font_size: 1.15em
  h4:
    font_family: code
    font_size: 0.98em
    font_variant: normal
    color: "#ffb454"
    margin: 1.3pem 0 0.2pem
    compact:
      font_size: 0.92em
    ink_saving:
      color: "#8a5200"
  h5:
    font_family: code
    font_size: 0.92em
    compact:
      font_size: 0.88em
      font_variant: normal
  h6:
    font_family: code
    font_size: 0.92em
    font_weight: normal
    font_variant: normal
    compact:
      font_size: 0.88em

  # Boxes

  title:
    font_family: code
    font_size: 0.92em
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.08em
    margin_bottom: 0.3pem
  blockquote:
    font_family: code
    font_size: 0.92em
    color: color-mix(accent, currentcolor 45%)
    border_left: 1.5pt dotted accent
    padding: 0.1em 1em
    margin: 1em 0
    ink_saving:
      color: currentcolor
  callout:
    line_height: 1.36
    background: color-mix(accent, paper 92%)
    border: 0.6pt color-mix(accent, paper 45%)
    radius: 0.65em
    corner_shape: bevel
    padding: 0.75em 0.95em 0.8em
    margin: 1.1em 0
  callout-title:
    font_size: 0.92em
  callout-tip:
    accent_color: legible(#9be564)
  callout-warning:
    accent_color: legible(#ffb454)
  callout-danger:
    accent_color: legible(#ff7070)
  callout-example:
    accent_color: legible(#6cb8ff)
  entry:
    font_size: 0.95em
    line_height: 1.32
    background: linear-gradient(color-mix(accent, paper 88%), color-mix(accent, paper 97%))
    border: none
    border_image: builtin:terminal/brackets.svg 33% / 0.9em
    radius: 0
    padding: 0.85em 0.95em 0.9em
    margin: 1.2em 0
  entry-title:
    font_family: heading
    font_size: 1.35em
    line_height: 1.1
    letter_spacing: 0.05em
    color: contrast-color(paper)
    padding_bottom: 0.35pem
    border_bottom: 0.5pt dashed color-mix(accent, paper 40%)
    margin: 0 0 0.5pem
  entry-heading:
    extends: entry-title
  band-title:
    font_size: 1.2em
    text_transform: uppercase
    letter_spacing: 0.03em
  box:
    border: 0.6pt color-mix(accent, paper 35%)
    radius: 0.4em
    corner_shape: bevel
  box-title:
    font_size: 0.75em
    letter_spacing: 0

  # Tables

  table:
    font_size: 0.92em
    line_height: 1.26
    border_bottom: 0.6pt color-mix(accent, paper 40%)
    margin: 1pem 0 1.2pem
  table-caption:
    color: "#ffb454"
    ink_saving:
      color: "#8a5200"
  table-header:
    font_family: heading
    color: accent
    background: color-mix(accent, paper 85%)
    border_top: 0.8pt accent
  table-row:
    border_bottom: 0.3pt color-mix(accent, paper 78%)
  table-stripe:
    background: color-mix(accent, paper 96%)
    compact:
      background: none
  table-cell:
    padding: 0.26em 0.5em

  # Images

  caption:
    font_family: code
    font_size: 0.8em
    font_style: normal
    color: accent

  # Chapter openings

  chapter:
    color: contrast-color(paper)
    background: url(builtin:terminal/scope.svg) right bottom / auto 17vh, url(builtin:terminal/grid.svg) left bottom / 70vmin repeat, linear-gradient(paper, color-mix(accent, paper 87%))
    border_bottom: 1pt accent
    min_height: 18vh
    padding: 0 20% 1.6em 0
    margin_bottom: 2.2em
    ink_saving:
      background: url(builtin:terminal/scope.svg) right bottom / auto 17vh
    site:
      padding: 2em 18% 1.2em 1.2em
      min_height: 17vh
      margin_bottom: 1.8em
  chapter-part:
    font_family: code
    font_size: 0.95em
    font_weight: normal
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.2em
    color: "#ffb454"
    margin_bottom: 0.7pem
    ink_saving:
      color: "#8a5200"
  chapter-title:
    font_size: clamp(2.2em, 8.5cqw, 3.8em)
    text_transform: uppercase
    letter_spacing: 0.05em
    site:
      font_size: clamp(1.5em, 6cqw, 2.3em)
    ink_saving:
      padding_bottom: 0
      border_bottom: none

  # Page margins

  running-head:
    font_family: code
    font_size: min(0.76em, 8pt)
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.16em
    padding_bottom: 0.5em
    border_bottom: 2.5pt dotted color-mix(accent, paper 75%)
    margin_bottom: min(30%, 1.9pem)
  footer:
    font_family: code
    font_size: min(0.76em, 8pt)
    margin_top: min(32%, 2.2pem)
  footer-title:
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.16em
  page-number:
    border: 0.6pt accent
    radius: 0.4em
    corner_shape: bevel
    width: 3em
    padding: 0.35em 0.4em 0.25em
    margin_top: -0.45pem

  # The cover

  cover:
    color: contrast-color(paper)
    text_align: left
    background: url(builtin:terminal/planet.svg) right bottom / min(100vw, 72vh), url(builtin:terminal/grid.svg) / 100vmin repeat, linear-gradient(paper 30%, color-mix(accent, paper 90%))
    border_image: builtin:terminal/brackets.svg 33% / 4vmin
    margin: 5vmin
    padding: 8vh 11vw 52vh
    ink_saving:
      background: url(builtin:terminal/planet.svg) right bottom / min(100vw, 72vh)
    site:
      background: url(builtin:terminal/planet.svg) right bottom / min(56vw, 60%), url(builtin:terminal/grid.svg) / 100vmin repeat, linear-gradient(paper 30%, color-mix(accent, paper 90%))
      radius: 0
      padding: 7vh 6vw 22vh
  cover-panel:
    color: contrast-color(paper)
    text_align: left
    background: url(builtin:terminal/grid.svg) left top / 100vmin repeat, linear-gradient(color-mix(accent, paper 87%), paper)
    border_top: 1.5pt accent
  cover-title:
    font_size: 5.2em
    text_transform: uppercase
    letter_spacing: 0.04em
    line_height: 1
  cover-subtitle:
    font_family: code
    font_size: 1.3em
    font_style: normal
    text_transform: uppercase
    letter_spacing: 0.14em
    color: accent
  cover-rule:
    ornament: builtin:terminal/chevrons.svg 0.9em
    border_top: none
    width: 0
    gap: 0
  cover-authors:
    font_family: code
    font_size: max(1.05em, 9pt)
    font_weight: normal
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.14em
    color: currentcolor
  cover-version:
    font_family: code
    color: "#ffb454"
    margin_top: 0.4pem
    ink_saving:
      color: "#8a5200"

  # A paperback

  back-cover:
    font_size: clamp(9.5pt, 2.6vmin, 14pt)
    color: contrast-color(paper)
    background: url(builtin:terminal/grid.svg) / 100vmin repeat, linear-gradient(paper 30%, color-mix(accent, paper 90%))
    border_image: builtin:terminal/brackets.svg 33% / 4vmin
    margin: 5vmin 5vmin max(21vh, 1.95in)
    padding: 8vh 12vw 28vh
  back-cover-panel:
    background: paper
    border: 1pt accent
    radius: 8pt
    corner_shape: bevel
  back-cover-title:
    font_size: 2.1em
    text_align: left
  back-cover-rule:
    text_align: left
  back-cover-text:
    accent_color: accent
  back-cover-subtitle:
    extends: cover-subtitle
    font_size: 1em
    text_align: left
  spine:
    color: contrast-color(paper)
    background: linear-gradient(paper 30%, color-mix(accent, paper 90%))
  spine-authors:
    color: accent
  title-page:
    text_align: left
    padding: 0 0 26vh

  # Contents and index

  contents-part:
    font_family: code
    font_size: 0.9em
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.16em
    color: "#ffb454"
    ink_saving:
      color: "#8a5200"
  contents-chapter:
    font_size: 1.15em
    text_transform: uppercase
    letter_spacing: 0.05em
    margin_top: 1.1pem
  index-letter:
    border_bottom: 0.5pt color-mix(accent, paper 55%)
    margin_bottom: 0.3pem

  # Cards and handouts. A handout is written on, so it stays white.

  card:
    color: "#cbd8d8"
    background: "url(builtin:terminal/grid.svg) / 90mm repeat, #0b1116"
    border: 0.8pt accent
    radius: 6pt
    corner_shape: bevel
    margin: 0.1in
    padding: 5pt
    ink_saving:
      accent_color: legible(accent)
      color: currentcolor
  card-panel:
    border: none
    border_image: builtin:terminal/brackets.svg 33% / 12pt
  handout:
    accent_color: legible(accent)
  card-palette-1:
    accent_color: "#ff7070"
  card-palette-2:
    accent_color: "#6cb8ff"
  card-palette-3:
    accent_color: "#9be564"
  card-palette-4:
    accent_color: "#ffb454"
  card-palette-5:
    accent_color: "#c49bff"
  card-palette-6:
    accent_color: "#46e0b4"
  card-palette-7:
    accent_color: "#ff8ad0"
  card-palette-8:
    accent_color: "#aebcc6"
  trading-card-face:
    background: "url(builtin:terminal/grid.svg) / 90mm repeat, linear-gradient(color-mix(#0b1116, accent 24%), #0b1116)"
  card-plate:
    color: "#dce7e7"
    background: "color-mix(#0b1116, accent 7%)"
    border: 0.7pt accent
    radius: 3.5pt
    corner_shape: bevel
  card-title:
    font_size: 1.1em
    text_transform: uppercase
    letter_spacing: 0.04em
  card-badge:
    font_family: heading
    color: contrast-color(background)
    background: accent
    radius: 5pt
  card-art:
    color: accent
    background: "color-mix(#0b1116, accent 14%)"
    border: 0.7pt accent
    radius: 0
  card-type:
    font_family: code
    font_size: 0.75em
    font_variant: normal
    text_transform: uppercase
    color: accent
  card-stat:
    font_family: heading
  card-label:
    font_family: code
    font_size: 6pt
    letter_spacing: 0
    color: accent
  card-name:
    font_size: 1.3em
    text_transform: uppercase
    letter_spacing: 0.03em
  token-face:
    color: color-mix(accent, white 40%)
    background: "#0b1116"
  token-art:
    border: 1.6vmin accent
  token-plate:
    color: color-mix(accent, white 40%)
    background: "#0b1116"
    border: 0.7pt accent
    radius: 3vmin
    corner_shape: bevel
  token-ring:
    border: 2vmin color-mix(accent, white 20%)
  tile-face:
    color: accent
    background: "#0b1116"
  tile-ring:
    background: "color-mix(#0b1116, accent 12%)"
    border: 0.8vmin accent

  # The site

  site-bar:
    color: accent
    background: "#060a0d"
    border_bottom: 0.5pt color-mix(accent, paper 45%)
  site-title:
    text_transform: uppercase
    letter_spacing: 0.12em
  site-menu:
    background: "#080d11"
  site-button:
    radius: 4pt
    corner_shape: bevel

  # Text to read to the players, and stat blocks in prose

  read-aloud:
    extends: blockquote
  monster:
    extends: entry
