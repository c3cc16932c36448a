- name: Check the fleet's variables
  vars:
    all_hosts: "{{ preflight_fleet_hosts | map('extract', hostvars) | list }}"
    ports: "{{ [screenhost_fleet_port, 2379, 2380, screenhost_https_port, screenhost_http_port, screenhost_port] | map('int') | list }}"
    problems: |
      {% for name, address in preflight_fleet_addresses.items() %}
      {% if name is not match('[A-Za-z0-9][A-Za-z0-9.-]{0,62}$') or name | lower == 'ca' %}
      '{{ name }}' cannot name a host of a fleet. Set screenhost_fleet_name to up to 63 letters, digits, dots and dashes.
      {% endif %}
      {% if '/' in address or not address | lies_within(['0.0.0.0/0']) %}
      The fleet address of {{ name }} is '{{ address }}'. Set its screenhost_fleet_address to an IPv4 address.
      {% endif %}
      {% endfor %}
      {% if preflight_fleet_addresses.values() | unique | length != preflight_fleet_hosts | length %}
      Each host needs a screenhost_fleet_name and a screenhost_fleet_address of its own.
      {% endif %}
      {% for name in ['screenhost_public_url', 'screenhost_port_domain', 'screenhost_fleet_port', 'screenhost_secrets_folder'] %}
      {% if all_hosts | map(attribute=name, default='') | map('string') | unique | length > 1 %}
      {{ name }} must be the same for all hosts of a fleet. Set it in the group's vars.
      {% endif %}
      {% endfor %}
      {% if not 0 < ports[0] < 65536 or ports | unique | length != ports | length %}
      screenhost_fleet_port must be from 1 to 65535. It, the other ports, and etcd's 2379 and 2380 must differ.
      {% endif %}
  ansible.builtin.assert:
    that: not (problems or '') | trim
    fail_msg: "{{ (problems or '').strip().splitlines() or '' }}"
    quiet: true
