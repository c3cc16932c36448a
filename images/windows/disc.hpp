#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "common/error.hpp"
#include "common/system/fd.hpp"

namespace screenhost::images {

/// An ISO file, read with 7-Zip and never mounted. Paths on it are given in lower case, and match any case.
class Disc {
public:
    /// `kind` is what it ought to be, such as "a Windows ISO". Throws unless it is an ISO.
    Disc(const std::filesystem::path& file, std::string kind);

    const std::filesystem::path& file() const { return file_; }
    bool has(const std::string& path) const { return paths_.contains(path); }
    /// Short if the file ends sooner.
    std::string read(const std::string& path, std::uint64_t offset, std::uint64_t length) const;
    /// Copies the files that match a pattern into one folder.
    void extract(const std::string& pattern, const std::filesystem::path& folder) const;

    /// "FILE is not KIND: CAUSE"
    Error refusal(const std::string& cause) const;

private:
    std::filesystem::path file_;
    /// 7-Zip is given this. It would read the name as a pattern, and a workshop has a /tmp of its own.
    Fd open_;
    std::string kind_;
    std::string format_;
    /// With their own case.
    std::map<std::string, std::string> paths_;
};

}  // namespace screenhost::images
