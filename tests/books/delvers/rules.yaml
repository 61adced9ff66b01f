# Unlike the sample games: scores are bought on a rising scale, and classes gain feats by level.
values:
  budget: 15

collections:
  classes:
    fields:
      hit_die: { type: dice, required: true }

builds:
  heroes:
    base: classes
    picks:
      level:
        from: 1..4
        count: 1
      feats:
        count: floor(level / 2)
    sheet:
      abilities:
        value: base + granted
        price: prices[base]
        modifier: floor((value - 10) / 2)
    derived:
      spent: sum(abilities.price)
      hit_points: max(base.hit_die) + (level - 1) * ceil(average(base.hit_die)) + level * body.modifier
      strike: base.hit_die + might.modifier
    checks:
      - name: budget
        that: spent <= budget
        message: scores are bought within the budget
