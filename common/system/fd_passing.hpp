#pragma once

#include <span>
#include <vector>

#include "common/system/fd.hpp"

// Passes file descriptors along with bytes over a Unix socket.
namespace screenhost {

constexpr std::size_t max_passed_fds = 2;

/// Returns what sendmsg(2) returns, and raises no SIGPIPE.
ssize_t send_with_fds(const Fd& socket, std::string_view bytes, std::span<const int> fds);
/// Reads one byte, and returns the descriptors that came with the byte.
std::vector<Fd> receive_fds(const Fd& socket);

}  // namespace screenhost
