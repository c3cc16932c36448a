#pragma once

#include "guest/wire/helper.hpp"
#include "hypervisor/sockets.hpp"
#include "machine/desktop.hpp"
#include "machine/display/capture.hpp"
#include "machine/display/display_feed.hpp"
#include "machine/guest/guest_commands.hpp"
#include "machine/guest/guest_files.hpp"
#include "machine/guest/helper_keeper.hpp"

namespace screenhost::machine {

/// What a screen's guest must not have in common with any other.
struct Identity {
    std::string screen_id;
    std::string mac;
    std::string address;
};

/// A running VM, reached through its QEMU's sockets. It serves across the guest's reboots.
class VirtualMachine final : public Machine {
public:
    /// Does not block.
    VirtualMachine(const hypervisor::Sockets& sockets, std::shared_ptr<qmp::Monitor> monitor,
                   Identity identity, Platform platform);

    std::string await_desktop(const Progress& progress, const Budget& budget) override;
    std::optional<std::string> take_identity(bool from_memory, const Budget& budget) override;
    Health health() override;
    DesktopFacts desktop_facts() override { return desktop_.facts(); }

    display::FramePtr capture(const Budget& budget) override { return capture_.frame(budget); }
    void expect_captures() override { feed_.expect_captures(); }
    bool seems_still(const display::FramePtr& captured) override { return feed_.shows(captured); }
    std::shared_ptr<display::Mirror> watch() override { return feed_.watch(); }
    Input& input() override { return desktop_.input(); }
    Clipboard& clipboard() override { return desktop_.clipboard(); }
    Applications& applications() override { return desktop_.applications(); }
    Browser& browser() override { return desktop_.browser(); }
    Commands& commands() override { return commands_; }
    Files& files() override { return files_; }

    void flush_disk(const Budget& budget) override;
    void request_shutdown(const Budget& budget) override;

private:
    // Each step of a start throws while the guest has not come that far.
    wire::HelperState require_helper(wire::Session session, const Budget& budget);
    void require_desktop(std::optional<Budget>& patience, const Budget& budget);
    void require_commands(const Budget& budget);
    void await_input(const Budget& budget);
    bool take_address(const Budget& budget);

    const Identity identity_;
    const Os os_;
    const std::shared_ptr<qmp::Monitor> monitor_;
    DisplayFeed feed_{*monitor_};
    Capture capture_{*monitor_, &feed_};
    std::shared_ptr<Link> link_;
    Desktop desktop_;

    qmp::Agent agent_;
    HelperKeeper keeper_{agent_, *link_, os_};
    GuestFiles files_{link_};
    GuestCommands commands_;
};

}  // namespace screenhost::machine
