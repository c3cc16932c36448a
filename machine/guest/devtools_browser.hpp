#pragma once

#include <atomic>

#include "common/json.hpp"
#include "machine/browser.hpp"
#include "machine/guest/desktop_link.hpp"

namespace screenhost::machine {

/// What a page says when it is asked to catch up with its input.
enum class PageAnswer {
    Ready,
    /// The page stands still behind a dialog, which takes the input.
    Dialog,
    /// The page's tab is in the background.
    Hidden,
    /// The page has been replaced by another, or its tab has closed.
    Interrupted,
    None,
};

struct PageStatus {
    PageAnswer answer = PageAnswer::None;
    /// This is the count in wire::PageNews.
    std::uint32_t navigations = 0;
};

/// Speaks Chromium's DevTools protocol through the helper. Work on a page's document is done by
/// guest/page/reader.js, in an isolated world that the page's own scripts cannot see.
class DevToolsBrowser final : public Browser {
public:
    explicit DevToolsBrowser(DesktopLink& desktop) : desktop_(desktop) {}

    std::vector<Tab> tabs(const Budget& budget) override;
    PageText read(const std::string& tab, const PageQuery& query, const Budget& budget) override;
    void perform(const std::string& tab, const PageStep& step, const Budget& budget) override;

    // watched_tabs() and watch_page() never queue behind tabs(), read() or perform().
    std::vector<Tab> watched_tabs(const Budget& budget);
    /// Runs guest/page/await_input.js, which answers once the page has caught up with its input.
    PageStatus watch_page(const std::string& tab, bool is_new, const Budget& budget);

private:
    class Page;

    template <typename Request>
    Request request(const std::string& tab, const char* method, const Json& parameters, const Budget& budget);

    DesktopLink& desktop_;
    std::atomic<std::uint32_t> last_id_ = 0;
};

}  // namespace screenhost::machine
