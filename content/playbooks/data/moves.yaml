- name: Hold the Line
  stress: 1
  trigger: When a blow is aimed at an ally beside you before your next turn,
  effect: you take it in their place, and your armor counts.

- name: Bulwark
  stress: 1
  trigger: When you are guarding an ally,
  effect: they too shrug off their first wound of this fight.

- name: Wade In
  stress: 1
  trigger: When you are outnumbered,
  effect: you take no penalty for it for one turn.

- name: First Strike
  stress: 1
  trigger: When you strike by surprise, or at a foe who is not ready,
  effect: a Partial is as good as a Success, and a Lesser or Common foe drops at once.

- name: Ghost
  stress: 1
  trigger: When you have acted and they look for you,
  effect: you are somewhere else.

- name: Sleight
  stress: 1
  trigger: When some small thing matters,
  effect: it turns out that you have already palmed it or planted it.

- name: Patch Up
  stress: 2
  supply: 1
  trigger: When you tend an ally who is not dead,
  effect: they move one step up the condition track.
  waive:
    one cost: The playbook offers a supply in place of the stress. Only one of the two is ever paid.

- name: Figure It Out
  stress: 1
  trigger: When you ask the referee how something works,
  effect: you get one honest answer that is true and of use.

- name: Jury-Rig
  stress: 1
  trigger: When you make do with a makeshift tool,
  effect: it is the right tool for the rest of the scene.

- name: Rally
  stress: 1
  trigger: When you help an ally with a word, a plan or a distraction,
  effect: they add a die to their next roll.

- name: Read the Room
  stress: 1
  trigger: When you ask what a person wants, or what mood a place is in,
  effect: you learn one true thing.

- name: Cold Read
  frequency: once a scene
  trigger: When you meet a stranger,
  effect: you may deal with them as one of your contacts.

- name: The Power Itself
  stress: 1
  trigger: When you call on your power,
  effect: roll Will, and read the result from the spell's [three](= spell_bands) bands.

- name: Another Effect
  effect: You learn a [third](= starting_effects + 1) effect.
  waive:
    one cost: It widens the Adept's access, and is paid for when the effect is cast.

- name: Anchor
  component: 1
  trigger: When a rest would end a lasting effect,
  effect: it endures.

- name: Edge Mastery
  mastery: true
  requires: rank = master
  trigger: When you roll in your specialty,
  effect: a [4](= mastery_face) is gold as well.
