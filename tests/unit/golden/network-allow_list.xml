<network xmlns:dnsmasq="http://libvirt.org/schemas/network/dnsmasq/1.0">
  <name>screenhost-abcd1234-scr_1</name>
  <forward mode="nat" />
  <bridge name="shabcd1234a0001" stp="off" delay="0" />
  <dns enable="yes" />
  <ip address="10.213.0.5" prefix="30">
    <dhcp>
      <host mac="52:54:00:bd:fa:4f" ip="10.213.0.6" />
    </dhcp>
  </ip>
  <dnsmasq:options>
    <dnsmasq:option value="no-hosts" />
    <dnsmasq:option value="no-resolv" />
    <dnsmasq:option value="address=/#/" />
    <dnsmasq:option value="cache-size=0" />
    <dnsmasq:option value="max-ttl=30" />
    <dnsmasq:option value="server=/example.com/127.0.0.53" />
    <dnsmasq:option value="server=/example.com/2001:db8::53" />
    <dnsmasq:option value="nftset=/example.com/4#inet#screenhost_abcd1234#resolved_scr_1" />
  </dnsmasq:options>
</network>
