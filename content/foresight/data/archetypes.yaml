# Ruling: the header of the manuscript's table stands one column to the left of its numbers.
# Each number here is under the attribute that was meant, and the printed table is made from these.
- name: Athlete
  attributes: { ST: 9, EN: 7, CO: 10, IN: 6, PC: 6, WP: 6, AP: 6 }

- name: Scholar
  attributes: { ST: 6, EN: 6, CO: 6, IN: 10, PC: 9, WP: 7, AP: 6 }

- name: Socialite
  attributes: { ST: 6, EN: 6, CO: 6, IN: 7, PC: 8, WP: 7, AP: 10 }

- name: Artist
  attributes: { ST: 6, EN: 6, CO: 8, IN: 6, PC: 10, WP: 6, AP: 8 }
