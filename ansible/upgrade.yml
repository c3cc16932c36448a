- name: Upgrade one host at a time, and stop at the first that fails
  hosts: screenhost
  become: true
  gather_facts: false
  force_handlers: true
  serial: "{{ screenhost_upgrade_batch | default(1) }}"
  any_errors_fatal: true
  vars:
    # Each screen's VM, by its name and its QEMU's process id.
    list_screens: [find, /run/libvirt/qemu, -name, screenhost-*.pid, -exec, grep, -H, ., "{}", +]
  tasks:
    - name: Check the host and the variables
      ansible.builtin.import_role:
        name: preflight

    - name: Check that there is something to upgrade
      ansible.builtin.assert:
        that: "'screenhost' in preflight_installed"
        fail_msg: screenhost is not installed on this host. Run site.yml.
        quiet: true

    - name: Check that the fleet is there
      ansible.builtin.assert:
        that: preflight_host.fleet_settings | length > 0 or not preflight_in_fleet
        fail_msg: >-
          The inventory has several hosts, and this one is in no fleet. Run site.yml to make them one, or give each an
          inventory of its own.
        quiet: true

    - name: Note the screens that run
      ansible.builtin.command:
        argv: "{{ list_screens }}"
      register: screens_before
      changed_when: false
      check_mode: false

    - name: Upgrade the server
      ansible.builtin.import_role:
        name: server

    # A new version can need new settings there, such as a log that leaves out a new kind of secret.
    - name: Update HAProxy's settings
      ansible.builtin.include_role:
        name: proxy
      when: "'haproxy' in preflight_installed"

    - name: Wait until it can start screens, and is back in its fleet
      ansible.builtin.uri:
        url: http://{{ preflight_backend }}/v1/ready
        use_proxy: false
      register: ready
      until: ready.status == 200
      retries: 30
      delay: 2
      when: not ansible_check_mode

    - name: Note the screens that run now
      ansible.builtin.command:
        argv: "{{ list_screens }}"
      register: screens_after
      changed_when: false
      check_mode: false

    - name: Check that the same screens still run
      vars:
        gone: "{{ screens_before.stdout_lines | difference(screens_after.stdout_lines) }}"
      ansible.builtin.assert:
        that: not gone
        success_msg: "Screens that ran on through the upgrade: {{ screens_before.stdout_lines | length }}"
        fail_msg: >-
          These screens ended during the upgrade: {{ gone | map('regex_search', 'scr_[a-z0-9]+') | join(', ') }}.
          If their history shows that a caller stopped them, run this playbook again to go on.
