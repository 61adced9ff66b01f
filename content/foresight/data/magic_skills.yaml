# Named here so that a factor can grant them. Their formulas and costs are left to the Magic chapter.
- name: Mana
  role: The pool of power, and the skill of gathering it.
- name: Incantation
  role: Working a spell as an action.
- name: Ritual
  role: One of the heavier skills.
- name: Casting
  role: The other heavier skill, and the one that Magical Talent starts you in.
