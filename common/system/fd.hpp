#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <unistd.h>

namespace screenhost {

class Fd {
public:
    explicit Fd(int fd = -1) : fd_(fd) {}
    Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Fd& operator=(Fd other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Fd() {
        if (fd_ >= 0) {
            ::close(fd_);
        }
    }

    int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }

private:
    int fd_;
};

/// Calls open(2) with O_CLOEXEC. Throws an error that names the file.
Fd open_file(const std::filesystem::path& path, int flags, unsigned mode = 0600);
void write_all(const Fd& file, std::string_view bytes);
std::string read_all(const Fd& file);
std::string read_file(const std::filesystem::path& path);

/// Returns a /proc path to an open file. It works in this user's other processes, and after an unlink.
std::filesystem::path path_of_open(const Fd& file);
/// Returns the disk space that a file uses, not counting sparse holes, or zero if the file is missing.
std::uint64_t stored_bytes(const std::filesystem::path& file);

/// Replaces a file in one step, so that readers see the old contents or the new, also after a crash.
void replace_file(const std::filesystem::path& path, std::string_view bytes, unsigned mode = 0600);

}  // namespace screenhost
