#include "tests/vm/read_screen.hpp"

using namespace screenhost;
using namespace screenhost::test;

namespace {

struct OnPage : InBrowser {
    Response attempt_step(const std::string& step) { return screen.post("/page", step); }
    Json step(const std::string& op, const std::string& name, const Json& value = {}) {
        const std::string row =
            attempt_step(Json::object({{"op", "read"}, {"query", '"' + name + '"'}}).dump())
                .ok()["text"]
                .as_string();
        const Json request = Json::object({{"op", op}, {"ref", row.substr(1, row.find(']') - 1)}});
        return attempt_step((value.is_null()
                                 ? request
                                 : request.deep_copy().set(op == "press" ? "keys" : "value", value))
                                .dump())
            .ok();
    }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(in_the_browser)

BOOST_FIXTURE_TEST_CASE(a_form_is_filled_in_by_element_ids, InBrowser) {
    BOOST_TEST(element("Name")["web"] == true);
    BOOST_TEST(has_text(tree()["text"], R"(heading "Place an order")"));
    BOOST_TEST(on("set_value", "Name", R"("value": "Zoë 東")")["value"] == "Zoë 東");
    BOOST_TEST(on("set_value", "Password", R"("value": "hunter2")")["value"].is_null());
    BOOST_TEST(attempt("set_value", "Name", R"("value": "a\nb")").status == 400);
    BOOST_TEST(on("select", "Size", R"("option": "Large")")["value"] == "Large");
    BOOST_TEST(on("check", "Gift")["checked"] == true);
    BOOST_TEST(tree().dump().find("hunter2") == std::string::npos);
    on("click", "Framed");
    on("scroll_to", "Far below");
    on("click", "Far below");
    on("invoke", "Send");
    BOOST_TEST(sent() == "name=Zoë 東\npassword=hunter2\nsize=l\ngift=on\nseen=far true,framed\n");
    await(R"({"text": "thank you"})");
}

BOOST_FIXTURE_TEST_CASE(a_form_is_filled_in_through_the_page_route, OnPage) {
    BOOST_TEST(attempt_step(R"({"op": "prepare"})").ok()["tab"]["url"] == "http://localhost:8000/");
    const Json page = attempt_step(R"({"op": "read"})").ok();
    BOOST_TEST(page["text"] ==
               "[r1] heading \"Place an order\"\n[r2] textbox \"Name\" = \"nobody\"\n[r3] textbox "
               "\"Password\" (password)\n"
               "[r4] combobox \"Size\" = \"Small\" (options: \"Small\", \"Large\")\n[r5] checkbox "
               "\"Gift\"\n[r6] button \"Send\"\n"
               "[r7] button \"Pad\"\n[r8] button \"Framed\"\n[r9] button \"Far below\"\n");
    BOOST_TEST(has_text(step("fill", "Name", "Zoë \"東\"")["text"], R"([r2] textbox "Name" = "Zoë \"東\"")"));
    BOOST_TEST(step("fill", "Password", "hunter2").dump().find("hunter2") == std::string::npos);
    step("select", "Size", "l");
    step("check", "Gift");
    BOOST_TEST(has_text(step("check", "Gift", "true")["text"], "(checked)"));
    step("click", "Framed");
    step("click", "Far below");
    BOOST_TEST(
        attempt_step(R"({"op": "select", "ref": "r4", "value": "Huge"})").error()["details"]["field"] ==
        "value");
    BOOST_TEST(attempt_step(R"({"op": "fill", "ref": "r6", "value": "x"})").error()["details"]["field"] ==
               "ref");
    step("press", "Name", "Enter");
    BOOST_TEST(sent() == "name=Zoë \"東\"\npassword=hunter2\nsize=l\ngift=on\nseen=far true,framed\n");

    BOOST_TEST(attempt_step(R"({"op": "click", "ref": "r6"})").outcome() == "409 ELEMENT_NOT_FOUND");
    const Json back = attempt_step(R"({"op": "back"})").ok();
    BOOST_TEST((back["navigated"] == true && back["tab"]["title"] == "Order"));
    BOOST_TEST(
        attempt_step(R"({"op": "navigate", "url": "http://localhost:8000/other"})").ok()["tab"]["url"] ==
        "http://localhost:8000/other");
    BOOST_TEST(
        has_text(attempt_step(R"({"op": "navigate", "url": "http://localhost:8001/"})").error()["message"],
                 "CONNECTION_REFUSED"));
}

BOOST_FIXTURE_TEST_CASE(the_page_route_says_that_the_browser_was_killed_and_relaunches_it, OnPage, *slow) {
    attempt_step(R"({"op": "read"})").ok();
    sh("pkill -x chromium; while pgrep -x chromium >/dev/null; do sleep 0.2; done");
    BOOST_TEST(attempt_step(R"({"op": "read"})").outcome() == "409 UNSUPPORTED_CAPABILITY");
    BOOST_TEST(attempt_step(R"({"op": "prepare"})").ok()["ready"] == false);
    attempt_step(R"({"op": "prepare", "relaunch": true})");
    eventually("the browser", [&] { return attempt_step(R"({"op": "prepare"})").json()["ready"] == true; });
}

BOOST_AUTO_TEST_SUITE_END()
