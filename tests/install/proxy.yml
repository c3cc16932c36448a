- name: Put HAProxy in front as site.yml does, with no server installed
  hosts: all
  gather_facts: false
  tasks:
    - name: Check the variables
      ansible.builtin.import_role:
        name: preflight
        tasks_from: variables

    - name: Set it up
      ansible.builtin.import_role:
        name: proxy

    - name: Show the server's settings
      ansible.builtin.debug:
        var: preflight_config
