#include <set>

#include "common/text.hpp"
#include "qmp/chord.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {

bool chords(std::string_view bytes) {
    qmp::Chord chord;
    // Key names come in JSON, which is UTF-8.
    if (!accepts({Code::InvalidArgument}, [&] { chord = qmp::parse_chord(valid_utf8(bytes)); })) {
        return false;
    }
    const std::set<qmp::Keysym> keys(chord.begin(), chord.end());
    require(!keys.empty() && keys.size() <= 8 && keys.size() == chord.size() && !keys.contains(0),
            "a chord is 1 to 8 different keys");
    for (const qmp::Keysym key : chord) {
        require(!qmp::keysym_name(key).empty(), "a key has a name");
        to_utf8(std::u32string(1, qmp::character_of(key)));
    }
    return true;
}

}  // namespace screenhost::fuzz
