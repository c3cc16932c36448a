#pragma once

#include <atomic>

#include "guest/core/server.hpp"
#include "guest/desktop/x11/connection.hpp"

namespace screenhost::guest::x11 {

/// Reports to the host each input event that the X server has delivered. This class has its own X connection
/// and sends no requests on it, so a client that grabs the X server cannot delay the reports.
class ArrivalWatch {
public:
    explicit ArrivalWatch(Server& server);

    [[noreturn]] void run();
    /// Returns how often the pointer has moved. Any thread may call this.
    std::uint64_t motions() const { return motions_; }

private:
    std::optional<Arrival> read(const xcb_generic_event_t& event);

    Server& server_;
    Connection x_;
    std::uint8_t opcode_;
    std::atomic<std::uint64_t> motions_ = 0;
};

}  // namespace screenhost::guest::x11
