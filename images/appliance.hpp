#pragma once

#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <guestfs.h>

#include "common/error.hpp"
#include "common/shape.hpp"
#include "common/text.hpp"

namespace screenhost::images {

/// Runs libguestfs's small VM with one disk as /dev/sda. The host mounts and runs nothing on that disk.
class Appliance {
public:
    Appliance(const std::filesystem::path& disk, const char* format, Accelerator accelerator) {
        if (!handle_) {
            throw errno_error("Cannot start libguestfs");
        }
        guestfs_set_error_handler(handle_.get(), nullptr, nullptr);
        // Run the VM without libvirt, under which it would outlive an interrupted build.
        call(guestfs_set_backend, "direct");
        if (accelerator == Accelerator::Emulation) {
            call(guestfs_set_backend_setting, "force_tcg", "1");
        }
        call(guestfs_set_cachedir, "/var/tmp");
        call(guestfs_add_drive_opts, disk.c_str(), GUESTFS_ADD_DRIVE_OPTS_FORMAT, format,
             GUESTFS_ADD_DRIVE_OPTS_CACHEMODE, "unsafe", -1);
        call(guestfs_launch);
    }

    // call(), text(), list() and table() each call a libguestfs function, and throw its error if it fails.

    template <typename Function, typename... Arguments>
    auto call(Function function, Arguments... arguments) const -> decltype(function(nullptr, arguments...)) {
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
        const std::unique_ptr<char*, void (*)(void*)> texts(call(function, arguments...), std::free);
        std::vector<std::string> all;
        for (char** text = texts.get(); *text != nullptr; ++text) {
            all.push_back(take(*text));
        }
        return all;
    }

    template <typename Function, typename... Arguments>
    std::map<std::string, std::string> table(Function function, Arguments... arguments) const {
        const std::vector<std::string> pairs = list(function, arguments...);
        std::map<std::string, std::string> all;
        for (std::size_t i = 0; i + 1 < pairs.size(); i += 2) {
            all[pairs[i]] = pairs[i + 1];
        }
        return all;
    }

private:
    void check(bool succeeded) const {
        if (!succeeded) {
            throw Error(Code::Internal, "libguestfs: " + clip(guestfs_last_error(handle_.get()), 2000));
        }
    }

    static std::string take(char* text) {
        const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
        return text;
    }

    std::unique_ptr<guestfs_h, void (*)(guestfs_h*)> handle_{guestfs_create(), guestfs_close};
};

}  // namespace screenhost::images
