#pragma once

#include "machine/applications.hpp"
#include "machine/guest/desktop_link.hpp"

namespace screenhost::machine {

/// Reaches windows and applications through the guest's helper, and checks all that the helper replies.
class DesktopApplications final : public Applications {
public:
    /// `daemon` is the link to the port org.screenhost.helper.0.
    DesktopApplications(DesktopLink& desktop, Link& daemon) : desktop_(desktop), daemon_(daemon) {}

    std::vector<wire::Window> windows(const Budget& budget) override;
    void arrange(const wire::ArrangeWindow& request, const Budget& budget) override;
    std::vector<wire::App> apps(const Budget& budget) override;
    void launch(const wire::LaunchApp& request, const Budget& budget) override;
    std::optional<wire::LaunchState> follow_launch(const std::string& app, const Budget& budget) override;
    wire::Tree read_tree(const wire::ReadTree& request, const Budget& budget) override;
    std::vector<wire::Node> inspect(const std::string& handle, bool descendants,
                                    const Budget& budget) override;
    bool act(const wire::Node& element, wire::ActOnElement::Verb verb, const std::string& text,
             const Budget& budget) override;

private:
    /// Returns the link to the process that knows the application menu (see wire::ListApps).
    Link& launcher(const Budget& budget);

    DesktopLink& desktop_;
    Link& daemon_;
};

/// Brings the nodes that a guest has sent within the limits that guest/wire/ states.
void sanitize(std::vector<wire::Node>& nodes);

}  // namespace screenhost::machine
