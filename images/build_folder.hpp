#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "common/system/fd.hpp"
#include "images/catalog.hpp"

namespace screenhost::images {

/// A scratch folder in which one image is made. However the program ends, the folder is removed, along with
/// every process and mount of the build.
class BuildFolder {
public:
    /// Needs root. Also removes the build folders that a crash of the host has left.
    explicit BuildFolder(const Catalog& catalog);
    BuildFolder(const BuildFolder&) = delete;
    BuildFolder& operator=(const BuildFolder&) = delete;
    ~BuildFolder();

    std::filesystem::path path() const { return folder_ / "bench"; }

    /// Runs `work` as process 1 of new process and mount namespaces, with path() as both /tmp and the current
    /// folder. Throws what `work` throws, or an error after SIGINT or SIGTERM.
    void run(const std::function<void()>& work) const;

private:
    std::filesystem::path folder_;
    Fd lock_;
};

/// Prints "[step/steps] what" on stderr.
void announce(int step, int steps, const std::string& what);

}  // namespace screenhost::images
