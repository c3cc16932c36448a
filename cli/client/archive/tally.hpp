#pragma once

#include <cstdint>

namespace screenhost::cli {

/// How much a copy has, or has done.
struct Tally {
    /// Files, folders and links.
    std::int64_t entries = 0;
    /// The size of the files together.
    std::int64_t bytes = 0;
};

}  // namespace screenhost::cli
