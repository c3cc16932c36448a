#include <boost/algorithm/hex.hpp>
#include <fmt/format.h>

#include "api/routes/common.hpp"
#include "screens/files/transfers.hpp"

namespace screenhost::api {
namespace {

std::optional<unsigned> read_mode(const Field& field) {
    const std::optional<std::string> digits = field.text();
    if (!digits) {
        return std::nullopt;
    }
    if (digits->size() < 3 || digits->size() > 4 ||
        digits->find_first_not_of("01234567") != std::string::npos) {
        throw field.error(Problem::Malformed, "must be 3 or 4 octal digits, such as 0644");
    }
    return std::stoul(*digits, nullptr, 8);
}

Reply write_file(Call& call) {
    const screens::FileUpload file{read_path(call.query.require("path")), read_mode(call.query["mode"]),
                                   call.request.content_length};
    call.summarize("upload a file", "upload " + file.path);
    refuse_form(call.request);
    const screens::FileWritten written =
        screens::upload_file(call.service.context, call.pass, file, call.source);
    call.receipt =
        Json::object({{"path", written.path}, {"size_bytes", written.size}, {"sha256", written.sha256}});
    return json_reply(*call.receipt);
}

struct ByteRange {
    std::int64_t first = 0;
    /// Inclusive. Less than `first` if the range lies wholly outside the file.
    std::int64_t last = 0;
};

/// Parses a Range header. Returns nullopt if it is malformed or has several ranges, as HTTP allows.
std::optional<ByteRange> read_range(const std::string& header, std::int64_t size) {
    constexpr std::string_view unit = "bytes=";
    if (!lower_case(header).starts_with(unit)) {
        return std::nullopt;
    }
    const std::vector<std::string> ends = split(header.substr(unit.size()), '-');
    const std::optional<std::int64_t> first = parse_int(ends.front());
    const std::optional<std::int64_t> last = parse_int(ends.back());
    if (ends.size() == 2 && ends.front().empty() && last) {
        return ByteRange{std::max<std::int64_t>(0, size - *last), size - 1};
    }
    if (ends.size() == 2 && first && (ends.back().empty() || last >= first)) {
        return ByteRange{*first, std::min(last.value_or(size), size - 1)};
    }
    return std::nullopt;
}

Reply read_guest_file(Call& call) {
    const std::string path = read_path(call.query.require("path"));
    call.summarize("download a file", "download " + path);
    const auto file = std::make_shared<screens::FileReader>(call.service.context, call.pass, path);
    const auto size = static_cast<std::int64_t>(file->size());
    Reply reply{.headers = {{"Content-Type", "application/octet-stream"}, {"Accept-Ranges", "bytes"}},
                .stream = [file] { return file->read(); },
                .stream_size = file->size()};
    if (const std::optional<ByteRange> range = read_range(call.request.header("range"), size)) {
        if (range->last < range->first) {
            const Error error =
                invalid("Range", Problem::OutOfRange, fmt::format("The file has only {} bytes.", size));
            reply = error_reply(error, call.pass.request_id());
            reply.status = 416;
            reply.headers["Content-Range"] = fmt::format("bytes */{}", size);
            call.note.row.result = name_of(error.code());
            return reply;
        }
        reply.status = 206;
        reply.stream_size = range->last - range->first + 1;
        reply.headers["Content-Range"] = fmt::format("bytes {}-{}/{}", range->first, range->last, size);
        file->select(range->first, *reply.stream_size);
    } else if (const std::optional<std::string> hash = file->sha256()) {
        reply.headers["Kubi-File-Sha256"] = *hash;
    }
    return reply;
}

// A cursor is "d" or "f" for the entry's type, and then its name in hex, since names need not be UTF-8. A
// name that contains a secret is encrypted, which a capital "D" or "F" indicates.
std::string entry_cursor(const Call& call, const machine::FileEntry& entry) {
    const screens::Secrets& secrets = call.service.secrets;
    const bool folder = entry.type == machine::FileType::Dir;
    if (screens::masked(entry.name, secrets.of(call.pass.screen().id())) != entry.name) {
        return (folder ? "D" : "F") + boost::algorithm::hex(secrets.seal_cursor(entry.name));
    }
    return (folder ? "d" : "f") + boost::algorithm::hex(entry.name);
}

std::optional<machine::FileEntry> read_entry_cursor(const Call& call, const Field& field) {
    const std::optional<std::string> cursor = field.text();
    if (!cursor) {
        return std::nullopt;
    }
    std::optional<std::string> name;
    if (cursor->size() % 2 == 1 && cursor->find_first_not_of("0123456789ABCDEF", 1) == std::string::npos) {
        name = boost::algorithm::unhex(cursor->substr(1));
    }
    if (name && (cursor->starts_with('D') || cursor->starts_with('F'))) {
        name = call.service.secrets.open_cursor(*name);
    }
    if (!name) {
        throw not_a_cursor(field);
    }
    const bool folder = cursor->starts_with('d') || cursor->starts_with('D');
    return machine::FileEntry{*name, folder ? machine::FileType::Dir : machine::FileType::File};
}

Json entry_json(const machine::FileEntry& entry) {
    return Json::object({{"name", entry.name},
                         {"type", name_of(entry.type)},
                         {"size_bytes", entry.size},
                         {"modified_at", time_json(entry.modified_at)}});
}

Reply list_files(Call& call) {
    const Field given = call.query["path"];
    const std::string path = given ? read_path(given) : ".";
    const std::optional<machine::FileEntry> after = read_entry_cursor(call, call.query["after"]);
    const int limit = call.query["limit"].integer().value_or(1000);
    call.summarize("list a folder", "list " + path);
    auto entries = call.pass.machine().files().list(path, after, limit + 1, call.pass.budget());
    return page_reply(screens::Page<machine::FileEntry>::of(std::move(entries), limit), entry_json,
                      [&](const machine::FileEntry& entry) { return entry_cursor(call, entry); });
}

}  // namespace

Handlers file_handlers() {
    return {{"writeFile", write_file}, {"readFile", read_guest_file}, {"listFiles", list_files}};
}

}  // namespace screenhost::api
