#include "machine/guest/desktop_applications.hpp"

#include "common/text.hpp"

namespace screenhost::machine {
namespace {

/// How long an application has to answer about one element.
constexpr Millis element_patience = 5s;

void tame(Rect& box) {
    constexpr int far = 100'000;
    box = {std::clamp(box.x0, -far, far), std::clamp(box.y0, -far, far), std::clamp(box.x1, -far, far),
           std::clamp(box.y1, -far, far)};
    box = {box.x0, box.y0, std::max(box.x0, box.x1), std::max(box.y0, box.y1)};
}

void tame(std::string& text, std::size_t characters) {
    text = clip(valid_utf8(text), characters);
}

void tame(std::vector<std::string>& texts, std::size_t most, std::size_t characters) {
    texts.resize(std::min(texts.size(), most));
    for (std::string& text : texts) {
        tame(text, characters);
    }
}

}  // namespace

void tame(std::vector<wire::Node>& nodes) {
    nodes.resize(std::min(nodes.size(), wire::max_tree_rows));
    for (int index = 0; wire::Node & node : nodes) {
        node.parent = node.parent >= 0 && node.parent < index ? node.parent : -1;
        ++index;
        tame(node.handle, 300);
        tame(node.role, 40);
        tame(node.name, wire::max_name_length);
        tame(node.description, 200);
        if (node.value) {
            tame(*node.value, node.role == "terminal" ? wire::max_terminal_length : wire::max_value_length);
        }
        tame(node.actions, 8, 40);
        if (node.box) {
            tame(*node.box);
        }
    }
}

template <typename Request>
typename Request::Reply DesktopApplications::ask(const Request& request, const Budget& budget) {
    return harmless([&] { return desktop_.answering_link(budget).call(request, budget); });
}

Link& DesktopApplications::launcher(const Budget& budget) {
    return desktop_.is_windows() ? desktop_.answering_link(budget) : daemon_;
}

std::vector<wire::Window> DesktopApplications::windows(const Budget& budget) {
    std::vector<wire::Window> windows = ask(wire::ListWindows{}, budget);
    windows.resize(std::min(windows.size(), wire::max_windows));
    for (wire::Window& window : windows) {
        tame(window.title, 200);
        tame(window.app, 100);
        tame(window.box);
        window.state = std::min(window.state, wire::WindowState::Fullscreen);
    }
    return windows;
}

void DesktopApplications::arrange(const wire::ArrangeWindow& request, const Budget& budget) {
    desktop_.require_window_manager();
    desktop_.answering_link(budget).see_through(request, budget);
}

std::vector<wire::App> DesktopApplications::apps(const Budget& budget) {
    std::vector<wire::App> apps = harmless([&] { return launcher(budget).call(wire::ListApps{}, budget); });
    apps.resize(std::min(apps.size(), wire::max_apps));
    for (wire::App& app : apps) {
        tame(app.id, 300);
        tame(app.window_class, 100);
        tame(app.name, 200);
        tame(app.comment, 300);
        tame(app.categories, 20, 60);
    }
    return apps;
}

void DesktopApplications::launch(const wire::LaunchApp& request, const Budget& budget) {
    desktop_.require_window_manager();
    launcher(budget).see_through(request, budget);
}

std::optional<wire::LaunchState> DesktopApplications::follow_launch(const std::string& app,
                                                                    const Budget& budget) {
    if (desktop_.is_windows()) {
        return std::nullopt;
    }
    return harmless([&] { return daemon_.call(wire::FollowLaunch{app}, budget); });
}

wire::Tree DesktopApplications::read_tree(const wire::ReadTree& request, const Budget& budget) {
    wire::Tree tree = ask(request, budget);
    tame(tree.app, 200);
    tame(tree.nodes);
    tree.cut = std::min(tree.cut, wire::Cut::SizeCap);
    return tree;
}

std::vector<wire::Node> DesktopApplications::inspect(const std::string& handle, bool descendants,
                                                     const Budget& budget) {
    std::vector<wire::Node> nodes =
        ask(wire::InspectElement{handle, descendants, guest_share(budget.at_most(element_patience))}, budget);
    tame(nodes);
    return nodes;
}

bool DesktopApplications::act(const wire::Node& element, wire::ActOnElement::Verb verb,
                              const std::string& text, const Budget& budget) {
    const wire::ActOnElement request{element.handle, verb, text, element.actions, element_patience.count()};
    const wire::Effect effect = desktop_.answering_link(budget).see_through(request, budget);
    if (effect != wire::Effect::Done && effect != wire::Effect::Impossible) {
        throw Error(Code::OutcomeUnknown,
                    "The application got the action, but has not answered. Take a screenshot.");
    }
    return effect == wire::Effect::Done;
}

}  // namespace screenhost::machine
