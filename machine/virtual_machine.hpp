#pragma once

#include "guest/wire/helper.hpp"
#include "hypervisor/instance.hpp"
#include "machine/display/capture.hpp"
#include "machine/guest/desktop_applications.hpp"
#include "machine/guest/desktop_clipboard.hpp"
#include "machine/guest/guest_commands.hpp"
#include "machine/guest/guest_files.hpp"
#include "machine/guest/helper_supervisor.hpp"
#include "machine/input/desktop_input.hpp"

namespace screenhost::machine {

/// The values that no two screens' guests may share.
struct Identity {
    std::string screen_id;
    std::string mac;
    std::string address;
};

/// A running VM, reached through its QEMU's sockets. The object stays valid when the guest reboots.
class VirtualMachine final : public Machine {
public:
    /// The constructor does not block: the connections are made in the background.
    VirtualMachine(const hypervisor::Sockets& sockets, std::shared_ptr<qmp::Monitor> monitor,
                   Identity identity, Platform platform);

    std::string await_desktop(const Progress& progress, const Budget& budget) override;
    std::optional<std::string> take_identity(bool from_memory, const Budget& budget) override;
    Health health() override;
    DesktopFacts desktop_facts() override;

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

    void flush_disk(const Budget& budget) override;
    void request_shutdown(const Budget& budget) override;

private:
    // Each require_ function throws until the guest's start has come that far.
    wire::HelperState require_helper(wire::Session session, const Budget& budget);
    void require_desktop(std::optional<Budget>& patience, const Budget& budget);
    void require_commands(const Budget& budget);
    wire::DesktopParts require_input(const Budget& budget);
    void await_input(const Budget& budget);
    bool take_address(const Budget& budget);
    /// Input is Degraded while the desktop does not acknowledge it, or clicks would not arrive.
    Condition input_condition();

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
    GuestCommands commands_;
};

}  // namespace screenhost::machine
