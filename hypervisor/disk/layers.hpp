#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "common/error.hpp"
#include "common/json.hpp"
#include "common/qcow2.hpp"
#include "common/system/fd.hpp"
#include "common/system/process.hpp"

// Wrappers around qemu-img. Backing files are named by relative paths, so that folders can be moved.
namespace screenhost::hypervisor {

/// A "mark" is a qcow2 snapshot inside a running VM's overlay. It keeps the contents fixed during a copy.
inline constexpr const char* backup_mark = "screenhost-backup";
inline constexpr const char* save_mark = "screenhost-save";

/// Returns QEMU's JSON description of a qcow2 file. `backing` overrides the backing file in its header.
inline Json qcow2_node(const std::filesystem::path& file, const Json& backing) {
    return Json::object({{"driver", "qcow2"},
                         {"file", Json::object({{"driver", "file"}, {"filename", file.string()}})},
                         {"backing", backing}});
}

inline Qcow2Header checked_qcow2_header(const std::filesystem::path& overlay) {
    const std::optional<Qcow2Header> header = read_qcow2_header(overlay);
    if (!header || header->has_data_file) {
        throw Error(
            Code::Internal,
            "The screen's disk is not a sound qcow2 file. Reset the screen, or restore it from a backup.");
    }
    return *header;
}

inline void create_overlay(const std::filesystem::path& file, const std::string& backing, int size_gb) {
    run_checked({"qemu-img", "create", "-q", "-f", "qcow2", "-u", "-F", "qcow2", "-b", backing, file,
                 fmt::format("{}G", size_gb)});
}

/// Copies an overlay's contents into a new file, as of the snapshot `mark` if that is not null. A VM has
/// written the overlay, so its header is not trusted: `layers` replaces the backing file that the header
/// names, and an overlay that names an external data file is refused.
inline void copy_overlay(const std::filesystem::path& overlay,
                         const std::vector<std::filesystem::path>& layers, const char* mark,
                         const std::filesystem::path& to, const std::filesystem::path& backing,
                         const std::stop_token& stop = {}) {
    Json below;
    for (const std::filesystem::path& layer : layers) {
        below = qcow2_node(layer, below);
    }
    std::vector<std::string> command{"qemu-img", "convert", "-U", "-O",   "qcow2",
                                     "-F",       "qcow2",   "-B", backing};
    if (mark != nullptr) {
        command.insert(command.end(), {"-l", fmt::format("snapshot.name={}", mark)});
    }
    command.insert(command.end(), {"json:" + qcow2_node(overlay, below).dump(), absolute(to)});
    checked_qcow2_header(overlay);
    run_checked(command, {}, stop);
    checked_qcow2_header(overlay);
}

/// Rebases a file onto one of its lower layers, and copies in what the layers between the two hold.
inline void absorb_layers(const std::filesystem::path& file, const std::string& backing,
                          const std::stop_token& stop) {
    run_checked({"qemu-img", "rebase", "-f", "qcow2", "-F", "qcow2", "-b", backing, absolute(file)}, {},
                stop);
}

/// Points a file at another copy of its backing file.
inline void repoint_layer(const std::filesystem::path& file, const std::string& backing) {
    run_checked({"qemu-img", "rebase", "-u", "-f", "qcow2", "-F", "qcow2", "-b", backing, absolute(file)});
}

/// Removes qcow2 snapshots left by a copy that was killed or outlived its VM. Call it before the VM starts.
inline void drop_left_marks(const std::filesystem::path& overlay) {
    const Fd file = open_file(overlay, O_RDONLY);
    if (checked_qcow2_header(overlay).has_snapshots && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
        for (const char* mark : {backup_mark, save_mark}) {
            run_process({"qemu-img", "snapshot", "-d", mark, "json:" + qcow2_node(overlay, nullptr).dump()});
        }
    }
}

}  // namespace screenhost::hypervisor
