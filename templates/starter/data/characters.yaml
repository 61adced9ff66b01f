- name: Odile
  base: Bell-Ringer
  gear:
    - Storm Lantern
    - Iron-Shod Staff
