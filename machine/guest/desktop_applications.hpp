#pragma once

#include "common/text.hpp"
#include "machine/applications.hpp"
#include "machine/guest/desktop_link.hpp"

namespace screenhost::machine {

// The sanitize() functions clamp untrusted data from the guest to the limits declared in guest/wire/.
inline void sanitize(Rect& box) {
    constexpr int far = 100'000;
    box = {std::clamp(box.x0, -far, far), std::clamp(box.y0, -far, far), std::clamp(box.x1, -far, far),
           std::clamp(box.y1, -far, far)};
    box = {box.x0, box.y0, std::max(box.x0, box.x1), std::max(box.y0, box.y1)};
}

inline void sanitize(std::string& text, std::size_t characters) {
    text = clip(valid_utf8(text), characters);
}

inline void sanitize(std::vector<std::string>& texts, std::size_t most, std::size_t characters) {
    texts.resize(std::min(texts.size(), most));
    for (std::string& text : texts) {
        sanitize(text, characters);
    }
}

inline void sanitize(std::vector<wire::Node>& nodes) {
    nodes.resize(std::min(nodes.size(), wire::max_tree_rows));
    for (int index = 0; wire::Node& node : nodes) {
        node.parent = node.parent >= 0 && node.parent < index ? node.parent : -1;
        ++index;
        sanitize(node.handle, 300);
        sanitize(node.role, 40);
        sanitize(node.name, wire::max_name_length);
        sanitize(node.description, 200);
        if (node.value) {
            sanitize(*node.value,
                     node.role == "terminal" ? wire::max_terminal_length : wire::max_value_length);
        }
        sanitize(node.actions, 8, 40);
        if (node.box) {
            sanitize(*node.box);
        }
    }
}

/// Implements Applications through the helper program in the guest, and sanitizes all its replies.
class DesktopApplications final : public Applications {
public:
    /// `daemon` is the link to the helper's daemon in the guest, on the port org.screenhost.helper.0.
    DesktopApplications(DesktopLink& desktop, Link& daemon) : desktop_(desktop), daemon_(daemon) {}

    std::vector<wire::Window> windows(const Budget& budget) override {
        std::vector<wire::Window> windows = desktop_.query(wire::ListWindows{}, budget);
        windows.resize(std::min(windows.size(), wire::max_windows));
        for (wire::Window& window : windows) {
            sanitize(window.title, 200);
            sanitize(window.app, 100);
            sanitize(window.box);
            window.state = std::min(window.state, wire::WindowState::Fullscreen);
        }
        return windows;
    }

    std::vector<wire::Window> reported_windows(const Budget& budget) override {
        const std::optional<std::uint64_t> version = desktop_.windows_version();
        if (const std::lock_guard lock(mutex_); version && version == listed_version_) {
            return listed_;
        }
        std::vector<wire::Window> current = windows(budget);
        const std::lock_guard lock(mutex_);
        listed_version_ = version;
        return listed_ = std::move(current);
    }

    void arrange(const wire::ArrangeWindow& request, const Budget& budget) override {
        desktop_.require_window_manager();
        desktop_.answering_link(budget).perform(request, budget);
    }

    std::vector<wire::App> apps(const Budget& budget) override {
        std::vector<wire::App> apps =
            harmless([&] { return launcher(budget).call(wire::ListApps{}, budget); });
        apps.resize(std::min(apps.size(), wire::max_apps));
        for (wire::App& app : apps) {
            sanitize(app.id, 300);
            sanitize(app.window_class, 100);
            sanitize(app.name, 200);
            sanitize(app.comment, 300);
            sanitize(app.categories, 20, 60);
        }
        return apps;
    }

    void launch(const wire::LaunchApp& request, const Budget& budget) override {
        desktop_.require_window_manager();
        launcher(budget).perform(request, budget);
    }

    std::optional<wire::LaunchState> follow_launch(const std::string& app, const Budget& budget) override {
        if (desktop_.is_windows()) {
            return std::nullopt;
        }
        return harmless([&] { return daemon_.call(wire::FollowLaunch{app}, budget); });
    }

    wire::Tree read_tree(const wire::ReadTree& request, const Budget& budget) override {
        wire::Tree tree = desktop_.query(request, budget);
        sanitize(tree.app, 200);
        sanitize(tree.nodes);
        tree.cut = std::min(tree.cut, wire::Cut::SizeCap);
        return tree;
    }

    std::vector<wire::Node> inspect(const std::string& handle, bool descendants,
                                    const Budget& budget) override {
        const wire::InspectElement request{handle, descendants,
                                           guest_limit_ms(budget.at_most(element_patience))};
        std::vector<wire::Node> nodes = desktop_.query(request, budget);
        sanitize(nodes);
        return nodes;
    }

    bool act(const wire::Node& element, wire::ActOnElement::Verb verb, const std::string& text,
             const Budget& budget) override {
        const wire::ActOnElement request{element.handle, verb, text, element.actions,
                                         element_patience.count()};
        const wire::Effect effect = desktop_.answering_link(budget).perform(request, budget);
        if (effect != wire::Effect::Done && effect != wire::Effect::Impossible) {
            throw Error(Code::OutcomeUnknown,
                        "The application got the action, but has not answered. Take a screenshot.");
        }
        return effect == wire::Effect::Done;
    }

private:
    /// How long an application has to answer a request about one element.
    static constexpr Millis element_patience = 5s;

    /// Returns the link to the helper process that lists and launches applications (see wire::ListApps).
    Link& launcher(const Budget& budget) {
        return desktop_.is_windows() ? desktop_.answering_link(budget) : daemon_;
    }

    DesktopLink& desktop_;
    Link& daemon_;
    std::mutex mutex_;
    std::vector<wire::Window> listed_;
    std::optional<std::uint64_t> listed_version_;
};

}  // namespace screenhost::machine
