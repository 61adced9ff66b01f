- name: Search
  everyone: true
  formula: (IN+PC)/2
  limit: 1
  cost: 1
  covers: Turning up what is hidden.

- name: Initiative
  everyone: true
  formula: (IN+PC)/2
  limit: 1
  cost: 1
  covers: Deciding and acting when the pressure is on.

- name: Athletics
  formula: (ST+CO)/2
  limit: 1
  cost: 2
  covers: >-
    Running, jumping, climbing and swimming; acrobatics and dance; anything thrown, slings included.
  ltf: >-
    A narrower activity each time: throwing at `= signed(ltf_bonus)`, then knife-throwing at a further `= signed(ltf_bonus)`.

- name: Stealth
  formula: (CO+PC)/2
  limit: 1
  cost: 1
  covers: Staying out of sight, making no sound, following someone unnoticed.

- name: Melee
  formula: (ST+CO)/2
  limit: 1
  cost: 2
  covers: Any fight at close quarters, with a weapon or without.
  ltf: A style or a weapon.

- name: Firearms
  formula: (CO+PC)/2
  limit: 1
  cost: 2
  covers: Guns, and crossbows too.
  ltf: A class of weapon.

- name: Archery
  formula: (CO+PC)/2
  limit: 1
  cost: 1
  covers: Bows. A sling belongs to [[Athletics]].

- name: Heavy Weapons
  formula: (CO+PC)/2
  limit: 1
  cost: 1
  covers: Explosives, launchers, and weapons that need a crew.

- name: Theory
  # Ruling: the manuscript has "IN (half)". That is read as half of IN, a half-average.
  formula: IN/2
  limit: 1.5
  cost: 2
  covers: >-
    Reasoning, and every science, through [[Field|Fields of Knowledge]]. Remembering and noticing
    also draw on plain IN and PC.

- name: Repair
  formula: (CO+IN)/2
  limit: 1
  cost: 2
  covers: >-
    Whatever is technical or has to be put together, through [[Field|Fields]]: mechanics,
    electronics, watchmaking, surgery.

- name: Charm
  formula: (AP+PC)/2
  limit: 1
  cost: 2
  covers: >-
    Being liked: first impressions, persuasion, seduction and leadership. It takes the place of
    Charisma.

- name: Confidence
  formula: (AP+WP)/2
  limit: 1
  cost: 2
  covers: >-
    Keeping your head under pressure; persuading, bluffing and lying well; intimidation and
    disguise.
  ltf: A particular grift.

- name: Perform
  formula: (PC+AP)/2
  limit: 1
  cost: 1
  covers: >-
    Acting, music, oratory and the other expressive arts. Art that is a craft is [[Repair]] with a
    [[Field]].

- name: Drive/Pilot
  formula: (CO+PC)/2
  limit: 1
  cost: 1
  each_of: [Cars, Bikes, Boats, Aircraft, Spacecraft]
  covers: A separate skill for each of `= join(each_of, ", ", " and ")`.
  ltf: A model of vehicle.

- name: Riding
  formula: (CO+PC)/2
  limit: 1
  cost: 1
  covers: Any animal that carries you.
