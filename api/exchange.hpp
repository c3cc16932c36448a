#pragma once

#include "api/fleet/forward.hpp"
#include "api/route.hpp"
#include "api/target.hpp"
#include "common/log.hpp"

namespace screenhost::api {

/// One request on its way through the gate to its handler, whatever carries it.
/// The steps are page(), open(), read_body(), arrive() and run(); refuse() can take the place of any.
class Exchange {
public:
    Exchange(screens::Service& service, Metrics& metrics, fleet::Member* fleet, Request request);

    /// For a call that another makes on its caller's behalf. It passes the gate like any other, but is not
    /// counted against the rate again, and its reply's images are left for the outer call to write.
    Exchange(const Call& outer, Request request);

    const std::string& id() const { return id_; }

    /// The reply, if the request is for one of the dashboard's files and not for the API.
    std::optional<Reply> page();
    /// Finds the route and checks the caller, before any of the body is read. Throws to refuse.
    const Route& open();
    bool is_for_another_host() const { return owner_.has_value(); }
    /// For a route that takes JSON. Throws to refuse.
    std::string read_body(const BodySource& source, const Budget& budget);
    /// The body has been read, or is a stream.
    void arrive();
    /// Does the work, and turns any failure into a reply. A streamed reply needs this exchange to live on.
    Reply run(std::string_view body, const BodySource& source = {});
    Reply refuse(const Error& error);

    /// Stops when a streamed reply should be cut off.
    std::stop_token interruption() const;

private:
    screens::Caller find_caller();
    /// Nothing if it is this host, or none.
    std::optional<fleet::Peer> other_owner_of(const std::string& id);
    /// Whether the fleet is to hear of its effects before the caller does.
    bool changes_fleet() const;
    Forwarding forwarding(std::string_view body, const BodySource& source);
    Reply run_anywhere(std::string_view body, const Json& json, const BodySource& source);
    bool names_screen_in_body() const;
    void find_screen_in(const Json& body);
    Json parse_body(std::string_view body) const;
    Reply handle(const Json& body, const BodySource& source);
    Reply run_once(const Json& body, const std::string& key);
    Reply repeat(const Json& body, const Json& stored);
    Call& admit(const Json& body, const BodySource& source);
    /// Whether it is a person's look or input, of which nothing is kept.
    bool is_private() const;
    bool is_recorded() const;
    void count_reply(const Reply& reply);
    void report(int status);
    Reply conclude(Reply reply);

    screens::Service& service_;
    Metrics& metrics_;
    fleet::Member* fleet_;
    const Request request_;
    const screens::Caller* on_behalf_of_ = nullptr;
    const std::string id_;
    const LogFields log_fields_{Json::object({{"request_id", id_}})};
    const Budget::Steady::time_point began_ = Budget::Steady::now();
    Target target_;
    RouteMatch match_;
    std::optional<fleet::Peer> owner_;
    std::optional<screens::Caller> caller_;
    screens::Gate::Seat seat_;
    /// It lasts until the reply has been sent. An inner call uses that of the outer.
    std::shared_ptr<screens::MemoryBudget::Share> memory_;
    screens::ScreenPtr screen_;
    std::optional<screens::Arrival> arrival_;
    std::optional<screens::Pass> pass_;
    std::optional<Call> call_;
    screens::CallNote note_;
};

}  // namespace screenhost::api
