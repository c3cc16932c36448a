#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>

#include <boost/endian/conversion.hpp>
#include <fcntl.h>
#include <unistd.h>

#include "common/system/fd.hpp"

namespace screenhost {

struct Qcow2Header {
    std::uint64_t virtual_size = 0;
    bool has_backing_file = false;
    bool has_data_file = false;
    bool encrypted = false;
    bool has_snapshots = false;
};

/// Parses a qcow2 header, or returns nothing if the file is not qcow2. QEMU's tools are not used, since they
/// open the files that a header names, and an imported or VM-written disk could name any file on the host.
inline std::optional<Qcow2Header> read_qcow2_header(const std::filesystem::path& file) {
    using boost::endian::load_big_u32;
    using boost::endian::load_big_u64;
    constexpr std::uint32_t magic = 0x514649fb;
    constexpr std::uint64_t external_data_feature = 1U << 2U;

    if (!std::filesystem::is_regular_file(file)) {
        return std::nullopt;
    }
    std::array<unsigned char, 80> bytes{};
    if (::read(open_file(file, O_RDONLY).get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
        return std::nullopt;
    }
    const std::uint32_t version = load_big_u32(&bytes[4]);
    if (load_big_u32(bytes.data()) != magic || (version != 2 && version != 3)) {
        return std::nullopt;
    }
    return Qcow2Header{
        .virtual_size = load_big_u64(&bytes[24]),
        .has_backing_file = load_big_u64(&bytes[8]) != 0,
        .has_data_file = version == 3 && (load_big_u64(&bytes[72]) & external_data_feature) != 0,
        .encrypted = load_big_u32(&bytes[32]) != 0,
        .has_snapshots = load_big_u32(&bytes[60]) != 0,
    };
}

}  // namespace screenhost
