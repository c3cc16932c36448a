#pragma once

#include <thread>

#include "machine/machine.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// Keeps a mirror of a VM's display while anyone watches. Otherwise it holds no pixels, and QEMU
/// sends none. For any thread.
class DisplayFeed {
public:
    /// Does not block. One for each VM; the monitor must outlive it. The connection is kept for
    /// `linger` after the last watcher, for a page that reloads.
    explicit DisplayFeed(qmp::Monitor& monitor, Millis linger = 2s);

    /// See Machine::watch. The mirror has no picture while there is no connection.
    std::shared_ptr<display::Mirror> watch();
    /// Tells the mirror's listeners of a change that is not in the picture.
    void wake() { mirror_.wake(); }
    /// Down if the last attempt to connect failed. Does not block.
    Condition condition() const;

private:
    void serve(const std::stop_token& stop);
    bool await_watcher(const std::stop_token& stop);
    bool wanted() const;
    void feed(const std::stop_token& stop);
    /// Returns the condition before.
    Condition report(Condition condition);

    qmp::Monitor& monitor_;
    Millis linger_;
    display::Mirror mirror_;

    mutable std::mutex mutex_;
    std::condition_variable_any watched_;
    int watchers_ = 0;
    Budget lingering_{0s};
    Condition condition_ = Condition::Ok;

    std::jthread worker_;
};

}  // namespace screenhost::machine
