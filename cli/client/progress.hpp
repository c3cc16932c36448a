#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include "cli/client/archive/tally.hpp"
#include "common/time.hpp"

namespace screenhost::cli {

/// Shows how far a copy has come, on one line of stderr, if that is a terminal.
class Progress {
public:
    /// A part of `total` that is 0 is not known, and is not shown.
    explicit Progress(Tally total) : total_(total) {}
    Progress(const Progress&) = delete;

    ~Progress() {
        if (is_wanted_) {
            print("\n");
        }
    }

    void show(Tally done) {
        done_ = done;
        if (const auto now = std::chrono::steady_clock::now(); is_wanted_ && now >= next_print_) {
            next_print_ = now + 100ms;
            print("");
        }
    }

    void add_bytes(std::size_t count) {
        show({done_.entries, done_.bytes + static_cast<std::int64_t>(count)});
    }

private:
    static std::string size_text(std::int64_t bytes) {
        return bytes < (1 << 20) ? fmt::format("{} KiB", (bytes + 1023) >> 10)
                                 : fmt::format("{:.1f} MiB", static_cast<double>(bytes) / (1 << 20));
    }

    void print(std::string_view end) const {
        const std::string line = fmt::format(
            "\r{}{}{}\033[K{}",
            total_.entries > 0 ? fmt::format("{} of {} items, ", done_.entries, total_.entries) : "",
            size_text(done_.bytes), total_.bytes > 0 ? " of " + size_text(total_.bytes) : "", end);
        std::fputs(line.c_str(), stderr);
    }

    const bool is_wanted_ = ::isatty(STDERR_FILENO) != 0;
    const Tally total_;
    Tally done_;
    std::chrono::steady_clock::time_point next_print_;
};

}  // namespace screenhost::cli
