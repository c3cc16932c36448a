#include "common/text.hpp"
#include "qmp/transport.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {

bool lines(std::string_view bytes) {
    constexpr std::size_t limit = 40;
    constexpr char marker = '\xff';
    const std::size_t start = bytes.find(marker);
    bool skipping = start != std::string::npos;

    std::vector<std::string> expected = split(bytes.substr(skipping ? start + 1 : 0), '\n');
    const auto too_long =
        std::find_if(expected.begin(), expected.end(), [](const auto& line) { return line.size() > limit; });
    const bool fits = too_long == expected.end();
    expected.erase(fits ? expected.end() - 1 : too_long, expected.end());
    std::erase_if(expected,
                  [](const auto& line) { return line.find_first_not_of(" \t\r") == std::string::npos; });

    std::vector<std::string> found;
    const bool accepted = accepts({Code::ScreenUnavailable}, [&] {
        qmp::Lines reader(limit);
        for (const std::string_view piece : pieces_of(bytes, 2 * limit)) {
            reader.add(piece);
            skipping = skipping && !reader.skip_past(marker);
            while (const auto line = reader.next()) {
                found.push_back(*line);
            }
        }
    });
    require(accepted == fits && found == expected, "pieces give the lines of the whole");
    return accepted;
}

}  // namespace screenhost::fuzz
