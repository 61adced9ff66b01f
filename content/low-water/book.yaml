title: Low Water
subtitle: One night in a drowned observatory
version: "1.0"
language: en

page:
  size: letter
  font_size: 11pt
  contents: 2
  index: false

theme:
  preset: parchment
  cover: art/cover.svg

decks:
  encounters:
    title: Encounter cards
    from: [creatures, relics]
    template: trading-card
    shape: rounded
    back: art/back.svg
    also: [png]
  tokens:
    title: Tokens
    shape: circle
    size: 1.5in
  flats:
    title: Tiles of the flats
    shape: hexagon

handouts:
  playbooks:
    title: Playbooks
    from: playbooks
    folds: 2
    pages: 1
    font_size: 11pt

# `rulesmith release` builds the book in every preset.
targets:
  parchment: {}
  standard: { theme: { preset: standard } }
  minimal: { theme: { preset: minimal } }
  terminal: { theme: { preset: terminal } }
