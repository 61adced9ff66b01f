# Ruling: the manuscript marks six factors "once", one "repeatable", and the other eight not at all.
# Only the one repeats. To let another repeat, give it `repeatable: true`.
# What a factor `suggests` is never a grant.

- name: Natural Athlete
  marked_once: true
  grants:
    - spread: 3
      among: [ST, EN, CO]
  suggests: Movement that costs you nothing, robust health, and a body that other people train for.

- name: Gifted
  marked_once: true
  grants:
    - spread: 3
      among: [IN, PC, WP]
  suggests: A quick, keen mind that is hard to shake and always gets there first.

- name: Artistic
  marked_once: true
  grants:
    - spread: 3
      among: [CO, PC, AP]
  suggests: >-
    A maker's hands, an eye and a fellow feeling that see, and a presence that moves an audience.
    Empathy now lives in PC.

- name: Trained from Childhood
  marked_once: true
  grants:
    - choose: focus skill
      from: skills
      add: 4
    - gain: LTF
      choose: specialty
      add: 1
    # Ruling: the manuscript does not define a "key attribute". It is any one in the skill's formula.
    - choose: key attribute
      from: inputs(focus_skill.formula)
      add: 1
      note: from that skill's formula
  suggests: One consuming obsession, and the trainer or the tradition behind it.

- name: Active Duty
  repeatable: true
  grants: { Firearms: 3, Melee: 1, Heavy Weapons: 1, Athletics: 1, EN: 1 }
  suggests: An LTF in your service weapon; a unit, a rank and a chain of command.

- name: Apprentice
  grants:
    - Repair: 3
    - gain: LTF
      choose: specialty
      add: 1
  suggests: A Field at working level; the trade, and the master who taught it to you.

- name: Educated
  grants: { Theory: 2, Confidence: 1 }
  suggested_fields: 2
  suggests: "[Two](= suggested_fields) Fields; classmates, faculty and alumni."

- name: School of Hard Knocks
  grants: { Melee: 2, EN: 1, Stealth: 1 }
  suggests: Streetwise; people in the underworld; a scar or a quirk to match.

- name: Abandoned & Self-Sufficient
  grants: { Stealth: 2, Search: 1, WP: 1 }
  suggests: Survival and Streetwise; someone wary and resourceful, who is used to being alone.

- name: Trauma Survivor
  grants:
    - WP: 1
    - choose: skill
      from: skills
      add: 2
      note: learned in the ordeal
  suggests: The wound that made you, a quirk, and a reason to go on.

- name: Mysterious Mentor
  marked_once: true
  # Ruling: the manuscript's "or" is ambiguous. You get the attribute, and then one of the two gifts.
  grants:
    - choose: attribute
      from: attributes
      add: 1
    - either: gift
      of:
        insight:
          - gain: the LTF “unique insight”
            named: +1 BEF to one skill
        access:
          - gain: access to an ability that is otherwise closed to you
  suggests: A debt, a secret, and a lesson that was never finished.

- name: Mooch
  grants: { Charm: 2, Confidence: 1 }
  suggests: Streetwise; acquaintances everywhere, with favors owing in both directions.

- name: Dropout
  grants:
    # Ruling: the manuscript's "two skills" are two different ones.
    - choose: skills
      count: 2
      from: skills
      add: 1
      note: from the path that you left
  suggests: A Field at basic level; a grudge, and unfinished business.

- name: Homeless
  grants: { Stealth: 1, EN: 1 }
  suggests: Survival and Streetwise; the underside of the city, and the network that nobody sees.

- name: Magical Talent
  marked_once: true
  grants:
    - unlock: [Casting, the Mana pool]
    - Casting: 1
  suggests: >-
    A teacher, a tradition, or a secret that is dangerous to hold. A Divine or a Mystic talent does the
    same for its own powers.
