#include "api/exchange.hpp"

#include <spdlog/spdlog.h>

#include "api/fleet/placement.hpp"
#include "api/identity.hpp"
#include "api/pages.hpp"
#include "common/crypto.hpp"
#include "common/scope_guard.hpp"

namespace screenhost::api {
namespace {

const BodySource no_source;

std::optional<std::string> short_header(const Request& request, const std::string& name, std::size_t limit) {
    const std::string value = request.header(lower_case(name));
    return value.empty() ? std::nullopt : Field(name, value, Notation::Query).text(limit);
}

}  // namespace

Exchange::Exchange(screens::Service& service, Metrics& metrics, fleet::Member* fleet, Request request)
    : service_(service), metrics_(metrics), fleet_(fleet), request_(std::move(request)), id_(new_id("req")) {}

Exchange::Exchange(const Call& outer, Request request)
    : Exchange(outer.service, outer.metrics, outer.fleet, std::move(request)) {
    on_behalf_of_ = &outer.pass.caller();
    memory_ = outer.pass.memory();
}

std::optional<Reply> Exchange::page() {
    target_ = parse_target(request_.target);
    std::optional<Reply> reply = find_page(request_, target_);
    return reply ? std::optional(conclude(std::move(*reply))) : std::nullopt;
}

const Route& Exchange::open() {
    match_ = match_route(request_.method, target_.segments);
    const Route& route = *match_.route;
    const bool for_anyone = route.access.callers == screens::Callers::Anyone;
    const screens::Caller caller = for_anyone ? screens::Caller() : find_caller();
    if (!memory_) {
        memory_ = std::make_shared<screens::MemoryBudget::Share>(service_.gate.memory_for(caller));
    }
    if (for_anyone) {
        caller_ = caller;
        owner_ = other_owner_of(match_.screen_id);
        return route;
    }
    seat_ = on_behalf_of_ != nullptr ? nullptr : service_.gate.count(caller);
    const bool has_owner = is_id(match_.item_id, "op") || is_id(match_.item_id, "tpl");
    owner_ = other_owner_of(match_.screen_id.empty() && has_owner ? match_.item_id : match_.screen_id);
    if (owner_) {
        return route;
    }
    // From here on, a refusal is a row in the screen's history.
    caller_ = caller;
    screen_ = service_.registry.find(screens::Scope::whole_server(), match_.screen_id);
    const std::optional<std::string> run = short_header(request_, "Kubi-Run", 100);
    service_.credentials.refuse_own_keys(run.value_or("") + " " + target_.query.dump());
    note_.row.run = run;
    if (names_screen_in_body()) {
        service_.gate.authorize(caller,
                                {.permission = route.access.permission, .callers = route.access.callers}, "");
    } else {
        screen_ = service_.gate.authorize(caller, route.access, match_.screen_id);
    }
    return route;
}

screens::Caller Exchange::find_caller() {
    if (on_behalf_of_ != nullptr) {
        return *on_behalf_of_;
    }
    try {
        return identify(service_, request_);
    } catch (const Error& error) {
        // The key or sign-in may just have been made on another host.
        const bool has_credential =
            !request_.header("authorization").empty() || !request_.header("cookie").empty();
        if (fleet_ == nullptr || error.code() != Code::Unauthenticated || !has_credential ||
            !fleet_->catch_up()) {
            throw;
        }
        return identify(service_, request_);
    }
}

std::optional<fleet::Peer> Exchange::other_owner_of(const std::string& id) {
    if (fleet_ == nullptr || id.empty() || mark_of(id) == fleet_->mark || was_forwarded(request_)) {
        return std::nullopt;
    }
    const std::optional<fleet::Peer> owner = fleet_->roster.owner_of(id);
    return owner || !fleet_->catch_up() ? owner : fleet_->roster.owner_of(id);
}

bool Exchange::changes_fleet() const {
    const Route& route = *match_.route;
    const bool of_account = route.access.callers == screens::Callers::People && match_.screen_id.empty();
    return fleet_ != nullptr && request_.method != "GET" &&
           (route.access.permission == store::Permission::Power || of_account || route.signs_in);
}

bool Exchange::names_screen_in_body() const {
    return match_.route->access.target != screens::Target::None &&
           match_.route->path.find("{screen_id}") == std::string::npos;
}

void Exchange::find_screen_in(const Json& body) {
    match_.screen_id = Fields(body, "", Notation::Json).require("screen_id").text(100).value();
    screen_ = service_.registry.find(screens::Scope::whole_server(), match_.screen_id);
    arrival_->screen = screen_ = service_.gate.authorize(*caller_, match_.route->access, match_.screen_id);
}

std::string Exchange::read_body(const BodySource& source, const Budget& budget) {
    return read_json_body(source, request_.content_length, match_.route->body_limit, *memory_, budget);
}

void Exchange::arrive() {
    if (owner_) {
        return;
    }
    arrival_.emplace(service_.gate.arrive(*caller_, match_.route->access, screen_, memory_));
}

Json Exchange::parse_body(std::string_view body) const {
    body = without_bom(body);
    if (body.find_first_not_of(" \t\r\n") == std::string_view::npos) {
        return Json::object();
    }
    // `curl -d` calls any body a form.
    const std::string type = lower_case(split(request_.header("content-type"), ';').front());
    if (!type.empty() && type.find("json") == std::string::npos &&
        type != "application/x-www-form-urlencoded") {
        throw Error(Code::UnsupportedMediaType,
                    fmt::format("The body is sent as '{}'. Send JSON, with 'Content-Type: application/json'.",
                                clip(type, 80)));
    }
    Json json;
    try {
        json = Json::parse(body);
    } catch (const Error& error) {
        throw invalid("body", Problem::Malformed, error.what());
    }
    if (!json.is_object()) {
        throw invalid("body", Problem::Malformed, "The body must be a JSON object, in braces.");
    }
    return json;
}

Reply Exchange::run(std::string_view body, const BodySource& source) {
    try {
        const Json json = owner_ ? Json() : parse_body(body);
        if (!owner_ && names_screen_in_body() && json["screen_id"].is_string()) {
            owner_ = other_owner_of(json["screen_id"].as_string());
        }
        if (owner_) {
            return forwarding(body, source).to(*owner_);
        }
        // Where no credential is needed, this refusal would tell anyone whether a key exists.
        if (match_.route->access.callers != screens::Callers::Anyone) {
            service_.credentials.refuse_own_keys(json.dump());
        }
        if (names_screen_in_body()) {
            find_screen_in(json);
        }
        return run_anywhere(body, json, source);
    } catch (const std::exception& error) {
        return refuse(as_error(error));
    }
}

Forwarding Exchange::forwarding(std::string_view body, const BodySource& source) {
    return {*fleet_, service_.context.settings, request_, body, source, *memory_};
}

Reply Exchange::run_anywhere(std::string_view body, const Json& json, const BodySource& source) {
    const bool once =
        request_.method == "POST" && match_.route->repeats != Repeats::RunAgain && !is_private();
    const auto key = once ? short_header(request_, "Idempotency-Key", 255) : std::nullopt;
    const auto here = [&] {
        const ScopeGuard share(changes_fleet() ? [this] { fleet_->share(); } : std::function<void()>());
        Reply reply = key ? run_once(json, *key) : handle(json, source);
        count_reply(reply);
        return conclude(std::move(reply));
    };
    const std::string key_id = key && fleet_ != nullptr ? screens::idempotency_id(*caller_, *key) : "";
    if (fleet_ == nullptr || match_.route->operation != "createScreen" ||
        service_.idempotency.knows(key_id)) {
        return here();
    }
    return place_create(forwarding(body, source), json, key_id, here);
}

Call& Exchange::admit(const Json& body, const BodySource& source) {
    pass_.emplace(service_.gate.admit(*caller_, match_.route->access, id_, std::move(arrival_.value())));
    return call_.emplace(Call{service_, metrics_, fleet_, *pass_, request_, match_.screen_id, match_.item_id,
                              Fields(target_.query, "", Notation::Query), Fields(body, "", Notation::Json),
                              source, note_});
}

Reply Exchange::handle(const Json& body, const BodySource& source) {
    Reply reply = match_.route->handle(admit(body, source));
    // A long poll that is cut short answers with what it has seen, which is no longer this caller's to see.
    if (const std::optional<Error> ending = pass_->credential_ending(); ending && request_.method == "GET") {
        throw Error(*ending);
    }
    return reply;
}

void Exchange::count_reply(const Reply& reply) try {
    if (on_behalf_of_ != nullptr || reply.stream) {
        return;
    }
    std::size_t bytes = reply.body.size();
    for (const Attachment& image : reply.images) {
        // The picture and its base64.
        bytes += image.bytes.size() * 7 / 3;
    }
    memory_->keep_only_reply(bytes);
} catch (const Error& error) {
    throw request_.method == "GET" ? error : error.midway();
}

Reply Exchange::run_once(const Json& body, const std::string& key) {
    const Route& route = *match_.route;
    const Json request =
        Json::array({route.operation, match_.screen_id, match_.item_id, target_.query, body});
    screens::Idempotency::Attempt attempt(
        service_.idempotency, *caller_, key, request.canonical(),
        route.access.permission == store::Permission::Power ? Seconds(24h) : 10min);
    if (attempt.stored_reply()) {
        return repeat(body, Json::parse(*attempt.stored_reply()));
    }
    const auto keep = [&](const Reply& reply, const std::string& text) {
        const auto location = reply.headers.find("Location");
        attempt.store(
            Json::object({{"status", reply.status},
                          {"location", location != reply.headers.end() ? Json(location->second) : Json()},
                          {"body", text},
                          {"summary", note_.row.summary}})
                .dump());
    };
    try {
        if (const std::optional<Error>& failure = attempt.storage_failure();
            failure && route.repeats != Repeats::Harmless) {
            // A batch or a page call may turn out only to look.
            arrival_->input_refusal =
                route.access.target == screens::Target::Input ? *failure : throw Error(*failure);
        }
        Reply reply = handle(body, no_source);
        keep(reply, call_->repeat_body ? call_->repeat_body->dump() : reply.body);
        return reply;
    } catch (const std::exception& exception) {
        if (const Error error = as_error(exception); error.may_have_applied()) {
            const Reply reply = error_reply(error, id_);
            keep(reply, reply.body);
        } else {
            attempt.release();
        }
        throw;
    }
}

Reply Exchange::repeat(const Json& body, const Json& stored) {
    arrival_->ticket.reset();
    service_.credentials.confirm(*caller_);
    const Json first = Json::parse(stored["body"].as_string());
    Reply reply = json_reply(first, static_cast<int>(stored["status"].as_int()));
    if (first.has("error") && reply.status >= 500) {
        note_.row.result = first["error"]["code"].as_string();
    } else if (match_.route->repeat) {
        try {
            const int status = reply.status;
            reply = match_.route->repeat(admit(body, no_source), first);
            reply.status = status;
        } catch (const Error& error) {
            // An error would say that the call was not applied, but it was.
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
    // Whatever failed in an interrupted call, the interruption is the cause.
    const Error error =
        pass_ && !failure.may_have_applied() ? pass_->interruption().value_or(failure) : failure;
    if (error.code() == Code::Internal) {
        spdlog::error("A call failed: {}", error.what());
    }
    note_.row.result = name_of(error.code());
    return conclude(error_reply(error, id_));
}

bool Exchange::is_private() const {
    return caller_ && caller_->is_person() && match_.route->recorded == Recorded::ForKeys;
}

bool Exchange::is_recorded() const {
    return caller_ && screen_ && match_.route->recorded != Recorded::No && !is_private();
}

// Nothing of the path, query or body, which can hold anything.
void Exchange::report(int status) {
    const Route& route = *match_.route;
    const auto time = Budget::Steady::now() - began_;
    metrics_.count_call(route.operation, note_.row.result, time);
    const bool routine =
        route.method == "GET" && route.recorded == Recorded::No && status < 400 && status != 101;
    // Anyone can cause these as fast as they like, and so crowd other lines out of a journal.
    const bool noise = status == 429 || (status >= 400 && (!caller_ || caller_->actor.id.empty()) &&
                                         !(route.signs_in && status == 401));
    const spdlog::level::level_enum level = routine || noise ? spdlog::level::debug : spdlog::level::info;
    if (spdlog::should_log(level)) {
        const LogFields fields(
            Json::object({{"operation", route.operation},
                          {"status", status},
                          {"result", note_.row.result},
                          {"duration_ms", std::chrono::round<Millis>(time).count()},
                          {"screen_id", screen_ ? Json(screen_->id()) : Json()},
                          {"actor", caller_ && !caller_->actor.id.empty() ? Json(caller_->actor.id) : Json()},
                          {"address", client_address(service_.context.settings, request_)}}));
        spdlog::log(level, "call");
    }
}

Reply Exchange::conclude(Reply reply) {
    // A call that never took its turn gives up its place now, not when its reply has been read.
    arrival_.reset();
    // Nor may a slow reader keep the connections to a VM that is being replaced.
    if (!reply.stream) {
        call_.reset();
        pass_.reset();
    }
    if (is_recorded()) {
        store::HistoryRow& row = note_.row;
        row.operation = match_.route->operation;
        row.actor = caller_->actor;
        row.request_id = id_;
        row.duration_ms = std::chrono::round<Millis>(Budget::Steady::now() - began_).count();
        if (row.summary.empty()) {
            row.summary = match_.route->operation;
        }
        service_.history.add_call(*screen_, note_);
    }
    if (match_.route != nullptr && !is_private()) {
        report(reply.status);
    }
    if (on_behalf_of_ == nullptr) {
        write_images(reply);
    }
    reply.headers["Request-Id"] = id_;
    reply.headers["X-Content-Type-Options"] = "nosniff";
    reply.headers["Cross-Origin-Resource-Policy"] = "same-origin";
    reply.headers.emplace("Cache-Control", "no-store");
    return reply;
}

std::stop_token Exchange::interruption() const {
    return pass_ ? pass_->budget().stop_token() : std::stop_token();
}

}  // namespace screenhost::api
