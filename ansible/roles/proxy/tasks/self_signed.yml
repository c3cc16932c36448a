# Apple's systems refuse a certificate that lasts more than 825 days. A run in its last 30 renews it.
- name: See whether the certificate will last
  ansible.builtin.command:
    argv: [openssl, x509, -in, "{{ proxy_pem }}", -noout, -checkend, "2592000"]
  register: proxy_lasts
  changed_when: false
  failed_when: false
  check_mode: false

- name: Make a certificate
  vars:
    kind: "{{ 'IP' if proxy_host is match('[0-9.]+$|.*:') else 'DNS' }}"
    names: "{{ kind }}:{{ proxy_host }}{{ ',DNS:*.' ~ proxy_self_signed_domain if proxy_self_signed_domain else '' }}"
  ansible.builtin.shell: |
    set -e
    umask 077
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 825 -subj /CN=screenhost \
      -addext subjectAltName={{ names | quote }} -addext extendedKeyUsage=serverAuth \
      -addext basicConstraints=critical,CA:FALSE -keyout - >{{ proxy_pem | quote }}.new
    mv {{ proxy_pem | quote }}.new {{ proxy_pem | quote }}
  when: proxy_lasts.rc != 0
  changed_when: true
  notify: Reload HAProxy

- name: Give the controller the certificate, for clients to trust
  when: not ansible_check_mode
  block:
    - name: Read the certificate without its key
      ansible.builtin.command:
        argv: [openssl, x509, -in, "{{ proxy_pem }}"]
      register: proxy_certificate
      changed_when: false

    - name: Make the folder for it
      ansible.builtin.file:
        path: "{{ preflight_secrets }}"
        state: directory
        mode: "0700"
      delegate_to: localhost
      become: false

    - name: Save the certificate on the controller
      ansible.builtin.copy:
        content: "{{ proxy_certificate.stdout }}\n"
        dest: "{{ preflight_secrets }}/certificate.pem"
        mode: "0644"
      delegate_to: localhost
      become: false
