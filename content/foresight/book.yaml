title: ForeSight
subtitle: Playtest Pack
authors: Tonio Loewald
version: "0.1"
language: en

page:
  size: letter
  columns: 2

theme:
  preset: terminal

decks:
  archetypes:
    title: Archetype cards
    # Players write on these cards, so they have no dark background.
    ink_saving: true
    size: large-index
    font_size: 9pt
    min_font_size: 8pt
    overflow: error
  factors:
    title: Background factors
    size: poker
    font_size: 10pt
    overflow: error
    duplex: long-edge
    also: shop

handouts:
  reference:
    title: Rules reference
    pages: 1
    min_font_size: 8pt
  blank-sheet:
    title: Blank character sheet
    template: sheet
    pages: 1
    font_size: 11pt
  characters:
    title: Ready-to-play characters
    from: characters
    template: sheet
    pages: 1
    font_size: 11pt

# These belong to the full game. The text may link to them, and the glossary says where they are.
external:
  Scores: The chapter of the full game on what a score is and how to roll against it. It is not in this pack.
  Magic: The chapter of the full game that holds the magical skills. It is not in this pack.
  BEF: A term of the full game, defined there and not in this pack.
  Racial maximum: The highest that an attribute can go. The full game sets it; this pack does not.
