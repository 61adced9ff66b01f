- name: Calling
  text: >-
    A single line that says what the role is. Treat it as a very wide background: it gives you leave to act
    anywhere in its domain, where a background covers one trade.

- name: Edge
  text: >-
    The calling has a narrow specialty, the one act at its core. Whenever you roll for that act you add
    [one](= edge_dice) die, over and above those for attribute and situation. The pool still stops at
    [five](= most_dice).

- name: Move
  text: >-
    Something that the role can do and the base engine cannot, nearly always paid for in stress. It stands where
    another game has a class power. It does one clear thing, and a single sentence holds its trigger, its cost
    and its effect.

- name: Access
  text: >-
    What the role has as a matter of course, such as armor, a source of magic, the proper tools or a web of
    contacts. It either makes a whole class of rolls into right-tool rolls, or opens something up, like the
    heavy armor that stops [two](= heavy_armor_wounds) wounds.
