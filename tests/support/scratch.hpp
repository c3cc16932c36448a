#pragma once

#include <cstdlib>
#include <filesystem>

#include "common/error.hpp"

namespace screenhost::test {

/// A private folder that goes with the object.
class Scratch {
public:
    Scratch() : Scratch(std::filesystem::temp_directory_path()) {}
    explicit Scratch(const std::filesystem::path& parent) {
        std::string name = parent / "screenhost-test-XXXXXX";
        if (::mkdtemp(name.data()) == nullptr) {
            throw errno_error("Cannot make a scratch folder");
        }
        path_ = name;
    }
    Scratch(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace screenhost::test
