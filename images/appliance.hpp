#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <guestfs.h>

#include "common/shape.hpp"

namespace screenhost::images {

/// libguestfs's small VM, running, with one disk as /dev/sda. Nothing on that disk is ever mounted
/// or run by the host.
class Appliance {
public:
    Appliance(const std::filesystem::path& disk, const char* format, Accelerator accelerator);

    // Each calls a libguestfs function, and throws its error if it fails.

    template <typename Function, typename... Arguments>
    auto call(Function function, Arguments... arguments) const {
        const auto result = function(handle_.get(), arguments...);
        if constexpr (std::is_pointer_v<decltype(result)>) {
            check(result != nullptr);
        } else {
            check(result != -1);
        }
        return result;
    }

    template <typename Function, typename... Arguments>
    std::string text(Function function, Arguments... arguments) const {
        return take(call(function, arguments...));
    }

    template <typename Function, typename... Arguments>
    std::vector<std::string> list(Function function, Arguments... arguments) const {
        return take_all(call(function, arguments...));
    }

private:
    void check(bool succeeded) const;
    static std::string take(char* text);
    static std::vector<std::string> take_all(char** texts);

    std::unique_ptr<guestfs_h, void (*)(guestfs_h*)> handle_;
};

}  // namespace screenhost::images
