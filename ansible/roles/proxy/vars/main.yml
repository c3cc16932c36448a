proxy_host: "{{ screenhost_public_url | urlsplit('hostname') }}"
proxy_self_signed: "{{ not screenhost_tls_certificate }}"
proxy_every_address: "{{ '[::]:%s v4v6' if preflight_host.has_ipv6 else ':%s' }}"

# The template's variables.
proxy_https_bind: "{{ proxy_every_address % screenhost_https_port }}"
proxy_http_bind: "{{ proxy_every_address % screenhost_http_port if screenhost_http_port | int else '' }}"
proxy_pem: /etc/haproxy/screenhost/{{ proxy_host ~ '.self-signed' if proxy_self_signed else 'operator' }}.pem
proxy_backend: "{{ preflight_backend }}"
proxy_public_url: "{{ screenhost_public_url.rstrip('/') }}"
proxy_is_service: true
