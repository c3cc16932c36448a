#pragma once

#include <chrono>

#include "guest/core/server.hpp"
#include "guest/core/worker.hpp"

namespace screenhost::guest {

using Instant = std::chrono::steady_clock::time_point;

inline Instant now() {
    return std::chrono::steady_clock::now();
}

/// A queue with its own thread, for slow requests such as those that wait on applications. The requests in
/// one lane are answered in order.
class Lane {
public:
    explicit Lane(Server& server) : server_(server) {}

    /// Registers a handler that runs on the lane's thread. `work(request)` returns the reply, or throws.
    template <typename Request, typename Work>
    void handle(Work work) {
        server_.handle_later<Request>([this, work](const Request& request, const Responder& responder) {
            worker_.add([=] { responder.answer([&] { return work(request); }); });
        });
    }

    /// Like handle(), but calls `work(request, deadline)`. The deadline is `request.budget_ms` after the
    /// request arrived, so time spent in the queue counts against it.
    template <typename Request, typename Work>
    void handle_timed(Work work) {
        server_.handle_later<Request>([this, work](const Request& request, const Responder& responder) {
            const Instant deadline = now() + std::chrono::milliseconds(request.budget_ms);
            worker_.add([=] { responder.answer([&] { return work(request, deadline); }); });
        });
    }

private:
    Server& server_;
    Worker worker_;
};

}  // namespace screenhost::guest
