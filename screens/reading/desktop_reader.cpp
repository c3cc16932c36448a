#include "screens/reading/desktop_reader.hpp"

#include <fmt/format.h>

#include "screens/actions/coordinates.hpp"
#include "screens/actions/pending_input.hpp"
#include "screens/live/control.hpp"
#include "screens/reading/search.hpp"

namespace screenhost::screens {
namespace {

constexpr std::size_t max_listed_windows = 50;
constexpr std::size_t max_read_windows = 12;
constexpr int max_marks = 150;
constexpr int max_element_depth = 64;
/// Each row of a tree needs about this much memory for its node, its JSON and its text.
constexpr std::size_t memory_per_row = 8 << 10;
constexpr Millis default_budget = 10s;
/// The guest's reply may take this long to arrive after the guest's own time limit.
constexpr Millis reply_patience = 3s;

std::optional<wire::Window> first_window(const std::vector<wire::Window>& windows, const auto& fits) {
    const auto found = std::ranges::find_if(windows, fits);
    return found != windows.end() ? std::optional(*found) : std::nullopt;
}

std::vector<wire::Window> windows_to_read(std::vector<wire::Window> windows, const TreeOptions& options) {
    if (options.all_windows) {
        std::erase_if(windows, [](const wire::Window& window) {
            return !window.ordinary || window.state == wire::WindowState::Minimized;
        });
        windows.resize(std::min(windows.size(), max_read_windows));
        return windows;
    }
    if (options.window) {
        return {window_in(windows, *options.window, "window")};
    }
    const auto one = options.region ? window_at(windows, options.region->middle()) : active_in(windows);
    return one ? std::vector{*one} : std::vector<wire::Window>();
}

void add_elements(Outline& outline, wire::Tree tree, std::uint32_t window, const Mask& secrets,
                  const auto& number) {
    const auto first = static_cast<int>(outline.elements.size());
    for (wire::Node& node : tree.nodes) {
        Element element{.id = node.is(wire::Trait::Actionable) ? std::optional(number(node)) : std::nullopt,
                        .window = window};
        if (node.parent >= 0) {
            node.parent += first;
            element.depth = std::min(outline.elements[node.parent].depth + 1, max_element_depth);
        }
        node.name = masked(std::move(node.name), secrets);
        node.description = masked(std::move(node.description), secrets);
        if (node.value) {
            node.value = masked(std::move(*node.value), secrets);
        }
        element.node = std::move(node);
        outline.elements.push_back(std::move(element));
    }
    outline.cut = outline.cut == wire::Cut::None ? tree.cut : outline.cut;
    outline.left += tree.left;
}

void to_space(std::vector<Element>& elements, Size desktop, Size space) {
    for (Element& element : elements) {
        if (std::optional<Rect>& box = element.node.box) {
            box = box_in_space(*box, desktop, space);
        }
    }
}

}  // namespace

std::string window_name(std::uint32_t id) {
    return fmt::format("win_{:x}", id);
}

wire::Window window_in(const std::vector<wire::Window>& windows, std::uint32_t id, const std::string& field) {
    std::optional<wire::Window> found =
        first_window(windows, [&](const wire::Window& window) { return window.id == id; });
    if (!found) {
        throw invalid(field, Problem::Malformed,
                      fmt::format("There is no window {}. It may have closed: list the windows again.",
                                  window_name(id)));
    }
    return std::move(*found);
}

std::optional<wire::Window> active_in(const std::vector<wire::Window>& windows) {
    return first_window(windows, [](const wire::Window& window) { return window.active; });
}

std::optional<wire::Window> window_at(const std::vector<wire::Window>& windows, Point point) {
    return first_window(windows, [&](const wire::Window& window) {
        return window.state != wire::WindowState::Minimized && window.box.contains(point);
    });
}

bool belongs_to(const wire::Window& window, const wire::App& app) {
    return window.ordinary && !window.app.empty() &&
           (same_text(window.app, app.window_class) || same_text(window.app, app.id) ||
            same_text(window.app, app.name));
}

std::vector<wire::Window> DesktopReader::shown(const Pass& pass, std::vector<wire::Window> windows,
                                               Size space) const {
    const Mask secrets = secrets_.of(pass.screen().id());
    const Size desktop = pass.machine().input().desktop_size(pass.budget());
    for (wire::Window& window : windows) {
        window.title = masked(std::move(window.title), secrets);
        window.box = box_in_space(window.box, desktop, space);
    }
    std::erase_if(windows, [](const wire::Window& window) { return !window.ordinary; });
    windows.resize(std::min(windows.size(), max_listed_windows));
    pass.check();
    return windows;
}

std::vector<AppView> DesktopReader::apps(const Pass& pass) const {
    const std::vector<wire::Window> windows = pass.machine().applications().windows(pass.budget());
    std::vector<AppView> views;
    for (const wire::App& app : pass.machine().applications().apps(pass.budget())) {
        const auto is_its = [&](const wire::Window& window) { return belongs_to(window, app); };
        views.push_back({app, std::ranges::any_of(windows, is_its)});
    }
    pass.check();
    return views;
}

Outline DesktopReader::read_at(const Pass& pass, const TreeOptions& options, Moment moment) const {
    const auto began = Budget::Steady::now();
    const Budget all(std::min(began + options.budget.value_or(default_budget), pass.budget().deadline() - 1s),
                     pass.budget().stop_token());
    machine::Applications& applications = pass.machine().applications();
    const Mask secrets = secrets_.of(pass.screen().id());
    Outline outline{.windows = applications.windows(pass.budget())};
    const std::vector<wire::Window> targets = windows_to_read(outline.windows, options);
    auto room = static_cast<std::uint32_t>(options.max_elements);
    for (auto waiting = std::ssize(targets); const wire::Window& window : targets) {
        // A window gets at most half of the time left, so that a hung application leaves time for the others.
        const Millis share = all.left() / std::min<std::ptrdiff_t>(waiting--, 2);
        wire::Tree tree;
        try {
            tree = applications.read_tree({window, terms_of(options.query), options.region, room,
                                           static_cast<std::uint32_t>(share.count())},
                                          pass.budget().at_most(share + reply_patience));
        } catch (const Error& error) {
            pass.check();
            if (error.code() == Code::ScreenUnavailable) {
                tree.cut = wire::Cut::Timeout;
            } else if (!options.all_windows) {
                throw;
            }
        }
        if (!options.all_windows) {
            outline.window = window;
            outline.app = tree.app;
        }
        outline.window_scoped &= tree.window_scoped;
        add_elements(outline, std::move(tree), window.id, secrets, [&](const wire::Node& node) {
            room -= std::min(room, 1U);
            return pass.screen().elements.add({node.handle, window.id, moment});
        });
    }
    if (outline.elements.size() > wire::max_tree_rows) {
        outline.left += std::ssize(outline.elements) - static_cast<std::int64_t>(wire::max_tree_rows);
        outline.elements.resize(wire::max_tree_rows);
        outline.cut = wire::Cut::RowCap;
    }
    outline.time = std::chrono::round<Millis>(Budget::Steady::now() - began);
    pass.reserve_memory(memory_per_row * outline.elements.size());
    pass.check();
    return outline;
}

Outline DesktopReader::read(const Pass& pass, const TreeOptions& options,
                            const std::optional<std::string>& screenshot_id) const {
    const bool handled = await_input_handled(pass);
    const store::ScreenshotRow shot =
        screenshot_id ? screenshots_.recall(pass, *screenshot_id) : screenshots_.take_without_image(pass);
    if (screenshot_id) {
        refuse_if_stale(pass, shot);
    }
    TreeOptions on_desktop = options;
    if (options.region) {
        check_inside(*options.region, shot.space, "region");
        on_desktop.region = rescale(*options.region, shot.space, shot.desktop);
    }
    Outline outline = read_at(pass, on_desktop, {shot.incarnation, shot.input_seq});
    outline.cut = handled ? outline.cut : wire::Cut::InputPending;
    outline.screenshot_id = shot.id;
    outline.space = shot.space;
    to_space(outline.elements, shot.desktop, shot.space);
    outline.windows = shown(pass, std::move(outline.windows), shot.space);
    if (outline.window) {
        outline.window = first_window(
            outline.windows, [&](const wire::Window& window) { return window.id == outline.window->id; });
    }
    if (!pass.caller().is_person()) {
        note_look(pass);
    }
    return outline;
}

Look DesktopReader::look(const Pass& pass, const ShotOptions& options, bool with_windows,
                         bool with_marks) const {
    const bool handled = !with_marks || await_input_handled(pass);
    Screenshots::reserve_memory(pass, options);
    Capture capture = screenshots_.capture(pass, options.settle);
    capture.settled = handled ? capture.settled : false;
    const Size desktop = capture.frame->size;
    std::vector<Element> marks;
    std::vector<display::Label> labels;
    if (with_marks) {
        marks = read_at(pass, {.max_elements = max_marks}, {capture.incarnation, capture.input_seq}).elements;
        std::erase_if(marks, [](const Element& element) {
            return !element.id || !element.node.box || element.node.is(wire::Trait::Offscreen);
        });
        for (const Element& mark : marks) {
            labels.push_back({mark.id.value(), mark.node.box.value()});
        }
    }
    Look look{screenshots_.make_shot(pass, capture, options, labels)};
    const Size space = options.region ? options.space.value_or(display::default_picture_size(desktop))
                                      : look.shot.picture.size;
    if (with_marks) {
        to_space(marks, desktop, space);
        look.marks = std::move(marks);
    }
    if (with_windows) {
        look.windows = windows(pass, space);
    }
    return look;
}

}  // namespace screenhost::screens
