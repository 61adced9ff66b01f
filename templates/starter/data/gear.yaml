- name: Storm Lantern
  weight: 1
  grants: { Nerve: 1 }
  text: Wind and rain cannot put it out.

- name: Iron-Shod Staff
  weight: 2
  grants: { Grit: 1 }
  text: Once a night, **reroll** a die when you climb or wade.

- name: Old Road Atlas
  weight: 2
  grants: { Wits: 1 }
  text: Ask the guide which way is *shorter*. The answer was true once.
