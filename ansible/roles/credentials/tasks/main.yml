# Until then, it does not know the fleet's people and keys.
- name: Wait until the server has joined the fleet
  ansible.builtin.uri:
    url: http://{{ preflight_backend }}/v1/ready
    use_proxy: false
  register: credentials_ready
  until: credentials_ready.status == 200
  retries: 30
  delay: 2
  when: preflight_in_fleet and not ansible_check_mode

- name: List the people and keys
  ansible.builtin.command: screenhost {{ item }} list
  loop: [user, key]
  register: credentials_lists
  changed_when: false
  check_mode: false
  when: not ansible_check_mode or 'screenhost' in preflight_installed

# Revoked keys stay in the list, so a person or key that was removed on purpose does not come back.
- name: Make the first person and key
  vars:
    lists: "{{ preflight_fleet_hosts | map('extract', hostvars, ['credentials_lists', 'results']) | list }}"
    has_person: "{{ lists | map('first') | map(attribute='stdout_lines') | map('length') | max > 1 }}"
    has_key: "{{ lists | map('last') | map(attribute='stdout_lines') | map('length') | max > 1 }}"
  when:
    - not ansible_check_mode
    - inventory_hostname == preflight_fleet_hosts[0]
    # A host that is absent may have a person of the same name, and could then never join.
    - not preflight_fleet_hosts | difference(ansible_play_hosts)
    - not has_key
  block:
    - name: Make the folder for the secrets
      ansible.builtin.file:
        path: "{{ preflight_secrets }}"
        state: directory
        mode: "0700"
      delegate_to: localhost
      become: false

    # The lookup makes the file, with mode 0600, unless the operator has put one there.
    - name: Make the first person
      ansible.builtin.command:
        argv: [screenhost, user, create, "{{ screenhost_first_person }}"]
        stdin: "{{ lookup('ansible.builtin.password', preflight_secrets ~ '/password', chars=['ascii_letters', 'digits'], length=24) }}"
      when: not has_person
      changed_when: true
      no_log: true

    - name: Make the first key
      ansible.builtin.command:
        argv: [screenhost, key, create, --name, "{{ screenhost_first_key }}", --permissions, "read,control,exec,power,network"]
      register: credentials_key
      changed_when: true
      no_log: true

    - name: Save the key on the controller
      ansible.builtin.copy:
        content: |
          export SCREENHOST_URL={{ screenhost_public_url }}
          export SCREENHOST_KEY={{ credentials_key.stdout }}
        dest: "{{ preflight_secrets }}/key.env"
        mode: "0600"
      delegate_to: localhost
      become: false
      diff: false
      no_log: true
