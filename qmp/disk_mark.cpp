#include "qmp/disk_mark.hpp"

#include "common/error.hpp"

namespace screenhost::qmp {
namespace {

/// The firmware has block devices too, but only the disk is a qcow2 file.
Json find_disk_node(const Execute& execute) {
    for (const Json& device : execute("query-block", Json::object()).items()) {
        if (device["inserted"]["drv"] == "qcow2") {
            return device["inserted"];
        }
    }
    throw Error(Code::Internal, "The VM has no disk.");
}

Json mark_on(const Json& node, const char* name) {
    return Json::object({{"device", node["node-name"]}, {"name", name}});
}

}  // namespace

void add_disk_mark(const Execute& execute, const char* name) {
    execute("blockdev-snapshot-internal-sync", mark_on(find_disk_node(execute), name));
}

void remove_disk_mark(const Execute& execute, const char* name) {
    const Json node = find_disk_node(execute);
    const Json marks = node["image"]["snapshots"];
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (marks.at(i)["name"] == name) {
            execute("blockdev-snapshot-delete-internal-sync", mark_on(node, name));
        }
    }
}

}  // namespace screenhost::qmp
