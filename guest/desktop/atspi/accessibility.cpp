#include "guest/desktop/atspi/accessibility.hpp"

#include "guest/desktop/atspi/walk.hpp"
#include "guest/desktop/outline.hpp"

namespace screenhost::guest::atspi {
namespace {

using wire::Cut;
using wire::Effect;
using wire::Trait;

constexpr int max_actions = 8;

wire::Refusal no_answer() {
    return {wire::Fault::Unavailable,
            "The application is not answering, so nothing was done. Take a screenshot to see why."};
}

/// Finds the D-Bus name of the application with this process id. It asks only the AT-SPI registry and the bus
/// daemon, so a hung application cannot delay the search.
std::optional<std::string> find_app(Bus& bus, std::uint32_t pid, Instant deadline) {
    std::optional<std::string> found;
    bus.ask({"org.a11y.atspi.Registry", root_path}, "Accessible", "GetChildren", {}, [&](Values reply) {
        for (Values apps = reply.inner(); apps.more();) {
            const std::string app = apps.ref().app;
            bus.ask({DBUS_SERVICE_DBUS, DBUS_PATH_DBUS}, DBUS_INTERFACE_DBUS, "GetConnectionUnixProcessID",
                    {app}, [&, app](Values owner) {
                        found = !found && std::cmp_equal(owner.number(), pid) ? app : found;
                    });
        }
    });
    if (bus.finish(deadline) && !found) {
        throw wire::Refusal(
            wire::Fault::Unsupported,
            "That window's application offers no accessibility tree, or none yet. Use a screenshot.");
    }
    return found;
}

/// Finds the window among the application's children, together with its open menus. Returns all the
/// application's windows if the wanted window cannot be told from the others.
std::vector<Object*> find_roots(const Object& app, const wire::Window& window, bool& scoped) {
    std::vector<Object*> all = app.children;
    std::erase_if(all, [](const Object* root) {
        return !root->known || !(root->is(State::Showing) || root->is(State::Visible));
    });
    std::vector<Object*> roots = all;
    const auto narrow = [&](const auto& fits) {
        if (std::any_of(roots.begin(), roots.end(), fits)) {
            std::erase_if(roots, std::not_fn(fits));
        }
    };
    const auto is_popup = [](const Object* root) {
        return root->name.empty() && is_one_of(root->role, {"window", "menu", "frame"});
    };
    narrow([&](const Object* root) { return root->name.starts_with(window.title); });
    narrow([&](const Object* root) { return root->name == window.title; });
    narrow([&](const Object* root) { return root->is(State::Active) == window.active; });
    scoped = roots.size() == 1;
    if (!scoped) {
        return all;
    }
    std::copy_if(all.begin(), all.end(), std::back_inserter(roots),
                 [&, main = roots.front()](const Object* root) {
                     return window.active && root != main && root->is(State::Showing) && is_popup(root);
                 });
    return roots;
}

wire::Tree read_tree(Bus& bus, const wire::ReadTree& request, Instant deadline) {
    bus.begin();
    const std::optional<std::string> name = find_app(bus, request.window.pid, deadline);
    if (!name || !bus.go_direct(*name, deadline)) {
        return {.cut = name ? Cut::AppUnresponsive : Cut::Timeout};
    }
    // The last fifth of the time is kept for reading the boxes of the nodes that the walk has found.
    const Instant walk_ends = deadline - (deadline - now()) / 5;
    Walk walk(bus);
    walk.load_cache(*name);
    bool whole = bus.finish(walk_ends);
    Object& app = walk.object({*name, root_path});
    walk.describe(app, [&] { walk.list_children(app, [](Object&) {}); });
    whole = whole && bus.finish(walk_ends);

    bool scoped = true;
    const std::vector<Object*> roots = find_roots(app, request.window, scoped);
    for (Object* root : roots) {
        walk.visit(*root, {});
    }
    whole = bus.finish(walk_ends) && whole;
    std::vector<wire::Node> nodes;
    for (Object* root : roots) {
        Walk::collect(*root, nodes);
    }
    if (request.region) {
        for (wire::Node& node : nodes) {
            if (!node.is(Trait::Offscreen)) {
                read_box(bus, node);
            }
        }
        whole = bus.finish(deadline) && whole;
    }

    wire::Tree tree = choose_nodes(std::move(nodes), request);
    for (wire::Node& node : tree.nodes) {
        if (!node.box && !node.is(Trait::Offscreen)) {
            read_box(bus, node);
        }
        // Skip the action names in web pages, where the role implies them. Reading one costs the application
        // as much time as reading a bounding box.
        if (node.is(Trait::Actionable) && !node.is(Trait::Web)) {
            read_actions(bus, node, node.role == "table cell" ? 3 : 1);
        }
    }
    whole = bus.finish(deadline) && whole;
    tree.app = app.name;
    tree.window_scoped = scoped;
    tree.cut = whole ? tree.cut : Cut::Timeout;
    return tree;
}

std::vector<wire::Node> inspect(Bus& bus, const wire::InspectElement& request, Instant deadline) {
    bus.begin();
    Walk walk(bus);
    Object& object = walk.object(Ref::of(request.handle));
    walk.describe(object, [&] {
        walk.visit(object, {.web = true, .scrolls = true}, request.descendants || object.role == "combo box");
    });
    if (!bus.finish(deadline)) {
        throw no_answer();
    }
    std::vector<wire::Node> nodes;
    Walk::collect(object, nodes);
    nodes.resize(std::min<std::size_t>(nodes.size(), request.descendants ? wire::max_tree_rows / 2 : 1));
    if (!nodes.empty()) {
        read_box(bus, nodes.front());
        bus.get(object.ref, "Action", "NActions", [&](Values count) {
            read_actions(bus, nodes.front(), std::min(count.number(), max_actions));
        });
    }
    return bus.finish(deadline) ? nodes : throw no_answer();
}

class Act {
public:
    Act(Bus& bus, const wire::ActOnElement& request, Instant deadline)
        : bus_(bus),
          request_(request),
          deadline_(deadline),
          last_start_(deadline -
                      std::chrono::milliseconds(request.budget_ms - wire::element_action_lead_ms)) {}

