#pragma once

#include <filesystem>

#include "common/shape.hpp"

namespace screenhost::hypervisor {

/// A server's accelerator. One that has had KVM keeps it when the probe fails, unless the operator asks for
/// emulation: no saved memory would load under that, and every screen would be many times slower.
class KeptAccelerator {
public:
    /// `has_had_kvm` is for a state folder from a version that did not record it.
    KeptAccelerator(const std::filesystem::path& state, Accelerator probed, bool has_had_kvm);

    Accelerator accelerator() const { return accelerator_; }
    /// Throws SCREEN_UNAVAILABLE while KVM is kept, but not to be had.
    void require() const;

private:
    Accelerator accelerator_;
    bool against_the_probe_ = false;
};

}  // namespace screenhost::hypervisor
