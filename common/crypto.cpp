#include "common/crypto.hpp"

#include <array>

#include <openssl/evp.h>
#include <sodium.h>

#include "common/error.hpp"

namespace screenhost {
namespace {

constexpr std::string_view id_alphabet = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr std::size_t id_length = 20;
using Digest = std::array<unsigned char, 32>;

void start_sodium() {
    static const int status = sodium_init();
    if (status < 0) {
        throw Error(Code::Internal, "libsodium could not start.");
    }
}

std::string to_hex(const Digest& digest) {
    std::string hex(2 * digest.size(), '\0');
    sodium_bin2hex(hex.data(), hex.size() + 1, digest.data(), digest.size());
    return hex;
}

const unsigned char* raw(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

Digest blake2b(std::string_view bytes) {
    start_sodium();
    Digest digest{};
    crypto_generichash(digest.data(), digest.size(), raw(bytes), bytes.size(), nullptr, 0);
    return digest;
}

}  // namespace

std::string random_text(std::size_t length) {
    start_sodium();
    std::string text(length, '\0');
    for (char& c : text) {
        c = id_alphabet[randombytes_uniform(id_alphabet.size())];
    }
    return text;
}

std::string new_id(std::string_view prefix, std::string_view mark) {
    return std::string(prefix).append("_").append(mark) + random_text(id_length - mark.size());
}

std::string mark_of(std::string_view id) {
    return id.size() > id_length ? std::string(id.substr(id.size() - id_length, mark_length)) : "";
}

bool is_id(std::string_view text, std::string_view prefix) {
    return text.size() == prefix.size() + 1 + id_length && text.starts_with(prefix) &&
           text[prefix.size()] == '_' &&
           text.find_first_not_of(id_alphabet, prefix.size() + 1) == std::string_view::npos;
}

std::string secret_hash(std::string_view secret) {
    return to_hex(blake2b(secret));
}

std::string seal(std::string_view key, std::string_view bytes) {
    const Digest secret = blake2b(key);
    std::string sealed(crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES + bytes.size(), ' ');
    auto* nonce = reinterpret_cast<unsigned char*>(sealed.data());
    randombytes_buf(nonce, crypto_secretbox_NONCEBYTES);
    crypto_secretbox_easy(nonce + crypto_secretbox_NONCEBYTES, raw(bytes), bytes.size(), nonce,
                          secret.data());
    return sealed;
}

std::optional<std::string> unseal(std::string_view key, std::string_view sealed) {
    if (sealed.size() < crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES) {
        return std::nullopt;
    }
    const std::string_view box = sealed.substr(crypto_secretbox_NONCEBYTES);
    std::string bytes(box.size() - crypto_secretbox_MACBYTES, ' ');
    const bool whole = crypto_secretbox_open_easy(reinterpret_cast<unsigned char*>(bytes.data()), raw(box),
                                                  box.size(), raw(sealed), blake2b(key).data()) == 0;
    return whole ? std::optional(bytes) : std::nullopt;
}

std::string password_hash(std::string_view password) {
    start_sodium();
    std::array<char, crypto_pwhash_STRBYTES> hash{};
    if (crypto_pwhash_str(hash.data(), password.data(), password.size(), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                          crypto_pwhash_MEMLIMIT_INTERACTIVE) != 0) {
        throw Error(Code::Internal, "There is not enough memory to hash a password.");
    }
    return hash.data();
}

bool password_matches(const std::string& hash, std::string_view password) {
    start_sodium();
    return crypto_pwhash_str_verify(hash.c_str(), password.data(), password.size()) == 0;
}

// This uses OpenSSL rather than libsodium, since file transfers need the speed of the CPU's SHA instructions.
Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
    EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr);
}

void Sha256::add(std::string_view bytes) {
    EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
}

std::string Sha256::hex() {
    Digest digest{};
    EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr);
    return to_hex(digest);
}

std::string sha256_hex(std::string_view bytes) {
    Sha256 hash;
    hash.add(bytes);
    return hash.hex();
}

}  // namespace screenhost
