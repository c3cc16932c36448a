#include <sstream>

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include "common/log.hpp"
#include "common/scope_guard.hpp"
#include "common/text.hpp"
#include "tests/rules/rig.hpp"

using namespace screenhost;
using namespace screenhost::test;
using enum store::Permission;

namespace {

std::string log_during(LogFormat format, const std::function<void()>& work) {
    std::ostringstream lines;
    const std::shared_ptr<spdlog::logger> usual = spdlog::default_logger();
    const auto logger =
        std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(lines));
    logger->set_formatter(log_formatter(format));
    logger->set_level(spdlog::level::debug);
    spdlog::set_default_logger(logger);
    const ScopeGuard restore([&] { spdlog::set_default_logger(usual); });
    work();
    return lines.str();
}

bool has_line(const std::string& text, const std::string& line) {
    return text.find("\n" + line + "\n") != std::string::npos;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(operators, PeopleRig)

BOOST_AUTO_TEST_CASE(health_needs_only_the_process_and_readiness_names_what_is_missing) {
    Client anyone = api.with_key("");
    BOOST_TEST(anyone.get("/ready").status == 200);
    host.unreachable = true;
    pass_time(1s);
    BOOST_TEST(anyone.get("/ready").error()["message"].as_string().starts_with("libvirt"));
    BOOST_TEST(anyone.get("/health").status == 200);
    host.unreachable = false;
    settings.default_image = "absent";
    restart();
    BOOST_TEST(anyone.get("/ready").error()["message"].as_string().starts_with("The default image"));
    const Fd probe = anyone.open_raw("HEAD", "/health");
    const std::string head = read_to_end(probe);
    BOOST_TEST((head.starts_with("HTTP/1.1 200") && head.ends_with("\r\n\r\n")), head);
    for (const auto& [path, status] : {std::pair("/healthz", 200), {"/readyz/", 503}, {"/metrics", 401}}) {
        BOOST_TEST(
            cli::HttpClient().send({"GET", "http://127.0.0.1:" + std::to_string(port) + path}).status ==
            status);
    }
}

BOOST_AUTO_TEST_CASE(metrics_count_calls_and_screens_and_nothing_of_a_persons_input) {
    shot();
    screen.post("/exec", R"({"command": "sleep", "wait_s": 0})").ok();
    const Viewer viewer(view_link(screen));
    take();
    screen.get("/screenshot");
    dana.post("/click").ok();
    dana.get("/screenshot").ok();
    const std::string text = api.get("/metrics").body;
    for (const char* line :
         {R"(screenhost_calls_total{operation="getScreenshot",result="ok"} 1)",
          R"(screenhost_calls_total{operation="getScreenshot",result="CONTROL_HELD"} 1)",
          R"(screenhost_call_duration_seconds_count{operation="getScreenshot"} 2)",
          R"(screenhost_screens{state="running"} 1)", R"(screenhost_screens{state="failed"} 0)",
          "screenhost_held_screens 1", "screenhost_views 1", "screenhost_running_commands 1",
          "screenhost_state_disk_free_bytes 2147483648"}) {
        BOOST_TEST(has_line(text, line), line << " is not in " << text);
    }
    BOOST_TEST(text.find("click") == std::string::npos);
    BOOST_TEST(api.with_key(make_key({Read}, {.screen_ids = std::set{id}})).get("/metrics").status == 403);
}

BOOST_AUTO_TEST_CASE(each_call_is_one_line_of_the_log_with_its_request_id_and_none_of_its_text) {
    std::string request_id;
    const std::string lines = log_during(LogFormat::Json, [&] {
        request_id = screen.post("/type", R"({"text": "hunter2"})").header("Request-Id");
        take();
        dana.post("/type", R"({"text": "hunter2"})").ok();
    });
    BOOST_TEST_REQUIRE(std::count(lines.begin(), lines.end(), '\n') == 1);
    const Json line = Json::parse(lines);
    BOOST_TEST(line["request_id"] == request_id);
    BOOST_TEST(line["operation"] == "typeText");
    BOOST_TEST(line["screen_id"] == id);
    BOOST_TEST(line["status"] == 200);
    BOOST_TEST(parse_time(line["time"].as_string()).has_value());
    BOOST_TEST(lines.find("hunter2") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_guests_words_cannot_forge_a_line_of_the_log) {
    const auto say = [] {
        const LogFields fields(Json::object({{"screen_id", "a\nb"}, {"absent", nullptr}}));
        spdlog::warn("one\r\ntwo \"\xff");
    };
    BOOST_TEST(
        log_during(LogFormat::Text, say).ends_with("Z warning one  two \"\uFFFD screen_id=\"a\\nb\"\n"));
    BOOST_TEST(Json::parse(log_during(LogFormat::Json, say))["message"] == "one\r\ntwo \"\uFFFD");
}

BOOST_AUTO_TEST_CASE(after_a_reboot_of_the_host_screens_return_to_the_state_that_they_were_in) {
    Client stopped = api.on(create());
    stopped.finish(stopped.post("/stop"));
    const std::string exec =
        screen.post("/exec", R"({"command": "sleep", "wait_s": 0})").ok()["id"].as_string();
    for (const int incarnation : {2, 3}) {
        listener.reset();
        service.reset();
        host.reboot();
        restart();
        await_state("running");
        BOOST_TEST(screen.get("").ok()["incarnation"] == incarnation);
        BOOST_TEST(stopped.get("").ok()["state"] == "stopped");
    }
    BOOST_TEST(screen.get("/exec/" + exec).ok()["status"] == "lost");

    // A guest that turns itself off while only the server is down stays off.
    listener.reset();
    service.reset();
    host.power_off(id);
    restart();
    BOOST_TEST(screen.get("").ok()["state"] == "stopped");
}

BOOST_AUTO_TEST_CASE(an_allow_list_is_checked_stored_and_never_more_than_the_servers_ceiling) {
    const char* wanted = R"({"egress": {"allow": [" PyPI.Example. ", "203.0.113.7", "pypi.example"]}})";
    BOOST_TEST(api.post("/screens", wanted).error()["details"]["field"] == "egress");
    settings.egress = Egress::Internet;
    restart();
    Client listed = api.on(create(wanted));
    restart();
    BOOST_TEST(listed.get("").ok()["egress"] ==
               Json::parse(R"({"allow": ["203.0.113.7/32", "pypi.example"]})"));
    for (const auto& [egress, field] :
         {std::pair(R"({"allow": ["a.example", "10.0.0.0/8"]})", "egress.allow[1]"),
          {R"({"allow": []})", "egress.allow"},
          {R"({"allow": [null]})", "egress.allow[0]"},
          {R"({"allow": ["a.example"], "deny": []})", "egress.deny"},
          {R"(["a.example"])", "egress"},
          {R"("allow_list")", "egress"}}) {
        BOOST_TEST(
            api.post("/screens", std::string(R"({"egress": )") + egress + "}").error()["details"]["field"] ==
            field);
    }
    settings.egress = Egress::None;
    restart();
    BOOST_TEST(listed.get("").ok()["egress"] == "none");
}

BOOST_AUTO_TEST_CASE(a_screen_cannot_be_larger_than_the_server_allows) {
    BOOST_TEST(api.post("/screens", R"({"resources": {"vcpu": 17}})").error()["details"]["field"] ==
               "resources.vcpu");
    BOOST_TEST(api.post("/screens", R"({"resources": {"disk_gb": 513}})").error()["details"]["field"] ==
               "resources.disk_gb");
    BOOST_TEST(api.post("/screens", R"({"resources": {"vcpu": 16, "disk_gb": 512}})").status == 202);
}

BOOST_AUTO_TEST_SUITE_END()
