#include "screens/reading/screenshots.hpp"

#include "common/crypto.hpp"
#include "display/change.hpp"
#include "screens/actions/coordinates.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

/// How long a screenshot's raw frame is kept. A frame takes megabytes, so it is kept only for as long as a
/// model needs to decide on its next step.
constexpr Seconds frame_lifetime{120};
constexpr std::size_t kept_frames = 3;
constexpr std::size_t kept_ids = 64;
/// Encoding needs this much memory for the scaled pixels, the encoder's own planes and its output.
constexpr std::size_t encoding_bytes_per_pixel = 8;
/// The copies to reserve memory for, since a picture is copied into the reply and written as base64.
constexpr std::size_t copies_of_a_picture = 4;
constexpr std::size_t max_remembered_picture_bytes = 8 << 20;

store::ScreenshotRow row_of(const Pass& pass, const std::string& id, const Capture& capture, Size space) {
    return {.id = id,
            .screen_id = pass.screen().id(),
            .incarnation = capture.incarnation,
            .input_seq = capture.input_seq,
            .space = space,
            .desktop = capture.frame->size,
            .captured_at = capture.at};
}

bool same_pixels(const display::Frame& one, const display::Frame& other) {
    return one.size == other.size && (one.rgb.data() == other.rgb.data() ||
                                      std::equal(one.rgb.begin(), one.rgb.end(), other.rgb.begin()));
}

}  // namespace

void Screenshots::reserve_memory(const Pass& pass, const ShotOptions& options) {
    const Size desktop = pass.screen().desktop;
    const Size size =
        options.full_size ? desktop : options.size.value_or(display::default_picture_size(desktop));
    pass.reserve_memory(display::rgb_bytes(desktop) * (options.settle ? 2 : 1) +
                        encoding_bytes_per_pixel * size.width * size.height);
}

