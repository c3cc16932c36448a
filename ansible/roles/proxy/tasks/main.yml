- name: Set up HAProxy
  when: not ansible_check_mode or 'haproxy' in preflight_installed
  block:
    - name: Make the folder for the certificate
      ansible.builtin.file:
        path: "{{ proxy_pem | dirname }}"
        state: directory
        mode: "0700"

    - name: Install the operator's certificate
      ansible.builtin.copy:
        content: |
          {{ lookup('ansible.builtin.file', preflight_certificate) }}
          {{ lookup('ansible.builtin.file', preflight_key) }}
        dest: "{{ proxy_pem }}"
        mode: "0600"
      when: not proxy_self_signed
      diff: false
      no_log: true
      notify: Reload HAProxy

    - name: Install the operator's certificate for the port domain
      ansible.builtin.copy:
        content: |
          {{ lookup('ansible.builtin.file', preflight_port_certificate) }}
          {{ lookup('ansible.builtin.file', preflight_port_key) }}
        dest: "{{ proxy_port_pem }}"
        mode: "0600"
      when: proxy_port_pem | length > 0
      diff: false
      no_log: true
      notify: Reload HAProxy

    - name: Use a self-signed certificate
      ansible.builtin.import_tasks: self_signed.yml
      when: proxy_self_signed

    - name: Write HAProxy's settings
      ansible.builtin.template:
        src: haproxy.cfg.j2
        dest: /etc/haproxy/haproxy.cfg
        mode: "0644"
        backup: true
        validate: haproxy -c -f %s
      notify: Reload HAProxy

    - name: Start HAProxy, now and at boot
      ansible.builtin.systemd:
        name: haproxy
        enabled: true
        state: started

- name: Apply HAProxy's settings
  ansible.builtin.meta: flush_handlers

- name: Wait until the server answers through HAProxy
  ansible.builtin.uri:
    url: https://127.0.0.1:{{ screenhost_https_port }}/v1/health
    # The certificate is for the public name, and not for loopback.
    validate_certs: false
    use_proxy: false
  register: proxy_health
  until: proxy_health.status == 200
  retries: 30
  delay: 2
  when: not ansible_check_mode
