#pragma once

#include <algorithm>
#include <random>

#include <sys/mman.h>

#include "common/error.hpp"
#include "common/json.hpp"
#include "common/system/fd.hpp"
#include "tests/fuzz/targets.hpp"

// What the targets share.
namespace screenhost::fuzz {

inline void require(bool holds, const std::string& property) {
    if (!holds) {
        throw std::logic_error("It does not hold that " + property);
    }
}

/// False if `work` throws an Error with one of the codes. Anything else that it throws is a fault.
template <typename Work>
bool accepts(std::initializer_list<Code> refusals, Work work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        if (std::find(refusals.begin(), refusals.end(), error.code()) == refusals.end()) {
            throw;
        }
        return false;
    }
}

/// Takes choices from the front of an input. Past its end, they are the lowest.
struct Choices {
    int next(int min, int max) {
        std::int64_t number = 0;
        for (std::int64_t range = max - min; range > 0 && !rest.empty(); range >>= 8) {
            number = number << 8 | static_cast<unsigned char>(rest.front());
            rest.remove_prefix(1);
        }
        return static_cast<int>(min + number % (max - min + 1));
    }

    std::string_view rest;
};

/// Of 1 to `longest` bytes each, and always the same for the same bytes.
inline std::vector<std::string_view> pieces_of(std::string_view bytes, std::size_t longest) {
    std::minstd_rand random(bytes.size());
    std::vector<std::string_view> pieces;
    for (; !bytes.empty(); bytes.remove_prefix(pieces.back().size())) {
        pieces.push_back(bytes.substr(0, 1 + random() % longest));
    }
    return pieces;
}

inline std::vector<std::uint8_t> repeated(std::string_view pattern, std::size_t size) {
    std::vector<std::uint8_t> bytes(size);
    for (std::size_t at = 0; at < size && !pattern.empty(); at += pattern.size()) {
        pattern.copy(reinterpret_cast<char*>(&bytes[at]), size - at);
    }
    return bytes;
}

inline Fd file_of(std::string_view bytes) {
    Fd file(::memfd_create("fuzz", MFD_CLOEXEC));
    write_all(file, bytes);
    return file;
}

/// Null unless the bytes are a JSON object.
inline Json object_in(std::string_view bytes) {
    Json json;
    accepts({Code::InvalidArgument}, [&] { json = Json::parse(bytes); });
    return json.is_object() ? json : Json();
}

}  // namespace screenhost::fuzz
