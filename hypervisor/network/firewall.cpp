#include "hypervisor/network/firewall.hpp"

#include <array>
#include <memory>
#include <span>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/if_ether.h>
#include <linux/netfilter/nf_tables.h>
#include <linux/netfilter/nfnetlink.h>
#include <linux/netlink.h>
#include <linux/pkt_cls.h>
#include <net/if.h>
#include <poll.h>
#include <spdlog/spdlog.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "common/chores.hpp"
#include "common/embedded.hpp"
#include "common/error.hpp"
#include "common/system/process.hpp"
#include "hypervisor/network/allow_list.hpp"

namespace screenhost {
std::span<const EmbeddedFile> firewall_files();
}

namespace screenhost::hypervisor {
namespace {

constexpr const char* firewall_advice =
    "Cannot set the firewall that isolates screens (it needs nftables, and root or CAP_NET_ADMIN)";

/// The packet mark bit for "passed the firewall". Kubernetes, Calico, Cilium and Tailscale use other bits.
constexpr std::uint32_t seen_by_firewall = 0x1000;

Fd subscribe_to_nftables() {
    Fd changes(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_NETFILTER));
    const sockaddr_nl address{.nl_family = AF_NETLINK, .nl_groups = 1U << (NFNLGRP_NFTABLES - 1)};
    if (!changes || ::bind(changes.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw errno_error(firewall_advice);
    }
    return changes;
}

/// Drains the nftables notifications. Returns true if the table was deleted, or if notifications were lost.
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

std::string join_ranges(const std::vector<Subnet>& ranges) {
    std::vector<std::string> texts(ranges.size());
    std::ranges::transform(ranges, texts.begin(), &Subnet::text);
    return fmt::to_string(fmt::join(texts, ", "));
}

/// Returns the file that stores a running screen's allow-list rules, so a restarted server can reload them.
std::filesystem::path allow_list_file(const Instance& instance, const std::string& id) {
    return instance.socket_folder(id) / "allowed.nft";
}

// Returns a screen's allow-list rules. Reapplying them keeps the addresses that dnsmasq has added to the set.
std::string allow_list_rules(const std::string& table, const std::string& id, const NetworkPlan& plan) {
    std::string rules =
        fmt::format("add set inet {} {} {{ type ipv4_addr; size 65535; }}\n", table, resolved_set(id));
    std::map<std::string, std::vector<Subnet>> ranges_by_chain;
    for (const std::string& entry : plan.allowed) {
        // Only explicit ranges go in the private chain, so a DNS answer can never open a private address.
        if (is_range(entry)) {
            const Subnet range = Subnet::parse(entry);
            ranges_by_chain[is_private(range) ? "private_allow_lists" : "allow_lists"].push_back(range);
        }
    }
    const auto allow = [&](const std::string& chain, const std::string& destination) {
        rules += fmt::format("add rule inet {} {} iifname \"{}\" ip daddr {} goto accept_within_limit\n",
                             table, chain, plan.bridge, destination);
    };
    allow("allow_lists", "@" + resolved_set(id));
    for (const auto& [chain, ranges] : ranges_by_chain) {
        allow(chain, "{ " + join_ranges(ranges) + " }");
    }
    return rules;
}

// These tc filters are classic BPF, which needs no compiler and no capability beyond CAP_NET_ADMIN.
constexpr sock_filter only_marked_frames_and_arp[] = {
    BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 2 * ETH_ALEN),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ETH_P_ARP, 2, 0),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(SKF_AD_OFF + SKF_AD_MARK)),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, seen_by_firewall, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, TC_ACT_OK),
    BPF_STMT(BPF_RET | BPF_K, TC_ACT_SHOT),
};

/// Drops frames to 01:80:c2:00:*, which reach the host directly on the tap and bypass the bridge's filter.
constexpr sock_filter no_link_local_frames[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 0x0180c200, 1, 0),
    BPF_STMT(BPF_RET | BPF_K, TC_ACT_OK),
    BPF_STMT(BPF_RET | BPF_K, TC_ACT_SHOT),
};

std::string filter_command(const std::string& interface, const char* direction,
                           std::span<const sock_filter> program) {
    std::string bytecode = std::to_string(program.size());
    for (const sock_filter& step : program) {
        bytecode += fmt::format(",{} {} {} {}", step.code, step.jt, step.jf, step.k);
    }
    return fmt::format("filter replace dev {} {} pref 1 handle 1 bpf direct-action bytecode '{}'\n",
                       interface, direction, bytecode);
}

/// Lists the bridges and taps that the server has now.
std::vector<std::string> interfaces_of(const Instance& instance) {
    const std::unique_ptr<struct if_nameindex, decltype(&::if_freenameindex)> all(::if_nameindex(),
                                                                                  &::if_freenameindex);
    if (!all) {
        throw errno_error("Cannot list the network interfaces");
    }
    std::vector<std::string> interfaces;
    for (const struct if_nameindex* one = all.get(); one->if_name != nullptr; ++one) {
        if (std::string_view(one->if_name).starts_with(instance.interface_prefix())) {
            interfaces.emplace_back(one->if_name);
        }
    }
    return interfaces;
}

}  // namespace

