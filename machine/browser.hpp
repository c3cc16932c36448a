#pragma once

#include <optional>
#include <vector>

#include "common/budget.hpp"
#include "common/names.hpp"

namespace screenhost::machine {

struct Tab {
    std::string id;
    std::string title;
    std::string url;
};

enum class PageOp { Prepare, Read, Click, Fill, Select, Check, Press, Navigate, Back };

constexpr auto names_of(PageOp /*tag*/) {
    return make_names("prepare", "read", "click", "fill", "select", "check", "press", "navigate", "back");
}

struct PageStep {
    PageOp op = PageOp::Read;
    std::optional<int> ref;
    /// The text for Fill, the option for Select, "true" or "false" for Check, or the URL for Navigate.
    std::string value;
};

struct PageQuery {
    std::string query;
    std::size_t max_characters = 0;
    /// The ref (an element's number) to give to the next element that does not have one yet.
    int next_ref = 1;
};

struct PageText {
    std::string title;
    std::string url;
    /// The page as text, with one line per element.
    std::string rows;
    int refs = 0;
    bool truncated = false;
    int next_ref = 1;
};

/// The pages of a guest's browser. Calls throw UNSUPPORTED_CAPABILITY if no debugging port is open.
class Browser {
public:
    virtual ~Browser() = default;

    /// The most recently used tab comes first.
    virtual std::vector<Tab> tabs(const Budget& budget) = 0;
    /// Returns the page as text. If the page is still loading, waits a few seconds for it first.
    virtual PageText read(const std::string& tab, const PageQuery& query, const Budget& budget) = 0;
    /// For PageOp::Press, this only focuses the page and the element. The caller presses the keys.
    virtual void perform(const std::string& tab, const PageStep& step, const Budget& budget) = 0;
};

}  // namespace screenhost::machine
