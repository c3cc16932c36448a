#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

// Runs qemu-img on qcow2 files. A file names its backing file by a relative path, so that folders can move.
namespace screenhost::hypervisor {

/// A mark is a qcow2 snapshot in a running VM's overlay. It holds one instant while the overlay is copied.
inline constexpr const char* backup_mark = "screenhost-backup";
inline constexpr const char* save_mark = "screenhost-save";

void create_overlay(const std::filesystem::path& file, const std::string& backing, int size_gb);

/// Copies what an overlay holds into a new file, or what it held at `mark` if that is not null. A VM has
/// written the overlay, so its header is not trusted: this function opens the given layers in place of the
/// backing file that the header names, and refuses an overlay that names a data file.
void copy_overlay(const std::filesystem::path& overlay, const std::vector<std::filesystem::path>& layers,
                  const char* mark, const std::filesystem::path& to, const std::filesystem::path& backing,
                  const std::stop_token& stop = {});

/// Rebases a file onto one of its lower layers, and copies in what the layers between the two hold.
void absorb_layers(const std::filesystem::path& file, const std::string& backing,
                   const std::stop_token& stop);
/// Points a file at another copy of its backing file.
void repoint_layer(const std::filesystem::path& file, const std::string& backing);

/// Removes the marks of copies that were killed, or that outlived their VM. Call it before the VM starts.
void drop_left_marks(const std::filesystem::path& overlay);

}  // namespace screenhost::hypervisor
