# Ruling: the manuscript prints (10 + 7)/2 + 8 as "16+" and gives no rule for halves. They are dropped.
rounding: down

values:
  attribute_points: 50
  creation_band: 6..10
  factors_taken: 3..5
  rookie_factors: factors_taken.min
  professional_factors: rookie_factors + 1 .. factors_taken.max
  quirks_taken: 1..2
  ltf_bonus: 1
  average_limit: 1
  half_average_limit: 1.5
  ordinary_cost: 1..2
  powerset_cost: 6..8

collections:
  attributes:
    fields:
      title: { type: text, required: true }
    derived:
      summary: title

  skills:
    fields:
      formula: { type: formula, required: true }
      limit: { type: number, required: true }
      cost: { type: whole, required: true }
      covers: { type: text, required: true }
      everyone: boolean
      each_of: { type: text, list: true }
      ltf: text
    derived:
      summary: formula & " · " & covers
    checks:
      - that: it in attributes
        each: inputs(formula)
        message: a formula uses only the attributes
      - that: limit = if(count(inputs(formula)) = 1, half_average_limit, average_limit)
        message: the Limit follows from whether the formula is an average or a half-average
      - that: cost in ordinary_cost
        message: an ordinary skill has an ordinary Cost

  rolls:
    title: Attribute rolls
    fields:
      roll: { type: attributes, list: true, required: true }
      covers: { type: text, required: true }

  magic_skills:
    title: Magical skills
    fields:
      role: { type: text, required: true }

  archetypes:
    fields:
      attributes: { type: whole, per: attributes, required: true }
    checks:
      - name: points
        that: sum(attributes) = attribute_points
        message: the attributes spend all of the points
      - name: creation band
        each: attributes
        that: it in creation_band
        message: each attribute starts in the creation band

  factors:
    title: Background factors
    fields:
      suggests: { type: text, required: true }
      # "once" is only what the manuscript marks; `repeatable` is what the rules enforce.
      marked_once: boolean
      suggested_fields: whole
    derived:
      summary: grants
    checks:
      - that: not (marked_once and repeatable)
        message: a factor that is marked "once" cannot repeat

  quirks:
    fields:
      text: { type: text, required: true }
      penalty: whole
      bonus: whole

  characters:
    fields:
      concept: { type: text, required: true }
      quirks: { type: quirks, list: true }
      gifts: { type: text, list: true }
    checks:
      - that: count(quirks) <= quirks_taken.max
        message: a character has a quirk or two

builds:
  characters:
    base: archetypes
    picks:
      factors:
        count: factors_taken
    sheet:
      attributes:
        value: base + granted
      skills:
        level: granted
        score: round(formula) + level
        # Ruling: the manuscript does not say when a cap is taken, or how it rounds.
        # It follows the final attributes, and is rounded down.
        cap: floor(max(inputs(formula)) * limit)
        checks:
          - name: cap
            that: level <= cap
            message: no level is over its cap
      # Ruling: Magical Talent grants a level of Casting, which has no formula here.
      # The level is recorded, and its score is left to the Magic chapter.
      magic_skills:
        level: granted
