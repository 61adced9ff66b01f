- name: Vanguard
  color: "#8a2b1e"
  lean: Might
  calling: You meet violence face to face, and you do not give ground.
  edge: in a stand-up fight
  access: >-
    You are trained in every kind of armor, even the heavy kind that turns [two](= heavy_armor_wounds) wounds
    in each fight.
  move: Hold the Line
  picks: [Bulwark, Wade In, Edge Mastery]
  reskin: a knight, a bodyguard or a line trooper

- name: Sneak
  color: "#2f4858"
  lean: Agility
  calling: You get where you are not allowed, with nobody the wiser, past whatever bars the way.
  edge: when you move unseen or defeat a barrier
  access: You carry picks, cutters and climbing gear, so any barrier is a right-tool job.
  move: First Strike
  picks: [Ghost, Sleight, Edge Mastery]
  reskin: a scout, a thief or a corporate infiltrator

- name: Savant
  color: "#23624a"
  lean: Wits
  calling: You know, you make and you mend. Machines, wounds and old lore all make sense to you.
  edge: when you recall lore, tinker, or practice field medicine
  access: >-
    You have a working kit of tools, medicines and references, and the standing to say that you have studied
    whatever is at hand.
  move: [Patch Up, Figure It Out]
  picks: [Jury-Rig, Edge Mastery]
  note: Where there is no Adept, a caster is a Savant.

- name: Voice
  color: "#7d5410"
  lean: Will
  calling: You see what people are, and you move them with an order, with charm or with a lie.
  edge: when you read a person or sway one
  access: >-
    You have contacts. Almost anywhere, someone is in your debt or afraid of you; name them when it comes up
    in play.
  move: Rally
  picks: [Read the Room, Cold Read, Edge Mastery]

- name: Adept
  color: "#55307a"
  optional: Only for a setting that has such power.
  lean: Will
  calling: You wield the uncanny power of this world, and you pay what it asks.
  edge: when you work your power
  access: >-
    You hold a source, and you know [two](= starting_effects) effects, each written as a spell of
    [three](= spell_bands) bands (see [[Magic]]).
  move: The Power Itself
  picks: [Another Effect, Anchor, Edge Mastery]
  note: Your edge makes your castings misfire far less often than a dabbler's, and mastering it applies when you cast.
