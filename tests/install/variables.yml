- name: Check the variables alone, which reaches no host
  hosts: all
  gather_facts: false
  tasks:
    - name: Check them
      ansible.builtin.import_role:
        name: preflight
        tasks_from: variables
