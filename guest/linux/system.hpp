#pragma once

#include <cerrno>
#include <string>
#include <string_view>

#include "common/system/fd.hpp"
#include "guest/wire/frame.hpp"

namespace screenhost::guest {

/// Makes a Refusal with the message "<what>: <text of the error>.", and the fault that fits the error.
wire::Refusal system_refusal(const std::string& what, int error = errno);

/// Passes on the result of a system call, or throws if it is negative.
template <typename Result>
Result checked(Result result, const char* what) {
    if (result < 0) {
        const int error = errno;
        throw system_refusal(what, error);
    }
    return result;
}

/// Reads up to `limit` bytes from the file's position. Stops early at the end of the file or at an error.
std::string read_up_to(const Fd& file, std::size_t limit);
/// Returns the first 4 MiB of a file, or an empty string if the file cannot be read.
std::string read_small_file(const std::string& path);
/// Returns false, with errno set, unless all the bytes were written.
bool write_fully(const Fd& file, std::string_view bytes);

}  // namespace screenhost::guest
