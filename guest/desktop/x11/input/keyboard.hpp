#pragma once

#include "guest/desktop/x11/input/key_map.hpp"
#include "guest/desktop/x11/input/shortcuts.hpp"
#include "guest/desktop/x11/status.hpp"
#include "guest/desktop/x11/windows/applications.hpp"

namespace screenhost::guest::x11 {

/// Tells the host which keyboard keys to press, and temporarily remaps ("lends") spare keys to type
/// characters that the layout lacks.
///
/// An application translates a key press only when it handles the event, using the key map current at that
/// time. So a lent key must keep its mapping until the application has read its input.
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
    /// Returns the spare keys that may be remapped. Drops any entry of `loans_` that a new layout overwrote.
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
