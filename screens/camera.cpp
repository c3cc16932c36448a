#include "screens/camera.hpp"

#include "common/crypto.hpp"
#include "display/change.hpp"
#include "screens/control.hpp"
#include "screens/space.hpp"

namespace screenhost::screens {
namespace {

/// Long enough for a model to decide on its next step. A frame is megabytes.
constexpr Seconds frame_lifetime{120};

}  // namespace

Shot Camera::take(const Pass& pass, const ShotOptions& options) {
    return develop(pass, capture(pass, options.settle), options);
}

Capture Camera::capture(const Pass& pass, const std::optional<SettleOptions>& settle) const {
    Screen& screen = pass.screen();
    Capture capture{.incarnation = screen.row().incarnation};
    const auto grab = [&] {
        // Counted first, so that input which overlaps the capture makes it stale.
        capture.input_seq = screen.inputs_done;
        capture.frame = pass.machine().capture(pass.budget());
        capture.at = context_.clock.now();
        return capture.frame;
    };
    try {
        if (settle) {
            const display::Settled settled =
                display::settle(grab, settle->quiet, pass.budget().at_most(settle->max));
            capture.waited = settled.waited;
            capture.settled = settled.quiet;
        } else {
            grab();
        }
    } catch (const Error& error) {
        throw unavailable(std::string("The screen could not be captured. ") + error.what());
    }
    pass.check();
    screen.desktop = capture.frame->size;
    return capture;
}

Shot Camera::develop(const Pass& pass, Capture capture, const ShotOptions& options) {
    const Size desktop = capture.frame->size;
    const Size usual = display::default_picture_size(desktop);
    display::PictureOptions picture{.source = {0, 0, desktop.width, desktop.height},
                                    .size = options.full_size ? desktop : options.size.value_or(usual),
                                    .format = options.format,
                                    .quality = options.quality,
                                    .max_bytes = options.max_bytes};
    const Size space = options.space.value_or(usual);
    if (options.region) {
        check_inside(*options.region, space, "region");
        picture.source = rescale(*options.region, space, desktop);
        const Size cut{picture.source.width(), picture.source.height()};
        picture.size = options.full_size ? cut : display::zoomed_size(cut, picture.size, options.max_upscale);
    }
    const auto pointer = options.cursor ? std::optional(pass.machine().input().pointer()) : std::nullopt;
    Shot shot{new_id("shot"), capture, options.region, display::render(*capture.frame, pointer, picture)};

    Screen& screen = pass.screen();
    const store::ScreenshotRow row{.id = shot.id,
                                   .screen_id = screen.id(),
                                   .incarnation = capture.incarnation,
                                   .input_seq = capture.input_seq,
                                   .format = std::string(name_of(options.format)),
                                   .size = shot.picture.size,
                                   .space = options.region ? space : shot.picture.size,
                                   .desktop = desktop,
                                   .captured_at = capture.at};
    if (pass.caller().is_person()) {
        const std::scoped_lock lock(mutex_);
        seen_by_people_.push_back(row);
        return shot;
    }
    pass.check();
    note_look(pass);
    const bool keep = history_.keeps_detail(screen);
    context_.store.pictures.add(row,
                                keep ? std::optional<std::string_view>(shot.picture.bytes) : std::nullopt);
    Latest latest{shot.id, std::move(capture)};
    const std::scoped_lock lock(mutex_);
    std::swap(latest_[screen.id()], latest);
    return shot;
}

store::ScreenshotRow Camera::recall(const Pass& pass, const std::string& id) {
    std::optional<store::ScreenshotRow> row = context_.store.pictures.find(id);
    if (!row && pass.caller().is_person()) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::find_if(seen_by_people_.begin(), seen_by_people_.end(),
                                        [&](const store::ScreenshotRow& seen) { return seen.id == id; });
        row = found != seen_by_people_.end() ? std::optional(*found) : std::nullopt;
    }
    if (!row || row->screen_id != pass.screen().id()) {
        throw invalid("screenshot_id", Problem::Malformed,
                      "This screen has no screenshot with that id. Take a new one.");
    }
    return *row;
}

display::FramePtr Camera::frame_of(const Screen& screen, const std::string& id) {
    const std::scoped_lock lock(mutex_);
    const auto found = latest_.find(screen.id());
    return found != latest_.end() && found->second.id == id ? found->second.capture.frame : nullptr;
}

void Camera::forget_old_frames() {
    const Time oldest = context_.clock.now() - frame_lifetime;
    const std::scoped_lock lock(mutex_);
    std::erase_if(latest_, [&](const auto& entry) { return entry.second.capture.at < oldest; });
    while (!seen_by_people_.empty() && seen_by_people_.front().captured_at < oldest) {
        seen_by_people_.pop_front();
    }
}

}  // namespace screenhost::screens
