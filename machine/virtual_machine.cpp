#include "machine/virtual_machine.hpp"

#include <spdlog/spdlog.h>

#include "common/crypto.hpp"
#include "common/text.hpp"
#include "display/change.hpp"
#include "guest/wire/helper.hpp"
#include "guest/wire/identity.hpp"
#include "machine/display/capture.hpp"
#include "machine/guest/desktop_applications.hpp"
#include "machine/guest/desktop_clipboard.hpp"
#include "machine/guest/guest_commands.hpp"
#include "machine/guest/guest_files.hpp"
#include "machine/guest/guest_folders.hpp"
#include "machine/guest/helper_supervisor.hpp"
#include "machine/input/desktop_input.hpp"
#include "qmp/commands.hpp"

namespace screenhost::machine {
namespace {

constexpr auto start_poll_pause = 250ms;
constexpr auto start_step_limit = 5s;
/// How long a new desktop must be still. Its panel and wallpaper are drawn just after their windows appear.
constexpr auto painted_quiet = 1s;
constexpr auto painted_limit = 10s;
/// How long to wait for a panel and wallpaper once the window manager runs. After that they are optional.
constexpr auto desktop_patience = 3min;
/// How long to wait for the guest to get its address. DHCP is quick, but the guest may no longer use it.
constexpr auto address_patience = 20s;

/// A running VM, reached through its QEMU's sockets. The object stays valid when the guest reboots.
class VirtualMachine final : public Machine {
public:
    VirtualMachine(const hypervisor::Sockets& sockets, std::shared_ptr<qmp::Monitor> monitor,
                   Identity identity, Platform platform)
        : identity_(std::move(identity)),
          os_(platform.os),
          monitor_(std::move(monitor)),
          link_(std::make_shared<Link>(sockets.helper, Link::Listener{})),
          desktop_(sockets.desktop, platform, [this] { feed_.wake(); }),
          agent_(sockets.agent),
          commands_(*link_, channels_, [this](const std::vector<std::string>& argv, const Budget& budget) {
              supervisor_.collect_later(agent_.start(argv, budget));
          }) {}

    std::string await_desktop(const Progress& progress, const Budget& budget) override {
        supervisor_.hurry();
        std::string step;
        const auto enter = [&](const std::string& next) {
            if (std::exchange(step, next) != next && progress) {
                progress(next);
            }
        };
        enter("Waiting for the guest to boot");
        std::string obstacle;
        std::optional<Budget> patience;
        do {
            try {
                // Use one session with the guest's helper for all steps, so that a reboot cannot split them.
                const wire::Session session = link_->await_session(budget.at_most(start_step_limit));
                const wire::HelperState helper = require_helper(session, budget);
                if (helper.desktop_was_ready) {
                    await_input(budget.at_most(start_step_limit));
                } else {
                    enter("Waiting for the desktop");
                    require_desktop(patience, budget);
                    require_commands(budget);
                    link_->begin(wire::MarkDesktopReady{}, session)
                        .get<wire::Done>(budget.at_most(start_step_limit));
                }
                return clip(helper.boot_id, 64);
            } catch (const Error& error) {
                obstacle = budget.spent() && !obstacle.empty() ? obstacle : error.what();
            }
        } while (budget.pause(start_poll_pause));
        const std::string problem = supervisor_.problem();
        throw unavailable("The desktop did not come up in time. " + (problem.empty() ? obstacle : problem));
    }

    std::optional<std::string> take_identity(bool from_memory, const Budget& budget) override {
        const std::string& id = identity_.screen_id;
        const std::string refusal = link_->call(
            wire::TakeIdentity{sha256_hex(id).substr(0, 32), "screen-" + id.substr(id.find('_') + 1),
                               random_text(64), Clock().now().time_since_epoch() / 1ms},
            budget);
        // Only a guest restored from memory must renew its address. One that booted has just used DHCP.
        if (from_memory && !take_address(budget)) {
            return "The guest has not taken its network address. Check that it uses DHCP.";
        }
        if (!refusal.empty()) {
            return "The guest has not taken its own hostname and machine-id. " + clip(refusal, 200);
        }
        return std::nullopt;
    }

    Health health() override {
        return {capture_.condition(), input_condition(), supervisor_.condition(), feed_.condition()};
    }

    DesktopFacts desktop_facts() override {
        return {desktop_.acknowledging_session() != 0 ? desktop_.size() : std::nullopt,
                desktop_.state().x_server};
    }

    display::FramePtr capture(const Budget& budget) override { return capture_.frame(budget); }
    void expect_captures() override { feed_.expect_captures(); }
    bool seems_still(const display::FramePtr& captured) override { return feed_.shows(captured); }
    std::shared_ptr<display::Mirror> watch() override { return feed_.watch(); }
    Input& input() override { return input_; }
    Clipboard& clipboard() override { return clipboard_; }
    Applications& applications() override { return applications_; }
    Browser& browser() override { return browser_; }
    Commands& commands() override { return commands_; }
    Files& files() override { return files_; }
    Folders& folders() override { return folders_; }

    std::unique_ptr<Channel> connect(std::uint16_t port, const Budget& budget) override {
        return channels_.connect(port, budget);
    }

