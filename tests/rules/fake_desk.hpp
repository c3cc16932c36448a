#pragma once

#include <functional>
#include <mutex>

#include "machine/applications.hpp"
#include "machine/browser.hpp"

namespace screenhost::test {

/// Fakes one browser tab, and one window with a field ("Name"), a check box ("Agree") and a button ("Save").
class FakeDesk : public machine::Applications, public machine::Browser {
public:
    explicit FakeDesk(std::function<void(const std::string&)> log);

    /// Changes the window's nodes.
    void edit(const std::function<void(std::vector<wire::Node>&)>& change);
    /// Puts a window in front, with the keyboard.
    void open(const std::string& app, std::uint32_t pid);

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

    std::vector<machine::Tab> tabs(const Budget& budget) override;
    machine::PageText read(const std::string& tab, const machine::PageQuery& query,
                           const Budget& budget) override;
    void perform(const std::string& tab, const machine::PageStep& step, const Budget& budget) override;

    std::function<void(const std::string& app)> on_launch = [this](const std::string& app) { open(app, 8); };
    std::function<wire::LaunchState()> on_follow_launch = [] { return wire::LaunchState(); };
    /// A request that allows less time than this gets no tree, and returns at once.
    Millis time_to_read{0};
    /// This hook runs while the tree or the page is being read.
    std::function<void(const Budget&)> while_reading = [](const Budget& /*budget*/) {};

private:
    const std::function<void(const std::string&)> log_;
    std::mutex mutex_;
    std::vector<wire::Window> windows_{
        {1, "Form", "fake", 7, {0, 0, 1920, 1080}, wire::WindowState::Normal, true}};
    std::vector<wire::Node> nodes_;
};

}  // namespace screenhost::test
