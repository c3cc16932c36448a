#pragma once

#include <functional>

#include "cli/client/archive/tally.hpp"
#include "common/system/fd.hpp"

namespace screenhost::cli {

/// Reads a tar stream from `stream`, and adds its contents to the open folder `target`.
///
/// The stream is untrusted, so nothing is ever written outside the folder. This throws at an absolute name, a
/// name with `..`, a path through a link, and anything but a file, a folder or a symbolic link. Entries
/// before that one stay, but no file is left half written.
void unpack_archive(const Fd& stream, const Fd& target, const std::function<void(Tally)>& on_progress);

}  // namespace screenhost::cli
