#pragma once

#include <deque>

#include "display/labels.hpp"
#include "display/picture.hpp"
#include "screens/history/history.hpp"

namespace screenhost::screens {

struct SettleOptions {
    Millis quiet = 300ms;
    Millis max = 2000ms;
};

struct ShotOptions {
    /// With neither, the default size.
    std::optional<Size> size;
    bool full_size = false;
    display::Format format = display::Format::Png;
    int quality = 80;
    std::optional<std::size_t> max_bytes;
    bool cursor = true;
    /// A zoom, in `space`.
    std::optional<Rect> region;
    /// By default, the size of a default screenshot.
    std::optional<Size> space;
    std::optional<double> max_upscale;
    std::optional<SettleOptions> settle;
};

/// A frame, with what is needed to tell later whether it is stale.
struct Capture {
    display::FramePtr frame;
    Time at;
    int incarnation = 0;
    std::int64_t input_seq = 0;
    /// If it waited for quiet: how long, and whether quiet came.
    std::optional<Millis> waited;
    std::optional<bool> settled;
};

struct Shot {
    std::string id;
    Capture capture;
    std::optional<Rect> region;
    display::Picture picture;
};

/// Takes screenshots, and remembers them for the calls that refer to one.
class Screenshots {
public:
    Screenshots(const Context& context, History& history) : context_(context), history_(history) {}

    Shot take(const Pass& pass, const ShotOptions& options);
    /// Waits until the call may use the memory for such a screenshot. Whoever calls it before capture() does
    /// not wait with a frame in hand, and gets a fresh one.
    static void reserve_memory(const Pass& pass, const ShotOptions& options);
    Capture capture(const Pass& pass, const std::optional<SettleOptions>& settle = {}) const;
    Shot develop(const Pass& pass, Capture capture, const ShotOptions& options,
                 const std::vector<display::Label>& labels = {});
    /// Counts as a screenshot of the default size, but makes no image.
    store::ScreenshotRow glance(const Pass& pass);

    /// Throws INVALID_ARGUMENT unless it is a screenshot of this screen.
    store::ScreenshotRow recall(const Pass& pass, const std::string& id);
    /// The frame behind one of a screen's last few screenshots since its last input. Null for any other, or
    /// after a while.
    display::FramePtr frame_of(const Screen& screen, const std::string& id);
    void forget_old_frames();

private:
    struct Recent {
        /// Of the screenshots with these very pixels.
        std::deque<std::string> ids;
        Capture capture;
    };

    display::Picture render(const Pass& pass, const display::Frame& frame, bool with_pointer,
                            const display::PictureOptions& options, bool remember);
    void record(const Pass& pass, const store::ScreenshotRow& row, Capture capture,
                std::optional<std::string_view> image);

    const Context& context_;
    History& history_;
    std::mutex mutex_;
    std::map<std::string, std::deque<Recent>> recent_;
    /// The last plain picture of each screen in `recent_`, which saves most of the work on the next.
    std::map<std::string, std::shared_ptr<const display::Picture>> last_picture_;
    /// Nothing of a person's screenshots is stored, so they can be named only for a while.
    std::deque<store::ScreenshotRow> seen_by_people_;
};

inline Error stale(const std::string& message, std::int64_t acted_since = 0, bool restarted = false) {
    return Error(Code::StaleObservation, message)
        .with("acted_since", acted_since)
        .with("restarted", restarted);
}

/// Throws STALE_OBSERVATION if there has been input, a restart or a change of size since the screenshot.
void refuse_if_stale(const Pass& pass, const store::ScreenshotRow& shot);

}  // namespace screenhost::screens
