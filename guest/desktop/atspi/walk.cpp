#include "guest/desktop/atspi/walk.hpp"

#include "guest/desktop/outline.hpp"

namespace screenhost::guest::atspi {
namespace {

using wire::Trait;

constexpr int max_depth = 200;
/// The walk reads at most this many cells of a list or table, since the application makes an object for each
/// cell that is read.
constexpr int max_cells = 300;

std::uint64_t read_states(Values words) {
    const auto low = static_cast<std::uint32_t>(words.number());
    return low | std::uint64_t{static_cast<std::uint32_t>(words.number())} << 32;
}

bool takes_text(const Object& object) {
    return object.is(State::Editable) || is_one_of(object.role, {"entry", "password text", "text"});
}

bool is_actionable(const Object& object, const Walk::Setting& setting) {
    if (setting.editable) {
        return object.role == "link";
    }
    if (is_one_of(object.role, {"table cell", "list item", "icon"})) {
        return object.is(State::Selectable) || object.is(State::Focusable);
    }
    // The unnamed menu that a combo box opens is not a control of its own.
    if (object.role == "menu") {
        return !object.name.empty();
    }
    return takes_text(object) ||
           is_one_of(object.role, {"push button", "push button menu", "toggle button", "switch", "check box",
                                   "radio button", "combo box", "link", "menu item", "check menu item",
                                   "radio menu item", "page tab", "slider", "spin button", "tree item",
                                   "list box", "terminal", "table column header"}) ||
           (setting.web && object.is(State::Focusable));
}

wire::Node node_of(const Object& object, const Walk::Setting& setting) {
    wire::Node node{.handle = object.ref.handle(),
                    .role = std::string(object.role),
                    .name = object.name,
                    .description = object.description};
    for (const auto& [state, trait] : {std::pair(State::Focused, Trait::Focused),
                                       {State::Checked, Trait::Checked},
                                       {State::Selected, Trait::Selected},
                                       {State::Pressed, Trait::Pressed},
                                       {State::Expanded, Trait::Expanded},
                                       {State::Indeterminate, Trait::Mixed},
                                       {State::Editable, Trait::Editable},
                                       {State::ReadOnly, Trait::ReadOnly},
                                       {State::Required, Trait::Required},
                                       {State::InvalidEntry, Trait::Invalid},
                                       {State::Modal, Trait::Modal},
                                       {State::MultiLine, Trait::MultiLine}}) {
        node.set(trait, object.is(state));
    }
    node.set(Trait::Actionable, is_actionable(object, setting));
    node.set(Trait::Disabled, node.is(Trait::Actionable) && !object.is(State::Enabled) &&
                                  !object.is(State::Sensitive) && !object.is(State::ReadOnly));
    node.set(Trait::Collapsed, object.is(State::Expandable) && !object.is(State::Expanded));
    node.set(Trait::Numeric, is_one_of(object.role, {"slider", "spin button", "progress bar", "level bar"}));
    node.set(Trait::Web, setting.web);
    node.set(Trait::Closed, setting.closed);
    node.set(Trait::Offscreen, setting.closed || !object.is(State::Showing));
    return node;
}

/// Updates the setting with the object's own state. Returns false if the object is hidden.
bool place(const Object& object, Walk::Setting& setting) {
    const std::string_view above = setting.parent != nullptr ? setting.parent->role : "";
    const bool showing = object.is(State::Showing);
    setting.closed = setting.closed || (!showing && is_one_of(above, {"menu", "combo box"}));
    if (object.is(State::Defunct) || setting.depth > max_depth) {
        return false;
    }
    if (setting.closed) {
        // A web page marks all the options of a closed list as invisible, so keep those regardless.
        return object.is(State::Visible) || setting.web || object.role == "menu";
    }
    return showing || setting.parent == nullptr ||
           (object.is(State::Visible) && setting.scrolls && above != "page tab");
}

}  // namespace

Object& Walk::object(const Ref& ref) {
    return objects_.try_emplace(ref.handle(), Object{ref}).first->second;
}

void Walk::load_cache(const std::string& app) {
    bus_.ask({app, "/org/a11y/atspi/cache"}, "Cache", "GetItems", {}, [this](Values reply) {
        for (Values items = reply.inner(); items.more();) {
            Values item = items.inner();
            Object& each = object(item.ref());
            item.skip();
            Object& parent = object(item.ref());
            each.index = item.number();
            each.child_count = item.number();
            item.skip();
            each.name = start_of(std::string(item.text()), wire::max_name_length);
            each.role = role_name(item.number());
            each.description = start_of(std::string(item.text()), wire::max_name_length);
            each.states = read_states(item.inner());
            // Qt's cache items have a different layout, so their states parse as zero. Such objects stay
            // unknown, and describe() reads them one by one.
            each.known = each.states != 0;
            parent.children.push_back(&each);
        }
    });
}

void Walk::describe(Object& object, const std::function<void()>& then) {
    if (object.known) {
        return then();
    }
    // Make three calls. Replies arrive in order, so the object is complete once GetState, the last, replies.
    bus_.ask(object.ref, DBUS_INTERFACE_PROPERTIES, "GetAll", {std::string(interface_prefix) + "Accessible"},
             [&object](Values reply) {
                 for (Values properties = reply.inner(); properties.more();) {
                     Values property = properties.inner();
                     const std::string_view name = property.text();
                     if (name == "ChildCount") {
                         object.child_count = property.inner().number();
                     } else if (name == "Name" || name == "Description") {
                         (name == "Name" ? object.name : object.description) =
                             start_of(std::string(property.inner().text()), wire::max_name_length);
                     }
                 }
             });
    bus_.ask(object.ref, "Accessible", "GetRole", {},
             [&object](Values reply) { object.role = role_name(reply.number()); });
    bus_.ask(object.ref, "Accessible", "GetState", {}, [&object, then](Values reply) {
        object.known = reply.more();
        object.states = read_states(reply.inner());
        if (object.known) {
            then();
        }
    });
}

void Walk::adopt(Object& parent, const Ref& child, const std::function<void(Object&)>& each) {
    Object& adopted = *parent.children.emplace_back(&object(child));
    describe(adopted, [&adopted, each] { each(adopted); });
}

void Walk::list_children(Object& parent, const std::function<void(Object&)>& each) {
    // The application's cache can miss objects or keep deleted ones. So use the cached children only if their
    // number and indexes are exactly as expected.
    std::vector<Object*>& cached = parent.children;
    std::sort(cached.begin(), cached.end(),
              [](const Object* one, const Object* other) { return one->index < other->index; });
    int next = 0;
    if (std::ssize(cached) == parent.child_count &&
        std::all_of(cached.begin(), cached.end(),
                    [&](const Object* child) { return child->known && child->index == next++; })) {
        std::for_each(cached.begin(), cached.end(), [&](Object* child) { each(*child); });
        return;
    }
    cached.clear();
    const auto list_all = [this, &parent, each] {
        bus_.ask(parent.ref, "Accessible", "GetChildren", {}, [this, &parent, each](Values reply) {
            for (Values children = reply.inner(); children.more();) {
                adopt(parent, children.ref(), each);
            }
        });
    };
    if (!parent.is(State::ManagesDescendants)) {
        return list_all();
    }
    bus_.get(parent.ref, "Accessible", "ChildCount", [this, &parent, each, list_all](Values reply) {
        const int count = reply.number();
        count > max_cells ? list_part_of(parent, count, each) : list_all();
    });
}

// Lists only the children around the middle of the visible area.
void Walk::list_part_of(Object& parent, int count, const std::function<void(Object&)>& each) {
    parent.node.value().unlisted_children = count - max_cells;
    const auto list_around = [=, this, &parent](Values middle) {
        const int first = std::clamp(middle.number() - max_cells / 2, 0, count - max_cells);
        for (int index = first; index < first + max_cells; ++index) {
            bus_.ask(parent.ref, "Accessible", "GetChildAtIndex", {index},
                     [=, this, &parent](Values child) { adopt(parent, child.ref(), each); });
        }
    };
    bus_.ask(parent.ref, "Component", "GetExtents", {screen_coordinates}, [=, this, &parent](Values reply) {
        Values box = reply.inner();
        const std::array<int, 4> at{box.number(), box.number(), box.number(), box.number()};
        bus_.ask(parent.ref, "Component", "GetAccessibleAtPoint",
                 {at[0] + at[2] / 2, at[1] + at[3] / 2, screen_coordinates}, [=, this](Values cell) {
                     bus_.ask(cell.ref(), "Accessible", "GetIndexInParent", {}, list_around);
                 });
    });
}

void Walk::visit(Object& object, Setting setting, bool deep) {
    if (std::exchange(object.visited, true) || !place(object, setting)) {
        return;
    }
    object.node = node_of(object, setting);
    if (!setting.closed && !setting.editable) {
        read_value(object);
    }
    if (!setting.web && object.name.empty() && object.node->is(Trait::Actionable) &&
        !is_one_of(object.role, {"table cell", "list item"})) {
        read_label(object);
    }
    if (!deep || object.role == "password text") {
        return object.children.clear();
    }
    const bool web = setting.web || object.role == "document web";
    const Setting below{web,
                        web || setting.scrolls || is_one_of(object.role, {"scroll pane", "viewport"}),
                        setting.closed,
                        setting.editable || (web && object.is(State::Editable)),
                        setting.depth + 1,
                        &object};
    list_children(object, [this, below](Object& child) { visit(child, below); });
}

void Walk::read_value(Object& object) {
    wire::Node& node = object.node.value();
    if (node.is(Trait::Numeric)) {
        bus_.get(object.ref, "Value", "CurrentValue", [&node](Values reply) {
            node.value = reply.more() ? std::optional(number_text(reply.real())) : std::nullopt;
        });
    } else if (object.role == "terminal") {
        bus_.ask(object.ref, "Text", "GetText", {0, -1},
                 [&node](Values reply) { node.value = terminal_text(std::string(reply.text())); });
    } else if (takes_text(object) && object.role != "password text") {
        bus_.get(object.ref, "Text", "CharacterCount", [this, &object, &node](Values count) {
            const int end = std::min<int>(count.number(), wire::max_value_length + 1);
            bus_.ask(object.ref, "Text", "GetText", {0, end}, [&node](Values reply) {
                node.value = start_of(std::string(reply.text()), wire::max_value_length);
            });
        });
    }
}

void Walk::read_label(Object& object) {
    bus_.ask(object.ref, "Accessible", "GetRelationSet", {}, [this, &object](Values reply) {
        for (Values relations = reply.inner(); relations.more();) {
            if (Values relation = relations.inner(); relation.number() == labelled_by) {
                Object& label = this->object(relation.inner().ref());
                return describe(label, [&] { object.node.value().name = label.name; });
            }
        }
    });
}

void Walk::collect(Object& object, std::vector<wire::Node>& nodes, int parent) {
    if (!object.node) {
        return;
    }
    const auto index = static_cast<int>(nodes.size());
    nodes.push_back(*std::exchange(object.node, std::nullopt));
    nodes.back().parent = parent;
    for (Object* child : object.children) {
        collect(*child, nodes, index);
    }
    if (object.role == "combo box" && !nodes[index].value) {
        const auto chosen = std::find_if(nodes.begin() + index + 1, nodes.end(),
                                         [](const wire::Node& node) { return node.is(Trait::Selected); });
        // With no selected child, use the combo box's name, which GTK sets to the chosen item.
        nodes[index].value = chosen != nodes.end() ? chosen->name : object.name;
    }
}

void read_box(Bus& bus, wire::Node& node) {
    bus.ask(Ref::of(node.handle), "Component", "GetExtents", {screen_coordinates}, [&node](Values reply) {
        Values box = reply.inner();
        const std::array<int, 4> at{box.number(), box.number(), box.number(), box.number()};
        // Ignore huge coordinates. GTK reports the lowest possible ones for an element it has not laid out.
        constexpr int far = 1 << 24;
        if (std::all_of(at.begin(), at.end(), [](int number) { return number > -far && number < far; }) &&
            at[2] > 0 && at[3] > 0) {
            node.box = Rect{at[0], at[1], at[0] + at[2], at[1] + at[3]};
        }
    });
}

void read_actions(Bus& bus, wire::Node& node, int most) {
    for (int index = 0; index < most; ++index) {
        bus.ask(Ref::of(node.handle), "Action", "GetName", {index}, [&node, index](Values reply) {
            if (const std::string_view name = reply.text();
                !name.empty() && std::ssize(node.actions) == index) {
                node.actions.emplace_back(name.substr(0, 40));
            }
        });
    }
}

}  // namespace screenhost::guest::atspi
