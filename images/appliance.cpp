#include "images/appliance.hpp"

#include <cstdlib>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::images {

Appliance::Appliance(const std::filesystem::path& disk, const char* format, Accelerator accelerator)
    : handle_(guestfs_create(), guestfs_close) {
    if (!handle_) {
        throw errno_error("Cannot start libguestfs");
    }
    guestfs_set_error_handler(handle_.get(), nullptr, nullptr);
    // Through libvirt, the VM would outlive an interrupted build.
    call(guestfs_set_backend, "direct");
    if (accelerator == Accelerator::Emulation) {
        call(guestfs_set_backend_setting, "force_tcg", "1");
    }
    call(guestfs_set_cachedir, "/var/tmp");
    call(guestfs_add_drive_opts, disk.c_str(), GUESTFS_ADD_DRIVE_OPTS_FORMAT, format,
         GUESTFS_ADD_DRIVE_OPTS_CACHEMODE, "unsafe", -1);
    call(guestfs_launch);
}

void Appliance::check(bool succeeded) const {
    if (!succeeded) {
        throw Error(Code::Internal, "libguestfs: " + clip(guestfs_last_error(handle_.get()), 2000));
    }
}

std::string Appliance::take(char* text) {
    const std::unique_ptr<char, void (*)(void*)> owner(text, std::free);
    return text;
}

std::vector<std::string> Appliance::take_all(char** texts) {
    const std::unique_ptr<char*, void (*)(void*)> owner(texts, std::free);
    std::vector<std::string> all;
    for (char** text = texts; *text != nullptr; ++text) {
        all.push_back(take(*text));
    }
    return all;
}

}  // namespace screenhost::images
