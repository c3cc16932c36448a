#include "guest/desktop/scan_codes.hpp"

#include <algorithm>
#include <array>

namespace screenhost::wire::desktop {
namespace {

/// Returns whether a Linux key code and its scan code are the same number, which holds up to F12 (88). The
/// exception is scan code 84, Alt+Print, which has no Linux key code of its own.
bool is_its_own_code(std::uint16_t number) {
    return number <= 88 && number != 84;
}

// clang-format off
constexpr auto other_codes = std::to_array<std::pair<Key, ScanCode>>({
    {89, 0x73}, {91, 0x77}, {92, 0x79}, {93, 0x70}, {94, 0x7b}, {96, 0xe01c}, {97, 0xe01d}, {98, 0xe035},
    {99, 0xe037}, {99, 0x54}, {100, 0xe038}, {102, 0xe047}, {103, 0xe048}, {104, 0xe049}, {105, 0xe04b},
    {106, 0xe04d}, {107, 0xe04f}, {108, 0xe050}, {109, 0xe051}, {110, 0xe052}, {111, 0xe053}, {113, 0xe020},
    {114, 0xe02e}, {115, 0xe030}, {117, 0x59}, {119, 0xe11d}, {119, 0xe046}, {121, 0x7e}, {124, 0x7d},
    {125, 0xe05b}, {126, 0xe05c}, {127, 0xe05d}, {158, 0xe06a}, {159, 0xe069}, {163, 0xe019}, {164, 0xe022},
    {165, 0xe010}, {166, 0xe024}, {173, 0xe067},
});
// clang-format on

}  // namespace

ScanCode scan_code_of(Key key) {
    const auto found =
        std::find_if(other_codes.begin(), other_codes.end(), [&](auto pair) { return pair.first == key; });
    return is_its_own_code(key) ? key : found != other_codes.end() ? found->second : 0;
}

Key key_with_scan_code(ScanCode code) {
    const auto found =
        std::find_if(other_codes.begin(), other_codes.end(), [&](auto pair) { return pair.second == code; });
    return is_its_own_code(code) ? code : found != other_codes.end() ? found->first : 0;
}

}  // namespace screenhost::wire::desktop
