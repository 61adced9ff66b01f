# Classic fantasy: aged paper, blackletter titles, a blue accent, red initials and gilt ornaments.

accent: "#22405f"

fonts:
  body: Alegreya
  heading: Grenze Gotisch
  sans: Alegreya Sans

styles:
  # Text

  page:
    background: "url(builtin:parchment/paper.jpg) / 100% 100%, #f4ead2"
  body:
    font_size: 1.06em
    font_variant_numeric: lining-nums
    color: "#261c13"
    paragraph_spacing: 0.5em
    ink_saving:
      color: black
  code-block:
    background: "#a9843c20"
    radius: 0
  badge:
    font_size: 0.88em
    radius: 0.32em
    corner_shape: bevel
    padding: 0 0.45em
  list:
    list_style_type: ⬥ – ⬩
    padding_left: 1.35em
    site:
      list_style_type: •
  list-marker:
    color: "#9a2d1c"
  rule:
    ornament: builtin:parchment/fleuron.svg 1.15em
    border_top: "0.5pt #a9843c"
    gap: 0.3em
    min_height: 1.4em

  # Headings

  heading:
    line_height: 1.08
  h1:
    font_size: 2.5em
    margin: 2.2pem 0 0.6pem
    padding_bottom: 0.2pem
    border_bottom: "2.1pt double #a9843c"
    compact:
      font_size: 1.6em
  h2:
    font_size: 1.95em
    margin: 1.5pem 0 0.45pem
    padding_bottom: 0.2pem
    border_bottom: "0.6pt #a9843c"
    compact:
      font_size: 1.5em
    site:
      font_size: 1.75em
  h3:
    font_family: body
    font_size: 1.28em
    font_variant: small-caps
    color: "#9a2d1c"
    margin: 1.15pem 0 0.2pem
    compact:
      font_size: 1.22em
  h4:
    font_family: body
    font_size: 1.14em
    font_style: italic
    font_variant: normal
    color: accent
    compact:
      font_size: 1.08em
      font_style: normal
      font_variant: small-caps
  h5:
    font_family: body
    font_variant: small-caps
    text_transform: none
  h6:
    font_family: body
    font_size: 1em
    font_style: italic
    font_variant: normal
    text_transform: none

  # Boxes

  title:
    font_family: body
  blockquote:
    font_style: italic
    border_left: "2.1pt double #a9843c"
    padding: 0.1em 0.9em
  callout:
    font_size: 0.98em
    background: "#fffdf580"
    border: none
    border_top: 2.1pt double accent
    border_bottom: 2.1pt double accent
    radius: 0
    padding: 0.55em 0.8em 0.6em
    margin: 1em 0
  callout-title:
    font_size: 1.1em
    text_align: center
  callout-warning:
    accent_color: "#80500a"
  callout-danger:
    accent_color: "#9a2d1c"
  entry:
    font_size: 0.96em
    background: "#fffdf580"
    border: none
    border_image: builtin:parchment/frame.svg 30% / 1.15em
    radius: 0
    padding: 0.95em 1.05em 1em
    margin: 1em 0
  entry-title:
    font_family: heading
    font_size: 1.6em
    font_variant: normal
    line_height: 1.05
    color: accent
    text_align: center
    padding_bottom: 0.25pem
    border_bottom: "0.5pt #a9843c"
    margin: 0 0 0.45pem
  entry-heading:
    extends: entry-title
  band:
    ink_saving:
      border_bottom: 2.1pt double accent
  band-title:
    font_size: 1.45em
    line_height: 1.02
  box:
    border: "0.6pt #a9843c"
    radius: 0.3em
    corner_shape: bevel
  box-title:
    text_transform: none
    font_size: 0.85em

  # Tables

  table:
    font_size: 0.94em
    line_height: 1.16
    border_bottom: "0.8pt #a9843c"
  table-caption:
    font_size: 1.05em
    color: "#9a2d1c"
    text_align: center
  table-header:
    color: accent
    background: none
    border_top: 0.8pt accent
    border_bottom: 0.5pt accent
  table-row:
    ink_saving:
      border_bottom: "0.3pt #d8c79d"
  table-stripe:
    background: "#a9843c22"
    compact:
      background: "#a9843c1c"
  table-cell:
    border_top: "0.3pt #a9843c80"

  # Images

  caption:
    font_family: body

  # Chapter openings

  chapter:
    drop_cap: 3
    color: accent
    text_align: center
    background: url(builtin:parchment/headpiece.svg) top / min(25em, 100%)
    border: none
    width: auto
    min_height: 0
    padding: 4.3em 0 0
    margin_bottom: 2em
    ink_saving:
      background: url(builtin:parchment/headpiece.svg) top / min(25em, 100%)
  chapter-part:
    font_family: body
    font_size: 1.15em
    letter_spacing: 0.08em
    color: "#9a2d1c"
    margin_bottom: 0.1pem
  chapter-title:
    font_size: clamp(2.6em, 9cqw, 4.2em)
    line_height: 1
    padding_bottom: 0
    border: none
    site:
      letter_spacing: 0
      font_size: clamp(2.2em, 9cqw, 3.2em)
      margin_bottom: 1.6pem
  chapter-rule:
    ornament: "diamond 0.55em #9a2d1c"
    border_top: "0.6pt #a9843c"
    width: 22%
    gap: 0.5em
    margin_top: 0.8em
  drop-cap:
    color: "#9a2d1c"

  # Page margins

  running-head:
    font_family: body
    font_size: min(0.88em, 10pt)
    letter_spacing: 0.07em
    text_align: center
    padding_bottom: 0
    border_bottom: none
    margin_bottom: min(26%, 1.6pem)
  footer:
    font_family: body
    font_size: min(0.8em, 9pt)
    color: "#5f4a2a"
  footer-title:
    font_style: italic
    font_variant: normal
  page-number:
    font_size: 1.25em
    line_height: 1.2
    color: accent
    text_align: center
    background: url(builtin:parchment/folio.svg) / contain
    width: 6.4em
    margin_top: -0.2pem
    ink_saving:
      background: url(builtin:parchment/folio.svg) / contain

  # The cover

  cover:
    color: "#f4ead2"
    background: "url(builtin:parchment/compass.svg) bottom 10vh / min(42vw, 30vh), radial-gradient(color-mix(legible(accent, white), black 5%) 15%, color-mix(legible(accent, white), black 68%))"
    border_image: builtin:parchment/cover-frame.svg 40% / 19vmin
    margin: 5vmin
    padding: 14vh 15vw 44vh
    ink_saving:
      background: url(builtin:parchment/compass.svg) bottom 10vh / min(42vw, 30vh)
    site:
      background: "radial-gradient(color-mix(legible(accent, white), black 5%) 15%, color-mix(legible(accent, white), black 68%))"
      border: 1.4vmin transparent
      border_image: builtin:parchment/cover-frame.svg 40% / 17vmin
      radius: 0
      padding: 9vh 12vw
  cover-panel:
    color: "#f4ead2"
    background: linear-gradient(color-mix(legible(accent, white), black 25%), color-mix(legible(accent, white), black 65%))
    border_top: "4.5pt double #d9b866"
  cover-title:
    font_size: 6.2em
    line_height: 0.98
    color: "#ecd390"
    ink_saving:
      color: accent
    site:
      letter_spacing: 0
  cover-rule:
    ornament: builtin:parchment/gilt-vine.svg 3.6em
    border_top: none
    width: 0
    gap: 0
    margin_top: 1em
    ink_saving:
      ornament: builtin:parchment/headpiece.svg 3.6em
  cover-authors:
    font_family: body
    text_transform: none
    font_variant: small-caps
    letter_spacing: 0.08em
    color: "#ecd390"
    margin_top: 0.9pem
    ink_saving:
      color: accent
  cover-version:
    font_family: body
    font_style: italic
    color: currentcolor

  # A paperback

  back-cover:
    font_size: clamp(11pt, 3vmin, 16pt)
    color: "#f4ead2"
    background: "radial-gradient(color-mix(legible(accent, white), black 5%) 15%, color-mix(legible(accent, white), black 68%))"
    border_image: builtin:parchment/cover-frame.svg 40% / 19vmin
    margin: 5vmin 5vmin max(21vh, 1.95in)
    padding: 12vh 16vw 29vh
  back-cover-panel:
    background: color-mix(legible(accent, white), black 20%)
    border: "3pt double #d9b866"
  back-cover-title:
    font_size: 2.6em
  back-cover-rule:
    ornament: builtin:parchment/gilt-vine.svg 2.4em
    margin_top: 0.5em
    margin_bottom: 0.9em
  spine:
    color: "#f4ead2"
    background: color-mix(legible(accent, white), black 55%)
  title-page-rule:
    ornament: builtin:parchment/headpiece.svg 3.6em

  # Contents and index

  contents-part:
    font_family: body
    letter_spacing: 0.06em
    color: "#9a2d1c"
  contents-chapter:
    font_size: 1.4em
    line_height: 1.15
  contents-section:
    font_family: body
  contents-subsection:
    font_family: body
  index:
    font_family: body
    line_height: 1.2
  index-letter:
    font_size: 1.8em
    color: "#9a2d1c"

  # Cards and handouts

  card:
    background: "url(builtin:parchment/paper.jpg) / cover, #f4ead2"
    border_image: builtin:parchment/frame.svg 30% / 10pt
    margin: 0.1in
    padding: 7pt
  card-back:
    border_image: none
    margin: 0
    padding: 0.14in
  card-panel:
    border: none
    border_image: builtin:parchment/cover-frame.svg 40% / 24vmin
  trading-card-face:
    background: radial-gradient(color-mix(accent, black 5%), color-mix(accent, black 55%))
    border_image: none
  card-plate:
    color: "#261c13"
    background: "#f4ead2"
    border: "0.9pt #c9a650"
    radius: 2.5pt
    corner_shape: bevel
  card-title:
    font_size: 1.5em
    line_height: 1
  card-badge:
    font_family: heading
    font_size: 1.8em
    color: "#9a2d1c"
    corner_shape: round
  card-art:
    border: "0.9pt #c9a650"
    radius: 0
  card-type:
    font_family: body
    color: "#ecd390"
  card-name:
    font_size: 1.8em
  card-header:
    border_bottom: "1.2pt #c9a650"
  token-art:
    border: "1.6vmin #d9b866"
  token-name:
    font_family: body
  token-ring:
    border: "2.4vmin double #d9b866"
  tile-ring:
    border: "1.2vmin double #d9b866"
  stat-card-face:
    border_image: none
  token-face:
    border_image: none
  tile-face:
    border_image: none

  # The site

  site-bar:
    background: color-mix(legible(accent, white), black 30%)
    color: "#f4ead2"
    border_bottom: "1.2pt #c9a650"
  site-title:
    font_size: 1.35em
    color: "#ecd390"
  site-menu:
    background: "#efe2c2"
  site-button:
    radius: 1pt

  # Text to read to the players, and Homebrewery's classes

  read-aloud:
    font_style: italic
    background: "#a9843c22"
    border_left: "2.1pt double #a9843c"
    border_right: "2.1pt double #a9843c"
    padding: 0.6em 0.9em
    margin: 0.9em 0
  descriptive:
    extends: read-aloud
  note:
    extends: callout
  note-heading:
    extends: callout-title
    margin: 0 0 0.2pem
  monster:
    extends: entry
    background: "#a9843c22"
    border_top: "1.6pt #a9843c"
    border_bottom: "0.6pt #a9843c"
    border_image: none
    padding: 0.6em 0.8em
  frame:
    background: "#fffdf580"
    border: none
    border_image: builtin:parchment/frame.svg 30% / 1.15em
    padding: 0.95em 1.05em 1em
    margin: 1em 0
  classtable:
    font_variant_numeric: tabular-nums
  classtable-heading:
    extends: table-caption
    font_size: 1.2em
    margin: 0 0 0.3pem
  spelllist:
    font_family: sans
    font_size: 0.92em
    text_align: left
  quote:
    font_style: italic
    text_justify: none
    margin: 0.9em 1.4em
  attribution:
    font_style: normal
    font_variant: small-caps
    text_align: right
  artist:
    font_family: sans
    font_size: 0.75em
    color: "#5f4a2a"
    text_align: center
  banner:
    font_size: 1.3em
    font_weight: bold
    font_variant: small-caps
    color: "#f4ead2"
    text_align: center
    background: "#9a2d1c"
    padding: 0.2em 0.8em
