#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

// The work on qcow2 files. A file names its backing file by a relative path, so that folders can be moved.
namespace screenhost::hypervisor {

/// The names of the snapshots that mark an instant inside a running VM's overlay, while it is copied.
inline constexpr const char* backup_mark = "screenhost-backup";
inline constexpr const char* save_mark = "screenhost-save";

void create_overlay(const std::filesystem::path& file, const std::string& backing, int size_gb);

/// Copies what an overlay holds, or held at `mark` if that is not null, into a new file. It opens the given
/// layers and not those that the overlay names, and refuses one that names a data file, since a VM has
/// written it.
void copy_overlay(const std::filesystem::path& overlay, const std::vector<std::filesystem::path>& layers,
                  const char* mark, const std::filesystem::path& to, const std::filesystem::path& backing,
                  const std::stop_token& stop = {});

/// Moves a file onto a lower one of its layers, and takes in what those in between hold.
void absorb_layers(const std::filesystem::path& file, const std::string& backing,
                   const std::stop_token& stop);
/// Points a file at another copy of its backing file.
void repoint_layer(const std::filesystem::path& file, const std::string& backing);

/// For a VM that is about to start: drops the marks of copies that were killed, or outlived their VM.
void drop_left_marks(const std::filesystem::path& overlay);

}  // namespace screenhost::hypervisor
