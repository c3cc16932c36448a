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
    /// If neither `size` nor `full_size` is set, the picture has the default size.
    std::optional<Size> size;
    bool full_size = false;
    display::Format format = display::Format::Png;
    int quality = 80;
    std::optional<std::size_t> max_bytes;
    bool cursor = true;
    /// The picture zooms in on this region, which is given in `space`.
    std::optional<Rect> region;
    /// If no space is given, the size of a default screenshot is used.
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
    /// These are set if the capture waited for the desktop to settle.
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

    Shot take(const Pass& pass, const ShotOptions& options) {
        reserve_memory(pass, options);
        return make_shot(pass, capture(pass, options.settle), options);
    }

    /// Waits until the call may use the memory for such a screenshot. Call this before capture(), so that no
    /// frame is held, or grows old, during the wait.
    static void reserve_memory(const Pass& pass, const ShotOptions& options);
    Capture capture(const Pass& pass, const std::optional<SettleOptions>& settle = {}) const;
    /// Turns a capture into a picture, and records the screenshot.
    Shot make_shot(const Pass& pass, Capture capture, const ShotOptions& options,
                   const std::vector<display::Label>& labels = {});
    /// Records a screenshot of the default size, without making an image.
    store::ScreenshotRow take_without_image(const Pass& pass);

    /// Throws INVALID_ARGUMENT unless the id names a screenshot of this screen.
    store::ScreenshotRow recall(const Pass& pass, const std::string& id);
    /// Returns the frame behind one of the screen's last few screenshots since its last input. Returns null
    /// for any other screenshot, and once the frame has been forgotten.
    display::FramePtr frame_of(const Screen& screen, const std::string& id);
    void forget_old_frames();

private:
    struct Recent {
        /// All these screenshots have exactly the pixels of `capture`.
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
    /// The last full, unlabelled picture of each screen in `recent_`. It speeds up encoding the next one.
    std::map<std::string, std::shared_ptr<const display::Picture>> last_picture_;
    /// A person's screenshots are never stored, so calls can name them only while they are in this list.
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
