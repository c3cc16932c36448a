#include "qmp/monitor.hpp"

#include "common/scope_guard.hpp"

namespace screenhost::qmp {
namespace {

constexpr std::size_t max_qmp_message_bytes = 1 << 20;

Error monitor_is_silent() {
    return unavailable("The VM's monitor does not answer. Try again, or restart the screen.");
}

std::string message_text(std::string_view command, const Json& arguments, std::int64_t id) {
    return Json::object({{"execute", command}, {"arguments", arguments}, {"id", id}}).dump();
}

std::unique_lock<std::timed_mutex> lock_within(std::timed_mutex& mutex, const Budget& budget) {
    std::unique_lock lock(mutex, std::defer_lock);
    // Waiting for a mutex cannot be interrupted, so wait 50 ms at a time and check the stop token in between.
    while (!budget.spent()) {
        if (lock.try_lock_until(budget.at_most(50ms).deadline())) {
            return lock;
        }
    }
    throw monitor_is_silent();
}

}  // namespace

Session::Session(const std::filesystem::path& path, const Budget& budget)
    : transport_(path, max_qmp_message_bytes) {
    // Replies and events meant for an earlier client may come before the greeting, or after it.
    for (Json message; !message.has("QMP");) {
        const auto received = transport_.receive(budget);
        if (!received) {
            throw monitor_is_silent();
        }
        message = *received;
    }
    last_id_ = Budget::Steady::now().time_since_epoch() / 1us;
    reader_ = std::jthread([this](const std::stop_token& stop) { read_replies(stop); });
    try {
        execute("qmp_capabilities", Json::object(), budget);
    } catch (const Error&) {
        throw monitor_is_silent();
    }
    // No stale reply can arrive now, so restart the ids at 0. QEMU reads bytewise, so short ids are quicker.
    last_id_ = 0;
}

Json Session::execute(std::string_view command, const Json& arguments, const Budget& budget,
                      const Fd* passed) {
    auto turn = lock_within(sending_, budget);
    const bool is_prepared = prepared_ && prepared_->command == command && prepared_->arguments == arguments;
    const std::int64_t id = is_prepared ? prepared_->id : ++last_id_;
    std::unique_lock lock(mutex_);
    const Json& reply = replies_[id];
    lock.unlock();
    const ScopeGuard forget([&] {
        if (!lock) {
            lock.lock();
        }
        replies_.erase(id);
    });
    // Send the "}" that completes the prepared command. To send a different command, first send 0xFF, which
    // makes QEMU discard the prepared text. The error that QEMU answers with has no id, and is ignored.
    transport_.send_bytes(
        is_prepared ? "}" : (prepared_ ? "\xFF" : "") + message_text(command, arguments, id), budget, passed);
    prepared_.reset();
    turn.unlock();
    lock.lock();
    budget.wait(changed_, lock, [&] { return !reply.is_null() || !alive_; });
    const std::string name(command);
    if (reply.is_null()) {
        throw Error(Code::OutcomeUnknown, "The VM did not answer '" + name + "'. Check the screen's state.");
    }
    if (reply.has("error")) {
        const Json text = reply["error"]["desc"];
        const std::string reason = text.is_string() ? text.as_string() : reply["error"].dump();
        throw unavailable("The VM refused '" + name + "': " + reason).with("qmp_error", reason);
    }
    return reply["return"];
}

void Session::prepare(std::string_view command, const Json& arguments, const Budget& budget) {
    const auto turn = lock_within(sending_, budget);
    if (!prepared_) {
        std::string text = message_text(command, arguments, ++last_id_);
        text.pop_back();
        transport_.send_bytes(text, budget);
        prepared_ = {std::string(command), arguments, last_id_};
    }
}

void Session::read_replies(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { transport_.close(); });
    try {
        while (true) {
            auto message = transport_.receive(Budget(24h));
            if (!message || !(*message)["id"].is_int()) {
                continue;
            }
            const std::lock_guard lock(mutex_);
            if (const auto waiter = replies_.find((*message)["id"].as_int()); waiter != replies_.end()) {
                waiter->second = std::move(*message);
                changed_.notify_all();
            }
        }
    } catch (const std::exception&) {
        // QEMU takes one client at a time, so this connection must close before the next session can begin.
        transport_.close();
        const std::lock_guard lock(mutex_);
        alive_ = false;
        changed_.notify_all();
    }
}

std::shared_ptr<Session> Monitor::session(const Budget& budget) {
    const auto lock = lock_within(mutex_, budget);
    if (!session_ || !session_->alive()) {
        session_ = std::make_shared<Session>(path_, budget);
    }
    return session_;
}

}  // namespace screenhost::qmp
