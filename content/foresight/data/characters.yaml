- name: Vasquez
  concept: A competent operator.
  base: Athlete
  attributes: { EN: 8, PC: 7, AP: 4 }
  factors:
    - Active Duty
    - Active Duty
    - Abandoned & Self-Sufficient
    - Trauma Survivor: { skill: Firearms }
  # Ruling: Active Duty only suggests an LTF, so hers is the referee's gift and no grant.
  gifts: LTF `= signed(ltf_bonus)` (carbines)
  quirks: Oblivious
  waive:
    creation band (AP): >-
      The manuscript's own example trades her looks for stamina and goes below the band. It is kept as written.

- name: The Courier
  concept: Crosses any city on foot, by the roofs if need be.
  base: Athlete
  factors:
    - Natural Athlete: { ST: 1, EN: 2 }
    - Trained from Childhood: { focus skill: Athletics, specialty: climbing, key attribute: CO }
    - Homeless

- name: The Field Surgeon
  concept: Learned medicine from books, and then all over again under fire.
  base: Scholar
  factors:
    - Educated
    - Apprentice: { specialty: surgery }
    - Gifted: { IN: 1, WP: 2 }
    - Active Duty

- name: The Fixer
  concept: Knows everyone, and owes most of them.
  base: Socialite
  factors:
    - Mooch
    - Dropout: { skills: [Theory, Confidence] }
    - School of Hard Knocks
    - Mysterious Mentor: { attribute: WP, gift: access }

- name: The Busker
  concept: Plays the station steps, and misses nothing that passes.
  base: Artist
  factors:
    - Trained from Childhood: { focus skill: Perform, specialty: fiddle, key attribute: AP }
    - Artistic: { CO: 1, PC: 1, AP: 1 }
    - Abandoned & Self-Sufficient