Capture Screenshots::capture(const Pass& pass, const std::optional<SettleOptions>& settle) const {
    Screen& screen = pass.screen();
    Capture capture{.incarnation = screen.incarnation()};
    const auto grab = [&] {
        // Read the input count first, so that input during the capture makes the capture stale.
        capture.input_seq = screen.inputs_done;
        capture.frame = pass.machine().capture(pass.budget());
        capture.at = context_.clock.now();
        // Not for people: their screenshots are dashboard thumbnails, which would keep a frame per screen.
        if (!pass.caller().is_person()) {
            pass.machine().expect_captures();
        }
        return capture.frame;
    };
    try {
        if (settle) {
            const auto is_still = [&] { return pass.machine().seems_still(capture.frame); };
            const auto began = Budget::Steady::now();
            const Budget limit = pass.budget().at_most(settle->max);
            // Wait for the application first, since a desktop also looks still before it reacts to input.
            const bool handled = settle->quiet == 0ms || pass.machine().input().await_handled(limit);
            capture.settled = display::settle(grab, settle->quiet, limit, is_still).quiet && handled;
            capture.waited = std::chrono::floor<Millis>(Budget::Steady::now() - began);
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

Shot Screenshots::make_shot(const Pass& pass, Capture capture, const ShotOptions& options,
                            const std::vector<display::Label>& labels) {
    reserve_memory(pass, options);
    const Size desktop = capture.frame->size;
    const Size usual = display::default_picture_size(desktop);
    display::PictureOptions picture{.source = all_of(desktop),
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
    // A label's stroke must cover at least one pixel of the scaled picture.
    const int stroke = std::max(2, (picture.source.width() + picture.size.width - 1) / picture.size.width);
    const display::Frame frame =
        labels.empty() ? *capture.frame : with_labels(*capture.frame, labels, stroke);
    const bool plain = labels.empty() && !options.region && !pass.caller().is_person();
    Shot shot{new_id("shot"), capture, options.region, render(pass, frame, options.cursor, picture, plain)};
    pass.memory()->keep(display::rgb_bytes(desktop) + copies_of_a_picture * shot.picture.bytes.size());
    store::ScreenshotRow row = row_of(pass, shot.id, capture, options.region ? space : shot.picture.size);
    row.format = name_of(options.format);
    row.size = shot.picture.size;
    record(pass, row, std::move(capture), shot.picture.bytes);
    return shot;
}

display::Picture Screenshots::render(const Pass& pass, const display::Frame& frame, bool with_pointer,
                                     const display::PictureOptions& options, bool remember) {
    const auto pointer = with_pointer ? std::optional(pass.machine().input().pointer()) : std::nullopt;
    if (!remember) {
        return display::render(frame, pointer, options);
    }
    std::unique_lock lock(mutex_);
    std::shared_ptr<const display::Picture> last = last_picture_[pass.screen().id()];
    lock.unlock();
    display::Picture picture = display::render(frame, pointer, options, last.get());
    last = picture.bytes.size() <= max_remembered_picture_bytes ? std::make_shared<display::Picture>(picture)
                                                                : nullptr;
    lock.lock();
    last_picture_[pass.screen().id()].swap(last);
    return picture;
}

store::ScreenshotRow Screenshots::take_without_image(const Pass& pass) {
    const Capture seen = capture(pass);
    store::ScreenshotRow row =
        row_of(pass, new_id("shot"), seen, display::default_picture_size(seen.frame->size));
    record(pass, row, seen, std::nullopt);
    return row;
}

void Screenshots::record(const Pass& pass, const store::ScreenshotRow& row, Capture capture,
                         std::optional<std::string_view> image) {
    if (pass.caller().is_person()) {
        const std::scoped_lock lock(mutex_);
        return seen_by_people_.push_back(row);
    }
    pass.check();
    // Without an image, the caller has not seen the desktop.
    if (image) {
        note_look(pass);
    }
    context_.store.pictures.add(row, history_.keeps_detail(pass.screen()) ? image : std::nullopt);

    const std::scoped_lock lock(mutex_);
    std::deque<Recent>& recent = recent_[row.screen_id];
    std::erase_if(recent, [&](const Recent& old) {
        return old.capture.incarnation != capture.incarnation || old.capture.input_seq < capture.input_seq;
    });
    if (recent.empty() || !same_pixels(*recent.back().capture.frame, *capture.frame)) {
        recent.emplace_back();
    }
    recent.back().capture = std::move(capture);
    recent.back().ids.push_back(row.id);
    if (recent.back().ids.size() > kept_ids) {
        recent.back().ids.pop_front();
    }
    if (recent.size() > kept_frames) {
        recent.pop_front();
    }
}

store::ScreenshotRow Screenshots::recall(const Pass& pass, const std::string& id) {
    std::optional<store::ScreenshotRow> row = context_.store.pictures.find(id);
    if (!row && pass.caller().is_person()) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(seen_by_people_, id, &store::ScreenshotRow::id);
        row = found != seen_by_people_.end() ? std::optional(*found) : std::nullopt;
    }
    if (!row || row->screen_id != pass.screen().id()) {
        throw invalid("screenshot_id", Problem::Malformed,
                      "This screen has no screenshot with that id. Take a new one.");
    }
    return *row;
}

display::FramePtr Screenshots::frame_of(const Screen& screen, const std::string& id) {
    const std::scoped_lock lock(mutex_);
    for (const Recent& recent : recent_[screen.id()]) {
        if (std::ranges::count(recent.ids, id) != 0) {
            return recent.capture.frame;
        }
    }
    return nullptr;
}

void Screenshots::forget_old_frames() {
    const Time oldest = context_.clock.now() - frame_lifetime;
    const std::scoped_lock lock(mutex_);
    std::erase_if(recent_, [&](const auto& entry) {
        return entry.second.empty() || entry.second.back().capture.at < oldest;
    });
    std::erase_if(last_picture_, [&](const auto& entry) { return !recent_.contains(entry.first); });
    while (!seen_by_people_.empty() && seen_by_people_.front().captured_at < oldest) {
        seen_by_people_.pop_front();
    }
}

void refuse_if_stale(const Pass& pass, const store::ScreenshotRow& shot) {
    const std::int64_t acted_since = pass.screen().inputs_done - shot.input_seq;
    const bool restarted = pass.screen().incarnation() != shot.incarnation;
    if (restarted || acted_since != 0 || pass.machine().input().desktop_size(pass.budget()) != shot.desktop) {
        const char* cause_while_running = acted_since != 0 ? "Input ran" : "The desktop changed size";
        const char* cause = restarted ? "The screen restarted" : cause_while_running;
        throw stale(
            fmt::format("{} after that screenshot, so nothing was done. Take a new screenshot.", cause),
            acted_since, restarted);
    }
}

}  // namespace screenhost::screens
