#include "hypervisor/firewall.hpp"

#include <array>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netlink.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/process.hpp"

namespace screenhost {
std::span<const EmbeddedFile> firewall_files();
}

namespace screenhost::hypervisor {
namespace {

constexpr const char* firewall_advice =
    "Cannot set the firewall that isolates screens (it needs nftables, and root or CAP_NET_ADMIN)";

Fd subscribe_to_nftables() {
    Fd changes(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_NETFILTER));
    const sockaddr_nl address{.nl_family = AF_NETLINK, .nl_groups = 1U << (NFNLGRP_NFTABLES - 1)};
    if (!changes || ::bind(changes.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw errno_error(firewall_advice);
    }
    return changes;
}

/// Reads all the notices that wait. If the kernel had to drop some, it assumes the worst.
bool saw_table_deleted(const Fd& changes, const std::string& table) {
    bool deleted = false;
    alignas(nlmsghdr) std::array<char, 65536> buffer;
    for (ssize_t size = 0; (size = ::recv(changes.get(), buffer.data(), buffer.size(), 0)) > 0;) {
        for (auto* notice = reinterpret_cast<nlmsghdr*>(buffer.data()); NLMSG_OK(notice, size);
             notice = NLMSG_NEXT(notice, size)) {
            const std::string_view bytes(reinterpret_cast<const char*>(notice), notice->nlmsg_len);
            deleted = deleted || (NFNL_MSG_TYPE(notice->nlmsg_type) == NFT_MSG_DELTABLE &&
                                  bytes.find(table) != std::string_view::npos);
        }
    }
    return deleted || errno == ENOBUFS;
}

}  // namespace

std::string bridge_prefix(const Instance& instance, Egress egress) {
    return instance.interface_prefix() + (egress == Egress::Internet ? "i" : "n");
}

std::string firewall_rules(const Instance& instance, Egress ceiling) {
    std::string rules(firewall_files().front().bytes);
    boost::replace_all(rules, "@TABLE@", instance.firewall_table());
    boost::replace_all(rules, "@GUESTS@", instance.interface_prefix() + "*");
    // No interface can have a slash in its name.
    boost::replace_all(rules, "@ONLINE@",
                       ceiling == Egress::Internet ? bridge_prefix(instance, ceiling) + "*" : "/none");
    return rules;
}

Firewall::Firewall(const Instance& instance, Egress ceiling, const std::vector<std::string>& screens)
    : table_(instance.firewall_table()),
      rules_(firewall_rules(instance, ceiling)),
      screens_(screens.begin(), screens.end()),
      changes_(subscribe_to_nftables()) {
    apply();
    guard_ = std::jthread([this](const std::stop_token& stop) { guard(stop); });
}

void Firewall::cover(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    screens_.insert(id);
    apply();
}

void Firewall::release(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    if (screens_.erase(id) != 0 && screens_.empty()) {
        apply();
    }
}

// apply() flushes the table and does not delete it, so it does not set this off again.
void Firewall::guard(const std::stop_token& stop) {
    const Fd stopped(::eventfd(0, EFD_CLOEXEC));
    const std::stop_callback wake(stop, [&] { ::eventfd_write(stopped.get(), 1); });
    std::array<pollfd, 2> waits{{{changes_.get(), POLLIN, 0}, {stopped.get(), POLLIN, 0}}};
    bool missing = false;
    while (!stop.stop_requested()) {
        ::poll(waits.data(), waits.size(), missing ? 1000 : -1);
        missing = saw_table_deleted(changes_, table_) || missing;
        try {
            const std::scoped_lock lock(mutex_);
            if (missing && !screens_.empty()) {
                apply();
                spdlog::warn("The nftables table '{}' may have been removed, and was set again", table_);
            }
            missing = false;
        } catch (const Error& error) {
            spdlog::error("{}", error.what());
        }
    }
}

void Firewall::apply() const try {
    run_checked({"nft", "-f", "-"}, screens_.empty()
                                        ? fmt::format("add table inet {0}\ndelete table inet {0}\n", table_)
                                        : rules_);
} catch (const Error& error) {
    throw Error(Code::Internal, fmt::format("{}: {}", firewall_advice, error.what()));
}

}  // namespace screenhost::hypervisor
