- name: Freeform character
  aliases: Freeform
  text: A character made by the base engine alone, with no playbook.

- name: Lean
  text: The attribute in which a playbook suggests `= signed(lean_bonus)`, so that attribute and edge pull together.

- name: Pick
  text: A choice from your playbook's list, earned on reaching a new rank.

- name: Playbook
  text: A small package laid over an ordinary character. It has [four](= count(parts)) parts.

- name: Rung
  text: One optional layer of rules on top of the base engine. Playbooks are one rung.

- name: Specialty
  text: The one narrow act at the core of a calling, to which its edge applies.
