// {"op": "tabs" or a page's op, "replies": what the guest's browser answers, in turn}

#include "machine/guest/devtools_browser.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/lying_helper.hpp"

namespace screenhost::fuzz {

bool browser_replies(std::string_view bytes) {
    const Json input = object_in(bytes);
    if (!input["op"].is_string() || input["replies"].items().empty()) {
        return false;
    }
    const auto op = from_name<machine::PageOp>(input["op"].as_string());
    std::vector<std::string> payloads;
    for (const Json& reply : input["replies"].items()) {
        payloads.push_back(op ? wire::encode(std::optional(reply.dump())) : wire::encode(reply.dump()));
    }
    static LyingHelper helper;
    helper.reply_with(wire::Kind::Reply, payloads);
    machine::DevToolsBrowser browser(helper.desktop());
    // Too short for a read to pause and try again.
    const Budget budget(15s);
    return accepts({Code::ScreenUnavailable, Code::InvalidArgument, Code::ElementNotFound, Code::ElementGone,
                    Code::ElementNotVisible},
                   [&] {
                       if (!op) {
                           browser.tabs(budget);
                       } else if (op == machine::PageOp::Read) {
                           const machine::PageText page = browser.read("tab", {"", 20}, budget);
                           require(page.rows.size() <= 4 * std::size_t{20} && page.next_ref >= 0,
                                   "a page is within its limits");
                       } else {
                           browser.perform("tab", {*op, 1, "value"}, budget);
                       }
                   });
}

}  // namespace screenhost::fuzz
