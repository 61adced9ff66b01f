- name: Training
  repeatable: 2
  grants:
    - spread: 2
      among: abilities

- name: Heavy Blow
  requires: might >= 14

- name: Whirlwind
  requires:
    - heavy_blow in feats
    - level >= 4
