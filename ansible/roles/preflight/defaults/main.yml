# Every variable of the playbooks. They are in this role because it checks them all before any other runs.
# Paths are on the controller unless they say otherwise, and relative ones start at the playbook's folder.

# The package, built on the release that the host runs. Empty takes the one for that release in ../build.
screenhost_package: ""

# What people and agents call the host: https, a name or an address, and a port unless that is 443.
# A fleet has one for all of its hosts.
screenhost_public_url: https://{{ preflight_fleet_hosts[0] }}{{ '' if screenhost_https_port | int == 443 else ':%s' % screenhost_https_port }}

# Links to guests' ports are https://NAME.THIS-DOMAIN, so *.THIS-DOMAIN must lead to the host in DNS. Without it,
# ports work only with a token. A fleet has one for all of its hosts.
screenhost_port_domain: ""

# Lines of screenhost.conf, such as `egress: none`. The playbook sets listen, public-url, port-domain, state, images
# and fleet-*.
screenhost_settings: {}

# Accept a host with no VT-x or AMD-V. Its screens are emulated, which is many times slower.
screenhost_allow_emulation: false

# Each image has a name and at most one of these. With none, it is the default image, built on the host.
#   recipe:     A recipe to build on the host. Its whole folder is copied there.
#   disk:       The disk.qcow2 of an image that screenhost has made, to copy to the host.
#   host_disk:  The same, at a path on the host, such as on a shared file system.
screenhost_images:
  - name: debian-12-desktop

# The first person and key, made only on a host or fleet that has never had a key. Their secrets, and a self-signed
# certificate, are saved in a folder for each host in screenhost_secrets_folder. A fleet's CA is in fleet/ there.
screenhost_first_person: admin
screenhost_first_key: first
screenhost_secrets_folder: secrets

# PEM files: the certificate followed by its chain, and its key. Without them, a self-signed one is made.
screenhost_tls_certificate: ""
screenhost_tls_key: ""
# The same for *.PORT-DOMAIN. Without them, the certificate above must cover it, as the self-signed one does.
screenhost_port_tls_certificate: ""
screenhost_port_tls_key: ""
screenhost_https_port: 443
# It only redirects to HTTPS. 0 turns it off.
screenhost_http_port: 80
# The server's own port, on loopback.
screenhost_port: 7070

# The firewall lets in SSH, the two ports above, ICMP and these, and drops all else. False leaves it alone.
screenhost_firewall: true
screenhost_open_tcp_ports: []
screenhost_open_udp_ports: []

# When the host shuts down, how long its guests get to do so.
screenhost_shutdown_timeout_s: 120

# Two or more hosts are a fleet. They reach each other at these IPv4 addresses, which each must have on an
# interface. Empty takes ansible_host, or else the host's name in the inventory.
screenhost_fleet_address: ""
# A host's name in the fleet, which cannot change. Empty takes its name in the inventory.
screenhost_fleet_name: ""
# Where HAProxy takes calls from the other hosts. It is the same on all.
screenhost_fleet_port: 7443
