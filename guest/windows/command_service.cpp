#include "guest/windows/command_service.hpp"

#include <thread>

namespace screenhost::guest {
namespace {

/// Returns the name of the Windows event that starts the command. Only SYSTEM and administrators can set it.
std::wstring claim_name(const std::wstring& id) {
    return LR"(Global\screenhost-claim-)" + id;
}

}  // namespace

class CommandService::Run {
public:
    Run(Server& server, const std::string& id)
        : server_(server), id_(id), claim_(new_event(claim_name(wide(id)).c_str())), reporter_(id) {}

    void add(const std::string& piece) {
        const std::lock_guard lock(mutex_);
        command_ += piece;
    }

    /// Returns false if the command has already been claimed.
    bool withdraw() {
        bool in_time = false;
        change([&] { in_time = withdrawn_ = !claimed_; });
        return in_time;
    }

    void follow(const wire::FollowCommand& position) {
        change([&] { reporter_.want(position); });
    }
    void kill() {
        change([&] { killed_ = true; });
    }
    void forget() {
        change([&] { reporter_.forget(); });
    }
    bool finished() const { return finished_; }

private:
    void change(const std::function<void()>& edit) {
        const std::lock_guard lock(mutex_);
        edit();
        ::SetEvent(changed_.get());
    }

    std::optional<wire::Command> await_claim() {
        const std::array events{claim_.get(), changed_.get()};
        ::WaitForMultipleObjects(events.size(), events.data(), FALSE, INFINITE);
        const std::lock_guard lock(mutex_);
        claim_.reset();
        claimed_ = !withdrawn_;
        return claimed_ ? std::optional(wire::decode<wire::Command>(std::exchange(command_, {})))
                        : std::nullopt;
    }

    void attend_to(Job& job) {
        for (;;) {
            std::unique_lock lock(mutex_);
            ::ResetEvent(changed_.get());
            if (std::exchange(killed_, false)) {
                job.kill(wire::Ending::Killed);
            }
            job.advance();
            const std::optional<wire::CommandNews> news = reporter_.news(job.out(), job.err(), job.end());
            if (reporter_.has_lapsed()) {
                reporter_.forget();
            }
            std::vector<HANDLE> events = job.events();
            if (events.empty() && reporter_.is_forgotten()) {
                return;
            }
            const auto patience = static_cast<DWORD>(reporter_.patience(job.next_alarm()).count());
            lock.unlock();
            if (news) {
                server_.push(*news);
            }
            events.push_back(changed_.get());
            ::WaitForMultipleObjects(events.size(), events.data(), FALSE, patience);
        }
    }

    void run() {
        try {
            if (std::optional<wire::Command> command = await_claim()) {
                server_.push(wire::CommandClaimed{id_});
                Job job(std::move(*command));
                attend_to(job);
            }
        } catch (const std::exception&) {
            server_.push(wire::CommandNews{.id = id_, .end = wire::CommandEnd{wire::Ending::Lost}});
        }
        finished_ = true;
    }

    Server& server_;
    const std::string id_;
    Handle claim_;
    const Handle changed_ = new_event();

    std::mutex mutex_;
    std::string command_;
    bool claimed_ = false;
    bool withdrawn_ = false;
    bool killed_ = false;
    Reporter reporter_;
    std::atomic<bool> finished_ = false;
    std::jthread thread_{[this] { run(); }};
};

CommandService::CommandService(Server& server, std::string boot_id)
    : server_(server), boot_id_(std::move(boot_id)) {
    server.handle<wire::PrepareCommand>([this](const auto& request) { return prepare(request); });
    server.handle<wire::WithdrawCommand>([this](const wire::WithdrawCommand& request) {
        // An unknown id is not reported as withdrawn. The command may have been sent to this daemon's
        // predecessor, and may have run.
        return wire::Withdrawal{runs_.contains(request.id) && settle(request.id) == nullptr};
    });
    server.handle<wire::FollowCommand>([this](const wire::FollowCommand& request) {
        if (Run* run = settle(request.id); run != nullptr && !run->finished()) {
            run->follow(request);
        } else {
            server_.push(wire::CommandNews{.id = request.id, .end = wire::CommandEnd{wire::Ending::Lost}});
        }
        return wire::Done{};
    });
    server.handle<wire::KillCommand>([this](const wire::KillCommand& request) {
        if (request.signal == wire::Signal::Int) {
            throw wire::Refusal(wire::Fault::Unsupported,
                                "Windows has no signal INT. TERM and KILL end a command at once.");
        }
        if (Run* run = settle(request.id)) {
            run->kill();
        }
        return wire::Done{};
    });
    server.handle<wire::ForgetCommand>([this](const wire::ForgetCommand& request) {
        if (Run* run = settle(request.id)) {
            run->forget();
        }
        return wire::Done{};
    });
    server.on_session([this](bool) {
        for (const auto& [id, run] : runs_) {
            run->withdraw();
        }
    });
}

CommandService::~CommandService() = default;

wire::Prepared CommandService::prepare(const wire::PrepareCommand& request) {
    const User signed_in;
    std::erase_if(runs_, [](const auto& entry) { return entry.second->finished(); });
    if (!runs_.contains(request.id)) {
        runs_.emplace(request.id, std::make_unique<Run>(server_, request.id));
    }
    runs_.at(request.id)->add(request.piece);
    return {{narrow(own_path()), "run", request.id}, boot_id_};
}

CommandService::Run* CommandService::settle(const std::string& id) {
    const auto found = runs_.find(id);
    return found == runs_.end() || found->second->withdraw() ? nullptr : found->second.get();
}

bool claim_command(const std::wstring& id) {
    const Handle claim(::OpenEventW(EVENT_MODIFY_STATE, FALSE, claim_name(id).c_str()));
    return claim && ::SetEvent(claim.get()) != 0;
}

}  // namespace screenhost::guest
