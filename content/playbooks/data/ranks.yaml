- name: Novice
  picks: 0
  text: Your playbook's starting move.

- name: Expert
  picks: 1
  text: A [second](= picks + 1) move.

- name: Master
  picks: 2
  text: A [third](= picks + 1) move, or else [[Edge Mastery]].
