#pragma once

#include "guest/wire/commands.hpp"
#include "machine/commands.hpp"
#include "machine/guest/link.hpp"

namespace screenhost::machine {

/// Commands through the guest's helper. guest/wire/commands.hpp tells how one starts.
class GuestCommands final : public Commands {
public:
    /// Has qemu-ga start a program. If this throws, the program may still start later.
    using Launcher = std::function<void(const std::vector<std::string>& argv, const Budget& budget)>;

    /// Becomes the link's listener.
    GuestCommands(Link& link, Launcher launcher);
    ~GuestCommands() override;

    void start(const std::string& id, const CommandSpec& spec, Watcher watcher,
               const Budget& budget) override;
    void follow(const std::string& id, Watcher watcher) override;
    void kill(const std::string& id, Signal signal, const Budget& budget) override;
    void forget(const std::string& id) override;

private:
    struct Followed {
        Watcher watcher;
        /// What the watcher has had so far.
        wire::FollowCommand position;
        /// Until it is claimed, asking after it would withdraw it.
        bool starting = false;
        bool ended = false;
        bool out_of_memory = false;
        /// At most one waits for the watcher: the next is asked for only afterwards.
        std::optional<wire::CommandNews> news;
    };

    wire::Prepared prepare(const std::string& id, const std::string& command, wire::Session session,
                           const Budget& budget);
    /// Returns what went wrong, unless the command was claimed.
    std::optional<Error> launch(const wire::Prepared& prepared, const Followed& command,
                                wire::Session session, const Budget& budget);

    void on_session(bool open);
    void on_event(const wire::Frame& event);
    void note_lack_of_memory(const std::string& id);
    void deliver(const std::stop_token& stop);

    Link& link_;
    const Launcher launcher_;

    std::mutex mutex_;
    std::condition_variable_any claimed_;
    std::condition_variable_any has_news_;
    std::map<std::string, std::shared_ptr<Followed>> followed_;
    std::deque<std::shared_ptr<Followed>> with_news_;
    /// Forgotten while there was no session to say so.
    std::vector<std::string> to_forget_;
    /// Watchers run here, so that a slow one holds up no reply on the link.
    std::jthread sender_;
};

}  // namespace screenhost::machine
