#include "tests/vm/probe.hpp"

namespace screenhost::test {

void ProbedScreen::open_probe_with(const std::string& argument) {
    probe_ = launch("exec python3 " + install("probe.py") + " " + argument);
    read_bytes_ = 0;
    next_report();
    await_window("Probe");
}

Json ProbedScreen::received() {
    press("F12");
    return next_report();
}

Json ProbedScreen::next_report() {
    std::string line;
    eventually("the probe's report", [&] {
        const Json exec =
            screen
                .get("/exec/" + probe_ +
                     "?wait_s=25&until=output&max_bytes=1048576&stdout_from=" + std::to_string(read_bytes_))
                .ok();
        if (exec["status"] != "running") {
            throw std::runtime_error("The probe ended: " + exec["stderr"].as_string());
        }
        line += exec["stdout"].as_string();
        read_bytes_ += exec["stdout"].as_string().size();
        return line.ends_with('\n');
    });
    return Json::parse(line);
}

void ProbedScreen::type(const std::string& text, const std::string& via) {
    // In parts that fit in a call's time on a slow machine too.
    const std::size_t part = via == "keys" ? 250 : 100'000;
    const std::u32string characters = to_utf32(text);
    for (std::size_t start = 0; start < characters.size(); start += part) {
        const std::u32string piece = characters.substr(start, part);
        const Json reply =
            act(Json::array({Json::object({{"type", "type"}, {"text", to_utf8(piece)}, {"via", via}})}));
        BOOST_TEST(reply["results"].at(0)["typed_chars"] == Json(piece.size()));
    }
}

void ProbedScreen::press(const std::string& keys) {
    act(Json::array({Json::object({{"type", "key"}, {"keys", keys}})}));
}

// The order of the devices differs between boots.
std::string ProbedScreen::held_down() {
    return sh(
        "set -o pipefail; xinput list --name-only | grep -E '^(QEMU|AT Translated)' | "
        "xargs -d '\\n' -n 1 xinput query-state | sed -n 's/^\\s*\\(.*\\)=down/\\1/p' | sort");
}

void ProbedScreen::make_busy() {
    launch("for i in 1 2 3 4 5 6; do while :; do :; done & done; wait");
}

std::string repeated(const std::string& text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

std::string characters_from(char32_t first, int count) {
    std::u32string text;
    for (int i = 0; i < count; ++i) {
        text.push_back(first + i);
    }
    return to_utf8(text);
}

}  // namespace screenhost::test
