#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace screenhost::cli {

/// A connection to an HTTP server that carries whatever its user writes. libcurl makes it, so it goes through
/// the same proxy and trusts the same certificates as HttpClient. Only one thread at a time may use it.
class RawConnection {
public:
    /// Connects to the host of an http or https URL, or throws.
    explicit RawConnection(const std::string& url);

    /// The URL's host and port, for the Host header.
    const std::string& authority() const { return authority_; }
    /// The URL's path and query.
    const std::string& target() const { return target_; }
    /// The socket to wait on after read() or write() has returned nothing.
    int socket() const;

    // These two never wait. They return nothing if they would have to, and 0 once the connection has ended.
    std::optional<std::size_t> read(std::span<char> buffer);
    /// After it has returned nothing, TLS needs the next call to have the same bytes.
    std::optional<std::size_t> write(std::string_view bytes);

private:
    std::unique_ptr<void, void (*)(void*)> curl_;
    std::string authority_;
    std::string target_;
};

}  // namespace screenhost::cli
