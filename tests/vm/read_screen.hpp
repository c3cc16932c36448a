#pragma once

#include <fmt/format.h>

#include "tests/vm/fresh_screen.hpp"

namespace screenhost::test {

/// A fixture for tests that read the desktop as text.
struct ReadScreen : FreshScreen {
    using FreshScreen::FreshScreen;

    Json tree(const std::string& query = "") {
        return screen.get("/accessibility?budget_ms=25000&" + query).ok();
    }

    /// The element of that name which has an id, once there is one.
    Json element(const std::string& name) {
        Json found;
        std::string last;
        try {
            eventually(
                "an element named " + name,
                [&] {
                    const Response reply =
                        screen.get("/accessibility?budget_ms=25000&query=" + cli::percent_encode(name));
                    last = reply.body;
                    for (const Json& each : reply.json()["elements"].items()) {
                        found =
                            each["name"] == name && !each["id"].is_null() && found.is_null() ? each : found;
                    }
                    return !found.is_null();
                },
                60s);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(error.what() + (" in " + clip(last, 2000)));
        }
        return found;
    }

    /// Runs one action on the element of that name. `fields` are JSON members.
    Response attempt(const std::string& type, const std::string& name, const std::string& fields = "") {
        return screen.post("/actions",
                           fmt::format(R"({{"actions": [{{"type": "{}", "element": {}{}{}}}]}})", type,
                                       element(name)["id"].dump(), fields.empty() ? "" : ", ", fields));
    }
    Json on(const std::string& type, const std::string& name, const std::string& fields = "") {
        return attempt(type, name, fields).ok()["results"].at(0);
    }

    /// Waits for a condition of `expect`.
    void await(const std::string& condition) {
        eventually(condition, [&] {
            return screen
                       .post(
                           "/actions",
                           R"({"actions": [{"type": "wait", "ms": 0}], "expect": {"timeout_ms": 20000, "conditions": [)" +
                               condition + "]}}")
                       .ok()["expectation"]["result"] == "satisfied";
        });
    }
};

inline boost::test_tools::predicate_result has_text(const Json& text, const std::string& part) {
    boost::test_tools::predicate_result result(text.as_string().find(part) != std::string::npos);
    result.message() << "looked for " << part << " in:\n" << text.as_string();
    return result;
}

/// With tests/guest/form.html open in Chromium. It comes from tests/support/shared_saves.py.
struct InBrowser : ReadScreen {
    InBrowser() : ReadScreen(browser_template) {}

    /// What the form has sent.
    std::string sent() {
        await(R"({"window_title": "Thanks"})");
        return download("/tmp/sent");
    }

private:
    static Json browser_template() {
        for (const Json& saved : shared_server().client().get("/templates").ok()["data"].items()) {
            if (saved["name"] == "browser") {
                return Json::object({{"template_id", saved["id"]}});
            }
        }
        throw std::runtime_error("The shared saves have no template named browser");
    }
};

}  // namespace screenhost::test
