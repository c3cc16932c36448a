#include "api/exchange.hpp"

#include <spdlog/spdlog.h>

#include "api/http/url.hpp"
#include "api/identity.hpp"
#include "api/metrics.hpp"
#include "api/run_handler.hpp"
#include "common/crypto.hpp"
#include "common/scope_guard.hpp"

namespace screenhost::api {
namespace {

using screens::Callers;

std::optional<std::string> short_header(const Request& request, const std::string& name, std::size_t limit) {
    const std::string value = request.header(lower_case(name));
    return value.empty() ? std::nullopt : Field(value, Notation::Query, name).text(limit);
}

/// Returns the id in the path that decides which host must answer, or "" if any host can.
std::string owned_id_in(const PathParameters& path) {
    for (const char* name : {"screen_id", "operation_id", "template_id"}) {
        if (path.contains(name)) {
            return path.at(name);
        }
    }
    return "";
}

/// Whether the call's changes must be published to the other hosts before the caller gets its reply.
bool changes_shared_state(const Route& route) {
    const bool of_account = route.access.callers == Callers::People && !route.names_screen_in_path();
    return route.method != "GET" &&
           (route.access.permission == store::Permission::Power || of_account || route.signs_in);
}

}  // namespace

Exchange::Exchange(const Server& server, Request request)
    : server_(server), request_(std::move(request)), id_(new_id("req")) {}

Exchange::Exchange(const Call& outer, Request request)
    : Exchange(static_cast<const Server&>(outer), std::move(request)) {
    outer_ = &outer.pass;
    memory_ = outer.pass.memory();
}

Reply Exchange::serve(const Route& route, PathParameters path, Json query, const Transport& transport) try {
    authorize(route, std::move(path), std::move(query));
    if (route.body_schema.is_null()) {
        source_ = transport.streamed_body;
    } else {
        body_text_ = read_json_body(transport.json_body, request_.content_length, route.body_limit, *memory_,
                                    Budget(screens::call_time_limit));
    }
    transport.on_arrival();
    arrive();
    body_ = forward_ ? Json() : parse_json_body(body_text_, request_.header("content-type"));
    return run();
} catch (const std::exception& error) {
    return refuse(as_error(error));
}

Reply Exchange::serve(const Route& route, PathParameters path, Json query, Json body,
                      const BodySource& source) try {
    authorize(route, std::move(path), std::move(query));
    body_ = std::move(body);
    source_ = source;
    arrive();
    return run();
} catch (const std::exception& error) {
    return refuse(as_error(error));
}

void Exchange::authorize(const Route& route, PathParameters path, Json query) {
    route_ = &route;
    path_ = std::move(path);
    query_ = std::move(query);
    const bool for_anyone = route.access.callers == Callers::Anyone;
    const screens::Caller caller = for_anyone ? screens::Caller() : find_caller();
    if (outer_ == nullptr) {
        memory_ = std::make_shared<screens::MemoryBudget::Share>(service_.gate.memory_for(caller));
        seat_ = for_anyone ? nullptr : service_.gate.count(caller);
    }
    forward_ = server_.cluster.find_owner(owned_id_in(path_), request_);
    if (forward_) {
        return;
    }
    caller_ = caller;
    if (for_anyone) {
        return;
    }
    // Look the screen up in any scope, so that its history also records callers who may not see it.
    screen_ = service_.registry.find(screens::Scope::whole_server(), screen_id());
    const std::optional<std::string> run = short_header(request_, "Kubi-Run", 100);
    service_.credentials.refuse_own_keys(run.value_or("") + " " + query_.dump());
    note_.row.run = run;
    screens::Access access = route.access;
    access.target = names_screen_in_body() ? screens::Target::None : access.target;
    screen_ = service_.gate.authorize(caller, access, screen_id());
}

screens::Caller Exchange::find_caller() {
    if (outer_ != nullptr) {
        return outer_->caller();
    }
    try {
        return identify(service_, request_);
    } catch (const Error& error) {
        // The API key or session may just have been created on another host, so sync and try again.
        const bool has_credential =
            !request_.header("authorization").empty() || !request_.header("cookie").empty();
        if (error.code() != Code::Unauthenticated || !has_credential || !server_.cluster.catch_up()) {
            throw;
        }
        return identify(service_, request_);
    }
}

void Exchange::arrive() {
    if (!forward_) {
        arrival_.emplace(service_.gate.arrive(*caller_, route_->access, screen_, memory_));
        arrival_->at = outer_ != nullptr ? outer_->arrived_at() : arrival_->at;
    }
}

Reply Exchange::run() {
    if (!forward_ && names_screen_in_body()) {
        path_["screen_id"] = Field(body_).require("screen_id").text(100).value();
        forward_ = server_.cluster.find_owner(screen_id(), request_);
    }
    if (forward_) {
        return forward_(raw_call());
    }
    // Refuse bodies that hold one of our API keys. On public routes that would reveal which keys exist.
    if (route_->access.callers != Callers::Anyone && !route_->relays) {
        service_.credentials.refuse_own_keys(body_.dump());
    }
    if (names_screen_in_body()) {
        screen_ = service_.registry.find(screens::Scope::whole_server(), screen_id());
        arrival_->screen = screen_ = service_.gate.authorize(*caller_, route_->access, screen_id());
    }
    const bool takes_key = route_->repeats != Repeats::RunAgain && !is_private();
    const auto key = takes_key ? short_header(request_, "Idempotency-Key", 255) : std::nullopt;
    if (!route_->runs_on_any_host) {
        return run_here(key);
    }
    return server_.cluster.place_create(raw_call(), body_, key ? screens::idempotency_id(*caller_, *key) : "",
                                        [&] { return run_here(key); });
}

RawCall Exchange::raw_call() {
    if (outer_ != nullptr) {
        request_.target = make_url(route_->paths.front(), path_, query_);
        body_text_ = body_.size() > 0 ? body_.dump() : "";
    }
    return {request_, body_text_, source_, *memory_};
}

Reply Exchange::run_here(const std::optional<std::string>& key) {
    const ScopeGuard share([this] {
        if (changes_shared_state(*route_)) {
            server_.cluster.share();
        }
    });
    Reply reply = key ? run_once(*key) : admit_and_run(route_->handle);
    if (outer_ == nullptr && !reply.stream) {
        write_json(reply);
        try {
            memory_->keep_only_reply(reply.memory_needed());
        } catch (const Error& error) {
            throw request_.method == "GET" ? error : error.midway();
        }
    }
    return conclude(std::move(reply));
}

Reply Exchange::admit_and_run(const std::function<Reply(Call&)>& handle) {
    pass_.emplace(service_.gate.admit(*caller_, route_->access, id_, std::move(arrival_.value())));
    call_.emplace(
        Call{server_, *pass_, request_, path_, Field(query_, Notation::Query), Field(body_), source_, note_});
    return run_handler(*route_, *call_, [&] { return handle(*call_); });
}

Reply Exchange::run_once(const std::string& key) {
    // A hash of the `request` array is stored with each Idempotency-Key. Changing its layout would make
    // retries look like different requests.
    const auto item = std::ranges::find_if(path_, [](const auto& each) { return each.first != "screen_id"; });
    const Json request =
        Json::array({route_->operation, screen_id(), item != path_.end() ? item->second : "", query_, body_});
    screens::Idempotency::Attempt attempt(
        service_.idempotency, *caller_, key, request.canonical(),
        route_->access.permission == store::Permission::Power ? Seconds(24h) : 10min);
    if (attempt.stored_reply()) {
        return repeat(Json::parse(*attempt.stored_reply()));
    }
    const auto store = [&](const Reply& reply, const Json& body) {
        const auto location = reply.headers.find("Location");
        attempt.store(
            Json::object({{"status", reply.status},
                          {"location", location != reply.headers.end() ? Json(location->second) : Json()},
                          {"body", body.dump()},
                          {"summary", note_.row.summary}})
                .dump());
    };
    try {
        if (const std::optional<Error>& failure = attempt.storage_failure();
            failure && route_->repeats != Repeats::Harmless) {
            if (route_->access.target != screens::Target::Input) {
                throw Error(*failure);
            }
            // A batch or browser call may be read-only and so safe to run twice. Refuse only its input.
            arrival_->input_refusal = failure;
        }
        Reply reply = admit_and_run(route_->handle);
        store(reply, call_->stored_reply.value_or(reply.json));
        return reply;
    } catch (const std::exception& exception) {
        if (const Error error = as_error(exception); error.may_have_applied()) {
            const Reply reply = error_reply(error, id_);
            store(reply, reply.json);
        } else {
            attempt.release();
        }
        throw;
    }
}

Reply Exchange::repeat(const Json& stored) {
    arrival_->ticket.reset();
    service_.credentials.confirm(*caller_);
    const Json first = Json::parse(stored["body"].as_string());
    const auto status = static_cast<int>(stored["status"].as_int());
    Reply reply = json_reply(first, status);
    if (first.has("error") && status >= 500) {
        note_.row.result = first["error"]["code"].as_string();
    } else if (route_->repeat) {
        try {
            reply = admit_and_run([&](Call& call) {
                Reply renewed = route_->repeat(call, first.deep_copy());
                renewed.status = status;
                return renewed;
            });
        } catch (const Error& error) {
            // Fall back to the stored reply. An error would wrongly say that the call was not applied.
            spdlog::debug("A repeat is answered as stored: {}", error.what());
        }
    }
    if (stored["location"].is_string()) {
        reply.headers["Location"] = stored["location"].as_string();
    }
    reply.headers["Idempotent-Replayed"] = "true";
    note_.row.summary = "repeat, not run again: " + stored["summary"].as_string();
    note_.detailed_summary.clear();
    return reply;
}

Reply Exchange::refuse(const Error& failure) {
    // If the call was interrupted, report the interruption rather than the failure that it caused.
    const Error error =
        pass_ && !failure.may_have_applied() ? pass_->interruption().value_or(failure) : failure;
    if (error.code() == Code::Internal) {
        spdlog::error("A call failed: {}", error.what());
    }
    note_.row.result = name_of(error.code());
    return conclude(error_reply(error, id_));
}

Reply Exchange::conclude(Reply reply) {
    const bool recorded_in_parts = call_ && route_->relays;
    // Leave the screen's input queue now, rather than after the client has read the reply.
    arrival_.reset();
    // Release the Pass before sending, or a slow client would keep a replaced VM's connections open.
    if (!reply.stream) {
        call_.reset();
        pass_.reset();
    }
    if (caller_ && screen_ && route_->recorded != Recorded::Never && !is_private() && !recorded_in_parts) {
        store::HistoryRow& row = note_.row;
        row.operation = route_->operation;
        row.actor = caller_->actor;
        row.request_id = id_;
        row.duration_ms = std::chrono::round<Millis>(Budget::Steady::now() - began_).count();
        row.summary = row.summary.empty() ? route_->operation : row.summary;
        service_.history.add_call(*screen_, note_);
    }
    if (route_ != nullptr && !is_private()) {
        report(reply.status);
    }
    if (outer_ == nullptr) {
        write_json(reply);
        write_images(reply);
    }
    reply.headers["Request-Id"] = id_;
    reply.headers["X-Content-Type-Options"] = "nosniff";
    reply.headers["Cross-Origin-Resource-Policy"] = "same-origin";
    reply.headers.emplace("Cache-Control", "no-store");
    return reply;
}

/// Counts and logs the call. The path, query and body are never logged, since they may hold secrets.
void Exchange::report(int status) {
    const auto time = Budget::Steady::now() - began_;
    server_.metrics.count_call(route_->operation, note_.row.result, time);
    const bool is_known = caller_ && !caller_->actor.id.empty();
    const bool routine =
        route_->method == "GET" && route_->recorded == Recorded::Never && status < 400 && status != 101;
    // Log these refusals only at debug level, since anyone could flood the journal with them.
    const bool noise = status == 429 || (status >= 400 && !is_known && !(route_->signs_in && status == 401));
    const spdlog::level::level_enum level = routine || noise ? spdlog::level::debug : spdlog::level::info;
    if (spdlog::should_log(level)) {
        const LogFields fields(
            Json::object({{"operation", route_->operation},
                          {"status", status},
                          {"result", note_.row.result},
                          {"duration_ms", std::chrono::round<Millis>(time).count()},
                          {"screen_id", screen_ ? Json(screen_->id()) : Json()},
                          {"actor", is_known ? Json(caller_->actor.id) : Json()},
                          {"address", client_address(service_.context.settings, request_)}}));
        spdlog::log(level, "call");
    }
}

std::string Exchange::screen_id() const {
    return path_.contains("screen_id") ? path_.at("screen_id") : "";
}

bool Exchange::names_screen_in_body() const {
    return route_->access.target != screens::Target::None && !route_->names_screen_in_path();
}

/// Whether a person is viewing the desktop or sending it input. Such calls are not logged or stored.
bool Exchange::is_private() const {
    return caller_ && caller_->is_person() && route_->recorded == Recorded::Keys;
}

}  // namespace screenhost::api
