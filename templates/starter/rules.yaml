# yaml-language-server: $schema=.schemas/rules.json
rounding: down

values:
  stat_points: 4
  target: 8

collections:
  callings:
    checks:
      - that: sum(stats) = stat_points
        message: a calling spends all of its stat points

  gear:
    checks:
      - that: weight in 0..3
        message: nothing is too heavy to carry

builds:
  characters:
    base: callings
    picks:
      gear:
        count: 2
    sheet:
      stats:
        value: base + granted
    derived:
      load: sum(gear.weight)
      light: 6 + round(nerve / 2)
    checks:
      - that: load <= 3 + grit
        message: nobody carries more than their Grit allows
