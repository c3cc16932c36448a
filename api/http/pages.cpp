#include "api/http/pages.hpp"

#include <filesystem>

#include "common/crypto.hpp"
#include "common/embedded.hpp"
#include "common/text.hpp"

namespace screenhost {

std::span<const EmbeddedFile> dashboard_files();

namespace api {
namespace {

// img-src allows data: URLs because noVNC draws PNG and JPEG rectangles through them.
constexpr const char* content_policy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

struct PageFile {
    std::string_view bytes;
    std::string type;
    std::string tag;
};

const std::map<std::string, PageFile>& page_files() {
    static const std::map<std::string, PageFile> files = [] {
        const std::map<std::string, std::string> types = {{".html", "text/html; charset=utf-8"},
                                                          {".js", "text/javascript; charset=utf-8"},
                                                          {".css", "text/css; charset=utf-8"},
                                                          {".txt", "text/plain; charset=utf-8"},
                                                          {".svg", "image/svg+xml"}};
        std::map<std::string, PageFile> all;
        for (const EmbeddedFile& file : dashboard_files()) {
            all[std::string(file.name)] = {file.bytes, types.at(std::filesystem::path(file.name).extension()),
                                           '"' + sha256_hex(file.bytes).substr(0, 20) + '"'};
        }
        return all;
    }();
    return files;
}

std::string file_for(const std::vector<std::string>& segments) {
    if (segments.empty()) {
        return "index.html";
    }
    const std::string first = lower_case(segments.front());
    if (first == "view" && segments.size() <= 2) {
        return "view.html";
    }
    return first == "assets" && segments.size() == 2 ? "assets/" + segments.back() : "";
}

}  // namespace

std::optional<Reply> find_page(const Request& request, const Url& url) {
    const auto found = page_files().find(file_for(url.segments));
    if (found == page_files().end() || (request.method != "GET" && request.method != "HEAD")) {
        return std::nullopt;
    }
    const PageFile& file = found->second;
    const bool cached = request.header("if-none-match").find(file.tag) != std::string::npos;
    return Reply{cached ? 304 : 200,
                 {{"Content-Type", file.type},
                  {"Content-Security-Policy", content_policy},
                  {"Referrer-Policy", "same-origin"},
                  {"Cross-Origin-Opener-Policy", "same-origin"},
                  {"Cache-Control", "no-cache"},
                  {"ETag", file.tag}},
                 cached ? "" : std::string(file.bytes)};
}

}  // namespace api
}  // namespace screenhost
