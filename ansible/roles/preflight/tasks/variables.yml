- name: Check the variables' types
  ansible.builtin.validate_argument_spec:
    argument_spec:
      screenhost_package: {type: str}
      screenhost_public_url: {type: str}
      screenhost_port_domain: {type: str}
      screenhost_settings: {type: dict}
      screenhost_allow_emulation: {type: bool}
      screenhost_images:
        type: list
        elements: dict
        options:
          name: {type: str, required: true}
          recipe: {type: str}
          disk: {type: str}
          host_disk: {type: str}
        mutually_exclusive: [[recipe, disk, host_disk]]
      screenhost_first_person: {type: str}
      screenhost_first_key: {type: str}
      screenhost_secrets_folder: {type: str}
      screenhost_tls_certificate: {type: str}
      screenhost_tls_key: {type: str}
      screenhost_port_tls_certificate: {type: str}
      screenhost_port_tls_key: {type: str}
      screenhost_https_port: {type: int}
      screenhost_http_port: {type: int}
      screenhost_port: {type: int}
      screenhost_firewall: {type: bool}
      screenhost_open_tcp_ports: {type: list, elements: int}
      screenhost_open_udp_ports: {type: list, elements: int}
      screenhost_shutdown_timeout_s: {type: int}
      screenhost_fleet_address: {type: str}
      screenhost_fleet_name: {type: str}
      screenhost_fleet_port: {type: int}
      screenhost_upgrade_batch: {type: str}

