values:
  edge_dice: 1
  most_dice: 5
  lean_bonus: 1
  mastery_face: 4
  heavy_armor_wounds: 2
  starting_effects: 2
  spell_bands: 3
  usual_extra_moves: 1..2

collections:
  parts:
    title: Parts of a playbook
    fields:
      text: { type: text, required: true }

  ranks:
    fields:
      picks: { type: whole, required: true }
      text: { type: text, required: true }

  # A field that is not listed here is an error, so a playbook cannot grow a fifth part.
  playbooks:
    fields:
      lean: { type: attributes, required: true }
      color: text
      optional: text
      calling: { type: text, required: true }
      edge: { type: text, required: true }
      access: { type: text, required: true }
      move: { type: moves, list: true, required: true }
      picks: { type: moves, list: true, required: true }
      reskin: text
      note: text
    derived:
      # A starting move that was not chosen can be picked later.
      later_options: count(picks) + count(move) - 1
      summary: calling
    checks:
      - name: picks
        that: later_options >= master.picks
        message: there are enough picks to reach Master
      - each: move
        that: not requires
        message: a starting move is open to a Novice

  moves:
    fields:
      trigger: text
      effect: { type: text, required: true }
      stress: whole
      supply: whole
      component: whole
      frequency: text
      # The edge mastery is a pick, but it is no move.
      mastery: boolean
    derived:
      costs: count(stress, supply, component, frequency)
      cost: >-
        join([if(stress, stress & " stress"), if(supply, supply & " supply"),
        if(component, component & " component"), frequency], " or ")
      summary: effect
    checks:
      - name: one cost
        when: not mastery
        that: costs = 1
        message: a move has one cost
      - name: one sentence
        that: sentences(join([trigger, effect], " ")) = 1
        message: a move is one sentence

  characters:
    fields:
      concept: { type: text, required: true }

checks:
  - that: count(playbooks where not optional) = count(attributes)
    message: there is a core playbook for each attribute
  - each: moves
    that: it in [playbooks.move, playbooks.picks]
    message: every move belongs to a playbook

builds:
  characters:
    base: playbooks
    picks:
      rank:
        from: ranks
        count: 1
      move:
        from: base.move
        count: 1
      picks:
        from: "[base.picks, base.move]"
        count: rank.picks
    derived:
      moves_known: 1 + count(picks where not mastery)
