#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace screenhost {

struct Qcow2Header {
    std::uint64_t virtual_size = 0;
    bool has_backing_file = false;
    bool has_data_file = false;
    bool encrypted = false;
    bool has_snapshots = false;
};

/// Returns nothing unless the file is a qcow2 image. We read the header ourselves because QEMU's tools open
/// the other files that a header names, and a disk that was imported or that a VM has written may name any
/// file on the host.
std::optional<Qcow2Header> read_qcow2_header(const std::filesystem::path& file);

}  // namespace screenhost