    void flush_disk(const Budget& budget) override {
        agent_.run(os_ == Os::Linux ? std::vector<std::string>{"sync"}
                                    : std::vector{windows_helper_path(), std::string("flush")},
                   "", budget);
    }

    void request_shutdown(const Budget& budget) override {
        try {
            // Try qemu-ga first, since a desktop may answer the power button with a dialog.
            agent_.shut_down(budget.at_most(std::min<Millis>(start_step_limit, budget.left() / 2)));
        } catch (const Error& error) {
            spdlog::debug("Pressing the power button instead: {}", error.what());
            qmp::system_powerdown(*monitor_->session(budget), budget);
        }
    }

private:
    // Each require_ function checks one stage of the guest's start-up, and throws if it is not reached yet.
    wire::HelperState require_helper(wire::Session session, const Budget& budget) {
        auto helper = link_->begin(wire::DescribeHelper{}, session)
                          .get<wire::HelperState>(budget.at_most(start_step_limit));
        // Accept an outdated helper if the desktop is already in use and the update is failing.
        if (helper.version != helper_version(os_) &&
            !(helper.desktop_was_ready && supervisor_.condition() == Condition::Degraded)) {
            throw unavailable("The guest's helper is being updated.");
        }
        return helper;
    }

    void require_desktop(std::optional<Budget>& patience, const Budget& budget) {
        const std::string check_sign_in = fmt::format("Check that the image signs a user in to {} desktop.",
                                                      os_ == Os::Linux ? "an X11" : "a");
        const wire::DesktopParts parts = require_input(budget.at_most(start_step_limit));
        if (!parts.window_manager) {
            throw unavailable("No window manager runs. " + check_sign_in);
        }
        if (!patience) {
            patience = budget.at_most(std::min<Millis>(desktop_patience, budget.left() * 3 / 4));
        }
        const bool whole = parts.panel && parts.wallpaper;
        if (!whole && !patience->spent()) {
            throw unavailable("The desktop has no panel or wallpaper yet.");
        }
        const auto look = [&] { return capture_.frame(budget.at_most(start_step_limit)); };
        const bool painted =
            display::is_painted(*look()) &&
            display::is_painted(*display::settle(look, painted_quiet, budget.at_most(painted_limit)).frame);
        // After the wait, accept a blank desktop that has a panel and wallpaper: a black window covers it.
        if (!painted && !(whole && patience->spent())) {
            throw unavailable("The screen is still blank. " + check_sign_in);
        }
    }

    void require_commands(const Budget& budget) {
        const std::string id = new_id("probe");
        commands_.start(id, {.argv = {"true"}}, [](const CommandUpdate&) {}, budget);
        commands_.forget(id);
        supervisor_.hurry();
    }

    wire::DesktopParts require_input(const Budget& budget) {
        desktop_.await_status(budget);
        const auto parts = desktop_.try_call(wire::DescribeDesktop{}, budget);
        if (!parts || input_condition() != Condition::Ok) {
            throw unavailable("The guest's desktop does not take input yet. Try again.");
        }
        return *parts;
    }

    void await_input(const Budget& budget) {
        do {
            try {
                require_input(budget);
                return;
            } catch (const Error& error) {
                // A timeout is not an error: input also works without acknowledgements, as on a login screen.
                spdlog::trace("{}", error.what());
            }
        } while (budget.pause(start_poll_pause));
    }

    bool take_address(const Budget& budget) {
        const Budget patience = budget.at_most(address_patience);
        for (bool renew = true; !patience.spent(); renew = false) {
            try {
                if (link_->call(wire::TakeAddress{identity_.mac, identity_.address, renew}, budget)) {
                    return true;
                }
            } catch (const Error& error) {
                spdlog::debug("{} has not taken its address: {}", identity_.screen_id, error.what());
                break;
            }
        }
        return false;
    }

    /// Input is Degraded while the desktop does not acknowledge it, or clicks would not arrive.
    Condition input_condition() {
        const bool works = desktop_.acknowledging_session() != 0 && !desktop_.state().window_manager_hung;
        return works ? Condition::Ok : Condition::Degraded;
    }

    const Identity identity_;
    const Os os_;
    const std::shared_ptr<qmp::Monitor> monitor_;
    DisplayFeed feed_{*monitor_};
    Capture capture_{*monitor_, &feed_};
    std::shared_ptr<Link> link_;
    DesktopLink desktop_;
    DesktopClipboard clipboard_{desktop_};
    DevToolsBrowser browser_{desktop_};
    DesktopInput input_{*monitor_, desktop_, clipboard_, browser_,
                        [this](const Budget& budget) { return capture_.frame(budget)->size; }};
    DesktopApplications applications_{desktop_, *link_};

    qmp::Agent agent_;
    HelperSupervisor supervisor_{agent_, *link_, os_};
    GuestFiles files_{link_};
    GuestChannels channels_{*link_};
    GuestFolders folders_{channels_};
    GuestCommands commands_;
};

}  // namespace

std::shared_ptr<Machine> connect_to_vm(const hypervisor::Sockets& sockets,
                                       std::shared_ptr<qmp::Monitor> monitor, Identity identity,
                                       Platform platform) {
    return std::make_shared<VirtualMachine>(sockets, std::move(monitor), std::move(identity), platform);
}

}  // namespace screenhost::machine
