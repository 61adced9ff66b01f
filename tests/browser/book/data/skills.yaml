- name: Climb
  cost: 2
  text: Get up a wall, and down again.
- name: Élan
  cost: 10
  text: Look good while it goes wrong.
- name: Stealth
  cost: 9
  text: Stay unseen.
- name: <b>Orc</b> & "Co"
  cost: 12
  text: Know who trades with whom.
- name: Haggle
  cost: 1
  text: Pay less.
- name: Mend
  cost: 3
  text: Make it last one more day.
- name: Swim
  cost: 4
  text: Cross without a bridge.
- name: Track
  cost: 5
  text: Follow what passed.
