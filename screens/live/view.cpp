#include "screens/live/view.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include "display/crop.hpp"
#include "screens/live/control.hpp"

namespace screenhost::screens {
namespace {

constexpr Seconds first_picture_limit{10};
constexpr std::uint8_t blank_grey = 24;

display::Patch blank_patch(Size size) {
    const auto pixels = std::make_shared<std::vector<std::uint8_t>>(display::rgb_bytes(size), blank_grey);
    return {{0, 0}, {size, *pixels, pixels}};
}

}  // namespace

View::View(const Context& context, Pass pass, ViewMode mode)
    : context_(context),
      pass_(std::move(pass)),
      signal_(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)),
      mirror_(pass_.machine().watch()),
      subscription_(mirror_->subscribe([this] { wake(); })),
      on_interruption_(pass_.budget().stop_token(), [this] {
          if (pass_.credential_ending()) {
              return end(ViewEnd::Revoked);
          }
          const bool running = pass_.screen().row().state == State::Running;
          end(running ? ViewEnd::ServerStopping : ViewEnd::ScreenStopped);
      }) {
    if (!signal_) {
        throw errno_error("Cannot open a view");
    }
    const Budget budget = pass_.step(first_picture_limit);
    while ((size_ = mirror_->changes(std::numeric_limits<display::Mirror::Version>::max()).size) == Size()) {
        pass_.check();
        pollfd wanted{signal_.get(), POLLIN, 0};
        if (::poll(&wanted, 1, static_cast<int>(budget.left().count())) == 0) {
            throw unavailable("The VM's display gave no picture. Try again, or restart the screen.");
        }
        eventfd_t count = 0;
        ::eventfd_read(signal_.get(), &count);
    }
    if (mode == ViewMode::Interactive) {
        input_.emplace(context, pass_, [this] { wake(); });
    }
}

std::string View::title() const {
    return title_of(pass_.screen().row());
}

std::string View::title_of(const ScreenRow& row) const {
    return is_withheld(row) ? row.name + ": a person has control" : row.name;
}

ViewUpdate View::next_update(bool can_draw_pointer) {
    const std::stop_token control_token = pass_.screen().control_token();
    on_change_of_control_.emplace(control_token, [this] { wake(); });
    const ScreenRow row = pass_.screen().row();
    ViewUpdate update{size_, title_of(row)};
    if (is_withheld(row)) {
        if (!blanked_) {
            invalidate();
            blanked_ = true;
            update.patches.push_back(blank_patch(size_));
        }
        return update;
    }

    std::optional<display::Pointer> pointer = pass_.machine().input().pointer();
    if (can_draw_pointer && input_ && has_control(row, caller().actor)) {
        update.own_pointer = std::exchange(pointer, std::nullopt);
    }
    std::vector<Rect> pointer_areas;
    for (const std::optional<display::Pointer>& one : {drawn_, pointer}) {
        if (one && pointer != drawn_) {
            pointer_areas.push_back(display::area_of(*one));
        }
    }
    display::Mirror::Changes changes = mirror_->changes(seen_, pointer_areas);
    // Check the token after copying: if a person took control meanwhile, the pixels may show their work.
    if (control_token.stop_requested() || changes.size == Size()) {
        return {size_, update.title};
    }
    update.size = size_ = changes.size;
    seen_ = changes.version;
    blanked_ = false;
    drawn_ = pointer;
    update.patches = std::move(changes.patches);
    for (display::Patch& patch : update.patches) {
        if (pointer) {
            patch.pixels = display::with_pointer(
                patch.pixels, {{pointer->at.x - patch.at.x, pointer->at.y - patch.at.y}, pointer->shape});
        }
    }
    return update;
}

void View::invalidate() {
    seen_ = 0;
    blanked_ = false;
}

void View::send(LiveInput::Item item) {
    // The person's own clipboard text always counts as newer than anything that an agent has copied.
    if (auto* paste = std::get_if<LivePaste>(&item)) {
        paste->outdates = std::max(paste->outdates, foreign_copy_);
    }
    if (input_ && !ending()) {
        input_->add(std::move(item));
    }
}

void View::keep_control() {
    if (input_ && !ending()) {
        screens::keep_control(context_, pass_.screen(), caller().actor);
    }
}

InputStatus View::take_input_status() {
    if (!input_) {
        return {};
    }
    InputStatus status{.lost = input_->take_loss()};
    const std::uint64_t copy = pass_.machine().clipboard().latest_copy();
    if (!has_control(pass_.screen().row(), caller().actor)) {
        foreign_copy_ = std::max(foreign_copy_, copy);
    } else if (copy > std::max(foreign_copy_, reported_copy_)) {
        status.copy = reported_copy_ = copy;
    }
    return status;
}

void View::end(ViewEnd why) {
    if (!ending()) {
        ending_ = why;
    }
    wake();
}

void View::wake() const {
    ::eventfd_write(signal_.get(), 1);
}

}  // namespace screenhost::screens
