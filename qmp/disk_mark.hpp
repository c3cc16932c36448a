#pragma once

#include <functional>

#include "common/json.hpp"

// A mark is a snapshot inside the file of a VM's disk.
namespace screenhost::qmp {

/// Runs a command on any monitor, and returns its result.
using Execute = std::function<Json(const char* command, const Json& arguments)>;

void add_disk_mark(const Execute& execute, const char* name);
/// Does nothing if the disk has no such mark. The guest must be running.
void remove_disk_mark(const Execute& execute, const char* name);

}  // namespace screenhost::qmp
