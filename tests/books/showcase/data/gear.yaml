- name: Harpoon
  cost: 12
  damage: 1d8 + 1
  text: On a hit, the target is **tethered** until it cuts the line.
- name: Storm Lantern
  cost: 4
  text: Lights ten paces in *any* weather.
- name: Skiff
  cost: 1200
  text: Carries four sailors and their catch.
