#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "common/system/fd.hpp"

// A VM's saved memory is one sparse file:
//     the guest's RAM, page for page, so that it can be mapped
//     QEMU's migration stream without those pages, which is mostly the devices' state
//     three numbers: the size of the RAM, where in the stream the pages belong, and a magic number
namespace screenhost::hypervisor {

/// What QEMU calls the guest's RAM.
inline constexpr std::string_view ram_name = "guest.ram";

/// Fills some of the buffer, and returns how much. Zero is the end.
using ByteSource = std::function<std::size_t(std::span<char> buffer)>;
using ByteSink = std::function<void(std::string_view bytes)>;

/// Reads a migration stream to its end. Throws if it is malformed, or has another size of RAM.
void write_memory_file(const ByteSource& stream, const Fd& file, std::uint64_t ram_bytes);

/// Saved memory is at fault, and not the host, so trying again is of no use.
struct Unloadable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class MemoryFile {
public:
    /// Throws Unloadable unless the file is whole.
    explicit MemoryFile(const std::filesystem::path& path);

    std::uint64_t ram_bytes() const { return ram_bytes_; }

    /// The migration stream for a VM that maps the RAM.
    void send_devices(const ByteSink& sink) const;
    /// The one for a VM whose RAM is empty.
    void send_all(const ByteSink& sink) const;
    /// Gives each part of the RAM that is not a hole, in whole pages.
    void read_ram(const std::function<void(std::uint64_t offset, std::string_view bytes)>& take) const;

private:
    void read_range(std::uint64_t begin, std::uint64_t end,
                    const std::function<void(std::uint64_t offset, std::string_view bytes)>& take) const;
    void send_range(std::uint64_t begin, std::uint64_t end, const ByteSink& sink) const;

    Fd file_;
    std::uint64_t ram_bytes_ = 0;
    std::uint64_t pages_at_ = 0;
    std::uint64_t stream_end_ = 0;
};

/// Throws unless all of it was written.
void write_at(const Fd& file, std::uint64_t offset, std::string_view bytes);

}  // namespace screenhost::hypervisor
