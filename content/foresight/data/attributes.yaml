- name: ST
  title: Strength
- name: EN
  title: Endurance
- name: CO
  title: Coordination
- name: IN
  title: Intelligence
- name: PC
  title: Perception
- name: WP
  title: Willpower
- name: AP
  title: Appearance
