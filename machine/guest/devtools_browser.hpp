#pragma once

#include <atomic>

#include "common/json.hpp"
#include "machine/browser.hpp"
#include "machine/guest/desktop_link.hpp"

namespace screenhost::machine {

/// The result of waiting for a page to handle its pending input.
enum class PageAnswer {
    Ready,
    /// The page is blocked by a dialog, such as alert(), which receives the input instead.
    Dialog,
    /// The page's tab is in the background.
    Hidden,
    /// The page has been replaced by another, or its tab has closed.
    Interrupted,
    None,
};

struct PageStatus {
    PageAnswer answer = PageAnswer::None;
    /// Increases whenever the tab starts or finishes a navigation (see wire::PageNews).
    std::uint32_t navigations = 0;
};

/// Speaks Chromium's DevTools protocol through the helper program in the guest. guest/page/reader.js does the
/// work inside a page, in an isolated world that the page's own scripts cannot see.
class DevToolsBrowser final : public Browser {
public:
    explicit DevToolsBrowser(DesktopLink& desktop) : desktop_(desktop) {}

    std::vector<Tab> tabs(const Budget& budget) override;
    PageText read(const std::string& tab, const PageQuery& query, const Budget& budget) override;
    void perform(const std::string& tab, const PageStep& step, const Budget& budget) override;

    // watched_tabs() and watch_page() never queue behind tabs(), read() or perform().
    std::vector<Tab> watched_tabs(const Budget& budget);
    /// Waits until the page has handled its input. `is_new` means that it may not have been drawn yet.
    PageStatus watch_page(const std::string& tab, bool is_new, const Budget& budget);

private:
    class Page;

    template <typename Request>
    Request request(const std::string& tab, const char* method, const Json& parameters, const Budget& budget);

    DesktopLink& desktop_;
    std::atomic<std::uint32_t> last_id_ = 0;
};

}  // namespace screenhost::machine
