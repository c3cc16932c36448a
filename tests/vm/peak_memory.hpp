#pragma once

#include <fcntl.h>

#include "common/system/fd.hpp"

namespace screenhost::test {

/// The most resident memory that a process has had since this was made.
class PeakMemory {
public:
    explicit PeakMemory(int pid) : folder_("/proc/" + std::to_string(pid)) {
        // This sets the kernel's peak back to what the process has now.
        write_all(open_file(folder_ / "clear_refs", O_WRONLY), "5");
        start_kib_ = peak_kib();
    }

    std::int64_t growth_mib() const { return (peak_kib() - start_kib_) / 1024; }

private:
    std::int64_t peak_kib() const {
        const std::string status = read_file(folder_ / "status");
        const std::string field = "VmHWM:";
        return std::stoll(status.substr(status.find(field) + field.size()));
    }

    std::filesystem::path folder_;
    std::int64_t start_kib_ = 0;
};

}  // namespace screenhost::test
