# The default look. Every other preset starts from these styles.
# A built-in preset uses only block mappings whose values are on one line: see src/style/preset.rs.

styles:
  # Text

  page:
    gap: 1.9em
  body:
    text_align: justify
    paragraph_spacing: 0.55em
    compact:
      paragraph_spacing: 0.4em
  strong:
    font_weight: bold
  link:
    color: accent
  small:
    font_size: 0.85em
    color: legible(color-mix(currentcolor, background 28%))
  code:
    font_family: code
    font_size: 0.88em
    font_variant: normal
    text_transform: none
  code-block:
    font_family: code
    font_size: 0.84em
    font_weight: normal
    font_style: normal
    font_variant: normal
    text_transform: none
    line_height: 1.3
    text_align: left
    hyphens: none
    background: tint
    radius: 2pt
    padding: 0.45pem 0.5pem
    ink_saving:
      border: 0.4pt color-mix(currentcolor, paper 60%)
  badge:
    font_family: sans
    font_size: 0.85em
    font_weight: bold
    font_style: normal
    font_variant: normal
    font_variant_numeric: proportional-nums
    color: contrast-color(background)
    background: accent
    radius: 0.38em
    padding: 0 0.38em
    ink_saving:
      color: accent
      border: 0.07em accent
  band-badge:
    extends: badge
    color: accent
    background: paper
  list:
    list_style_type: • – ◦
    padding_left: 1.1em
  list-marker:
    font_weight: bold
    font_style: normal
    font_variant_numeric: tabular-nums
    color: accent
  rule:
    ornament: diamond 0.48em accent
    border_top: 0.5pt color-mix(accent, paper 45%)
    width: 16%
    gap: 0.36em
    min_height: 0.9em
    margin_left: auto
    margin_right: auto
    compact:
      ornament: none
      width: auto
      min_height: 0.1em
  footnote:
    font_size: 0.82em
    line_height: 1.22

  # Headings

  heading:
    font_family: heading
    font_weight: bold
    font_style: normal
    font_variant: normal
    font_variant_numeric: proportional-nums
    line_height: 1.14
    color: accent
    text_justify: none
    hyphens: none
  h1:
    extends: heading
    font_size: 2.2em
    margin: 2.4pem 0 0.7pem
    padding_bottom: 0.12pem
    border_bottom: 0.16pem color-mix(accent, paper 35%)
    compact:
      font_size: 1.5em
      margin: 0.7pem 0 0.15pem
      padding_bottom: 0
      border_bottom: none
  h2:
    extends: heading
    font_size: 1.7em
    margin: 1.7pem 0 0.5pem
    padding_bottom: 0.12pem
    border_bottom: 0.07pem color-mix(accent, paper 35%)
    compact:
      font_size: 1.4em
      margin: 0.7pem 0 0.15pem
      padding_bottom: 0
      border_bottom: none
  h3:
    extends: heading
    font_size: 1.35em
    margin: 1.3pem 0 0.2pem
    compact:
      font_size: 1.3em
      margin: 0.7pem 0 0.15pem
  h4:
    extends: heading
    font_family: sans
    font_size: 1.1em
    font_variant: small-caps
    margin: 1.05pem 0 0.1pem
    compact:
      font_size: 1.08em
      margin_top: 0.65pem
  h5:
    extends: heading
    font_family: sans
    font_size: 1.02em
    color: currentcolor
    margin: 0.9pem 0 0.1pem
    compact:
      font_size: 1em
      font_variant: small-caps
      color: accent
      margin_top: 0.6pem
  h6:
    extends: heading
    font_family: sans
    font_size: 0.95em
    font_variant: small-caps
    color: currentcolor
    margin: 0.8pem 0 0.1pem
    compact:
      font_size: 1em
      font_variant: normal
      margin_top: 0.5pem

  # Boxes

  title:
    font_family: sans
    font_weight: bold
    font_style: normal
    font_variant: small-caps
    font_variant_numeric: proportional-nums
    color: accent
    text_justify: none
    hyphens: none
    margin_bottom: 0.15pem
  blockquote:
    border_left: 0.16em color-mix(accent, paper 50%)
    padding: 0.15em 0.75em
    margin: 0.715em 0
    compact:
      margin: 0.52em 0
  callout:
    font_family: sans
    font_size: 0.96em
    text_justify: none
    background: tint
    border_left: 0.28em accent
    padding: 0.6em 0.75em
    margin: 0.9em 0
    compact:
      font_size: 1em
      text_justify: auto
    ink_saving:
      border: 0.4pt color-mix(accent, paper 40%)
      border_left: 0.28em accent
  callout-title:
    extends: title
    font_size: 1.08em
  callout-tip:
    extends: callout
    accent_color: "#2f6b45"
  callout-hint:
    extends: callout-tip
  callout-success:
    extends: callout-tip
  callout-warning:
    extends: callout
    accent_color: "#a8660a"
  callout-attention:
    extends: callout-warning
  callout-danger:
    extends: callout
    accent_color: "#b3261e"
  callout-caution:
    extends: callout-danger
  callout-error:
    extends: callout-danger
  callout-example:
    extends: callout
    accent_color: "#35587a"
  entry:
    font_family: sans
    font_size: 0.96em
    text_justify: none
    background: tint
    border_top: 0.18em accent
    border_bottom: 0.07em accent
    padding: 0.47em 0.75em 0.58em
    margin: 0.9em 0
    ink_saving:
      border: 0.4pt color-mix(accent, paper 40%)
      border_top: 0.18em accent
      border_bottom: 0.07em accent
  entry-title:
    extends: title
    font_size: 1.08em
  band:
    color: contrast-color(background)
    text_justify: none
    hyphens: none
    background: accent
    padding: 0.3em 0.5em
    margin: 0.4em 0
    ink_saving:
      color: accent
      border_bottom: 0.12em accent
      padding_bottom: 0.18em
  band-title:
    font_family: heading
    font_size: 1.3em
    font_weight: bold
    line_height: 1.14
    margin_bottom: 0.1pem
  box:
    text_justify: none
    hyphens: none
    border: 0.6pt color-mix(accent, paper 30%)
    radius: 0.3em
    padding: 0.35em 0.45em
    margin: 0.4em 0
  empty-box:
    extends: box
    min_height: 4em
  box-title:
    extends: title
    font_size: 0.8em
  outline:
    border: 0.4pt color-mix(currentcolor, paper 50%)

  # Tables

  table:
    font_family: sans
    font_size: 0.9em
    font_weight: normal
    font_style: normal
    font_variant: normal
    font_variant_numeric: tabular-nums
    line_height: 1.22
    border_bottom: 0.6pt color-mix(accent, paper 35%)
    margin: 0.77pem 0 0.8855pem
    compact:
      font_size: 0.94em
      margin: 0.4pem 0 0.46pem
  table-caption:
    extends: title
  table-header:
    font_weight: bold
    color: contrast-color(background)
    background: accent
    ink_saving:
      color: accent
      border_bottom: 0.9pt accent
  table-row:
    ink_saving:
      border_bottom: 0.3pt color-mix(accent, paper 70%)
  table-first-row:
    extends: table-row
    border_top: 0.9pt accent
  table-stripe:
    extends: table-row
    background: color-mix(tint, accent 1.5%)
    compact:
      background: color-mix(tint, accent 7%)
  table-cell:
    padding: 0.2em 0.5em
    border_top: 0.3pt color-mix(accent, paper 75%)

  # Images

  figure:
    margin: 0.825em 0
    compact:
      margin: 0.4em 0
  float:
    width: 45%
    gap: 0.9em
    margin_bottom: 0.36em
  caption:
    margin_top: 0.35pem
    font_family: sans
    line_height: 1.2
    font_size: 0.88em
    font_style: italic
  credit:
    font_family: sans
    line_height: 1.2
    font_size: 0.72em
    color: legible(color-mix(currentcolor, background 28%))
  missing-image:
    font_family: sans
    font_size: 0.88em
    font_style: italic
    color: legible(color-mix(currentcolor, background 40%))
    text_align: center
    border: 0.5pt dashed color-mix(currentcolor, paper 40%)
    radius: 2pt
    padding: 0.7em 0.5em

  # Chapter openings

  chapter:
    line_height: 1.08
    color: white
    text_justify: none
    hyphens: none
    background: "hexagons(2.941176vw, to right, legible(color-mix(accent, white 10%), white), color-mix(accent, #e6b05c 72%)), color-mix(legible(accent, white), black 42%)"
    border_bottom: "0.3em color-mix(accent, #ffe8b8 80%)"
    width: 100vw
    min_height: 17vh
    padding_bottom: 1.5em
    margin_bottom: 1.7em
    ink_saving:
      color: accent
      border_bottom: none
      padding_bottom: 0.32em
      margin_bottom: 2em
  chapter-part:
    font_family: sans
    font_size: 1.1em
    font_weight: bold
    font_variant: small-caps
    color: "color-mix(accent, #ffe8b8 80%)"
    margin_bottom: 0.4pem
    ink_saving:
      color: accent
  chapter-title:
    font_family: heading
    font_size: clamp(2.2em, 7.142857cqw, 3.6em)
    font_weight: bold
    ink_saving:
      padding_bottom: 1pem
      border_bottom: 0.18pem accent
  drop-cap:
    margin_right: 0.2pem
    font_family: heading
    font_weight: bold
    color: accent

  # Page margins. Here a percentage is of the page's top or bottom margin.

  running-head:
    font_family: sans
    font_size: min(0.8em, 9pt)
    font_variant: small-caps
    line_height: 1.2
    color: accent
    padding_bottom: 0.3em
    border_bottom: 0.4pt color-mix(currentcolor, paper 55%)
    margin_bottom: min(20%, 1.2pem)
  footer:
    font_family: sans
    font_size: min(0.8em, 9pt)
    line_height: 1.2
    color: color-mix(currentcolor, paper 36%)
    margin_top: min(26%, 1.6pem)
  footer-title:
    font_variant: small-caps
  page-number:
    font_size: 1.2em
    font_weight: bold
    line_height: 1
    color: accent
    margin_top: -0.05pem
    gap: 0.9em
  draft:
    font_weight: bold
    color: "#b3261e"
  watermark:
    font_family: sans
    font_weight: bold
    line_height: 1
    color: "color-mix(paper, #c3321e 20%)"

  # The cover. Its text is centred between the top and the bottom padding.

  cover:
    font_size: 2vmin
    line_height: 1.25
    color: white
    text_align: center
    background: "hexagons(4.761905vw, to bottom, legible(color-mix(accent, white 10%), white), color-mix(accent, #e6b05c 72%)), color-mix(legible(accent, white), black 42%)"
    padding: 8vh 10vw 42vh
    ink_saving:
      color: currentcolor
      background: hexagons(4.761905vw, to bottom, accent)
  cover-panel:
    font_size: 1.44vmin
    line_height: 1.25
    color: white
    text_align: center
    background: color-mix(legible(accent, white), black 42%)
    border_top: "3pt color-mix(accent, #ffe8b8 80%)"
    padding: 4.675vh 10vw 6.325vh
    ink_saving:
      color: currentcolor
      border_top: none
  cover-title:
    font_family: heading
    font_size: 5.6em
    font_weight: bold
    line_height: 1.04
    ink_saving:
      color: accent
  cover-subtitle:
    font_size: 1.55em
    font_style: italic
    margin_top: 0.9pem
  cover-rule:
    color: "color-mix(accent, #ffe8b8 80%)"
    ornament: hexagon 1em currentcolor
    border_top: 0.06em
    width: 7em
    gap: 0.6em
    margin_top: 1.5em
    ink_saving:
      color: accent
  cover-authors:
    font_family: sans
    font_size: max(1.35em, 10.8pt)
    font_weight: bold
    font_variant: small-caps
    color: "color-mix(accent, #ffe8b8 80%)"
    margin_top: 1.4pem
    ink_saving:
      color: accent
  cover-version:
    font_family: sans
    font_size: max(1em, 8pt)
    color: "color-mix(accent, #ffe8b8 80%)"
    margin_top: 0.7pem
    ink_saving:
      color: accent
  cover-watermark:
    extends: watermark
    color: "#d84a3a"

  # A paperback: the rest of its cover, its title page and the guides of its proof

  back-cover:
    font_size: clamp(10pt, 2.8vmin, 15pt)
    line_height: 1.42
    color: white
    text_align: left
    hyphens: none
    background: "hexagons(4.761905vw, to bottom, legible(color-mix(accent, white 10%), white), color-mix(accent, #e6b05c 72%)), color-mix(legible(accent, white), black 42%)"
    padding: 9vh 14vw 33vh
  back-cover-panel:
    extends: back-cover
    background: color-mix(legible(accent, white), black 42%)
    border: none
    border_image: none
    margin: 9vh 9vw
    padding: 6vw
  back-cover-title:
    extends: cover-title
    font_size: 2.3em
    text_align: center
  back-cover-rule:
    extends: cover-rule
    text_align: center
    margin_top: 1em
    margin_bottom: 1.4em
  back-cover-text:
    accent_color: "color-mix(accent, #ffe8b8 80%)"
  back-cover-subtitle:
    font_size: 1.25em
    font_style: italic
    text_align: center
  spine:
    font_size: 22pt
    color: white
    background: color-mix(legible(accent, white), black 42%)
    padding: 8vh 0
    gap: 0.4in
  spine-title:
    extends: cover-title
    font_size: 1em
  spine-authors:
    extends: cover-authors
    font_size: clamp(7pt, 0.7em, 11pt)
  title-page:
    font_size: 1.7vmin
    line_height: 1.25
    text_align: center
    padding: 0 4% 26vh
  title-page-title:
    extends: cover-title
    color: accent
  title-page-subtitle:
    extends: cover-subtitle
  title-page-rule:
    extends: cover-rule
    color: accent
  title-page-authors:
    extends: cover-authors
    color: currentcolor
  title-page-version:
    extends: cover-version
    color: currentcolor
  proof-trim:
    border: "0.6pt #ff2d9b"
  proof-safe-area:
    border: "0.6pt dashed #00a8e8"
  proof-spine:
    border: "0.6pt #1fb141"
  proof-barcode:
    background: "#ffe9a8"
    border: "0.6pt #e08a00"
  proof-legend:
    font_family: sans
    font_size: 9pt
    line_height: 1.4
    color: black
    text_align: left
    background: white
    padding: 8pt

  # Contents and index

  contents:
    font_variant_numeric: tabular-nums
    line_height: 1.3
    text_justify: none
    hyphens: none
  contents-part:
    font_family: sans
    font_size: 1.05em
    font_weight: bold
    font_variant: small-caps
    color: accent
    margin_top: 1.6pem
  contents-chapter:
    font_family: heading
    font_size: 1.25em
    font_weight: bold
    color: accent
    margin_top: 0.85pem
  contents-section:
    font_family: sans
    margin_top: 0.08pem
  contents-subsection:
    font_family: sans
    font_size: 0.92em
  index:
    font_family: sans
    font_size: 0.92em
    line_height: 1.25
    text_justify: none
    hyphens: none
  index-letter:
    font_family: heading
    font_size: 1.5em
    font_weight: bold
    color: accent
    margin_top: 0.9pem

  # Cards and handouts. Here `vw`, `vh` and `vmin` are of the card.

  card:
    line_height: 1.2
    padding: max(4vmin, 0.125in)
    gap: 0.5em
  card-back:
    extends: card
  card-continued:
    font_size: 0.85em
  card-panel:
    border: 0.75pt color-mix(background, contrast-color(background) 55%)
    radius: 5pt
    ink_saving:
      border: 0.75pt accent
  card-footer:
    font_family: sans
    font_size: min(7pt, 6.25cqw)
    font_weight: normal
    font_style: normal
    line_height: 1.05
    color: color-mix(currentcolor, paper 38%)
  cut-line:
    border: "0.3pt #969696"
    radius: 0.125in
  fold-line:
    border: "0.3pt dashed #969696"
    width: 0.55in
  crop-mark:
    border: 0.3pt black
    width: 11.5pt
    gap: 2.5pt
  handout:
    line_height: 1.2
    gap: 1.8em

  # The colours of frames, in the order of templates/cards/frame-colors.txt.

  card-palette-1:
    accent_color: "#9c2f24"
  card-palette-2:
    accent_color: "#1f5a8a"
  card-palette-3:
    accent_color: "#35692f"
  card-palette-4:
    accent_color: "#8f6110"
  card-palette-5:
    accent_color: "#5f3d85"
  card-palette-6:
    accent_color: "#146b6b"
  card-palette-7:
    accent_color: "#9a2f63"
  card-palette-8:
    accent_color: "#484f58"

  # The parts of the built-in card templates.

  trading-card-face:
    background: color-mix(accent, black 22%)
    border: none
    margin: 0
  card-plate:
    color: "#1d1a17"
    background: "color-mix(#fdfaf2, accent 6%)"
    radius: 2.5pt
    ink_saving:
      border: 0.6pt accent
  card-title:
    extends: card-plate
    font_family: heading
    font_size: 1.3em
    font_weight: bold
    line_height: 1.05
    padding: 0 4pt
  card-badge:
    extends: card-plate
    font_family: sans
    font_size: 1.6em
    font_weight: bold
    line_height: 1
    color: accent
    text_align: center
    radius: 100vmin
  card-art:
    background: color-mix(accent, white 18%)
    radius: 2.5pt
    ink_saving:
      border: 0.6pt accent
  card-icon:
    font_size: 30vmin
    line_height: 1
    text_align: center
    ink_saving:
      color: accent
  card-type:
    font_family: sans
    font_size: 0.9em
    font_weight: bold
    font_variant: small-caps
    line_height: 1
    letter_spacing: 0.03em
    padding: 0 4pt
  card-text:
    extends: card-plate
    font_size: 0.95em
    padding: 4pt
  card-flavor:
    font_size: 0.9em
    font_style: italic
    color: legible(color-mix(currentcolor, background 25%))
  card-stat:
    extends: card-plate
    font_family: sans
    font_size: 1.35em
    font_weight: bold
    line_height: 0.95
    padding_top: 1.2pt
    text_align: center
    paragraph_spacing: 0
  card-label:
    font_family: sans
    font_size: 6.5pt
    font_weight: bold
    text_transform: uppercase
    letter_spacing: 0.06em
  stat-card-face:
    border: none
    margin: 0
  card-header:
    line_height: 1.1
    paragraph_spacing: 0.1em
    background: accent
    ink_saving:
      color: accent
      border_bottom: 1pt accent
  card-name:
    font_family: heading
    font_size: 1.55em
    font_weight: bold
  card-table:
    font_size: 1.05em
  token-face:
    text_align: center
    background: accent
    border: none
  token-art:
    border: 1.2vmin white
    background: color-mix(accent, white 75%)
    radius: 4vmin
    ink_saving:
      border: 2vmin accent
  token-ring:
    font_size: 12vmin
    line_height: 1.05
    paragraph_spacing: 0.1em
    border: 1.2vmin color-mix(background, contrast-color(background) 65%)
    radius: 4vmin
    padding: 5vmin
    ink_saving:
      color: accent
      border: 2vmin accent
  token-plate:
    font_size: 9vmin
    line_height: 1
    paragraph_spacing: 0.1em
    background: color-mix(accent, black 25%)
    radius: 4vmin
    padding: 0 2vmin
    ink_saving:
      color: accent
      background: white
      border: 0.6pt accent
  token-number:
    font_size: 14vmin
  token-symbol:
    font_family: sans
    font_size: 3em
    font_weight: bold
    line_height: 1
  token-name:
    font_family: sans
    font_weight: bold
  token-text:
    font_family: sans
    font_size: 0.75em
  tile-face:
    text_align: center
    background: accent
    border: none
  tile-ring:
    background: color-mix(accent, black 14%)
    border: 0.6vmin color-mix(accent, white 55%)
    radius: 2vmin
    ink_saving:
      border: 1.2vmin accent
  tile-symbol:
    font_family: sans
    font_size: 34vmin
    font_weight: bold
    line_height: 1
    ink_saving:
      color: accent
  tile-number:
    font_size: 12vmin
    ink_saving:
      background: white
  tile-text:
    font_size: clamp(6pt, 4.4vmin, 11pt)
  tile-label:
    extends: card-plate
    line_height: 1.15
    paragraph_spacing: 0.2em
    padding: 0.35em 0.6em
    width: fit-content
    margin: 0 auto
    ink_saving:
      background: white
  tile-name:
    font_family: heading
    font_size: 1.65em
    font_weight: bold
    color: accent
