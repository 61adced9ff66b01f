- name: The Shield-Bearer
  concept: Sworn to one person, and standing between them and everything else.
  base: Vanguard
  rank: Novice

- name: The Roof-Runner
  concept: Has never once been seen leaving.
  base: Sneak
  rank: Expert
  picks: Ghost

- name: The Ship's Doctor
  concept: Mends the crew and the engine with the same bag of tools.
  base: Savant
  rank: Expert
  move: Patch Up
  picks: Figure It Out

- name: The Envoy
  concept: Has a friend in every port, and a debtor in most.
  base: Voice
  rank: Master
  picks: [Cold Read, Edge Mastery]

- name: The Hedge Witch
  concept: Keeps the old bargains, because somebody must.
  base: Adept
  rank: Novice
