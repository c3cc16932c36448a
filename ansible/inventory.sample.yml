# Copy this to inventory.yml. roles/preflight/defaults/main.yml has every variable.
screenhost:
  hosts:
    # One host is a server of its own, at https://ITS-NAME.
    screens.example.com:
      ansible_user: root
      # Without these two, the host gets a self-signed certificate.
      # screenhost_tls_certificate: /path/to/fullchain.pem
      # screenhost_tls_key: /path/to/privkey.pem
      # With more hosts, they are a fleet, and each needs the address at which the others reach it.
      # screenhost_fleet_address: 10.0.0.1
    # second.example.com:
    #   ansible_user: root
    #   screenhost_fleet_address: 10.0.0.2
  vars:
    # Links to guests' ports are names under this domain, which needs a wildcard DNS record.
    # screenhost_port_domain: example-ports.net
    screenhost_settings:
      egress: internet
      max-screens: 100
