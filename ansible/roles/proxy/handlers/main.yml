- name: Reload HAProxy
  ansible.builtin.systemd:
    name: haproxy
    state: reloaded
