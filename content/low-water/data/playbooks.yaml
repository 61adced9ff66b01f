- name: The Mudlark
  color: "#146b6b"
  portrait: art/toll-crab.svg
  pitch: You have lived on what the sea drops since you could walk. Tonight it drops a whole tower.
  brawn: 2
  wits: 3
  nerve: 1
  grit: 6
  kit: [A rake with five teeth, Boards for crossing soft mud, A jar of odd buttons, Forty feet of tarred line]
  moves:
    - { name: Finders Keepers, text: "When you search a room that others have searched, you find 1:coin: that they missed." }
    - { name: Light Feet, text: "Mud, weed and wet stairs never slow you or anyone who steps where you step." }
    - { name: Crab Talk, text: "You can haggle with anything that has a shell. It always opens with a higher price." }
    - { name: One More Minute, text: "Once tonight, finish what you are doing before the :tide: rises." }
  questions: [What did you find that you have never sold?, Who here pulled you out of the sand?]
- name: The Lamplighter
  color: "#8f4a10"
  portrait: art/storm-lantern.svg
  pitch: You keep the harbor light. For a month, something in the tower has been answering it.
  brawn: 1
  wits: 2
  nerve: 3
  grit: 6
  kit: [A brass pole with a hook, Two flasks of oil, Matches sealed in wax, A book of signals]
  moves:
    - { name: Steady Flame, text: "Your :flame: light stays lit when you are soaked, and so does that of anyone beside you." }
    - { name: Signal, text: "You can send a short message to anyone who can see your lamp, living or otherwise." }
    - { name: Night Eyes, text: "You can tell a lantern from a lure at any distance, and need no test to resist it." }
    - { name: Flare, text: "Spend a flask of oil to blind every creature in the room for one action." }
  questions: [What did the tower's last signal say?, Who here knows that you once let the light go out?]
- name: The Diver
  color: "#1f4560"
  portrait: art/drowned-clerk.svg
  pitch: Your grandmother worked the pumps in the tower. Her spare helmet fits you well.
  brawn: 3
  wits: 1
  nerve: 2
  grit: 8
  kit: [A dented helmet, A short crowbar, Boots with lead soles, A slate and a stub of chalk]
  moves:
    - { name: Deep Breath, text: "You can take three actions in a flooded room before you need to test Brawn." }
    - { name: Anchor, text: "No current can move you, or anyone who holds on to your belt." }
    - { name: Old Pipes, text: "Put your ear to a pipe to learn what is moving in the room at its other end." }
    - { name: Haul, text: "Take the harm that was meant for a friend, and pull them to the nearest ladder." }
  questions: [What did your grandmother make you promise?, Who here cannot swim?]
