#pragma once

#include "guest/desktop/x11/windows/applications.hpp"

namespace screenhost::guest::x11 {

/// Learns when the focused application fetches the text that this process has put on the clipboard.
class PasteWatch {
public:
    /// Construct the watch after the ClipboardOwner, so that the owner serves each fetch before the watch
    /// sees it.
    PasteWatch(Connection& x, Loop& loop, Applications& applications);

    /// Replies through `responder` at the next fetch. Calling this again replaces the earlier responder.
    void await(const Responder& responder);
    /// Counts the fetches since the last await().
    std::uint32_t fetches() const { return fetches_; }

private:
    bool is_paste(const xcb_selection_request_event_t& request);

    Connection& x_;
    Applications& applications_;
    std::optional<Responder> waiter_;
    std::uint32_t fetches_ = 0;
};

}  // namespace screenhost::guest::x11
