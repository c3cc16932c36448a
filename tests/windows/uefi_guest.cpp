#include "tests/windows/uefi_guest.hpp"

#include "tests/images/image_folder.hpp"
#include "tests/support/scratch.hpp"
#include "tests/vm/fresh_screen.hpp"

namespace screenhost::test {
namespace {

std::string uefi_template;

}  // namespace

const std::filesystem::path& uefi_images() {
    static const Scratch scratch("/var/tmp");
    static const std::filesystem::path folder = scratch.path() / "images";
    if (!images::Catalog(folder).find("uefi")) {
        const std::filesystem::path disk = scratch.path() / "uefi.qcow2";
        run_checked({SCREENHOST_SOURCE_DIR "/tests/windows/make-uefi-disk", default_disk(), disk});
        run_checked({program, "image", "import", disk, "--images", folder});
        remove(disk);
    }
    return folder;
}

// An image on the Windows profile has no boot save, so a template takes its place.
void start_shared_server(std::optional<Server>& server, const std::filesystem::path& state) {
    server.emplace(state, std::vector<std::string>{"--images", uefi_images(), "--keep-deleted-days", "0",
                                                   "--pool", "0"});
    Client api = server->client();
    const Json first = api.finish(api.post("/screens", R"({"image": "uefi"})"))["screen_id"];
    api.finish(api.post("/templates", Json::object({{"screen_id", first}, {"name", "booted"}})));
    server->delete_all_screens();
    uefi_template = api.get("/templates").ok()["data"].at(0)["id"].as_string();
}

Json fresh_screen_source() {
    return Json::object({{"template_id", uefi_template}});
}

}  // namespace screenhost::test
