#pragma once

#include <memory>

#include "guest/wire/folders.hpp"
#include "machine/channel.hpp"

namespace screenhost::machine {

struct PackedFolder {
    wire::FolderSummary summary;
    std::unique_ptr<Channel> items;
};

/// Whole folders and paths in the guest, with the rights and errors of Files. guest/wire/folders.hpp
/// describes what the channels carry. Nothing that comes from a channel has been checked.
class Folders {
public:
    virtual ~Folders() = default;

    virtual PackedFolder pack(const std::string& path, const Budget& budget) = 0;
    virtual std::unique_ptr<Channel> unpack(const std::string& path, const Budget& budget) = 0;

    // These three return what is at the path afterwards, with its absolute path.
    virtual wire::FolderItem describe(const std::string& path, const Budget& budget) = 0;
    virtual wire::FolderItem make_folder(const std::string& path, const Budget& budget) = 0;
    virtual wire::FolderItem move(const std::string& from, const std::string& to, bool overwrite,
                                  const Budget& budget) = 0;
    virtual void remove(const std::string& path, bool recursive, const Budget& budget) = 0;
};

}  // namespace screenhost::machine
