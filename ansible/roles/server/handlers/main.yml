- name: Restart screenhost
  ansible.builtin.systemd:
    name: screenhost
    state: restarted
