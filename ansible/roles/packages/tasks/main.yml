- name: Install what is missing of the system's packages
  vars:
    missing: "{{ packages_wanted | difference(preflight_installed) }}"
  when: missing | length > 0
  block:
    - name: Install packages
      ansible.builtin.apt:
        name: "{{ missing }}"
        update_cache: true
        install_recommends: false
        lock_timeout: 600
      when: not ansible_check_mode

    # The apt module needs python3-apt and package lists, which a fresh host may lack.
    - name: Say which packages would be installed
      ansible.builtin.debug:
        msg: "{{ missing }}"
      changed_when: true
      when: ansible_check_mode
