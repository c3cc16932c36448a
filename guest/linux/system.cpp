#include "guest/linux/system.hpp"

#include <array>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

namespace screenhost::guest {
namespace {

wire::Fault fault_of(int error) {
    switch (error) {
        case ENOENT:
            return wire::Fault::NotFound;
        case EACCES:
        case EPERM:
        case EROFS:
            return wire::Fault::Denied;
        case ENOSPC:
        case EDQUOT:
            return wire::Fault::NoSpace;
        case EFBIG:
            return wire::Fault::TooLarge;
        case EEXIST:
        case EINVAL:
        case EISDIR:
        case ELOOP:
        case ENAMETOOLONG:
        case ENOTDIR:
        case ENOTEMPTY:
        case EXDEV:
            return wire::Fault::Invalid;
        default:
            return wire::Fault::Unavailable;
    }
}

}  // namespace

wire::Refusal system_refusal(const std::string& what, int error) {
    const wire::Fault fault = fault_of(error);
    const char* fix =
        fault == wire::Fault::NoSpace    ? " Free some space in the guest."
        : fault == wire::Fault::Denied   ? " File calls have the desktop user's rights; for more, "
                                           "run a command with sudo."
        : error == EXDEV                 ? " To move between file systems, run mv as a command."
        : fault == wire::Fault::NotFound ? " Check the path; a relative one starts at the user's home."
                                         : "";
    return {fault, what + ": " + strerrordesc_np(error) + "." + fix};
}

std::string read_up_to(const Fd& file, std::size_t limit) {
    std::string bytes;
    std::array<char, 8192> piece;  // NOLINT(*-member-init): read() fills it.
    errno = 0;
    while (bytes.size() < limit) {
        const ssize_t count = ::read(file.get(), piece.data(), std::min(piece.size(), limit - bytes.size()));
        if (count <= 0) {
            break;
        }
        bytes.append(piece.data(), static_cast<std::size_t>(count));
    }
    return bytes;
}

std::string read_small_file(const std::string& path) {
    return read_up_to(Fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)), 4 << 20);
}

bool write_fully(const Fd& file, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(::write(file.get(), bytes.data(), bytes.size()));
        if (count < 0) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(count));
    }
    return true;
}

}  // namespace screenhost::guest
