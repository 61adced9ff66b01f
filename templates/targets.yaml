# The targets of a book that declares none.

screen:
  page: { edition: screen }
  printer:
  spine:
  color:

home-print:
  page: { edition: ink-saving }
  outputs: [pdf, cards]
  printer:
  spine:
  color:

# Only for a book whose own settings have a `printer`, or the edition `print` or `booklet`.
print:
  outputs: [pdf, cards]
