#pragma once

#include "guest/desktop/x11/windows/applications.hpp"

namespace screenhost::guest::x11 {

/// Learns when the focused application fetches the text that this process has put on the clipboard.
class PasteWatch {
public:
    /// It must be made after the clipboard's owner, so that it hears of a request once that has been served.
    PasteWatch(Connection& x, Loop& loop, Applications& applications);

    /// Answers at the next fetch. A later call takes the place of this one.
    void await(const Responder& responder);
    /// Since the last await().
    std::uint32_t fetches() const { return fetches_; }

private:
    bool is_paste(const xcb_selection_request_event_t& request);

    Connection& x_;
    Applications& applications_;
    std::optional<Responder> waiter_;
    std::uint32_t fetches_ = 0;
};

}  // namespace screenhost::guest::x11
