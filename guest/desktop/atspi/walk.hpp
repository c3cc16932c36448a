#pragma once

#include <unordered_map>

#include "guest/desktop/atspi/bus.hpp"
#include "guest/desktop/atspi/terms.hpp"
#include "guest/wire/tree.hpp"

namespace screenhost::guest::atspi {

struct Object {
    Ref ref;
    /// Whether `role`, `states`, `name`, `description` and `child_count` have been read from the application.
    bool known = false;
    std::string_view role;
    std::uint64_t states = 0;
    std::string name;
    std::string description;
    /// The number of children, or negative if it is unknown and the application must be asked for them.
    int child_count = -1;

    std::vector<Object*> children;
    int index = -1;
    /// The tree node for this object. Set by Walk::visit(), unless the object is hidden.
    std::optional<wire::Node> node;
    bool visited = false;

    bool is(State state) const { return (states >> static_cast<int>(state) & 1) != 0; }
};

/// One traversal of an application's accessibility objects. The methods only queue D-Bus calls, and
/// Bus::finish() runs them.
class Walk {
public:
    /// The context that an object inherits from its ancestors.
    struct Setting {
        bool web = false;
        /// Whether an ancestor can scroll. If so, an object that is not showing is offscreen, not hidden.
        bool scrolls = false;
        bool closed = false;
        bool editable = false;
        int depth = 0;
        const Object* parent = nullptr;
    };

    explicit Walk(Bus& bus) : bus_(bus) {}

    Object& object(const Ref& ref);
    /// Reads most of an application's objects in one call, if the application keeps a cache.
    void load_cache(const std::string& app);
    /// Reads the object's role, states and texts, and then calls `then`, unless the object has gone.
    void describe(Object& object, const std::function<void()>& then);
    void list_children(Object& parent, const std::function<void(Object& child)>& each);
    /// Makes the object's node. With `deep`, it also makes the nodes of all descendants.
    void visit(Object& object, Setting setting, bool deep = true);

    /// Moves the nodes that exist so far into `nodes`, each before its children.
    static void collect(Object& object, std::vector<wire::Node>& nodes, int parent = -1);

private:
    void read_value(Object& object);
    void read_label(Object& object);
    void list_part_of(Object& parent, int count, const std::function<void(Object& child)>& each);
    void adopt(Object& parent, const Ref& child, const std::function<void(Object& child)>& each);

    Bus& bus_;
    std::unordered_map<std::string, Object> objects_;
};

void read_box(Bus& bus, wire::Node& node);
/// Reads the names of the node's first `most` actions.
void read_actions(Bus& bus, wire::Node& node, int most);

}  // namespace screenhost::guest::atspi
