#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "common/budget.hpp"
#include "common/system/fd.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace screenhost::fleet {

/// This host's certificate, and the authority that the other end's must come from.
class Certificates {
public:
    explicit Certificates(const std::filesystem::path& folder);

private:
    friend class TlsSocket;
    std::unique_ptr<ssl_ctx_st, void (*)(ssl_ctx_st*)> context_;
};

/// Throws INVALID_ARGUMENT unless it is HOST:PORT.
std::pair<std::string, std::string> split_address(const std::string& address);

/// A connection on which both ends have shown certificates. Each failure is a SCREEN_UNAVAILABLE.
class TlsSocket {
public:
    TlsSocket(const Certificates& certificates, const std::string& address, const Budget& budget);

    const Fd& fd() const { return socket_; }
    /// How long the other machine may acknowledge nothing.
    void set_patience(Seconds patience) const;

    /// Waits for at least a byte. Zero at the end.
    std::size_t read(char* buffer, std::size_t size, const Budget& budget);
    void write(std::string_view bytes, const Budget& budget);
    /// The other end's leaving counts.
    bool has_input() const;

private:
    void await(short event, const Budget& budget) const;
    /// Repeats an OpenSSL call while it wants to read or write.
    int complete(const std::function<int()>& step, const Budget& budget);

    Fd socket_;
    std::unique_ptr<ssl_st, void (*)(ssl_st*)> session_;
};

}  // namespace screenhost::fleet
