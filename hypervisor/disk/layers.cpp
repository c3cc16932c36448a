#include "hypervisor/disk/layers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include "common/error.hpp"
#include "common/json.hpp"
#include "common/qcow2.hpp"
#include "common/system/fd.hpp"
#include "common/system/process.hpp"

namespace screenhost::hypervisor {
namespace fs = std::filesystem;
namespace {

Json stacked(const fs::path& file, const Json& backing) {
    return Json::object({{"driver", "qcow2"},
                         {"file", Json::object({{"driver", "file"}, {"filename", file.string()}})},
                         {"backing", backing}});
}

Qcow2Header checked_header(const fs::path& overlay) {
    const std::optional<Qcow2Header> header = read_qcow2_header(overlay);
    if (!header || header->has_data_file) {
        throw Error(
            Code::Internal,
            "The screen's disk is not a sound qcow2 file. Reset the screen, or restore it from a backup.");
    }
    return *header;
}

}  // namespace

void create_overlay(const fs::path& file, const std::string& backing, int size_gb) {
    run_checked({"qemu-img", "create", "-q", "-f", "qcow2", "-u", "-F", "qcow2", "-b", backing, file,
                 fmt::format("{}G", size_gb)});
}

void copy_overlay(const fs::path& overlay, const std::vector<fs::path>& layers, const char* mark,
                  const fs::path& to, const fs::path& backing, const std::stop_token& stop) {
    Json below;
    for (const fs::path& layer : layers) {
        below = stacked(layer, below);
    }
    std::vector<std::string> command{"qemu-img", "convert", "-U", "-O",   "qcow2",
                                     "-F",       "qcow2",   "-B", backing};
    if (mark != nullptr) {
        command.insert(command.end(), {"-l", fmt::format("snapshot.name={}", mark)});
    }
    command.insert(command.end(), {"json:" + stacked(overlay, below).dump(), absolute(to)});
    checked_header(overlay);
    run_checked(command, {}, stop);
    checked_header(overlay);
}

void absorb_layers(const fs::path& file, const std::string& backing, const std::stop_token& stop) {
    run_checked({"qemu-img", "rebase", "-f", "qcow2", "-F", "qcow2", "-b", backing, absolute(file)}, {},
                stop);
}

void repoint_layer(const fs::path& file, const std::string& backing) {
    run_checked({"qemu-img", "rebase", "-u", "-f", "qcow2", "-F", "qcow2", "-b", backing, absolute(file)});
}

void drop_left_marks(const fs::path& overlay) {
    const Fd file = open_file(overlay, O_RDONLY);
    if (checked_header(overlay).has_snapshots && ::flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
        for (const char* mark : {backup_mark, save_mark}) {
            run_process({"qemu-img", "snapshot", "-d", mark, "json:" + stacked(overlay, nullptr).dump()});
        }
    }
}

}  // namespace screenhost::hypervisor
