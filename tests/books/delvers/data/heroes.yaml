- name: Brannock
  base:
    Warden: { gift: Might }
  abilities: { Might: 15, Body: 13 }
  level: 4
  feats:
    - Heavy Blow
    - Whirlwind
