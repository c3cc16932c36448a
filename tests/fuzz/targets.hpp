#pragma once

#include <array>
#include <string_view>

// Each target takes any bytes, and says whether they were accepted as valid. It throws only for a fault.
// Each has a file of its name in targets/, and one in seeds/, with an input a line and \xNN for odd bytes.
namespace screenhost::fuzz {

bool agent_replies(std::string_view bytes);
bool allow_list(std::string_view bytes);
bool browser_replies(std::string_view bytes);
bool calls(std::string_view bytes);
bool chords(std::string_view bytes);
bool helper_frames(std::string_view bytes);
bool helper_replies(std::string_view bytes);
bool lines(std::string_view bytes);
bool memory_stream(std::string_view bytes);
bool mirror(std::string_view bytes);
bool picture(std::string_view bytes);
bool ppm(std::string_view bytes);
bool qcow2(std::string_view bytes);
bool requests(std::string_view bytes);
bool rfb(std::string_view bytes);
bool urls(std::string_view bytes);

struct Target {
    std::string_view name;
    bool (*run)(std::string_view bytes);
};

inline constexpr std::array<Target, 16> targets{{
    {"agent_replies", agent_replies},
    {"allow_list", allow_list},
    {"browser_replies", browser_replies},
    {"calls", calls},
    {"chords", chords},
    {"helper_frames", helper_frames},
    {"helper_replies", helper_replies},
    {"lines", lines},
    {"memory_stream", memory_stream},
    {"mirror", mirror},
    {"picture", picture},
    {"ppm", ppm},
    {"qcow2", qcow2},
    {"requests", requests},
    {"rfb", rfb},
    {"urls", urls},
}};

}  // namespace screenhost::fuzz