    Effect run() {
        using enum wire::ActOnElement::Verb;
        switch (request_.verb) {
            case Invoke:
                return invoke({request_.text});
            case SetText:
                return call(ref_, "EditableText", "SetTextContents", {request_.text});
            case SetNumber:
                // The reply does not say whether the property was set, so any reply counts as Done. The host
                // checks by reading the value back.
                return call(ref_, DBUS_INTERFACE_PROPERTIES, "Set",
                            {std::string(interface_prefix) + "Value", "CurrentValue",
                             std::strtod(request_.text.c_str(), nullptr)}) == Effect::Unanswered
                           ? Effect::Unanswered
                           : Effect::Done;
            case Focus:
                return call(ref_, "Component", "GrabFocus", {});
            case Choose:
                return choose(Ref::of(request_.text));
            case Toggle:
                return invoke({"toggle", "check", "uncheck", "click", "press"});
            case Expand:
            case Collapse:
                return invoke({"expand or contract", "open", "click", "press", "activate", "doDefault"});
            case ScrollTo:
                const Effect scrolled = call(ref_, "Component", "ScrollTo", {scroll_anywhere});
                // Fall back to focusing the element, which is the only way to make GTK 3 scroll to it.
                return scrolled == Effect::Impossible ? call(ref_, "Component", "GrabFocus", {}) : scrolled;
        }
        return Effect::Impossible;
    }

private:
    Effect call(const Ref& to, const char* interface, const char* method, std::vector<Argument> arguments) {
        if (now() > last_start_) {
            throw no_answer();
        }
        bool done = false;
        bus_.ask(to, interface, method, std::move(arguments),
                 [&](Values reply) { done = reply.number() != 0; });
        return !bus_.finish(deadline_) ? Effect::Unanswered : done ? Effect::Done : Effect::Impossible;
    }

    /// Invokes the first of the named actions that the element has.
    Effect invoke(std::initializer_list<std::string_view> names) {
        const std::vector<std::string>& actions = request_.actions;
        for (const std::string_view name : names) {
            if (const auto found = std::find(actions.begin(), actions.end(), name); found != actions.end()) {
                return call(ref_, "Action", "DoAction", {static_cast<int>(found - actions.begin())});
            }
        }
        return Effect::Impossible;
    }

    Effect choose(const Ref& option) {
        bool selects_itself = false;
        int index = -1;
        bus_.ask(option, "Action", "GetName", {0},
                 [&](Values reply) { selects_itself = reply.text() == "select"; });
        bus_.ask(option, "Accessible", "GetIndexInParent", {}, [&](Values reply) { index = reply.number(); });
        if (!bus_.finish(last_start_)) {
            throw no_answer();
        }
        return selects_itself ? call(option, "Action", "DoAction", {0})
                              : call(ref_, "Selection", "SelectChild", {index});
    }

    Bus& bus_;
    const wire::ActOnElement& request_;
    const Ref ref_ = Ref::of(request_.handle);
    const Instant deadline_;
    const Instant last_start_;
};

}  // namespace

void answer_tree_requests(Lane& reading, Lane& acting) {
    const auto reader = std::make_shared<Bus>();
    const auto actor = std::make_shared<Bus>();
    reading.handle_timed<wire::ReadTree>([reader](const wire::ReadTree& request, Instant deadline) {
        return read_tree(*reader, request, deadline);
    });
    acting.handle_timed<wire::InspectElement>([actor](const wire::InspectElement& request, Instant deadline) {
        return inspect(*actor, request, deadline);
    });
    acting.handle_timed<wire::ActOnElement>([actor](const wire::ActOnElement& request, Instant deadline) {
        actor->begin();
        return Act(*actor, request, deadline).run();
    });
}

}  // namespace screenhost::guest::atspi
