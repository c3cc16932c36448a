#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include <unistd.h>

namespace screenhost {

/// Owns a file descriptor.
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

/// Returns a path that works for other processes of this user too, and after the file has been deleted.
std::filesystem::path path_of_open(const Fd& file);
/// Returns the bytes that a file takes on its disk, without its holes, or zero if the file is gone.
std::uint64_t stored_bytes(const std::filesystem::path& file);

/// Replaces a file in one step, so that readers see the old contents or the new, also after a crash.
void replace_file(const std::filesystem::path& path, std::string_view bytes, unsigned mode = 0600);

}  // namespace screenhost
