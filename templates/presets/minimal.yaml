# A zine in one ink: condensed capitals, heavy rules and halftone dots. An `accent` acts as a spot colour.

accent: black
tint: "#efefef"

fonts:
  body: Libre Franklin
  heading: [Anton, Libre Franklin]
  sans: Libre Franklin

styles:
  # Text

  page:
    gap: 2.2em
    site:
      background: white
  body:
    font_size: 0.93em
    line_height: 1.42
    text_align: left
    paragraph_spacing: 0.7em
    site:
      line_height: 1.58
      hyphens: none
      paragraph_spacing: 0.9em
  link:
    text_decoration: underline
  code:
    font_size: 0.95em
  code-block:
    font_size: 0.9em
    background: none
    border: 0.7pt dashed
    radius: 0
    padding: 0.6pem 0.7pem
  badge:
    font_size: 0.78em
    text_transform: uppercase
    letter_spacing: 0.04em
    radius: 0
  list:
    list_style_type: ▪ – ▫
    padding_left: 1.25em
  rule:
    ornament: builtin:minimal/crosses.svg 0.9em
    border_top: none
    min_height: 1.5em
    compact:
      border_top: 0.8pt accent

  # Headings

  heading:
    font_weight: normal
    text_transform: uppercase
    letter_spacing: 0.015em
  h1:
    font_size: 2.9em
    line_height: 1.08
    padding_bottom: 0.25pem
    border_bottom: 0.4pem accent
    compact:
      font_size: 1.6em
  h2:
    font_size: 1.75em
    color: contrast-color(background)
    background: accent
    border_bottom: none
    width: fit-content
    padding: 0.2em 0.35em 0.08em
    margin: 2.1pem 0 0.8pem
    compact:
      font_size: 1.45em
      color: accent
      background: none
      border: none
      width: auto
      padding: 0
    ink_saving:
      color: accent
      border: 1.6pt accent
  h3:
    font_size: 1.42em
    margin: 1.5pem 0 0.3pem
    compact:
      font_size: 1.32em
  h4:
    font_size: 0.96em
    font_weight: bold
    font_variant: normal
    letter_spacing: 0.06em
    margin: 1.3pem 0 0.2pem
    compact:
      font_size: 0.92em
  h5:
    font_size: 1em
    font_weight: bold
    text_transform: none
    letter_spacing: 0
    compact:
      font_variant: normal
  h6:
    font_size: 1em
    font_style: italic
    font_variant: normal
    text_transform: none
    letter_spacing: 0

  # Boxes

  title:
    font_size: 0.92em
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.06em
    margin_bottom: 0.25pem
  blockquote:
    font_style: italic
    border_left: 0.45em accent
    padding: 0.1em 0.9em
    margin: 1em 0
  callout:
    accent_color: accent
    line_height: 1.36
    background: paper
    border: 1.4pt accent
    box_shadow: 3.5pt 3.5pt accent
    radius: 0
    padding: 0.75em 0.9em
    margin: 1.2em 3.5pt 1.6em 0
    ink_saving:
      box_shadow: none
      margin: 1.2em 0
  callout-title:
    font_family: heading
    font_size: 1.3em
    font_weight: normal
    line_height: 1.15
    letter_spacing: 0.02em
  callout-tip:
    accent_color: accent
  callout-example:
    accent_color: accent
    border: 0.9pt dashed accent
    box_shadow: none
    margin: 1.2em 0
  callout-warning:
    accent_color: accent
    background: url(builtin:minimal/hatch.svg) top left / auto 0.8em repeat-x, paper
    padding_top: 1.5em
    ink_saving:
      background: url(builtin:minimal/hatch.svg) top left / auto 0.8em repeat-x
  callout-danger:
    extends: callout-warning
    accent_color: accent
  entry:
    font_size: 0.94em
    line_height: 1.32
    background: none
    border: none
    border_top: 0.5em accent
    border_bottom: 1pt accent
    radius: 0
    padding: 0.55em 0 0.7em
    margin: 1.4em 0
    ink_saving:
      border_top: 0.25em accent
  entry-title:
    font_family: heading
    font_size: 1.8em
    font_weight: normal
    line_height: 1.1
    letter_spacing: 0.015em
    margin: 0 0 0.25pem
  entry-heading:
    extends: entry-title
  band:
    padding: 0.45em 0.5em 0.15em
  band-title:
    font_size: 1.35em
    font_weight: normal
    text_transform: uppercase
    letter_spacing: 0.02em
  box:
    border: 1pt accent
    radius: 0
  box-title:
    font_size: 0.72em
    letter_spacing: 0.03em

  # Tables

  table:
    font_size: 0.92em
    line_height: 1.26
    border_bottom: 1.6pt accent
    margin: 1pem 0 1.2pem
  table-header:
    color: accent
    background: none
    border_top: 1.6pt accent
    border_bottom: 0.8pt accent
  table-row:
    border_bottom: 0.5pt dotted color-mix(currentcolor, paper 30%)
  table-first-row:
    border_top: 1.6pt accent
  table-stripe:
    background: none
    compact:
      background: none
  table-cell:
    padding: 0.28em 0.45em

  # Images

  caption:
    font_size: 0.8em
    font_weight: bold
    font_style: normal

  # Chapter openings

  chapter:
    color: accent
    background: url(builtin:minimal/halftone-top.svg) top left / auto 7.5vmin repeat-x
    border: none
    min_height: 0
    padding: 1.5em 0 0
    margin_bottom: 1.8em
    site:
      padding: 5em 0 0
  chapter-part:
    font_size: 1em
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.14em
    color: currentcolor
    margin_bottom: 0.9pem
  chapter-title:
    font_size: clamp(3em, 12cqw, 6em)
    font_weight: normal
    text_transform: uppercase
    line_height: 1.04
    padding_bottom: 0.2pem
    border_bottom: 0.65pem accent
    ink_saving:
      border_bottom: 0.25pem accent
    site:
      font_size: clamp(2.2em, 12cqw, 4.6em)
      letter_spacing: 0
      padding_bottom: 0.5pem
  drop-cap:
    font_weight: normal

  # Page margins

  running-head:
    font_size: min(0.74em, 8pt)
    font_weight: bold
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.14em
    padding_bottom: 0.45em
    border_bottom: 1pt
    margin_bottom: min(24%, 1.6pem)
  footer:
    font_size: min(0.74em, 8pt)
    color: currentcolor
    margin_top: min(32%, 2.2pem)
  footer-title:
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.14em
  page-number:
    font_family: heading
    font_size: 1.7em
    font_weight: normal
    color: contrast-color(background)
    background: accent
    width: 1.7em
    padding: 0.3em 0.3em 0.15em
    margin_top: -0.65pem
    gap: 0.6em
    ink_saving:
      color: accent
      border: 1pt accent

  # The cover

  cover:
    color: currentcolor
    text_align: left
    background: url(builtin:minimal/halftone.svg) bottom left / auto 42vh repeat-x, white
    padding: 6vh 8vw 44vh
    ink_saving:
      background: none
      border: 3pt accent
      margin: 4.5vmin
      padding: 8vh 10vw 30vh
    site:
      background: url(builtin:minimal/halftone.svg) bottom left / auto 22vh repeat-x, white
      border: 2pt accent
      radius: 0
      padding: 5vh 6vw 23vh
  cover-panel:
    color: currentcolor
    text_align: left
    background: white
    border_top: 1.4vh accent
    padding: 4.5vh 8vw 5.5vh
  cover-title:
    font_size: 11em
    font_weight: normal
    text_transform: uppercase
    line_height: 1.02
    color: accent
    site:
      letter_spacing: 0
  cover-subtitle:
    font_size: 1.5em
    font_weight: bold
    font_style: normal
    color: contrast-color(background)
    background: accent
    width: fit-content
    padding: 0.25em 0.5em
    margin_top: 0.4pem
    ink_saving:
      color: currentcolor
      padding: 0
  cover-rule:
    ornament: none
    border_top: none
  cover-authors:
    font_size: max(1.15em, 9pt)
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.14em
    color: currentcolor
  cover-version:
    color: currentcolor
    margin_top: 0.3pem

  # A paperback

  back-cover:
    font_size: clamp(10pt, 2.55vmin, 14pt)
    color: currentcolor
    background: url(builtin:minimal/halftone.svg) bottom left / auto 42vh repeat-x, white
    padding: 6vh 12vw 43vh 9vw
  back-cover-panel:
    background: white
    border_top: 1.4vh accent
  back-cover-title:
    font_size: 3em
    text_align: left
  back-cover-text:
    accent_color: accent
  back-cover-rule:
    text_align: left
    border_top: 0.4em accent
    width: auto
    margin_top: 0.2em
    margin_bottom: 1.1em
  back-cover-subtitle:
    font_weight: bold
    font_style: normal
    text_align: left
  spine:
    color: contrast-color(background)
    background: accent
  spine-title:
    color: currentcolor
    letter_spacing: 0.04em
  title-page:
    font_size: 1.4vmin
    text_align: left
    padding: 0 0 30vh

  # Contents and index

  contents-part:
    font_size: 0.9em
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.14em
    padding_bottom: 0.3em
    border_bottom: 1.6pt accent
  contents-chapter:
    font_size: 1.45em
    font_weight: normal
    text_transform: uppercase
    letter_spacing: 0.015em
    margin_top: 1pem
  index-letter:
    font_size: 1.9em
    font_weight: normal
    border_bottom: 1pt accent
    margin_bottom: 0.3pem

  # Cards and handouts

  card:
    border: 1.6pt accent
    margin: 0.1in
    padding: 4pt
  card-back:
    border: none
  card-panel:
    border: 1.6pt
    radius: 0
  card-palette-1:
    accent_color: black
  card-palette-2:
    accent_color: "#4d4d4d"
  card-palette-3:
    accent_color: "#262626"
  card-palette-4:
    accent_color: "#666666"
  card-palette-5:
    accent_color: black
  card-palette-6:
    accent_color: "#4d4d4d"
  card-palette-7:
    accent_color: "#262626"
  card-palette-8:
    accent_color: "#666666"
  trading-card-face:
    background: url(builtin:minimal/halftone-top.svg) top / auto 18vh repeat-x, white
  card-plate:
    color: black
    background: white
    border: 1.2pt accent
    radius: 0
  card-title:
    font_size: 1.35em
    font_weight: normal
    text_transform: uppercase
    letter_spacing: 0.02em
    color: contrast-color(background)
    background: accent
    padding_top: 0.25em
  card-badge:
    padding_top: 0.22em
    font_family: heading
    font_weight: normal
    radius: 0
  card-art:
    background: white
    border: 1.2pt accent
    radius: 0
  card-type:
    font_size: 0.75em
    font_variant: normal
    text_transform: uppercase
    letter_spacing: 0.06em
    background: accent
  card-stat:
    font_size: 1.2em
  card-label:
    font_size: 5.8pt
    letter_spacing: 0.02em
  card-name:
    font_weight: normal
    text_transform: uppercase
    letter_spacing: 0.02em
  token-symbol:
    font_family: heading
    font_weight: normal
  tile-symbol:
    font_family: heading
    font_weight: normal
  tile-label:
    padding_top: 0.65em
  tile-name:
    font_weight: normal
    text_transform: uppercase

  # The site

  site-title:
    font_weight: normal
    text_transform: uppercase
    letter_spacing: 0.04em
  site-menu:
    background: paper
    border_right: 1pt accent
  site-button:
    radius: 0

  # Text to read to the players, and stat blocks in prose

  read-aloud:
    extends: blockquote
  monster:
    extends: entry
