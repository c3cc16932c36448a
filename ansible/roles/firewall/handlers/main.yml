- name: Load the firewall
  ansible.builtin.systemd:
    name: screenhost-firewall
    state: reloaded
  when: not ansible_check_mode
