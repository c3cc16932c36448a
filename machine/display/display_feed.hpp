#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "common/system/fd.hpp"
#include "display/mirror.hpp"
#include "machine/machine.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

class DisplayListener;

/// Keeps a mirror of a VM's display while anyone watches, or captures are expected. Otherwise it holds no
/// pixels, and QEMU sends none. For any thread.
class DisplayFeed {
public:
    /// Does not block. One for each VM; the monitor must outlive it. The connection is kept for
    /// `linger` after the last watcher, for a page that reloads.
    explicit DisplayFeed(qmp::Monitor& monitor, Millis linger = 2s);

    /// See Machine::watch. The mirror has no picture while there is no connection.
    std::shared_ptr<display::Mirror> watch();
    /// See Machine::expect_captures.
    void expect_captures();
    /// Whether the mirror has a picture. Does not block.
    bool is_live() const;
    /// The picture with all that QEMU had sent before this call. Null if the feed is not live, or is
    /// further behind than the budget.
    display::FramePtr catch_up(const Budget& budget);
    bool shows(const display::FramePtr& frame) { return mirror_.frame() == frame; }
    /// Tells the mirror's listeners of a change that is not in the picture.
    void wake() { mirror_.wake(); }
    /// Down if the last attempt to connect failed. Does not block.
    Condition condition() const;

private:
    void serve(const std::stop_token& stop);
    bool await_demand(const std::stop_token& stop);
    bool is_wanted() const;
    void connect(std::optional<DisplayListener>& listener, const std::stop_token& stop);
    void follow(DisplayListener& listener, const std::stop_token& stop);

    qmp::Monitor& monitor_;
    Millis linger_;
    display::Mirror mirror_;
    /// An eventfd that ends the worker's wait for QEMU.
    Fd attention_;

    mutable std::mutex mutex_;
    std::condition_variable_any demanded_;
    std::condition_variable_any caught_up_;
    int watchers_ = 0;
    Budget lingering_{0s};
    Budget captured_lately_{0s};
    Budget expecting_{0s};
    /// After a desktop was too busy to follow for captures alone, or could not be followed.
    Budget resting_{0s};
    bool live_ = false;
    /// Counts of the calls of `catch_up`.
    std::uint64_t asked_ = 0;
    std::uint64_t answered_ = 0;
    Condition condition_ = Condition::Ok;

    std::jthread worker_;
};

}  // namespace screenhost::machine
