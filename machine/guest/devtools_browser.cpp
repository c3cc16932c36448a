#include "machine/guest/devtools_browser.hpp"

#include <fmt/format.h>

#include "common/embedded.hpp"
#include "common/scope_guard.hpp"
#include "common/text.hpp"
#include "guest/wire/browser.hpp"

namespace screenhost {
std::span<const EmbeddedFile> page_scripts();
}

namespace screenhost::machine {
namespace {

constexpr std::size_t max_tabs = 50;
/// How long the browser has to answer one command. A page with an open dialog never answers.
constexpr Millis browser_patience = 12s;

std::string text_in(const Json& value, std::size_t characters) {
    return value.is_string() ? clip(value.as_string(), characters) : "";
}

int count_in(const Json& value) {
    return value.is_int() ? static_cast<int>(std::clamp<std::int64_t>(value.as_int(), 0, 99'999)) : 0;
}

Json parse_answer(const std::string& text) {
    try {
        return Json::parse(text);
    } catch (const Error&) {
        throw unavailable("What listens on the browser's debugging port is no browser.");
    }
}

std::vector<Tab> tabs_in(const std::string& targets) {
    std::vector<Tab> tabs;
    for (const Json& target : parse_answer(targets).items()) {
        if (target["type"] == "page" && tabs.size() < max_tabs) {
            tabs.push_back(
                {text_in(target["id"], 63), text_in(target["title"], 200), text_in(target["url"], 2000)});
        }
    }
    return tabs;
}

/// Returns the parameters with which Runtime.evaluate runs guest/page/await_input.js.
Json await_input_script(bool is_new) {
    return Json::object(
        {{"expression", fmt::format("({})({})", embedded_bytes(page_scripts(), "await_input.js"), is_new)},
         {"awaitPromise", true}});
}

}  // namespace

template <typename Request>
Request DevToolsBrowser::request(const std::string& tab, const char* method, const Json& parameters,
                                 const Budget& budget) {
    const std::uint32_t id = ++last_id_ % 1'000'000'000;
    return {tab, id, Json::object({{"id", id}, {"method", method}, {"params", parameters}}).dump(),
            guest_limit_ms(budget)};
}

/// Sends DevTools commands to one tab. An instance lasts for one call of read() or perform().
class DevToolsBrowser::Page {
public:
    Page(DevToolsBrowser& browser, const std::string& tab, const Budget& budget)
        : browser_(browser), tab_(tab), budget_(budget) {}

    /// Throws OUTCOME_UNKNOWN if the page does not answer.
    Json command(const char* method, const Json& parameters = Json::object()) const {
        const auto call =
            browser_.request<wire::CallBrowser>(tab_, method, parameters, budget_.at_most(browser_patience));
        if (budget_.spent()) {
            throw unavailable("The call ran out of time.");
        }
        const std::optional<std::string> answer =
            browser_.desktop_.answering_link(budget_).perform(call, budget_);
        if (!answer) {
            throw Error(Code::OutcomeUnknown,
                        "The page is not answering. It may show a dialog: take a screenshot.");
        }
        const Json reply = parse_answer(*answer);
        if (reply.has("error")) {
            throw unavailable("The browser has refused: " + text_in(reply["error"]["message"], 200));
        }
        return reply["result"];
    }

    /// Like command(), for one without side effects. A missing answer throws SCREEN_UNAVAILABLE instead.
    Json harmless_command(const char* method, const Json& parameters) const {
        try {
            return command(method, parameters);
        } catch (const Error& error) {
            throw error.may_have_applied() ? unavailable(error.what()) : error;
        }
    }

    /// Passes a request to guest/page/reader.js, and returns the script's answer.
    Json script(const Json& request) const {
        const Json world = harmless_command("Page.createIsolatedWorld",
                                            Json::object({{"frameId", tab_}, {"worldName", "screenhost"}}));
        const Json done =
            command("Runtime.callFunctionOn",
                    Json::object({{"functionDeclaration", embedded_bytes(page_scripts(), "reader.js")},
                                  {"executionContextId", world["executionContextId"]},
                                  {"arguments", Json::array({Json::object({{"value", request}})})},
                                  {"awaitPromise", true},
                                  {"returnByValue", true}}));
        Json answer = done["result"]["value"];
        if (done.has("exceptionDetails") || !answer.is_object()) {
            throw unavailable("The page could not be read: " + text_in(done["result"]["description"], 200));
        }
        if (answer.has("refusal")) {
            const std::string code = text_in(answer["refusal"], 40);
            const std::string message = text_in(answer["message"], 900);
            for (const Code known : {Code::ElementNotFound, Code::ElementGone, Code::ElementNotVisible}) {
                if (code == name_of(known)) {
                    throw Error(known, message);
                }
            }
            throw invalid(code == "value" ? "value" : "ref", Problem::Malformed, message);
        }
        return answer;
    }

    void click(const Json& at) const {
        const auto event = [&](const char* type, const char* button) {
            return Json::object(
                {{"type", type}, {"x", at["x"]}, {"y", at["y"]}, {"button", button}, {"clickCount", 1}});
        };
        command("Input.dispatchMouseEvent", event("mouseMoved", "none"));
        // Release the mouse button even if the call fails or runs out of time.
        ScopeGuard release([&] {
            Page(browser_, tab_, Budget(1s))
                .command("Input.dispatchMouseEvent", event("mouseReleased", "left"));
        });
        command("Input.dispatchMouseEvent", event("mousePressed", "left"));
        if (!budget_.spent()) {
            release.dismiss();
        }
        try {
            command("Input.dispatchMouseEvent", event("mouseReleased", "left"));
        } catch (const Error& error) {
            throw error.midway();
        }
    }

    void go_back() const {
        const Json history = command("Page.getNavigationHistory");
        const int current = count_in(history["currentIndex"]);
        if (current == 0) {
            throw invalid("op", Problem::Conflict, "This tab has no earlier page to go back to.");
        }
        command("Page.navigateToHistoryEntry",
                Json::object({{"entryId", history["entries"].at(current - 1)["id"]}}));
    }

private:
    DevToolsBrowser& browser_;
    const std::string& tab_;
    const Budget& budget_;
};

std::vector<Tab> DevToolsBrowser::tabs(const Budget& budget) {
    const wire::ListTargets request{guest_limit_ms(budget.at_most(browser_patience))};
    return tabs_in(desktop_.query(request, budget));
}

std::vector<Tab> DevToolsBrowser::watched_tabs(const Budget& budget) {
    return tabs_in(
        desktop_.answering_link(budget).call(wire::ListWatchedTargets{guest_limit_ms(budget)}, budget));
}

PageStatus DevToolsBrowser::watch_page(const std::string& tab, bool is_new, const Budget& budget) {
    const wire::PageNews news = desktop_.answering_link(budget).call(
        request<wire::WatchPage>(tab, "Runtime.evaluate", await_input_script(is_new), budget), budget);
    if (news.answer) {
        const Json reply = parse_answer(*news.answer);
        if (reply.has("error")) {
            return {PageAnswer::Interrupted, news.navigations};
        }
        const bool hidden = reply["result"]["result"]["value"] == false;
        return {hidden ? PageAnswer::Hidden : PageAnswer::Ready, news.navigations};
    }
    if (news.dialog) {
        return {PageAnswer::Dialog, news.navigations};
    }
    // If there is no answer although time is left, the tab has closed.
    return {budget.left() > 1s ? PageAnswer::Interrupted : PageAnswer::None, news.navigations};
}

PageText DevToolsBrowser::read(const std::string& tab, const PageQuery& query, const Budget& budget) {
    const Json request = Json::object(
        {{"op", "read"}, {"query", query.query}, {"limit", query.max_characters}, {"next", query.next_ref}});
    // A navigation ends the script early, so a failed read is tried again.
    for (int tries_left = 2;; --tries_left) {
        try {
            const Json page = Page(*this, tab, budget).script(request);
            return {text_in(page["title"], 200),
                    text_in(page["url"], 2000),
                    text_in(page["rows"], query.max_characters),
                    count_in(page["refs"]),
                    page["truncated"] == true,
                    count_in(page["next"])};
        } catch (const Error& error) {
            if (tries_left == 0 || error.may_have_applied() || !budget.pause(100ms) ||
                budget.left() < browser_patience * 3 / 2) {
                throw unavailable(error.what());
            }
        }
    }
}

void DevToolsBrowser::perform(const std::string& tab, const PageStep& step, const Budget& budget) {
    const Page page(*this, tab, budget);
    // Bring the tab to the front, since a background tab is not drawn and does not accept clicks.
    page.command("Page.bringToFront");
    if (step.op == PageOp::Back) {
        return page.go_back();
    }
    if (step.op == PageOp::Navigate) {
        const Json failure = page.command("Page.navigate", Json::object({{"url", step.value}}))["errorText"];
        if (failure.is_string()) {
            throw invalid("url", Problem::Malformed,
                          fmt::format("The browser could not open that URL ({}).", text_in(failure, 100)))
                .midway();
        }
        return;
    }
    // Wait until the page has been drawn. Until then, Chromium drops its input.
    page.harmless_command("Runtime.evaluate", await_input_script(true));
    // The script may ask us to click or type through DevTools, whose input looks like a person's to a page.
    const Json rest =
        page.script(Json::object({{"op", name_of(step.op)}, {"ref", step.ref}, {"value", step.value}}));
    if (rest.has("click")) {
        page.click(rest["click"]);
    } else if (rest.has("type")) {
        page.command("Input.insertText", Json::object({{"text", step.value}}));
    }
}

}  // namespace screenhost::machine
