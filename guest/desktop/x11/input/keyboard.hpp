#pragma once

#include "guest/desktop/x11/input/key_map.hpp"
#include "guest/desktop/x11/input/shortcuts.hpp"
#include "guest/desktop/x11/status.hpp"
#include "guest/desktop/x11/windows/applications.hpp"

namespace screenhost::guest::x11 {

/// Tells the host which keys to press, and lends the host spare keys for characters that the layout lacks.
///
/// An application looks a key up only when it handles the event, in whatever map is current then. So a
/// borrowed key keeps its meaning until the application has caught up.
class Keyboard {
public:
    Keyboard(Connection& x, Loop& loop, Server& server, Applications& applications,
             const StatusWatch& status);

    void plan(const PlanKeys& request, const Responder& responder);
    /// Records that the focused application has read the keys of every plan so far.
    void mark_read() { unread_ = false; }
    void restore(Loop::Task then);
    std::vector<Key> keys_down();
    void push_layout();

private:
    struct Loan {
        KeySymbols original;
        std::vector<Keysym> lent;
    };

    struct Plan {
        KeyPlan keys;
        bool changed_map = false;
    };

    void answer(const PlanKeys& request, const Responder& responder);
    Plan make_plan(const PlanKeys& request);
    KeyMap read_map();
    /// Returns the keys that may be lent, and forgets the loans that a new layout has overwritten.
    std::vector<Key> find_spare_keys(const KeyMap& map);
    void lend(KeyMap& map, const KeyChanges& changes);
    void set_locks(std::uint8_t mask, std::uint8_t locks);

    Connection& x_;
    Server& server_;
    Applications& applications_;
    const StatusWatch& status_;
    Shortcuts shortcuts_;
    std::map<Key, Loan> loans_;
    bool unread_ = false;
    std::uint8_t lifted_locks_ = 0;
    bool layout_due_ = false;
};

}  // namespace screenhost::guest::x11
