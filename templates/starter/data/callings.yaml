- name: Carter
  stats: { Grit: 2, Wits: 1, Nerve: 1 }

- name: Mapmaker
  stats: { Grit: 0, Wits: 3, Nerve: 1 }

- name: Bell-Ringer
  stats: { Grit: 1, Wits: 1, Nerve: 2 }
