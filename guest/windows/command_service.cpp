#include "guest/windows/command_service.hpp"

#include <thread>

namespace screenhost::guest {
namespace {

/// Returns the name of the Windows event that starts the command. Only SYSTEM and administrators can set it.
std::wstring claim_name(const std::wstring& id) {
    return LR"(Global\screenhost-claim-)" + id;
}

}  // namespace

class CommandService::Run final : public Sink {
public:
    Run(Server& server, const std::string& id)
        : server_(server), id_(id), claim_(new_event(claim_name(wide(id)).c_str())), reporter_(id) {}

    void add(const std::string& piece) {
        const std::lock_guard lock(mutex_);
        command_ += piece;
    }

    void make_interactive(const wire::PrepareInput& interaction) {
        const std::lock_guard lock(mutex_);
        interaction_ = interaction;
        reporter_.make_interactive();
    }

    std::size_t write_some(std::string_view bytes) override {
        constexpr std::size_t most_at_once = 16 << 10;
        const std::lock_guard lock(mutex_);
        if (input_is_closed_) {
            throw wire::input_is_closed();
        }
        if (!input_.empty()) {
            return 0;
        }
        input_ = bytes.substr(0, most_at_once);
        ::SetEvent(changed_.get());
        return input_.size();
    }

    void await_room() override {
        std::unique_lock lock(mutex_);
        input_taken_.wait_for(lock, std::chrono::milliseconds(patience_ms),
                              [this] { return input_.empty(); });
    }

    void close_input() {
        change([&] { input_is_closed_ = true; });
    }
    void resize(wire::TerminalSize size) {
        change([&] { size_ = wire::encode(size); });
    }

    /// Returns false if the command has already been claimed.
    bool withdraw() {
        bool in_time = false;
        change([&] { in_time = withdrawn_ = !claimed_; });
        return in_time;
    }

    void follow(const std::optional<wire::FollowCommand>& position) {
        change([&] { reporter_.want(position); });
    }
    void await_stop() {
        change([&] { reporter_.await_stop(); });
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

    void pass_input_on(Job& job) {
        if (job.sizes) {
            job.sizes->offer(size_);
        }
        if (job.input) {
            job.input->offer(input_);
            if (input_is_closed_ && input_.empty()) {
                job.input->finish();
            }
        }
        input_is_closed_ = input_is_closed_ || !job.input || !job.input->takes_more();
        input_taken_.notify_all();
    }

    void attend_to(Job& job) {
        for (;;) {
            std::unique_lock lock(mutex_);
            ::ResetEvent(changed_.get());
            if (std::exchange(killed_, false)) {
                job.kill(wire::Ending::Killed);
            }
            const auto wants_output = [&] { return !reporter_.is_ahead_of_host(job.out(), job.err()); };
            pass_input_on(job);
            job.advance(wants_output());
            const std::optional<wire::CommandNews> news = reporter_.news(job.out(), job.err(), job.end());
            if (reporter_.has_lapsed()) {
                reporter_.forget();
            }
            std::vector<HANDLE> events = job.events(wants_output());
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
                Job job(std::move(*command), interaction_);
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
    std::optional<wire::PrepareInput> interaction_;
    // The input and the terminal's size that the job has yet to take.
    std::string input_;
    std::string size_;
    std::condition_variable input_taken_;
    bool input_is_closed_ = false;
    bool claimed_ = false;
    bool withdrawn_ = false;
    bool killed_ = false;
    Reporter reporter_;
    std::atomic<bool> finished_ = false;
    std::jthread thread_{[this] { run(); }};
};

CommandService::CommandService(Server& server, ChannelService& channels, std::string boot_id)
    : server_(server), boot_id_(std::move(boot_id)) {
    server.handle<wire::PrepareCommand>([this](const wire::PrepareCommand& request) {
        prepared(request.id).add(request.piece);
        return wire::Prepared{{narrow(own_path()), "run", request.id}, boot_id_};
    });
    answer_input_requests(channels);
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
    server.handle<wire::AwaitCommandStop>([this](const wire::AwaitCommandStop& request) {
        if (Run* run = settle(request.id)) {
            run->await_stop();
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
            run->follow(std::nullopt);
        }
    });
}

CommandService::~CommandService() = default;

void CommandService::answer_input_requests(ChannelService& channels) {
    server_.handle<wire::PrepareInput>([this](const wire::PrepareInput& request) {
        prepared(request.id).make_interactive(request);
        return wire::Done{};
    });
    channels.serve<wire::OpenCommandInput>([this](const wire::OpenCommandInput& request, Channel& channel) {
        const std::shared_ptr<Run> run = find(request.id);
        channel.accept(wire::Done{});
        channel.pour_into(*run);
        channel.finish();
    });
    server_.handle<wire::CloseCommandInput>([this](const wire::CloseCommandInput& request) {
        find(request.id)->close_input();
        return wire::Done{};
    });
    server_.handle<wire::ResizeTerminal>([this](const wire::ResizeTerminal& request) {
        find(request.id)->resize(request.size);
        return wire::Done{};
    });
}

CommandService::Run& CommandService::prepared(const std::string& id) {
    const User signed_in;
    const std::lock_guard lock(mutex_);
    std::erase_if(runs_, [](const auto& entry) { return entry.second->finished(); });
    if (!runs_.contains(id)) {
        runs_.emplace(id, std::make_shared<Run>(server_, id));
    }
    return *runs_.at(id);
}

std::shared_ptr<CommandService::Run> CommandService::find(const std::string& id) {
    const std::lock_guard lock(mutex_);
    return runs_.contains(id) ? runs_.at(id) : throw wire::input_is_closed();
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
