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
    /// Depending on `op`, this is the text, the option, "true" or "false", or the URL.
    std::string value;
};

struct PageQuery {
    std::string query;
    std::size_t max_characters = 0;
    /// The next element that has no ref yet gets this number.
    int next_ref = 1;
};

struct PageText {
    std::string title;
    std::string url;
    /// Each element has one row.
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
    /// Gives a page that is loading a few seconds to finish.
    virtual PageText read(const std::string& tab, const PageQuery& query, const Budget& budget) = 0;
    /// For PageOp::Press, this only focuses the page and the element. The caller presses the keys.
    virtual void perform(const std::string& tab, const PageStep& step, const Budget& budget) = 0;
};

}  // namespace screenhost::machine
