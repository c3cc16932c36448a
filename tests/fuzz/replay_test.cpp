#include <boost/test/unit_test.hpp>

#include "common/system/fd.hpp"
#include "common/text.hpp"
#include "tests/fuzz/targets.hpp"

namespace screenhost::fuzz {
namespace {

std::string unescaped(std::string line) {
    for (std::size_t at = line.find("\\x"); at != std::string::npos; at = line.find("\\x", at + 1)) {
        line.replace(at, 4, 1, static_cast<char>(std::stoi(line.substr(at + 2, 2), nullptr, 16)));
    }
    return line;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(fuzz_seeds)

// A seed that a parser has come to refuse would leave its fuzzer at the door.
BOOST_AUTO_TEST_CASE(every_target_accepts_its_seeds) {
    const std::filesystem::path folder = SCREENHOST_SOURCE_DIR "/tests/fuzz/seeds";
    BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder), {}) == std::ssize(targets));
    for (const Target& target : targets) {
        std::vector<std::string> seeds = split(read_file(folder / target.name), '\n');
        std::erase(seeds, "");
        BOOST_TEST(!seeds.empty(), target.name);
        for (const std::string& seed : seeds) {
            BOOST_TEST(target.run(unescaped(seed)), target.name << " refuses " << seed);
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace screenhost::fuzz
