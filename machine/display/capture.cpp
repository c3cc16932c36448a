#include "machine/display/capture.hpp"

#include <algorithm>
#include <limits>

#include <fcntl.h>
#include <spdlog/spdlog.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/chores.hpp"
#include "display/ppm.hpp"
#include "qmp/commands.hpp"

namespace screenhost::machine {
namespace {

/// The QEMU fd set for the dump file. The id is fixed so that a restarted server replaces the old descriptor.
constexpr int capture_fd_set = 1000;
constexpr Millis repaint_interval = 100ms;
/// How long to wait for the display feed to catch up. Beyond this, a full screendump is quicker.
constexpr Millis feed_patience = 50ms;

}  // namespace

Capture::Capture(qmp::Monitor& monitor, DisplayFeed* feed, Millis dump_limit, Millis repaint_limit)
    : monitor_(monitor),
      feed_(feed),
      dump_limit_(dump_limit),
      repaint_(repaint_limit),
      worker_(keep_running("capture a VM's display", [this](const std::stop_token& stop) { serve(stop); })) {}

display::FramePtr Capture::frame(const Budget& budget) {
    Round round = await_round(budget);
    if (const std::optional<Error>& error = round.error) {
        throw Error(*error);
    }
    while (round.unfinished && budget.pause(repaint_interval)) {
        Round next = await_round(budget);
        if (!next.frame) {
            break;
        }
        round = std::move(next);
    }
    return round.frame;
}

Capture::Round Capture::await_round(const Budget& budget) {
    std::unique_lock lock(mutex_);
    std::shared_ptr<Round> round = next_.lock();
    if (!round) {
        next_ = round = std::make_shared<Round>();
        asked_.notify_one();
    }
    if (!budget.wait(answered_, lock, [&] { return round->frame || round->error; })) {
        return {.error = unavailable(
                    "The VM's display did not answer in time. Try again, or restart the screen.")};
    }
    return *round;
}

void Capture::serve(const std::stop_token& stop) {
    while (true) {
        std::shared_ptr<Round> round;
        {
            std::unique_lock lock(mutex_);
            if (!asked_.wait(lock, stop, [&] { return (round = next_.lock()) != nullptr; })) {
                return;
            }
            next_.reset();
        }
        Round result = take(Budget(dump_limit_, stop));
        {
            const std::lock_guard lock(mutex_);
            condition_ = result.frame ? Condition::Ok : Condition::Down;
            *std::exchange(round, nullptr) = std::move(result);
        }
        answered_.notify_all();
        prepare_next(Budget(feed_patience, stop));
    }
}

void Capture::prepare_next(const Budget& budget) {
    // Free the last dump's memory now. QEMU would truncate the file before the next dump anyway.
    if (::ftruncate(file_.get(), 0) != 0) {
        attached_.reset();
    }
    if (const auto session = attached_.lock(); session && feed_ != nullptr && feed_->is_live()) {
        try {
            qmp::prepare_screendump(*session, name_in_qemu_, budget);
        } catch (const Error& error) {
            spdlog::debug("The next capture is not prepared: {}", error.what());
        }
    }
}

Capture::Round Capture::take(const Budget& budget) {
    try {
        const auto session = monitor_.session(budget);
        if (attached_.lock() != session) {
            attach(session, budget);
        }
        display::FramePtr frame =
            feed_ != nullptr && feed_->is_live() ? from_feed(*session, budget) : nullptr;
        if (!frame) {
            frame = dump(*session, budget);
        }
        return {.frame = frame, .unfinished = repaint_.is_unfinished(*frame, Budget::Steady::now())};
    } catch (const std::exception& error) {
        // QEMU may still write a dump that timed out, so make the next capture use a new file.
        attached_.reset();
        return {.error = unavailable(error.what())};
    }
}

// Returns the feed's frame if it is provably current, or else null. It can be stale: QEMU polls a VGA adapter
// only every 30 ms, and does not tell the feed when it shows its "display is off" notice. A screendump makes
// QEMU send all pending changes. Seeking to near the maximum file size cuts the dump short after about one
// row, which is compared with the frame.
display::FramePtr Capture::from_feed(qmp::Session& session, const Budget& budget) {
    constexpr off_t near_the_end = std::numeric_limits<off_t>::max() - display::ppm_start_bytes;
    ::lseek(writer_.get(), near_the_end, SEEK_SET);
    qmp::ignoring_refusal([&] { qmp::screendump(session, name_in_qemu_, budget); });
    display::FramePtr frame = feed_->catch_up(budget.at_most(feed_patience));
    if (!frame || !display::ppm_starts_like(file_, near_the_end, *frame)) {
        return nullptr;
    }
    // QEMU's "display is off" notice has a black top row, so a match on a black row proves nothing.
    const auto top = frame->rgb.first(display::rgb_bytes(frame->size.width));
    return std::ranges::any_of(top, [](std::uint8_t value) { return value != 0; }) ? frame : nullptr;
}

display::FramePtr Capture::dump(qmp::Session& session, const Budget& budget) {
    // Rewind the file: QEMU's copy of the descriptor shares this offset, and QEMU never resets it.
    ::lseek(writer_.get(), 0, SEEK_SET);
    qmp::screendump(session, name_in_qemu_, budget);
    return display::read_ppm(file_);
}

void Capture::attach(const std::shared_ptr<qmp::Session>& session, const Budget& budget) {
    file_ = Fd(::memfd_create("screendump", MFD_CLOEXEC));
    if (!file_) {
        throw errno_error("Cannot make a file for the VM's display");
    }
    // Reopen the file write-only. QEMU uses a passed descriptor only if its access mode matches exactly.
    writer_ = open_file("/proc/self/fd/" + std::to_string(file_.get()), O_WRONLY);
    qmp::remove_fds(*session, capture_fd_set, budget);
    name_in_qemu_ = qmp::add_fd(*session, capture_fd_set, writer_, budget);
    attached_ = session;
}

}  // namespace screenhost::machine
