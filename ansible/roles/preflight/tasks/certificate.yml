- name: Check a certificate and its key
  delegate_to: localhost
  become: false
  check_mode: false
  block:
    - name: Read the public keys of the certificate and of the private key
      ansible.builtin.command:
        argv: "{{ item }}"
      loop:
        - [openssl, x509, -noout, -pubkey, -in, "{{ preflight_pair.certificate }}"]
        - [openssl, pkey, -pubout, -passin, "pass:", -in, "{{ preflight_pair.key }}"]
      register: preflight_public_keys
      changed_when: false
      failed_when: false

    - name: Check that they belong together
      ansible.builtin.assert:
        that:
          - preflight_public_keys.results[0].rc == 0
          - preflight_public_keys.results[0].stdout == preflight_public_keys.results[1].stdout
        fail_msg: "{{ preflight_pair.key }} is not the key of {{ preflight_pair.certificate }}. Both must be PEM, with no passphrase."
        quiet: true

    - name: Try a link's name against the certificate
      ansible.builtin.command:
        argv: [openssl, x509, -noout, -checkhost, "any-link.{{ screenhost_port_domain }}", -in, "{{ preflight_pair.certificate }}"]
      register: preflight_link_name
      changed_when: false
      failed_when: false
      when: preflight_pair.serves_links is truthy

    - name: Check that it covers the port domain
      ansible.builtin.assert:
        that: "'does match' in preflight_link_name.stdout"
        fail_msg: >-
          {{ preflight_pair.certificate }} does not cover *.{{ screenhost_port_domain }}. Set screenhost_port_tls_certificate
          and screenhost_port_tls_key to a wildcard certificate for it.
        quiet: true
      when: preflight_pair.serves_links is truthy
