#pragma once

#include "screens/reading/screenshots.hpp"

namespace screenhost::screens {

struct TreeOptions {
    /// If none of `window`, `all_windows` and `region` is set, the active window is read.
    std::optional<std::uint32_t> window;
    bool all_windows = false;
    std::optional<Rect> region;

    std::string query;
    int max_elements = 250;
    /// The time limit for reading. The default suits a busy host, and is capped by the call's time left.
    std::optional<Millis> budget;
};

struct Element {
    wire::Node node;
    /// Only an element that can be acted on has an id.
    std::optional<int> id;
    int depth = 0;
    std::uint32_t window = 0;
};

/// The accessibility trees of one or more windows. Boxes are in `space`.
struct Outline {
    std::string screenshot_id;
    Size space;
    /// The window that was read. It is empty if all windows were read.
    std::optional<wire::Window> window;
    std::vector<wire::Window> windows;
    std::string app;
    bool window_scoped = true;
    std::vector<Element> elements;
    wire::Cut cut = wire::Cut::None;
    std::int64_t left = 0;
    Millis time{0};
};

/// A screenshot, with the list of windows and the labelled elements (`marks`) if the caller asked for them.
struct Look {
    Shot shot;
    std::optional<std::vector<wire::Window>> windows;
    std::optional<std::vector<Element>> marks;
};

struct AppView {
    wire::App app;
    bool running = false;
};

/// Reads the desktop as text. The screen's secrets are masked in everything that it returns.
class DesktopReader {
public:
    DesktopReader(Screenshots& screenshots, const Secrets& secrets)
        : screenshots_(screenshots), secrets_(secrets) {}

    /// Lists the ordinary windows, from front to back.
    std::vector<wire::Window> windows(const Pass& pass, Size space) const {
        return shown(pass, pass.machine().applications().windows(pass.budget()), space);
    }

    /// Returns the ordinary windows as a caller sees them: masked, and in `space`.
    std::vector<wire::Window> shown(const Pass& pass, std::vector<wire::Window> windows, Size space) const;

    std::vector<AppView> apps(const Pass& pass) const;
    /// Reads the accessibility tree. Boxes are in the coordinate space of the named screenshot, which must
    /// not be stale. If none is named, the call takes a screenshot without an image.
    Outline read(const Pass& pass, const TreeOptions& options,
                 const std::optional<std::string>& screenshot_id) const;
    Look look(const Pass& pass, const ShotOptions& options, bool with_windows, bool with_marks) const;

private:
    /// The boxes in the result, and `options.region`, are in desktop pixels.
    Outline read_at(const Pass& pass, const TreeOptions& options, Moment moment) const;

    Screenshots& screenshots_;
    const Secrets& secrets_;
};

/// Returns a window's id as callers see it, such as "win_3a00007".
std::string window_name(std::uint32_t id);
/// Throws INVALID_ARGUMENT, naming `field`, if no window has the id.
wire::Window window_in(const std::vector<wire::Window>& windows, std::uint32_t id, const std::string& field);
std::optional<wire::Window> active_in(const std::vector<wire::Window>& windows);
/// Returns the frontmost window at the point. Panels count as windows.
std::optional<wire::Window> window_at(const std::vector<wire::Window>& windows, Point point);
bool belongs_to(const wire::Window& window, const wire::App& app);

}  // namespace screenhost::screens
