proxy_host: "{{ screenhost_public_url | urlsplit('hostname') }}"
proxy_self_signed: "{{ not screenhost_tls_certificate }}"
# If both certificates had the wildcard, HAProxy could pick the self-signed one for a link.
proxy_self_signed_domain: "{{ '' if screenhost_port_tls_certificate else screenhost_port_domain }}"
# The file is named for all that it covers, so a change of names makes a new certificate.
proxy_self_signed_name: "{{ [proxy_host, proxy_self_signed_domain] | select | join('+') }}.self-signed"
proxy_every_address: "{{ '[::]:%s v4v6' if preflight_host.has_ipv6 else ':%s' }}"

# The template's variables.
proxy_https_bind: "{{ proxy_every_address % screenhost_https_port }}"
proxy_http_bind: "{{ proxy_every_address % screenhost_http_port if screenhost_http_port | int else '' }}"
proxy_pem: /etc/haproxy/screenhost/{{ proxy_self_signed_name if proxy_self_signed else 'operator' }}.pem
proxy_port_pem: "{{ '/etc/haproxy/screenhost/operator-ports.pem' if screenhost_port_tls_certificate else '' }}"
proxy_backend: "{{ preflight_backend }}"
proxy_public_url: "{{ screenhost_public_url.rstrip('/') }}"
proxy_port_domain: "{{ screenhost_port_domain }}"
proxy_public_port: "{{ screenhost_public_url | urlsplit('port') or 443 }}"
proxy_is_service: true
proxy_fleet_bind: "{{ '%s:%s' % (preflight_fleet_address, screenhost_fleet_port) if preflight_in_fleet else '' }}"
proxy_fleet_pem: "{{ preflight_fleet_folder }}/host.pem"
proxy_fleet_ca: "{{ preflight_fleet_folder }}/ca.pem"
proxy_fleet_peers: "{{ preflight_fleet_peers | product([screenhost_fleet_port]) | map('join', ':') | sort if preflight_in_fleet else [] }}"
