#pragma once

#include <atomic>
#include <thread>

#include "display/repaint.hpp"
#include "machine/display/display_feed.hpp"
#include "machine/machine.hpp"
#include "qmp/monitor.hpp"

namespace screenhost::machine {

/// Takes frames from a VM's display: from the feed's mirror if that is provably current, and otherwise with a
/// screendump. It needs nothing in the guest, and holds no pixels while idle.
class Capture {
public:
    /// Does not block. Create only one per VM. `monitor` and `feed` must outlive it. `dump_limit` is the
    /// timeout for a screendump, and `repaint_limit` for the redraw after a change of resolution.
    explicit Capture(qmp::Monitor& monitor, DisplayFeed* feed = nullptr, Millis dump_limit = 10s,
                     Millis repaint_limit = 8s);

    /// Returns the display as it is at some moment during this call. Concurrent callers share a dump that
    /// begins after they have all asked. After a change of resolution, the call waits for the desktop to be
    /// drawn again, as far as the budget allows. Throws SCREEN_UNAVAILABLE.
    display::FramePtr frame(const Budget& budget);

    /// Returns Down if the last dump failed.
    Condition condition() const { return condition_; }

private:
    /// The result of one capture, shared by all the callers that waited for it.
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

    std::mutex mutex_;
    std::condition_variable_any asked_;
    std::condition_variable_any answered_;
    /// The capture that new callers wait for. It has not started yet, and is dropped if they all give up.
    std::weak_ptr<Round> next_;
    std::atomic<Condition> condition_ = Condition::Unknown;

    // Only `worker_` uses the members below.
    /// The QMP session over which `writer_` was passed to QEMU.
    std::weak_ptr<qmp::Session> attached_;
    Fd file_;
    Fd writer_;
    std::string name_in_qemu_;
    display::RepaintWatch repaint_;

    /// Dumps run on this thread, so that a caller who gives up does not end a shared dump, and no caller
    /// waits while the file's pages are freed.
    std::jthread worker_;
};

}  // namespace screenhost::machine
