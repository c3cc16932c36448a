#pragma once

#include <thread>

#include "display/repaint.hpp"
#include "machine/display/display_feed.hpp"
#include "machine/machine.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// Takes frames from a VM's display: from the feed's mirror where that can be shown to be current, and
/// else by a dump. It needs nothing in the guest, and holds no pixels while idle.
class Capture {
public:
    /// Does not block. One for each VM; the monitor and the feed must outlive it. A dump that takes
    /// longer than `dump_limit` is given up, and so is a repaint after `repaint_limit`.
    explicit Capture(qmp::Monitor& monitor, DisplayFeed* feed = nullptr, Millis dump_limit = 10s,
                     Millis repaint_limit = 8s);

    /// The display as it is at some moment during this call. Callers on several threads share a
    /// dump that begins after they have all asked. After a change of resolution it waits for the
    /// desktop to be drawn again, as far as the budget allows. Throws SCREEN_UNAVAILABLE.
    display::FramePtr frame(const Budget& budget);

    /// How the last dump went. Does not block.
    Condition condition() const;

private:
    /// One dump, and its result for those who wait.
    struct Round {
        display::FramePtr frame;
        std::optional<Error> error;
        bool unfinished = false;
    };

    Round await_round(const Budget& budget);
    void serve(const std::stop_token& stop);
    void prepare_next(const Budget& budget);
    Round take(const Budget& budget);
    display::FramePtr from_feed(qmp::Session& session, const Budget& budget);
    display::FramePtr dump(qmp::Session& session, const Budget& budget);
    void attach(const std::shared_ptr<qmp::Session>& session, const Budget& budget);

    qmp::Monitor& monitor_;
    DisplayFeed* feed_;
    Millis dump_limit_;

    mutable std::mutex mutex_;
    std::condition_variable_any asked_;
    std::condition_variable_any answered_;
    /// The round that has not begun yet. It lapses if all its callers give up.
    std::weak_ptr<Round> next_;
    Condition condition_ = Condition::Unknown;

    // Only the worker uses these.
    /// The connection on which QEMU was given `writer_`.
    std::weak_ptr<qmp::Session> attached_;
    Fd file_;
    Fd writer_;
    std::string name_in_qemu_;
    display::RepaintWatch repaint_;

    /// Dumps run here, so that a caller who gives up ends nobody else's, and so that no caller
    /// waits while the file's pages are freed.
    std::jthread worker_;
};

}  // namespace screenhost::machine
