#include "hypervisor/network/fail_closed.hpp"

#include <memory>
#include <span>

#include <fmt/format.h>
#include <linux/filter.h>
#include <linux/if_ether.h>
#include <linux/pkt_cls.h>
#include <net/if.h>

#include "common/error.hpp"
#include "common/system/process.hpp"

namespace screenhost::hypervisor {
namespace {

// The filters are classic BPF, which needs no compiler and no capability beyond CAP_NET_ADMIN.
constexpr sock_filter only_marked_frames_and_arp[] = {
    BPF_STMT(BPF_LD | BPF_H | BPF_ABS, 2 * ETH_ALEN),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ETH_P_ARP, 2, 0),
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<std::uint32_t>(SKF_AD_OFF + SKF_AD_MARK)),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, seen_by_firewall, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, TC_ACT_OK),
    BPF_STMT(BPF_RET | BPF_K, TC_ACT_SHOT),
};

/// Frames to 01:80:c2:00:* reach the host on the tap itself, and so would miss the bridge's filter.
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

}  // namespace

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
        // With -force, an interface that has just gone does not keep the others from their filters.
        run_checked({"tc", "-force", "-batch", "-"}, commands);
    }
} catch (const Error& error) {
    throw Error(Code::Internal,
                fmt::format("Cannot set the filters that isolate screens (they need tc, and a "
                            "kernel with sch_ingress and cls_bpf): {}",
                            error.what()));
}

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

}  // namespace screenhost::hypervisor
