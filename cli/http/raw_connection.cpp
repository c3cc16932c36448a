#include "cli/http/raw_connection.hpp"

#include <curl/curl.h>

#include "common/error.hpp"

namespace screenhost::cli {
namespace {

/// Returns `prefix` and a part of the URL, or "" if the URL has no such part.
std::string part_of(CURLU* url, CURLUPart part, const std::string& prefix = "") {
    char* text = nullptr;
    curl_url_get(url, part, &text, 0);
    const std::unique_ptr<char, void (*)(void*)> owned(text, curl_free);
    return owned ? prefix + text : "";
}

CURLcode connect_handle(CURL* curl) {
    // Parsing the system's bundle of certificates takes tens of milliseconds, which a tunnel would pay for
    // each connection. libcurl also trusts a folder, from which it reads only those that it needs.
    const curl_version_info_data& defaults = *curl_version_info(CURLVERSION_NOW);
    if (defaults.capath == nullptr || defaults.cainfo == nullptr) {
        return curl_easy_perform(curl);
    }
    curl_easy_setopt(curl, CURLOPT_CAINFO, nullptr);
    const CURLcode result = curl_easy_perform(curl);
    if (result != CURLE_PEER_FAILED_VERIFICATION) {
        return result;
    }
    curl_easy_setopt(curl, CURLOPT_CAINFO, defaults.cainfo);
    return curl_easy_perform(curl);
}

std::optional<std::size_t> count_unless_blocked(CURLcode result, std::size_t count) {
    if (result == CURLE_AGAIN) {
        return std::nullopt;
    }
    return result == CURLE_OK ? count : 0;
}

}  // namespace

RawConnection::RawConnection(const std::string& url) : curl_(curl_easy_init(), curl_easy_cleanup) {
    CURL* curl = curl_.get();
    curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(curl, CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(curl, CURLOPT_HTTPPROXYTUNNEL, 1L);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, 15L);
    curl_easy_setopt(curl, CURLOPT_TCP_NODELAY, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPIDLE, 15L);
    curl_easy_setopt(curl, CURLOPT_TCP_KEEPINTVL, 5L);
    if (const CURLcode result = connect_handle(curl); result != CURLE_OK) {
        throw unavailable("Cannot connect to " + url + ": " + curl_easy_strerror(result) + ".");
    }
    const std::unique_ptr<CURLU, void (*)(CURLU*)> parts(curl_url(), curl_url_cleanup);
    curl_url_set(parts.get(), CURLUPART_URL, url.c_str(), CURLU_GUESS_SCHEME);
    authority_ = part_of(parts.get(), CURLUPART_HOST) + part_of(parts.get(), CURLUPART_PORT, ":");
    target_ = part_of(parts.get(), CURLUPART_PATH) + part_of(parts.get(), CURLUPART_QUERY, "?");
}

int RawConnection::socket() const {
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(curl_.get(), CURLINFO_ACTIVESOCKET, &socket);
    return socket;
}

std::optional<std::size_t> RawConnection::read(std::span<char> buffer) {
    std::size_t count = 0;
    const CURLcode result = curl_easy_recv(curl_.get(), buffer.data(), buffer.size(), &count);
    return count_unless_blocked(result, count);
}

std::optional<std::size_t> RawConnection::write(std::string_view bytes) {
    std::size_t count = 0;
    const CURLcode result = curl_easy_send(curl_.get(), bytes.data(), bytes.size(), &count);
    return count_unless_blocked(result, count);
}

}  // namespace screenhost::cli
