# This role changes nothing, and does the same in check mode.

- name: Check the variables
  ansible.builtin.import_tasks: variables.yml

- name: Check the host
  ansible.builtin.import_tasks: host.yml
