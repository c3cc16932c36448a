preflight_releases: [debian12, debian13, ubuntu24.04]
preflight_release: >-
  {{ ansible_facts.distribution | lower }}{{
  ansible_facts.distribution_major_version if ansible_facts.distribution == 'Debian' else ansible_facts.distribution_version }}
preflight_package: >-
  {{ [playbook_dir, screenhost_package | expanduser] | path_join if screenhost_package else
  query('ansible.builtin.fileglob', playbook_dir ~ '/../build/screenhost_*+' ~ preflight_release ~ '_amd64.deb')
  | sort | last | default('') }}
preflight_version: "{{ (preflight_package | basename).split('_')[1] }}"
preflight_backend: 127.0.0.1:{{ screenhost_port }}
preflight_secrets: "{{ [playbook_dir, screenhost_secrets_folder | expanduser, inventory_hostname] | path_join }}"
preflight_certificate: "{{ [playbook_dir, screenhost_tls_certificate | expanduser] | path_join }}"
preflight_key: "{{ [playbook_dir, screenhost_tls_key | expanduser] | path_join }}"
preflight_port_certificate: "{{ [playbook_dir, screenhost_port_tls_certificate | expanduser] | path_join }}"
preflight_port_key: "{{ [playbook_dir, screenhost_port_tls_key | expanduser] | path_join }}"
preflight_built_images: "{{ screenhost_images | rejectattr('disk', 'defined') | rejectattr('host_disk', 'defined') | list }}"
preflight_packages: >-
  {{ ['7zip', 'apparmor', 'haproxy', 'nftables', 'openssl', 'xorriso', 'xz-utils']
  + (['debian-archive-keyring', 'mmdebstrap'] if preflight_built_images else []) }}

# These come from the inventory alone, so that they also cover hosts that --limit leaves out.
preflight_fleet_hosts: "{{ groups.screenhost | default([inventory_hostname]) }}"
preflight_fleet_addresses: "{{ preflight_fleet_hosts | fleet_addresses(hostvars) }}"
preflight_fleet_name: "{{ screenhost_fleet_name or inventory_hostname }}"
preflight_fleet_address: "{{ preflight_fleet_addresses[preflight_fleet_name] }}"
preflight_fleet_peers: "{{ preflight_fleet_addresses.values() | reject('eq', preflight_fleet_address) | list }}"
preflight_fleet_folder: /etc/screenhost/fleet
preflight_fleet_secrets: "{{ [playbook_dir, screenhost_secrets_folder | expanduser, 'fleet'] | path_join }}"
# The last host of a fleet stays in it, since etcd has its directory.
preflight_in_fleet: "{{ preflight_fleet_hosts | length > 1 or preflight_host.fleet_settings | length > 0 }}"

# Only a run that has settled etcd's membership changes the fleet's settings. Any other keeps the host's.
preflight_fleet_settings: |
  {% if etcd_plan is defined %}
  fleet-address = "{{ preflight_fleet_address }}:{{ screenhost_fleet_port }}"
  fleet-etcd = "https://{{ etcd_plan.members | map('extract', preflight_fleet_addresses) | sort | join(':2379,https://') }}:2379"
  fleet-name = "{{ preflight_fleet_name }}"
  {% else %}
  {% for line in preflight_host.fleet_settings %}
  {{ line }}
  {% endfor %}
  {% endif %}

preflight_config: |
  # Ansible writes this file. Set screenhost_settings in the inventory; `man screenhost` lists the settings.
  listen = "{{ preflight_backend }}"
  public-url = "{{ screenhost_public_url }}"
  {% if screenhost_port_domain %}
  port-domain = "{{ screenhost_port_domain }}"
  {% endif %}
  {% for name, value in screenhost_settings | dictsort %}
  {{ name }} = {{ (value | join(',') if value is sequence and value is not string else value) | to_json }}
  {% endfor %}
  {% for line in (preflight_fleet_settings or '').splitlines() if line %}
  {{ line }}
  {% endfor %}

# Clients accept no wildcard certificate for a domain of one label, and a last label of digits makes an address.
preflight_domain_pattern: ([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?[.])+[a-z]([a-z0-9-]{0,61}[a-z0-9])?$

# What screenhost_settings may have, so that a mistake is found before the program is on the host.
# tests/install compares these with `screenhost serve --help`.
preflight_number_settings:
  boot-timeout-s: [1, 86400]
  call-memory-mb: [0, 10000000]
  busy-timeout-s: [1, 86400]
  control-idle-s: [1, 86400]
  fleet-cut-off-s: [30, 2592000]
  history-days: [1, 3650]
  keep-deleted-days: [0, 3650]
  max-disk-gb: [32, 4096]
  max-screens: [1, 1000000]
  max-vcpu: [2, 64]
  pool: [0, 1000]
  requests-per-minute: [1, 60000000]
  screen-cpu-percent: [0, 100]
  screen-disk-iops: [0, 10000000]
  screen-disk-mb-per-s: [0, 100000]
  screen-network-mbit-per-s: [0, 25000]
  shutdown-timeout-s: [1, 86400]
  screenshot-budget-mb: [0, 100000000]
preflight_private_ranges: [10.0.0.0/8, 100.64.0.0/10, 172.16.0.0/12, 192.168.0.0/16, 198.18.0.0/15]
preflight_text_settings:
  accelerator: auto|kvm|emulation
  allow-private: "[0-9./, ]*"
  default-image: "[a-z0-9][a-z0-9._-]*"
  egress: internet|none
  history-detail: on|off|true|false
  log-format: text|json
  log-level: debug|info|warning|error
  max-file-bytes: "[0-9]+ ?([kmgt]i?)?b?"
  memory-overcommit: ([1-9]|[12][0-9]|3[01])([.][0-9]+)?|32
  region: "[ -~]+"
  secrets-key: "/[ -~]+"
