#pragma once

#include "api/cluster.hpp"
#include "api/route.hpp"
#include "common/log.hpp"

namespace screenhost::api {

/// The connection's part in a call.
struct Transport {
    /// Gives the pieces of a JSON body, which has one time limit as a whole.
    BodySource json_body;
    /// Gives the pieces of a body that the handler reads, which may take any time but must not stall.
    BodySource streamed_body;
    /// Is told when the request has been read, as far as it is read before its handler runs.
    std::function<void()> on_arrival;
};

/// One request on its way through the gate to its handler, or to the host that has its screen, and its reply
/// on the way back. A streamed reply needs the exchange to live on.
class Exchange {
public:
    Exchange(const Server& server, Request request);
    /// For a call that an MCP tool or a model's turn makes on its caller's behalf. It passes the gate like
    /// any other call, but within the outer call's rate, memory and time.
    Exchange(const Call& outer, Request request);

    const std::string& id() const { return id_; }

    // These never throw: a failure becomes the reply.
    /// Checks the caller before it reads any of the body.
    Reply serve(const Route& route, PathParameters path, Json query, const Transport& transport);
    /// For an inner call. Its reply's JSON and images are left for the outer call to write.
    Reply serve(const Route& route, PathParameters path, Json query, Json body, const BodySource& source);
    Reply refuse(const Error& failure);
    /// Records and logs the call, and finishes its reply.
    Reply conclude(Reply reply);

    /// Stops when a streamed reply should be cut off.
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

    /// Is set if another host is to answer.
    Forwarder forward_;
    std::optional<screens::Caller> caller_;
    screens::Gate::Seat seat_;
    /// The call's share of memory lasts until its reply has been sent.
    std::shared_ptr<screens::MemoryBudget::Share> memory_;
    screens::ScreenPtr screen_;
    std::optional<screens::Arrival> arrival_;
    std::optional<screens::Pass> pass_;
    std::optional<Call> call_;
    screens::CallNote note_;
};

}  // namespace screenhost::api
