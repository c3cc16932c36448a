#pragma once

#include "guest/wire/readiness.hpp"
#include "machine/guest/desktop_applications.hpp"
#include "machine/guest/devtools_browser.hpp"
#include "machine/input/desktop_input.hpp"
#include "machine/machine.hpp"

namespace screenhost::machine {

class DesktopClipboard final : public Clipboard {
public:
    explicit DesktopClipboard(DesktopLink& desktop) : desktop_(desktop) {}

    ClipboardText read(const Budget& budget) override;
    void write(const std::string& text, const Budget& budget) override;
    std::uint64_t latest_copy() override { return desktop_.latest_copy(); }
    void mark() override { written_since_mark_ = false; }
    void clear_since_mark(const Budget& budget) override;

private:
    DesktopLink& desktop_;
    /// A new server process cannot know who wrote the text.
    std::atomic<bool> written_since_mark_ = true;
};

/// A VM's keyboard, pointer, clipboard and windows.
class Desktop {
public:
    /// Does not block. `socket` leads to the port org.screenhost.desktop.0. `daemon` is the link to the
    /// other port. For `on_change`, see DesktopLink.
    Desktop(qmp::Monitor& monitor, const std::filesystem::path& socket, Link& daemon, Platform platform,
            DesktopInput::Measure measure, std::function<void()> on_change)
        : link_(socket, platform, std::move(on_change)),
          clipboard_(link_),
          input_(monitor, link_, clipboard_, browser_, std::move(measure)),
          applications_(link_, daemon) {}

    Input& input() { return input_; }
    Clipboard& clipboard() { return clipboard_; }
    Applications& applications() { return applications_; }
    Browser& browser() { return browser_; }

    /// Throws SCREEN_UNAVAILABLE unless input is acknowledged.
    wire::DesktopParts describe(const Budget& budget);
    /// Degraded while input is not acknowledged, or clicks would not arrive. Does not wait.
    Condition condition();
    DesktopFacts facts() {
        return {link_.acknowledging_session() != 0 ? link_.size() : std::nullopt, link_.state().x_server};
    }

private:
    DesktopLink link_;
    DesktopClipboard clipboard_;
    DevToolsBrowser browser_{link_};
    DesktopInput input_;
    DesktopApplications applications_;
};

}  // namespace screenhost::machine
