#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "common/error.hpp"
#include "common/system/fd.hpp"

namespace screenhost::images {

/// An ISO file, which is read with 7-Zip and never mounted. Callers give paths in lower case, and a path
/// matches any case.
class Disc {
public:
    /// `kind` says what the file ought to be, such as "a Windows ISO". Throws unless the file is an ISO.
    Disc(const std::filesystem::path& file, std::string kind);

    const std::filesystem::path& file() const { return file_; }
    bool has(const std::string& path) const { return paths_.contains(path); }
    /// Returns fewer than `length` bytes if the file ends sooner.
    std::string read(const std::string& path, std::uint64_t offset, std::uint64_t length) const;
    /// Copies the files that match a pattern into one folder.
    void extract(const std::string& pattern, const std::filesystem::path& folder) const;

    /// Returns the error "FILE is not KIND: CAUSE".
    Error refusal(const std::string& cause) const;

private:
    std::filesystem::path file_;
    /// 7-Zip gets the open file, since it would read a name as a pattern, and a build has its own /tmp.
    Fd open_;
    std::string kind_;
    std::string format_;
    /// Maps each path in lower case to the path as the disc spells it.
    std::map<std::string, std::string> paths_;
};

}  // namespace screenhost::images
