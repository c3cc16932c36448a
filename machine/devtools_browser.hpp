#pragma once

#include <atomic>

#include "common/json.hpp"
#include "machine/browser.hpp"
#include "machine/desktop_link.hpp"

namespace screenhost::machine {

/// Speaks Chromium's DevTools protocol, through the helper. What needs the page's document is done by
/// guest/page/reader.js, in a world that the page's own scripts cannot see.
class DevToolsBrowser final : public Browser {
public:
    explicit DevToolsBrowser(DesktopLink& desktop) : desktop_(desktop) {}

    std::vector<Tab> tabs(const Budget& budget) override;
    PageText read(const std::string& tab, const PageQuery& query, const Budget& budget) override;
    void perform(const std::string& tab, const PageStep& step, const Budget& budget) override;

    /// Waits until the page that was last in front has handled the input that the browser has passed to it.
    /// Gives up quietly, as on a page with a dialog or a browser with no debugging port.
    void await_front_page(const Budget& budget);

private:
    class Page;

    DesktopLink& desktop_;
    std::atomic<std::uint32_t> last_id_ = 0;
};

}  // namespace screenhost::machine
