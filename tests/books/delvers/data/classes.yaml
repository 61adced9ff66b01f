- name: Warden
  hit_die: d10
  abilities: { Might: 12, Body: 12, Mind: 8 }
  grants:
    - choose: gift
      from: [Might, Body]
      add: 1

- name: Scribe
  hit_die: d6
  abilities: { Might: 8, Body: 10, Mind: 14 }
