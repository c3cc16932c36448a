#include "qmp/agent.hpp"

#include <random>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::qmp {
namespace {

constexpr std::size_t longest_agent_reply = 1 << 20;
/// A byte that is never in JSON. It resets qemu-ga's parser, and precedes the reply to guest-sync-delimited.
constexpr char agent_delimiter = '\xff';
constexpr auto agent_poll_pause = 50ms;
/// The timeout for one reply. If qemu-ga dies it never answers, and other callers are blocked for this long.
constexpr auto agent_reply_limit = 15s;

Error agent_silent() {
    return unavailable("The guest's agent (qemu-ga) is not answering. Try again, or restart the screen.");
}

Error agent_malformed() {
    return unavailable("The guest's agent (qemu-ga) sent a malformed reply. Restart the screen.");
}

}  // namespace

ScopeGuard Agent::take_turn(const Budget& budget) {
    const std::thread::id caller = std::this_thread::get_id();
    std::unique_lock lock(mutex_);
    callers_.push_back(caller);
    if (budget.spent() || !budget.wait(turn_ended_, lock, [&] { return callers_.front() == caller; })) {
        callers_.remove(caller);
        throw agent_silent();
    }
    return ScopeGuard([this] {
        const std::lock_guard ending(mutex_);
        callers_.pop_front();
        turn_ended_.notify_all();
    });
}

std::optional<Agent::Finished> Agent::collect(std::int64_t pid, const Budget& budget) {
    const Json status = execute("guest-exec-status", Json::object({{"pid", pid}}), budget);
    if (status["exited"] == Json(false)) {
        return std::nullopt;
    }
    try {
        return Finished{status["exitcode"].is_int() ? status["exitcode"].as_int() : -1,
                        status["err-data"].is_string() ? from_base64(status["err-data"].as_string()) : ""};
    } catch (const Error&) {
        throw agent_malformed();
    }
}

Agent::Finished Agent::run(const std::vector<std::string>& argv, std::string_view input,
                           const Budget& budget) {
    Json options = Json::object({{"capture-output", true}});
    if (!input.empty()) {
        options.set("input-data", to_base64(input));
    }
    const std::int64_t pid = exec(argv, options, input.empty() ? budget.at_most(agent_reply_limit) : budget);
    // Poll, because qemu-ga sends no event when a process ends.
    while (budget.pause(agent_poll_pause)) {
        if (auto finished = collect(pid, budget.at_most(agent_reply_limit))) {
            return *finished;
        }
    }
    throw agent_silent();
}

void Agent::write_file(const std::string& path, std::string_view bytes, const Budget& budget) {
    constexpr std::size_t piece = 48 << 10;
    const auto ask = [&](std::string_view command, const Json& arguments) {
        return execute(command, arguments, budget.at_most(agent_reply_limit));
    };
    const Json file = ask("guest-file-open", Json::object({{"path", path}, {"mode", "wb"}}));
    const ScopeGuard close([&] { ask("guest-file-close", Json::object({{"handle", file}})); });
    for (std::size_t at = 0; at < bytes.size(); at += piece) {
        const std::string_view part = bytes.substr(at, piece);
        if (ask("guest-file-write",
                Json::object({{"handle", file}, {"buf-b64", to_base64(part)}}))["count"] !=
            Json(part.size())) {
            throw unavailable("The guest's agent (qemu-ga) could not write " + path +
                              ". Free some space in the guest.");
        }
    }
}

void Agent::shut_down(const Budget& budget) {
    const ScopeGuard turn = take_turn(budget);
    // A successful guest-shutdown has no reply, so first make sure that the agent is listening.
    synchronize(budget);
    send("guest-shutdown", Json::object({{"mode", "powerdown"}}), budget);
}

std::int64_t Agent::exec(const std::vector<std::string>& argv, Json options, const Budget& budget) {
    options.set("path", argv.at(0));
    options.set("arg",
                Json::array_of(std::span(argv).subspan(1), [](const std::string& text) { return text; }));
    const Json pid = execute("guest-exec", options, budget)["pid"];
    if (!pid.is_int()) {
        throw agent_malformed();
    }
    return pid.as_int();
}

Json Agent::execute(std::string_view command, const Json& arguments, const Budget& budget) {
    const ScopeGuard turn = take_turn(budget);
    if (!in_step_) {
        synchronize(budget);
    }
    send(command, arguments, budget);
    const std::optional<Json> reply = transport_->receive(budget);
    if (!reply) {
        throw agent_silent();
    }
    // After an error, leave `in_step_` false: qemu-ga sends several errors if it started in mid-request.
    if (!reply->has("return")) {
        const Json reason = (*reply)["error"]["desc"];
        throw unavailable("The guest's agent (qemu-ga) refused " + std::string(command) + ": " +
                          (reason.is_string() ? clip(reason.as_string(), 300) : "it gave no reason") + ".");
    }
    in_step_ = true;
    return (*reply)["return"];
}

void Agent::synchronize(const Budget& budget) {
    in_step_ = false;
    const Json token(std::random_device{}() >> 1);
    try {
        if (!transport_) {
            transport_.emplace(path_, longest_agent_reply);
        }
        transport_->send_bytes({&agent_delimiter, 1}, budget);
        send("guest-sync-delimited", Json::object({{"id", token}}), budget);
        while (!in_step_ && transport_->skip_past(agent_delimiter, budget)) {
            in_step_ = transport_->receive(budget).value_or(Json())["return"] == token;
        }
    } catch (const Error&) {
        transport_.reset();
        throw;
    }
    // Keep the connection on a timeout: QEMU accepts no new one until the guest has read from the old one.
    if (!in_step_) {
        throw agent_silent();
    }
}

}  // namespace screenhost::qmp
