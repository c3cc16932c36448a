#pragma once

#include <chrono>

#include "guest/core/server.hpp"
#include "guest/core/worker.hpp"

namespace screenhost::guest {

using Instant = std::chrono::steady_clock::time_point;

inline Instant now() {
    return std::chrono::steady_clock::now();
}

/// Answers slow requests, such as those that wait on applications, in order on a thread of its own.
class Lane {
public:
    explicit Lane(Server& server) : server_(server) {}

    /// `work(request)` returns the reply, or throws.
    template <typename Request, typename Work>
    void handle(Work work) {
        server_.handle_later<Request>([this, work](const Request& request, const Responder& responder) {
            worker_.add([=] { responder.answer([&] { return work(request); }); });
        });
    }

    /// Calls `work(request, deadline)`. The request's `budget_ms` counts from its arrival, so it includes the
    /// time in the queue.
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
