- name: Archetype
  text: A ready spread of `= attribute_points` attribute points, from which a character starts.

- name: Background factor
  aliases: [Factor, Background factors]
  text: A piece of a character's past. It grants skill levels or attribute points, and suggests more.

- name: Cap
  text: The highest level that a skill can have. It is the best attribute in the skill's formula times its [[Limit]], rounded down.

- name: Cost
  text: The points that one level of a skill costs. It matters only when a character advances.

- name: Creation band
  text: The range, `= creation_band`, in which each attribute lies before any factor raises it.

- name: Field
  aliases: [Fields, Field of Knowledge]
  text: A Field of Knowledge. It is the subject in which you use [[Theory]] or [[Repair]].

- name: Formula
  text: The part of a score that comes from attributes. A half is rounded down.

- name: Level
  text: The part of a score that comes from training. A new character's levels are all granted by factors.

- name: Limit
  text: >-
    The multiplier that sets a skill's [[Cap|cap]]: `= average_limit` where the formula is an average, and
    `= half_average_limit` where it is a half-average.

- name: LTF
  aliases: [LTFs, Long-Term Familiarity]
  text: A Long-Term Familiarity. It is a `= signed(ltf_bonus)` in one narrow part of a skill, and it stacks with others.

- name: Quirk
  aliases: Quirks
  text: A trait that gives a character color. It is free.

- name: Score
  text: A skill's [[Formula|formula]] plus its [[Level|level]].
