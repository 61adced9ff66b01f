- name: Grit
  text: Hauling, climbing, and going on when it hurts.

- name: Wits
  text: Finding the way, and noticing what is wrong.

- name: Nerve
  text: Facing whatever is out there.