- name: Check the variables' values
  vars:
    known: "{{ (lookup('ansible.builtin.file', role_path ~ '/defaults/main.yml') | from_yaml | list) + ['screenhost_upgrade_batch'] }}"
    own_ports: "{{ [screenhost_https_port, screenhost_port] | map('int') | list + [screenhost_http_port | int] | select | list }}"
    all_ports: "{{ (own_ports + screenhost_open_tcp_ports + screenhost_open_udp_ports) | map('int') | list }}"
    files: >-
      {{ [screenhost_package, screenhost_tls_certificate, screenhost_tls_key] | select | list
      + [screenhost_port_tls_certificate, screenhost_port_tls_key] | select | list
      + screenhost_images | map(attribute='recipe', default='') | select | list
      + screenhost_images | map(attribute='disk', default='') | select | list }}
    problems: |
      {% for name in query('ansible.builtin.varnames', '^screenhost_') | difference(known) %}
      {{ name }} is not a variable of these playbooks. roles/preflight/defaults/main.yml lists them.
      {% endfor %}
      {% if screenhost_public_url is not match('https://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?/?$') %}
      screenhost_public_url is '{{ screenhost_public_url }}'. It must be like https://screens.example.com, with no path.
      {% endif %}
      {% if screenhost_port_domain and screenhost_port_domain is not match(preflight_domain_pattern) %}
      screenhost_port_domain is '{{ screenhost_port_domain }}'. It must be like example-ports.net, in lower case, with no * or port.
      {% endif %}
      {% for port in all_ports if not 0 < port < 65536 %}
      {{ port }} is not a port. Ports are from 1 to 65535.
      {% endfor %}
      {% if own_ports | unique | length != own_ports | length %}
      screenhost_https_port, screenhost_http_port and screenhost_port must differ.
      {% endif %}
      {% if 0 < screenhost_port | int < 1024 %}
      screenhost_port must be 1024 or more, since the server is not root.
      {% endif %}
      {% if screenhost_shutdown_timeout_s | int < 1 %}
      screenhost_shutdown_timeout_s must be 1 or more.
      {% endif %}
      {% for name in [screenhost_first_person, screenhost_first_key] if name is not match('[A-Za-z0-9][A-Za-z0-9._@-]{0,63}$') %}
      '{{ name }}' cannot name the first person or key. Use up to 64 letters, digits and ._@-
      {% endfor %}
      {% if (not screenhost_tls_certificate) != (not screenhost_tls_key) %}
      Set both screenhost_tls_certificate and screenhost_tls_key, or neither.
      {% endif %}
      {% if (not screenhost_port_tls_certificate) != (not screenhost_port_tls_key) %}
      Set both screenhost_port_tls_certificate and screenhost_port_tls_key, or neither.
      {% endif %}
      {% if screenhost_port_tls_certificate and not screenhost_port_domain %}
      screenhost_port_tls_certificate needs screenhost_port_domain.
      {% endif %}
      {% for path in files if [playbook_dir, path | expanduser] | path_join is not file %}
      The controller has no file '{{ path }}'.
      {% endfor %}
      {% for image in screenhost_images %}
      {% if image.name is not match('[a-z0-9][a-z0-9._-]{0,63}$') %}
      '{{ image.name }}' cannot name an image. Use up to 64 lower-case letters, digits and ._-
      {% elif image.name != 'debian-12-desktop' and image | length == 1 %}
      The image '{{ image.name }}' needs a recipe, a disk or a host_disk.
      {% elif image.name == 'debian-12-desktop' and 'recipe' in image %}
      A recipe cannot replace debian-12-desktop. Give its image another name.
      {% endif %}
      {% endfor %}
      {% set default_image = screenhost_settings['default-image'] | default('debian-12-desktop') %}
      {% if default_image not in screenhost_images | map(attribute='name') %}
      screenhost_images lacks the default image, '{{ default_image }}'. Add it, or change the setting default-image.
      {% endif %}
      {% for text in ([screenhost_settings['allow-private'] | default('')] | flatten | join(',')).split(',') | select %}
      {% if not text | lies_within(preflight_private_ranges) %}
      allow-private has '{{ text }}'. It takes addresses and ranges, such as 10.1.0.0/16, within {{
      preflight_private_ranges | join(', ') }}.
      {% endif %}
      {% endfor %}
      {% set password = preflight_secrets ~ '/password' %}
      {% if password is file and not 8 <= lookup('ansible.builtin.file', password) | length <= 1024 %}
      The password in {{ password }} must be 8 to 1024 characters long.
      {% endif %}
      {% for name, value in screenhost_settings.items() %}
      {% if name in preflight_number_settings %}
      {% set least, most = preflight_number_settings[name] %}
      {% if value | string is not match('[0-9]+$') or not least <= value | int <= most %}
      The setting {{ name }} is '{{ value }}'. It must be a whole number from {{ least }} to {{ most }}.
      {% endif %}
      {% elif name in preflight_text_settings %}
      {% set text = value | join(',') if value is sequence and value is not string else value | string %}
      {% if text is not match('(' ~ preflight_text_settings[name] ~ ')$', ignorecase=true) %}
      The setting {{ name }} is '{{ text }}'. It must match {{ preflight_text_settings[name] }}
      {% endif %}
      {% else %}
      screenhost_settings cannot have '{{ name }}'. It takes: {{
      (preflight_number_settings | list + preflight_text_settings | list) | sort | join(', ') }}.
      {% endif %}
      {% endfor %}
  # From ansible-core 2.19, a template that writes nothing gives None.
  ansible.builtin.assert:
    that: not (problems or '') | trim
    fail_msg: "{{ (problems or '').strip().splitlines() or '' }}"
    quiet: true

- name: Check the operator's certificates
  ansible.builtin.include_tasks: certificate.yml
  loop:
    - given: "{{ screenhost_tls_certificate }}"
      certificate: "{{ preflight_certificate }}"
      key: "{{ preflight_key }}"
      serves_links: "{{ screenhost_port_domain and not screenhost_port_tls_certificate }}"
    - given: "{{ screenhost_port_tls_certificate }}"
      certificate: "{{ preflight_port_certificate }}"
      key: "{{ preflight_port_key }}"
      serves_links: true
  loop_control:
    loop_var: preflight_pair
    label: "{{ preflight_pair.given }}"
  when: preflight_pair.given | length > 0
