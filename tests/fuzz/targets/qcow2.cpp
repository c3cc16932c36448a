#include "common/qcow2.hpp"

#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {

bool qcow2(std::string_view bytes) {
    const Fd file = file_of(bytes);
    const std::optional<Qcow2Header> header = read_qcow2_header(path_of_open(file));
    require(!header || header->has_backing_file == (bytes.substr(8, 8) != std::string(8, '\0')),
            "no backing file goes unseen");
    return header.has_value();
}

}  // namespace screenhost::fuzz
