# yaml-language-server: $schema=.schemas/book.json
title: Lantern Road
subtitle: A very small game about night journeys
version: "0.1"
language: en

page:
  size: a5

decks:
  gear:
    from: gear
    size: poker
