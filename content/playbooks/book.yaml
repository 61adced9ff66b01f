title: Playbooks
subtitle: Defined roles for the whole party
version: "0.1"
language: en

page:
  size: letter
  columns: 2

theme:
  preset: parchment
  accent: "#6b2a16"

decks:
  playbooks:
    title: Playbook cards
    size: large-index
    font_size: 10.5pt
    min_font_size: 9pt
    overflow: error
  moves:
    title: Move cards
    size: poker
    font_size: 11pt
    min_font_size: 9pt
    overflow: error
    # Every playbook offers Edge Mastery, so every player may need the card.
    count: if(mastery, count(playbooks), 1)

handouts:
  reference:
    title: Rules reference
    pages: 1
    font_size: 11pt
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

# The base engine is another book. Its dice rule is not given here, so none is printed.
external:
  The Engine: The chapter of the base engine on how a roll is made and read.
  Characters: The chapter of the base engine on making a character, and on ranks.
  Magic: The chapter of the base engine on sources of power and spells.
  Running the Game: The base engine's chapter for the referee. It holds the section Tuning the Difficulty.
