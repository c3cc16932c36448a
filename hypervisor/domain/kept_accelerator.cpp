#include "hypervisor/domain/kept_accelerator.hpp"

#include <spdlog/spdlog.h>

#include "common/chores.hpp"
#include "common/error.hpp"
#include "common/system/fd.hpp"
#include "hypervisor/domain/accelerator.hpp"

namespace screenhost::hypervisor {
namespace {

constexpr const char* lost_kvm_advice =
    "Run 'screenhost doctor' on the host for the cause, or restart the server with --accelerator emulation.";

}  // namespace

KeptAccelerator::KeptAccelerator(const std::filesystem::path& state, Accelerator probed, bool has_had_kvm)
    : accelerator_(probed) {
    // It is not in the database, since a backup may be restored on another host.
    const std::filesystem::path record = state / "uses-kvm";
    if (probed == Accelerator::Emulation && !chosen_accelerator() && (has_had_kvm || exists(record))) {
        spdlog::error("This server has used KVM, and keeps to it although it has just failed its test. {}",
                      lost_kvm_advice);
        accelerator_ = Accelerator::Kvm;
        against_the_probe_ = true;
    }
    best_effort("record the accelerator", [&] {
        if (accelerator_ == Accelerator::Emulation) {
            remove(record);
        } else if (!exists(record)) {
            replace_file(record, "");
        }
    });
}

void KeptAccelerator::require() const {
    if (against_the_probe_ && !kvm_is_offered()) {
        throw Error(Code::ScreenUnavailable,
                    fmt::format("This host has lost KVM, so it starts no screen. {}", lost_kvm_advice))
            .retry_after(std::chrono::minutes(5));
    }
}

}  // namespace screenhost::hypervisor
