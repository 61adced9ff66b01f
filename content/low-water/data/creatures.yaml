- name: Brass Heron
  type: Machine
  cost: 4
  grit: 8
  armor: 2
  harm: 3
  text: >-
    **Spear.** Strikes whoever carries the brightest :flame: light.


    **Wind down.** After three attacks it stands still until somebody winds it.
  flavor: It was built to keep gulls off the lens.
- name: Drowned Clerk
  type: Spirit
  cost: 3
  grit: 6
  armor: 1
  harm: 2
  text: >-
    **Take a note.** Whoever tells it their name rolls one :d6: fewer against it.


    **Closing time.** It leaves at :tide: 5.
  flavor: The suit is empty, apart from the fish.
- name: Lamp Eel
  type: Beast
  cost: 5
  grit: 10
  armor: 0
  harm: 4
  text: >-
    **Lure.** Test Nerve, or take one step towards its light.


    **Deep water.** From :tide: 4 it can reach any flooded room.
  flavor: Not every lantern is a friend.
- name: Moon Jelly
  type: Beast
  cost: 1
  grit: 2
  armor: 0
  harm: 1
  text: >-
    **Lift.** Anything that it stings is weightless until the :tide: next rises.
  flavor: They drift through the air, towards the thing that they miss.
- name: Star Urchin
  type: Spirit
  cost: 2
  grit: 3
  armor: 2
  harm: 1
  text: >-
    **Watch.** While it can see you, every creature in the tower knows where you are.
  flavor: Sixty years of looking up will do that.
- name: Toll Crab
  type: Beast
  cost: 3
  grit: 6
  armor: 3
  harm: 2
  text: >-
    **Toll.** Lets anyone pass for 1:coin:.


    **Ring.** When it is struck, its bell sounds and the :tide: rises by one.
  flavor: It does not give change.
