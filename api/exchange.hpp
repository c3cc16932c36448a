#pragma once

#include "api/cluster.hpp"
#include "api/route.hpp"
#include "common/log.hpp"

namespace screenhost::api {

/// The callbacks through which an Exchange reads a request's body from the client's connection.
struct Transport {
    /// Reads a JSON body in pieces. One time limit covers the whole body.
    BodySource json_body;
    /// Reads a body that the handler streams. The time limit applies only to stalls, not to the total.
    BodySource streamed_body;
    /// Called once the head and any JSON body have been read. A streamed body is read later, by the handler.
    std::function<void()> on_arrival;
};

/// Takes one request through the access checks to its handler, or to the host that owns its screen, and
/// produces the reply. The Exchange must outlive a streamed reply.
class Exchange {
public:
    Exchange(const Server& server, Request request);
    /// For an inner call, which an MCP tool or a model's turn makes on behalf of the `outer` call. It gets
    /// the usual access checks, but shares the outer call's rate limit, memory and deadline.
    Exchange(const Call& outer, Request request);

    const std::string& id() const { return id_; }

    // These never throw: a failure becomes the reply.
    /// Serves a client's request. Checks the caller before reading any of the body.
    Reply serve(const Route& route, PathParameters path, Json query, const Transport& transport);
    /// Serves an inner call. The reply's JSON and images are left for the outer call to serialize.
    Reply serve(const Route& route, PathParameters path, Json query, Json body, const BodySource& source);
    Reply refuse(const Error& failure);
    /// Writes the call's history row, log line and metrics, and returns the reply ready to be sent.
    Reply conclude(Reply reply);

    /// Returns a token that is triggered when a streamed reply must be cut off.
    std::stop_token interruption() const { return pass_ ? pass_->budget().stop_token() : std::stop_token(); }

private:
    void authorize(const Route& route, PathParameters path, Json query);
    screens::Caller find_caller();
    void arrive();
    Reply run();
    Reply run_here(const std::optional<std::string>& key);
    Reply run_once(const std::string& key);
    Reply repeat(const Json& stored);
    Reply admit_and_run(const std::function<Reply(Call&)>& handle);
    RawCall raw_call();
    std::string screen_id() const;
    bool names_screen_in_body() const;
    bool is_private() const;
    void report(int status);

    const Server server_;
    screens::Service& service_ = server_.service;
    Request request_;
    const screens::Pass* outer_ = nullptr;
    const std::string id_;
    const LogFields log_fields_{Json::object({{"request_id", id_}})};
    const Budget::Steady::time_point began_ = Budget::Steady::now();

    const Route* route_ = nullptr;
    PathParameters path_;
    Json query_;
    std::string body_text_;
    Json body_;
    BodySource source_;

    /// Set if the call must be forwarded to another host.
    Forwarder forward_;
    std::optional<screens::Caller> caller_;
    screens::Gate::Seat seat_;
    /// This call's share of the server's memory budget, held until the reply has been sent.
    std::shared_ptr<screens::MemoryBudget::Share> memory_;
    screens::ScreenPtr screen_;
    std::optional<screens::Arrival> arrival_;
    std::optional<screens::Pass> pass_;
    std::optional<Call> call_;
    screens::CallNote note_;
};

}  // namespace screenhost::api
