# Copy this to inventory.yml. roles/preflight/defaults/main.yml has every variable.
screenhost:
  hosts:
    # Each host is a server of its own, at https://ITS-NAME.
    screens.example.com:
      ansible_user: root
      # Without these two, the host gets a self-signed certificate.
      # screenhost_tls_certificate: /path/to/fullchain.pem
      # screenhost_tls_key: /path/to/privkey.pem
  vars:
    screenhost_settings:
      egress: internet
      max-screens: 100
