#pragma once

#include <functional>

#include "common/error.hpp"
#include "common/json.hpp"

// Adds and removes disk marks. A mark is a named internal snapshot in the qcow2 file of a VM's disk.
namespace screenhost::qmp {

/// Runs a QMP command and returns its result. The caller decides which monitor connection it uses.
using Execute = std::function<Json(const char* command, const Json& arguments)>;

/// Returns the block node of the VM's disk. The firmware has block devices too, but only the disk is qcow2.
inline Json find_disk_node(const Execute& execute) {
    for (const Json& device : execute("query-block", Json::object()).items()) {
        if (device["inserted"]["drv"] == "qcow2") {
            return device["inserted"];
        }
    }
    throw Error(Code::Internal, "The VM has no disk.");
}

inline Json mark_on(const Json& node, const char* name) {
    return Json::object({{"device", node["node-name"]}, {"name", name}});
}

inline void add_disk_mark(const Execute& execute, const char* name) {
    execute("blockdev-snapshot-internal-sync", mark_on(find_disk_node(execute), name));
}

/// Deletes the internal snapshot `name`, if the disk has one. The guest must be running.
inline void remove_disk_mark(const Execute& execute, const char* name) {
    const Json node = find_disk_node(execute);
    const Json marks = node["image"]["snapshots"];
    for (std::size_t i = 0; i < marks.size(); ++i) {
        if (marks.at(i)["name"] == name) {
            execute("blockdev-snapshot-delete-internal-sync", mark_on(node, name));
        }
    }
}

}  // namespace screenhost::qmp
