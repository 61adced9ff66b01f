- name: Pain Resistance
  roll: [EN, WP]
  covers: Bearing pain and not being stunned. The player chooses whether body or mind does the bearing.

- name: Stamina
  aliases: Exertion
  roll: EN
  covers: Pressing on through exertion, and every check against fatigue.
