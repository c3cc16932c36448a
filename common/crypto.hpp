#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace screenhost {

/// Returns `length` unpredictable characters of [0-9a-z].
std::string random_text(std::size_t length);

/// new_id("scr") returns "scr_" and 20 random characters. `mark`, if given, replaces the first few of the 20.
std::string new_id(std::string_view prefix, std::string_view mark = {});
/// A mark is a host's tag in its screen, operation and template ids. A fleet uses it to find their owner.
inline constexpr std::size_t mark_length = 5;
std::string mark_of(std::string_view id);
bool is_id(std::string_view text, std::string_view prefix);

/// Returns the BLAKE2b hash, in hex, under which a high-entropy secret is stored.
std::string secret_hash(std::string_view secret);

/// Hashes with Argon2id and a fresh salt. Each call takes tens of milliseconds and 64 MiB.
std::string password_hash(std::string_view password);
bool password_matches(const std::string& hash, std::string_view password);

/// Encrypts with XSalsa20-Poly1305 and a fresh nonce. The encryption key can be any high-entropy string.
std::string seal(std::string_view key, std::string_view bytes);
/// Decrypts seal()'s output. Returns nothing if the encryption key is wrong or the bytes were altered.
std::optional<std::string> unseal(std::string_view key, std::string_view sealed);

class Sha256 {
public:
    Sha256();
    void add(std::string_view bytes);
    /// Returns the hash. Nothing can be added afterwards.
    std::string hex();

private:
    std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

std::string sha256_hex(std::string_view bytes);

}  // namespace screenhost
