#pragma once

#include "screens/files/transfers.hpp"

struct archive;

namespace screenhost::screens {

/// Reads a folder of the guest as a tar stream. The guest is untrusted, so every entry is checked to lie in a
/// folder that came before it, and to have a name of its own. No entry can then be written through a link.
class FolderDownload {
public:
    FolderDownload(const Pass& pass, const std::string& path);

    const wire::FolderSummary& summary() const { return folder_.summary; }
    /// Returns the next piece, which is valid until the next call, and empty at the end.
    std::string_view read();

private:
    struct OpenFolder {
        /// Empty, or with a slash at its end.
        std::string path;
        std::string last_name;
    };

    /// Converts some of `received_`.
    void convert();
    void begin_entry(const wire::FolderItem& item);
    void check_place(const wire::FolderItem& item);

    const Pass& pass_;
    const machine::PackedFolder folder_;
    std::string_view received_;
    /// The part of an item's length and head that has come.
    std::string head_;
    std::uint64_t contents_left_ = 0;
    std::uint64_t items_ = 0;
    /// The folders that the last item is in, outermost first.
    std::vector<OpenFolder> folders_{OpenFolder()};
    bool has_ended_ = false;
    std::string tar_;
    const std::unique_ptr<archive, void (*)(archive*)> archive_;
};

}  // namespace screenhost::screens
