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

/// The set is fixed, so that each server process replaces the descriptor that the last one left in QEMU.
constexpr int capture_fd_set = 1000;
constexpr Millis repaint_interval = 100ms;
/// If the feed takes longer than this to catch up, a dump is quicker.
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
    // QEMU empties the file before each dump, so its pages are of no use to the next one.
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
        // A dump that timed out may still be written, so the next one gets a file of its own.
        attached_.reset();
        return {.error = unavailable(error.what())};
    }
}

// The feed alone could be stale: QEMU looks for a VGA adapter's changes only every 30 ms, and does not tell a
// listener when it swaps the picture for its notice that the display is off. So this asks for a dump, before
// which QEMU sends out all changes. The file's offset leaves room for little more than the dump's first row.
display::FramePtr Capture::from_feed(qmp::Session& session, const Budget& budget) {
    constexpr off_t near_the_end = std::numeric_limits<off_t>::max() - display::ppm_start_bytes;
    ::lseek(writer_.get(), near_the_end, SEEK_SET);
    qmp::ignoring_refusal([&] { qmp::screendump(session, name_in_qemu_, budget); });
    display::FramePtr frame = feed_->catch_up(budget.at_most(feed_patience));
    if (!frame || !display::ppm_starts_like(file_, near_the_end, *frame)) {
        return nullptr;
    }
    // The top row of QEMU's notice is black, so a matching black row proves nothing.
    const auto top = frame->rgb.first(display::rgb_bytes(frame->size.width));
    return std::ranges::any_of(top, [](std::uint8_t value) { return value != 0; }) ? frame : nullptr;
}

display::FramePtr Capture::dump(qmp::Session& session, const Budget& budget) {
    // QEMU's copy of the descriptor shares this offset, and never rewinds it.
    ::lseek(writer_.get(), 0, SEEK_SET);
    qmp::screendump(session, name_in_qemu_, budget);
    return display::read_ppm(file_);
}

void Capture::attach(const std::shared_ptr<qmp::Session>& session, const Budget& budget) {
    file_ = Fd(::memfd_create("screendump", MFD_CLOEXEC));
    if (!file_) {
        throw errno_error("Cannot make a file for the VM's display");
    }
    // QEMU only picks a descriptor whose access mode is exactly the one that it wants.
    writer_ = open_file("/proc/self/fd/" + std::to_string(file_.get()), O_WRONLY);
    qmp::remove_fds(*session, capture_fd_set, budget);
    name_in_qemu_ = qmp::add_fd(*session, capture_fd_set, writer_, budget);
    attached_ = session;
}

}  // namespace screenhost::machine
