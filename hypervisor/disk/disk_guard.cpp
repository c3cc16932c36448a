#include "hypervisor/disk/disk_guard.hpp"

#include <map>

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "hypervisor/libvirt.hpp"

namespace screenhost::hypervisor {
namespace {

/// How often disks are checked. At the default limit, a guest writes a quarter of its reserve in this time.
constexpr Millis guard_interval = 500ms;
constexpr std::int64_t crawl_bytes_per_s = 64 << 10;

struct WatchedDisk {
    std::int64_t bytes = 0;
    bool slowed = false;
};

void set_slowed(const std::string& name, const Policy& policy, bool slowed) {
    const Connection connection = connect_libvirt();
    const Domain domain = find_domain(connection, name);
    // Set the read limit as well as the write limit, since libvirt clears any limit that is left out.
    std::array<virTypedParameter, 2> limits{
        {{VIR_DOMAIN_BLOCK_IOTUNE_READ_BYTES_SEC, VIR_TYPED_PARAM_ULLONG},
         {VIR_DOMAIN_BLOCK_IOTUNE_WRITE_BYTES_SEC, VIR_TYPED_PARAM_ULLONG}}};
    limits[0].value.ul = std::int64_t{policy.disk_mb_per_s} << 20;
    limits[1].value.ul = slowed ? crawl_bytes_per_s : limits[0].value.ul;
    const std::string disk = select_in_xml(domain, "/domain/devices/disk/target/@dev");
    checked(virDomainSetBlockIoTune(domain.get(), disk.c_str(), limits.data(), limits.size(),
                                    VIR_DOMAIN_AFFECT_LIVE),
            "Cannot limit the VM's disk");
}

void check_disks(const Instance& instance, const Policy& policy, const Disks& disks,
                 std::map<std::string, WatchedDisk>& by_id) {
    const std::vector<std::string> ids = instance.ids_with_sockets();
    std::erase_if(by_id, [&](const auto& entry) { return !std::ranges::binary_search(ids, entry.first); });
    const std::int64_t room_mb = policy.disk_room_mb;
    const std::int64_t spare_mb = disks.free_mb() - room_mb * (std::ssize(ids) + 1);
    for (const std::string& id : ids) {
        try {
            const auto bytes = static_cast<std::int64_t>(file_size(disks.screens.files(id).overlay));
            WatchedDisk& watched = by_id.try_emplace(id, WatchedDisk{bytes}).first->second;
            // Growth counts only above what a throttled guest or an idle desktop writes between checks.
            const bool growing = bytes - std::exchange(watched.bytes, bytes) > (room_mb << 20) / 256;
            if (spare_mb < 0 && growing && bytes >> 20 >= room_mb) {
                set_slowed(instance.name(id), policy, true);
                if (!std::exchange(watched.slowed, true)) {
                    spdlog::error(
                        "{} is filling the state folder's disk, so its writes are slowed. Free some space.",
                        id);
                }
            } else if (watched.slowed && spare_mb >= room_mb) {
                set_slowed(instance.name(id), policy, false);
                watched.slowed = false;
            }
        } catch (const std::exception& error) {
            spdlog::debug("Cannot guard the disk of {} now: {}", id, error.what());
        }
    }
}

}  // namespace

std::jthread guard_disks(const Instance& instance, const Policy& policy, const Disks& disks) {
    std::map<std::string, WatchedDisk> by_id;
    // Assume that every running VM is throttled, since an earlier server process may have left it so.
    for (const std::string& id : instance.ids_with_sockets()) {
        by_id[id] = {std::numeric_limits<std::int64_t>::max(), true};
    }
    return keep_doing("look at the disks", guard_interval,
                      [&, by_id]() mutable { check_disks(instance, policy, disks, by_id); });
}

}  // namespace screenhost::hypervisor
