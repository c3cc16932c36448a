#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "common/system/fd.hpp"
#include "images/catalog.hpp"

namespace screenhost::images {

/// A scratch folder in which one image is made. However the program ends, the folder goes, and with
/// it every process and mount of the work.
class BuildFolder {
public:
    /// Needs root. Also clears away what a crash of the host left of earlier workshops.
    explicit BuildFolder(const Catalog& catalog);
    BuildFolder(const BuildFolder&) = delete;
    BuildFolder& operator=(const BuildFolder&) = delete;
    ~BuildFolder();

    std::filesystem::path path() const { return folder_ / "bench"; }

    /// Runs `work` as process 1 of its own process and mount namespaces, with the bench as both /tmp
    /// and the current folder. Throws what `work` throws, or an error after SIGINT or SIGTERM.
    void run(const std::function<void()>& work) const;

private:
    std::filesystem::path folder_;
    Fd lock_;
};

/// Tells the person at the terminal which step has begun.
void announce(int step, int steps, const std::string& what);

}  // namespace screenhost::images
