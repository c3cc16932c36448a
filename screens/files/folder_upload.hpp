#pragma once

#include "screens/files/transfers.hpp"

namespace screenhost::screens {

struct FolderWritten {
    std::string path;
    wire::FolderTotals totals;
};

/// Unpacks a tar stream into a folder of the guest. Nothing appears unless the whole stream has come.
FolderWritten upload_folder(const Context& context, const Pass& pass, const std::string& path,
                            const Source& source);

}  // namespace screenhost::screens
