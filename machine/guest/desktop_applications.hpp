#pragma once

#include "machine/applications.hpp"
#include "machine/guest/desktop_link.hpp"

namespace screenhost::machine {

class DesktopApplications final : public Applications {
public:
    /// `daemon` leads to the port org.screenhost.helper.0.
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
    template <typename Request>
    typename Request::Reply ask(const Request& request, const Budget& budget);
    /// The process that has the menu: see wire::ListApps.
    Link& launcher(const Budget& budget);

    DesktopLink& desktop_;
    Link& daemon_;
};

/// Brings a guest's nodes within their limits.
void tame(std::vector<wire::Node>& nodes);

}  // namespace screenhost::machine
