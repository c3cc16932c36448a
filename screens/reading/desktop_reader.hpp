#pragma once

#include "screens/reading/screenshots.hpp"

namespace screenhost::screens {

struct TreeOptions {
    /// With none of these three, the active window.
    std::optional<std::uint32_t> window;
    bool all_windows = false;
    std::optional<Rect> region;

    std::string query;
    int max_elements = 250;
    /// Without it, long enough for an application on a busy host, as far as the call has time left.
    std::optional<Millis> budget;
};

struct Element {
    wire::Node node;
    /// If it can be acted on.
    std::optional<int> id;
    int depth = 0;
    std::uint32_t window = 0;
};

/// One or more windows as text. Its boxes are in `space`.
struct Outline {
    std::string screenshot_id;
    Size space;
    /// Unless all were read.
    std::optional<wire::Window> window;
    std::vector<wire::Window> windows;
    std::string app;
    bool window_scoped = true;
    std::vector<Element> elements;
    wire::Cut cut = wire::Cut::None;
    std::int64_t left = 0;
    Millis time{0};
};

/// A screenshot, with what was asked for beside it.
struct Look {
    Shot shot;
    std::optional<std::vector<wire::Window>> windows;
    std::optional<std::vector<Element>> marks;
};

struct AppView {
    wire::App app;
    bool running = false;
};

/// Reads the desktop as text. The screen's secrets are masked in all that it returns.
class DesktopReader {
public:
    DesktopReader(Screenshots& screenshots, const Secrets& secrets)
        : screenshots_(screenshots), secrets_(secrets) {}

    /// The ordinary ones, from front to back.
    std::vector<wire::Window> windows(const Pass& pass, Size space) const;
    std::vector<AppView> apps(const Pass& pass) const;
    /// In the units of the screenshot, which must not be stale. Without one, it makes one that has no image.
    Outline read(const Pass& pass, const TreeOptions& options,
                 const std::optional<std::string>& screenshot_id) const;
    Look look(const Pass& pass, const ShotOptions& options, bool with_windows, bool with_marks) const;

private:
    /// In desktop pixels. `options.region` is too.
    Outline read_at(const Pass& pass, const TreeOptions& options, Moment moment) const;
    std::vector<wire::Window> shown(const Pass& pass, std::vector<wire::Window> windows, Size space) const;

    Screenshots& screenshots_;
    const Secrets& secrets_;
};

/// Such as "win_3a00007".
std::string window_name(std::uint32_t id);
/// Throws INVALID_ARGUMENT.
wire::Window window_in(const std::vector<wire::Window>& windows, std::uint32_t id, const std::string& field);
std::optional<wire::Window> active_in(const std::vector<wire::Window>& windows);
/// The one in front, panels included.
std::optional<wire::Window> window_at(const std::vector<wire::Window>& windows, Point point);
bool belongs_to(const wire::Window& window, const wire::App& app);

}  // namespace screenhost::screens
