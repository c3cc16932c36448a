#include <fmt/format.h>

#include "api/routes/common.hpp"
#include "screens/files/folder_download.hpp"
#include "screens/files/folder_upload.hpp"

namespace screenhost::api {
namespace {

Json file_info_json(const Call& call, const wire::FolderItem& item) {
    const char* const separators = call.pass.screen().row().shape.platform.os == Os::Windows ? "\\" : "/";
    return Json::object({{"path", item.path},
                         {"name", item.path.substr(item.path.find_last_of(separators) + 1)},
                         {"type", name_of(static_cast<machine::FileType>(item.type))},
                         {"size_bytes", item.size},
                         {"modified_at", time_json(Time(Millis(item.modified_ms)))},
                         {"mode", fmt::format("{:04o}", item.mode)},
                         {"link_target", item.link.empty() ? Json() : Json(item.link)}});
}

Reply stat_file(Call& call) {
    const std::string path = read_path(call.query.require("path"));
    call.summarize("look at a file", "look at " + path);
    return json_reply(file_info_json(call, call.pass.machine().folders().describe(path, call.pass.budget())));
}

Reply make_dir(Call& call) {
    const std::string path = read_path(call.body.require("path"));
    call.summarize("make a folder", "make the folder " + path);
    call.receipt = file_info_json(call, call.pass.machine().folders().make_folder(path, call.pass.budget()));
    return json_reply(*call.receipt);
}

Reply move_file(Call& call) {
    const std::string from = read_path(call.body.require("from"));
    const std::string to = read_path(call.body.require("to"));
    const bool overwrite = call.body["overwrite"].boolean().value_or(false);
    call.summarize("move a file", fmt::format("move {} to {}", from, to));
    call.receipt =
        file_info_json(call, call.pass.machine().folders().move(from, to, overwrite, call.pass.budget()));
    return json_reply(*call.receipt);
}

Reply delete_file(Call& call) {
    const std::string path = read_path(call.query.require("path"));
    call.summarize("delete a file", "delete " + path);
    call.pass.machine().folders().remove(path, call.query["recursive"].boolean().value_or(false),
                                         call.pass.budget());
    call.receipt = Json();
    return {204};
}

Reply write_archive(Call& call) {
    const std::string path = read_path(call.query.require("path"));
    call.summarize("upload a folder", "upload the folder " + path);
    refuse_form(call.request);
    const screens::FolderWritten written =
        screens::upload_folder(call.service.context, call.pass, path, call.source);
    call.receipt = Json::object(
        {{"path", written.path}, {"entries", written.totals.items}, {"size_bytes", written.totals.bytes}});
    return json_reply(*call.receipt);
}

Reply read_archive(Call& call) {
    const std::string path = read_path(call.query.require("path"));
    call.summarize("download a folder", "download the folder " + path);
    const auto folder = std::make_shared<screens::FolderDownload>(call.pass, path);
    const wire::FolderSummary& summary = folder->summary();
    // The stream has no entry for the folder itself, since `tar -x` would give its mode to the current
    // folder.
    return {.headers = {{"Content-Type", "application/x-tar"},
                        {"Screenhost-Archive-Entries", std::to_string(summary.totals.items)},
                        {"Screenhost-Archive-Bytes", std::to_string(summary.totals.bytes)},
                        {"Screenhost-Archive-Mode", fmt::format("{:04o}", summary.mode & 0777)}},
            .stream = [folder] { return folder->read(); }};
}

}  // namespace

Handlers folder_handlers() {
    return {{"statFile", stat_file},     {"makeDir", make_dir},           {"moveFile", move_file},
            {"deleteFile", delete_file}, {"writeArchive", write_archive}, {"readArchive", read_archive}};
}

}  // namespace screenhost::api
