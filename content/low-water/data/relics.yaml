- name: Slack Bell
  type: Relic
  cost: 3
  uses: 1
  text: "Ring it, and the sea holds its breath. The next time that the :tide: would rise, it does not."
  flavor: The note is too low to hear.
- name: Storm Lantern
  type: Relic
  cost: 1
  uses: 3
  text: "Burns under water. Open its shutter to add a :d6: to a test of Nerve for everyone in the room."
  flavor: Trim the wick, and mind the eel.
- name: Winding Key
  type: Relic
  cost: 2
  uses: 2
  text: Fits any machine in the tower. A machine that you wind obeys one order of up to five words.
  flavor: Clockwise. Always clockwise.
