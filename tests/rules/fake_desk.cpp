#include "tests/rules/fake_desk.hpp"

#include <fmt/format.h>

#include "guest/desktop/outline.hpp"

namespace screenhost::test {

FakeDesk::FakeDesk(std::function<void(const std::string&)> log) : log_(std::move(log)) {
    nodes_ = {
        {.handle = "frame", .role = "frame", .name = "Form"},
        {.handle = "field",
         .parent = 0,
         .role = "entry",
         .name = "Name",
         .value = "",
         .box = Rect{300, 300, 600, 330}},
        {.handle = "box", .parent = 0, .role = "check box", .name = "Agree", .box = Rect{300, 360, 330, 390}},
        {.handle = "button",
         .parent = 0,
         .role = "push button",
         .name = "Save",
         .actions = {"click"},
         .box = Rect{300, 420, 420, 480}}};
    for (wire::Node& node : nodes_) {
        node.set(wire::Trait::Actionable, node.parent == 0);
        node.set(wire::Trait::Editable, node.value.has_value());
    }
}

void FakeDesk::edit(const std::function<void(std::vector<wire::Node>&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(nodes_);
}

std::vector<wire::Window> FakeDesk::windows(const Budget& /*budget*/) {
    const std::scoped_lock lock(mutex_);
    return windows_;
}

void FakeDesk::arrange(const wire::ArrangeWindow& request, const Budget& /*budget*/) {
    log_(fmt::format("arrange {}", request.id));
}

std::vector<wire::App> FakeDesk::apps(const Budget& /*budget*/) {
    return {{"fake-web", "Web", "", {"WebBrowser"}, "web"}, {"fake-calc", "Calculator", "", {}, "calc"}};
}

void FakeDesk::launch(const wire::LaunchApp& request, const Budget& /*budget*/) {
    log_("launch " + request.id);
    on_launch(request.id);
}

void FakeDesk::open(const std::string& app, std::uint32_t pid) {
    const std::scoped_lock lock(mutex_);
    windows_.front().active = false;
    windows_.insert(windows_.begin(), {static_cast<std::uint32_t>(windows_.size() + 1),
                                       "New",
                                       app,
                                       pid,
                                       {0, 0, 960, 1080},
                                       wire::WindowState::Normal,
                                       true});
}

std::optional<wire::LaunchState> FakeDesk::follow_launch(const std::string& /*app*/,
                                                         const Budget& /*budget*/) {
    return on_follow_launch();
}

wire::Tree FakeDesk::read_tree(const wire::ReadTree& request, const Budget& budget) {
    while_reading(budget);
    if (Millis(request.budget_ms) < time_to_read) {
        return {.cut = wire::Cut::Timeout};
    }
    const std::scoped_lock lock(mutex_);
    return guest::choose_nodes(nodes_, request);
}

std::vector<wire::Node> FakeDesk::inspect(const std::string& handle, bool /*descendants*/,
                                          const Budget& /*budget*/) {
    const std::scoped_lock lock(mutex_);
    std::vector<wire::Node> found = nodes_;
    std::erase_if(found, [&](const wire::Node& node) { return node.handle != handle; });
    return found;
}

bool FakeDesk::act(const wire::Node& element, wire::ActOnElement::Verb verb, const std::string& text,
                   const Budget& /*budget*/) {
    if (verb == wire::ActOnElement::Verb::SetText && element.is(wire::Trait::Web)) {
        return false;
    }
    log_(fmt::format("act on {}", element.name));
    edit([&](std::vector<wire::Node>& nodes) {
        for (wire::Node& node : nodes) {
            if (node.handle == element.handle && verb == wire::ActOnElement::Verb::SetText) {
                node.value = text;
            }
            node.set(wire::Trait::Checked,
                     node.handle == element.handle && verb == wire::ActOnElement::Verb::Toggle);
        }
    });
    return true;
}

std::vector<machine::Tab> FakeDesk::tabs(const Budget& /*budget*/) {
    return {{"tab", "Form", "http://localhost/form"}};
}

machine::PageText FakeDesk::read(const std::string& /*tab*/, const machine::PageQuery& /*query*/,
                                 const Budget& budget) {
    while_reading(budget);
    const std::scoped_lock lock(mutex_);
    return {"Form", "http://localhost/form",
            fmt::format("[r1] textbox \"Name\" = \"{}\"\n", nodes_.at(1).value.value()), 1};
}

void FakeDesk::perform(const std::string& /*tab*/, const machine::PageStep& step, const Budget& /*budget*/) {
    log_(fmt::format("page {}", name_of(step.op)));
}

}  // namespace screenhost::test
