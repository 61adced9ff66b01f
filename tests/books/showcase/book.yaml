# The input of the reference images. Uses each common element once.
title: Low Tide
authors: Ann Example
version: "1.0"
language: en
page: { size: a5, columns: 2 }
theme: { accent: "#1f4e5f" }
decks:
  gear: { paper: a5, back: Gear, also: png, dpi: 100 }
handouts:
  crew: { size: a6 }
