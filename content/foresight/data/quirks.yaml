- name: Oblivious
  penalty: -2
  bonus: +1
  text: "`= penalty` to read people, and `= bonus` to keep your focus on one thing."
