title: Lantern Road
subtitle: A small book with one of everything
version: "0.1"
chapters:
  - index.md
  - rules
  - sheet.md
# One name is HTML, to test escaping.
findings: { unparsed-markup: off }
decks:
  skills:
    from: skills
theme:
  accent: "#1d5f63"
