- { name: Harbor, icon: anchor, terrain: Town, text: Start here. }
- { name: Mussel Beds, icon: shell, terrain: Water, text: "Test Wits to find 1:coin:." }
- { name: Bell Post, icon: bell, terrain: Stone, text: "Safe until :tide: 4." }
- { name: Weed Bank, icon: sprout, terrain: Forest, text: Test Brawn or lose a boot. }
- name: Soft Sand
  icon: footprints
  terrain: Desert
  text: |
    | d6 | You sink to the |
    |---|---|
    | 1–2 | waist |
    | 3–4 | knees |
    | 5–6 | ankles |
- { name: The Rock, image: art/orrery.svg, terrain: Stone, text: Enter the Toll Hall. }
