- name: Make each host serve screens over HTTPS
  hosts: screenhost
  become: true
  gather_facts: false
  # A run that fails half way still restarts what it has reconfigured, which the next would not know to do.
  force_handlers: true
  roles:
    - preflight
    - role: packages
      packages_wanted: "{{ preflight_packages }}"
    - firewall
    - server
    - images
    - credentials
    - proxy
  post_tasks:
    - name: Say where it is
      ansible.builtin.debug:
        msg: "The dashboard is at {{ screenhost_public_url }}. The first sign-in and key are in {{ preflight_secrets }}."
      when: not ansible_check_mode
