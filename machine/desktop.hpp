#pragma once

#include "guest/wire/readiness.hpp"
#include "machine/desktop_applications.hpp"
#include "machine/desktop_input.hpp"
#include "machine/devtools_browser.hpp"
#include "machine/machine.hpp"

namespace screenhost::machine {

class DesktopClipboard final : public Clipboard {
public:
    explicit DesktopClipboard(DesktopLink& desktop) : desktop_(desktop) {}

    ClipboardText read(const Budget& budget) override;
    void write(const std::string& text, const Budget& budget) override;

private:
    DesktopLink& desktop_;
};

/// A VM's keyboard, pointer, clipboard and windows.
class Desktop {
public:
    /// Does not block. `socket` leads to the port org.screenhost.desktop.0. For `on_pointer`, see
    /// DesktopLink.
    Desktop(qmp::Monitor& monitor, const std::filesystem::path& socket, Platform platform,
            DesktopInput::Measure measure, std::function<void()> on_pointer = {})
        : link_(socket, platform, std::move(on_pointer)),
          clipboard_(link_),
          input_(monitor, link_, clipboard_, browser_, std::move(measure)) {}

    Input& input() { return input_; }
    Clipboard& clipboard() { return clipboard_; }
    Applications& applications() { return applications_; }
    Browser& browser() { return browser_; }

    /// Throws SCREEN_UNAVAILABLE unless input is acknowledged.
    wire::DesktopParts describe(const Budget& budget);
    /// Degraded while input is not acknowledged. Does not wait.
    Condition condition();

private:
    DesktopLink link_;
    DesktopClipboard clipboard_;
    DevToolsBrowser browser_{link_};
    DesktopInput input_;
    DesktopApplications applications_{link_};
};

}  // namespace screenhost::machine
