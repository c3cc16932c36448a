#pragma once

#include <deque>
#include <list>
#include <thread>

#include "screens/operations/spare.hpp"
#include "screens/registry.hpp"

namespace screenhost::screens {

/// Works ahead of creates, with the memory that screens leave over. It makes the boot saves that screens
/// start from, and keeps a VM ready for each of the latest creates, since more of the same tend to follow.
class Pool {
public:
    struct Taken {
        /// For the screen.
        std::string id;
        /// Null if the guest stands still.
        std::shared_ptr<machine::Machine> machine;
    };

    struct Counts {
        int ready = 0;
        int preparing = 0;
    };

    /// Removes what an earlier server's pool has left.
    Pool(const Context& context, const Registry& registry);
    ~Pool();

    /// Notes the create, and gives it a VM if one is ready. The caller stores the screen, or gives it back.
    std::optional<Taken> take(const ScreenSpec& spec);
    void give_back(const std::string& id);
    void want_boot_save(const ScreenSpec& spec);

    /// Gives up VMs until the rest fit beside these.
    void yield_to(std::vector<Resources> promised);
    /// Gives up all VMs, and waits a little for them to go, if that may make up for this lack of capacity.
    bool empty_for(const Error& refusal);
    /// For a VM that has ended or rebooted by itself.
    void distrust(const std::string& id);
    /// Waits a little for the VMs to go that hold the template's files.
    void forget_template(const std::string& id);

    Counts counts() const;

    /// Has the pool do what is due by now. To be called a few times a second.
    void tick();

private:
    enum class Phase { Preparing, Ready, Taken, Over };

    struct Wish {
        ScreenSpec spec;
        Time due;
    };

    struct Spare {
        std::string id;
        ScreenSpec spec;
        /// The save that it starts from, or makes.
        std::string save;
        bool makes_save = false;
        Phase phase = Phase::Preparing;
        std::shared_ptr<machine::Machine> machine;
        std::jthread worker;

        bool is_live() const { return phase == Phase::Preparing || phase == Phase::Ready; }
    };

    void run(const std::stop_token& stop);
    /// It goes on after a failure, and throws that at the end.
    void remove_ended();
    void rest(Millis time, const Budget& budget);
    Time now() const { return context_.steady.now(); }
    void work_on(Spare& spare, const std::stop_token& stop);
    std::optional<std::string> save_for(const ScreenSpec& spec) const;
    bool fits(const Resources& wanted, const std::vector<Resources>& promised) const;

    // These need the mutex.
    void end(Spare& spare);
    void put_off(const ScreenSpec& spec, Seconds delay);
    void end_unwanted();
    void begin_wanted();
    void begin(const ScreenSpec& spec, const std::string& save, bool makes_save);
    void wake();

    const Context& context_;
    const Registry& registry_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    bool woken_ = false;
    Time next_round_;
    /// One for each place in the pool, oldest first.
    std::deque<Wish> wishes_;
    std::deque<ScreenSpec> boot_wishes_;
    /// Only the pool's thread adds and removes.
    std::list<Spare> spares_;
    std::jthread thread_;
};

}  // namespace screenhost::screens