std::string bridge_prefix(const Instance& instance, Egress egress) {
    return instance.interface_prefix() + name_of(egress).front();
}

std::string resolved_set(const std::string& id) {
    return "resolved_" + plain_id(id);
}

std::string firewall_rules(const Instance& instance, const Policy& policy) {
    const auto bridges = [&](Egress egress) {
        // A level of egress above the ceiling gets "/none", which can match no interface's name.
        return egress <= policy.ceiling ? bridge_prefix(instance, egress) + "*" : "/none";
    };
    std::string rules(firewall_files().front().bytes);
    if (!policy.open_private.empty()) {
        rules +=
            fmt::format("add element inet @TABLE@ open_private {{ {} }}\n", join_ranges(policy.open_private));
    }
    if (const std::int64_t rate = policy.network_mbit_per_s * std::int64_t{125'000}; rate > 0) {
        // Allow a short burst above the rate. Without it, drops would hold TCP to half of the limit.
        const std::string over =
            fmt::format("limit rate over {} bytes/second burst {} bytes", rate, rate / 8 + 131'072);
        rules += fmt::format(
            "add rule inet @TABLE@ limit_sending update @sent {{ ip saddr {0} }} drop\n"
            "add rule inet @TABLE@ limit_receiving update @received {{ ip daddr {0} }} drop\n",
            over);
    }
    boost::replace_all(rules, "@TABLE@", instance.firewall_table());
    boost::replace_all(rules, "@GUESTS@", instance.interface_prefix() + "*");
    boost::replace_all(rules, "@ONLINE@", bridges(Egress::Internet));
    boost::replace_all(rules, "@LISTED@", bridges(Egress::AllowList));
    boost::replace_all(rules, "@SEEN@", std::to_string(seen_by_firewall));
    boost::replace_all(rules, "@NOT_SEEN@", std::to_string(~seen_by_firewall));
    boost::replace_all(rules, "@PRIVATE@", join_ranges(private_ranges()));
    return rules;
}

Firewall::Firewall(const Instance& instance, const Policy& policy, const std::vector<std::string>& screens)
    : instance_(instance),
      table_(instance.firewall_table()),
      rules_(firewall_rules(instance, policy)),
      changes_(subscribe_to_nftables()) {
    for (const std::string& id : screens) {
        const std::filesystem::path file = allow_list_file(instance, id);
        screens_[id] = exists(file) ? read_file(file) : "";
    }
    // Flush the rate-limit sets, since their entries would keep the previous server's limit.
    apply(fmt::format("flush set inet {0} sent\nflush set inet {0} received\n", table_));
    // Add the tc filters to running screens, which an older version may have started without them.
    best_effort("filter running screens", [&] { make_fail_closed(instance, interfaces_of(instance)); });
    guard_ = keep_running("guard the firewall", [this](const std::stop_token& stop) { guard(stop); });
}

void Firewall::add_screen(const std::string& id, const NetworkPlan& plan) {
    const std::scoped_lock lock(mutex_);
    screens_[id] = plan.egress == Egress::AllowList ? allow_list_rules(table_, id, plan) : "";
    if (!screens_[id].empty()) {
        replace_file(allow_list_file(instance_, id), screens_[id]);
    }
    apply();
}

void Firewall::remove_screen(const std::string& id) {
    const std::scoped_lock lock(mutex_);
    const auto gone = screens_.extract(id);
    if (gone && (screens_.empty() || !gone.mapped().empty())) {
        apply(fmt::format("add set inet {0} {1} {{ type ipv4_addr; size 65535; }}\ndelete set inet {0} {1}\n",
                          table_, resolved_set(id)));
    }
}

// Restores the table whenever it is deleted. apply() only flushes it, so does not trigger this loop again.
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

void Firewall::apply(const std::string& last_steps) const try {
    std::string script = rules_;
    for (const auto& [id, own_rules] : screens_) {
        script += own_rules;
    }
    run_checked({"nft", "-f", "-"}, screens_.empty()
                                        ? fmt::format("add table inet {0}\ndelete table inet {0}\n"
                                                      "add table bridge {0}\ndelete table bridge {0}\n",
                                                      table_)
                                        : script + last_steps);
} catch (const Error& error) {
    throw Error(Code::Internal, fmt::format("{}: {}", firewall_advice, error.what()));
}

void make_fail_closed(const Instance& instance, const std::vector<std::string>& interfaces) try {
    std::string commands;
    for (const std::string& interface : interfaces) {
        commands += fmt::format("qdisc replace dev {} clsact\n", interface);
        if (interface.starts_with(instance.tap_prefix())) {
            commands += filter_command(interface, "ingress", no_link_local_frames);
        } else {
            commands += filter_command(interface, "ingress", only_marked_frames_and_arp);
            commands += filter_command(interface, "egress", only_marked_frames_and_arp);
        }
    }
    if (!commands.empty()) {
        // -force makes tc carry on with the other interfaces if one has just disappeared.
        run_checked({"tc", "-force", "-batch", "-"}, commands);
    }
} catch (const Error& error) {
    throw Error(Code::Internal,
                fmt::format("Cannot set the filters that isolate screens (they need tc, and a "
                            "kernel with sch_ingress and cls_bpf): {}",
                            error.what()));
}

}  // namespace screenhost::hypervisor
