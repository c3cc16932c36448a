#pragma once

#include <filesystem>

#include "cli/client/remote.hpp"

// This is what copies of files (copy.cpp) and of folders (archive/copy_folder.cpp) share.
namespace screenhost::cli {

using ReplyHeaders = std::map<std::string, std::string>;

/// One side of a copy: a local path, or SCREEN:PATH.
struct CopyEnd {
    explicit CopyEnd(const std::string& text) : path(text) {
        if (const std::size_t colon = text.find(':'); colon < text.find('/')) {
            screen = text.substr(0, colon);
            path = text.substr(colon + 1);
        }
    }

    std::string screen;
    std::filesystem::path path;
};

/// The files of one screen.
class GuestFiles {
public:
    explicit GuestFiles(const std::string& screen) : screen_(remote.screen_path(screen)) {}

    /// An empty path is the home folder.
    std::string url(const std::string& route, const std::filesystem::path& path) const {
        return screen_ + route + "?path=" + percent_encode(path.empty() ? "." : path.string());
    }

    bool is_folder(const std::filesystem::path& path) {
        const HttpReply reply = remote.send_unchecked({"GET", url("/stat", path)});
        if (reply.status >= 300 && reply.status != 404) {
            remote.refuse(reply);
        }
        return reply.status == 200 && reply.json()["type"] == "dir";
    }

    /// Tries to copy a file, and returns false if `path` is a folder instead. Asking first would make every
    /// copy of a file slower.
    bool unless_folder(const std::filesystem::path& path, const std::function<void()>& copy_file) {
        try {
            copy_file();
            return true;
        } catch (const RemoteError& error) {
            if (error.status == 400 && is_folder(path)) {
                return false;
            }
            throw;
        }
    }

    Remote remote;

private:
    std::string screen_;
};

/// Returns the name that a folder gets inside another. As with `cp -r`, it has none if its path ends in `.`,
/// and only its contents are copied.
inline std::filesystem::path folder_name(const std::filesystem::path& folder) {
    const std::filesystem::path name = (folder.has_filename() ? folder : folder.parent_path()).filename();
    return name == "." || name == ".." || name == "~" ? std::filesystem::path() : name;
}

/// Returns a path in `folder`. A link there may have come from a guest with an earlier copy, so it is
/// refused.
inline std::filesystem::path local_path_in(const std::filesystem::path& folder,
                                           const std::filesystem::path& name) {
    std::filesystem::path path = folder / name;
    if (!name.empty() && std::filesystem::is_symlink(path)) {
        throw Error(
            Code::InvalidArgument,
            fmt::format("'{}' is a link. To write through it, give it as the target.", path.string()));
    }
    return path;
}

inline void make_local_folder(const std::filesystem::path& path) {
    if (std::error_code failure; std::filesystem::create_directories(path, failure), failure) {
        throw Error(Code::InvalidArgument,
                    fmt::format("Cannot make the folder '{}': {}.", path.string(), failure.message()));
    }
}

inline std::int64_t number_in(const ReplyHeaders& headers, const std::string& name) {
    return headers.contains(name) ? parse_int(headers.at(name)).value_or(0) : 0;
}

/// Copies a folder. Only screenhost-full has this, since libarchive and the libraries that it loads would
/// slow down every command of `screenhost`.
void copy_folder(const CopyEnd& from, const CopyEnd& to);

}  // namespace screenhost::cli
