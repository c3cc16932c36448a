#include "guest/linux/helper/network_card.hpp"

#include <cstring>

#include <arpa/inet.h>
#include <linux/rtnetlink.h>
#include <net/if.h>
#include <netinet/ether.h>
#include <poll.h>
#include <sys/ioctl.h>

#include "guest/linux/folder.hpp"
#include "guest/linux/system.hpp"

namespace screenhost::guest {
namespace {

constexpr int address_wait_ms = 500;

class NetworkCard {
public:
    explicit NetworkCard(const std::string& name) { name.copy(named_.ifr_name, IFNAMSIZ - 1); }

    /// Returns zero if the card has no address.
    in_addr_t address() const {
        ifreq request = named_;
        return ::ioctl(socket_.get(), SIOCGIFADDR, &request) == 0
                   ? reinterpret_cast<const sockaddr_in&>(request.ifr_addr).sin_addr.s_addr
                   : 0;
    }

    bool has_mac(const ether_addr& mac) const {
        return std::memcmp(ask(SIOCGIFHWADDR, named_).ifr_hwaddr.sa_data, &mac, sizeof mac) == 0;
    }

    /// Takes the link down and up with the new MAC address, which makes every network manager ask for an IP
    /// address.
    void replug(const ether_addr& mac) const {
        const ifreq flags = ask(SIOCGIFFLAGS, named_);
        ifreq down = flags;
        down.ifr_flags &= ~IFF_UP;
        ask(SIOCSIFFLAGS, down);
        ifreq hardware = ask(SIOCGIFHWADDR, named_);
        std::memcpy(hardware.ifr_hwaddr.sa_data, &mac, sizeof mac);
        ask(SIOCSIFHWADDR, hardware);
        ask(SIOCSIFFLAGS, flags);
    }

private:
    ifreq ask(unsigned long command, ifreq request) const {
        checked(::ioctl(socket_.get(), command, &request), "Cannot set the network card up");
        return request;
    }

    const Fd socket_{::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    ifreq named_{};
};

/// Returns the name of the only interface that has a device, or an empty string if no interface has.
std::string card_name() {
    std::string name;
    for_each_entry("/sys/class/net", [&](const dirent& entry) {
        if (::access((std::string("/sys/class/net/") + entry.d_name + "/device").c_str(), F_OK) == 0) {
            name = entry.d_name;
        }
    });
    return name;
}

Fd watch_addresses() {
    Fd changes(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE));
    const sockaddr_nl groups{.nl_family = AF_NETLINK, .nl_groups = RTMGRP_IPV4_IFADDR};
    checked(::bind(changes.get(), reinterpret_cast<const sockaddr*>(&groups), sizeof groups),
            "Cannot watch the network card");
    return changes;
}

}  // namespace

bool take_address(const wire::TakeAddress& request) {
    ether_addr mac{};
    in_addr address{};
    if (::ether_aton_r(request.mac.c_str(), &mac) == nullptr ||
        ::inet_aton(request.address.c_str(), &address) == 0) {
        throw wire::Refusal(wire::Fault::Invalid, "That is not an address.");
    }
    const std::string name = card_name();
    if (name.empty()) {
        throw wire::Refusal(wire::Fault::NotFound, "The guest has no network card.");
    }
    const NetworkCard card(name);
    const Fd changes = watch_addresses();
    if (request.renew && (!card.has_mac(mac) || card.address() != address.s_addr)) {
        card.replug(mac);
    }
    pollfd watched{.fd = changes.get(), .events = POLLIN};
    if (card.address() != address.s_addr) {
        ::poll(&watched, 1, address_wait_ms);
    }
    return card.address() == address.s_addr;
}

}  // namespace screenhost::guest
