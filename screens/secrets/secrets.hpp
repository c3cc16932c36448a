#pragma once

#include <mutex>

#include "common/crypto.hpp"
#include "common/log.hpp"
#include "screens/access/scope.hpp"
#include "screens/screen.hpp"
#include "screens/secrets/mask.hpp"

namespace screenhost::screens {

/// Keeps secrets out of the log, where an error can quote a guest. The values are held in memory, since a
/// line can be logged while the database is locked or broken.
class LogMask {
public:
    void add(const std::string& name, const std::string& value) {
        const std::scoped_lock lock(mutex_);
        mask_.add(name, value);
    }

private:
    std::mutex mutex_;
    Mask mask_;
    const LogFilter filter_{[this](std::string line) {
        const std::scoped_lock lock(mutex_);
        return masked(std::move(line), mask_);
    }};
};

/// Stores values that screens can use and callers never see. Every use reads the database, so another
/// process's changes take effect at once.
class Secrets {
public:
    static constexpr std::size_t max_count = 100;
    static constexpr std::size_t max_bytes = 4000;

    Secrets(store::Store& store, const Clock& clock, std::filesystem::path key_file);

    /// Replaces any secret of that name. Without `screen_ids`, every screen gets the secret.
    store::SecretRow set(const std::string& name, const std::string& value,
                         std::optional<std::set<std::string>> screen_ids);
    void remove(const std::string& name);
    /// Lists the secrets of the screens in the scope. Screens outside the scope are left out of each row.
    std::vector<store::SecretRow> list(const Scope& scope) const;

    // A fleet copies secrets between hosts with open() and put(), as each host has its own encryption key.
    void put(store::SecretRow row, const std::string& value);

    std::optional<std::string> open(const store::SecretRow& row) const {
        return unseal(key(), row.sealed.bytes);
    }

    /// Returns a mask of the screen's secrets, and of old values that the screen may still hold. Other
    /// screens' secrets are left out, since a caller could confirm a guess by seeing it masked.
    Mask of(const std::string& screen_id) const;
    /// Returns values to send to the guest: the named secret, or else all that can be environment variables.
    /// Sets the screen's `has_secrets`, after which its memory is left out of templates and forks.
    SecretValues hand_to(Screen& screen, const std::optional<std::string>& name = {}) const;
    /// Decrypts the secrets that release 0.1.0 stored with a command that is still running.
    SecretValues unpack(const std::optional<store::Blob>& packed) const;
    /// Encrypts a pagination cursor that contains a secret. The caller only needs to send it back.
    std::string seal_cursor(const std::string& text) const { return seal("cursor " + key(), text); }

    std::optional<std::string> open_cursor(const std::string& sealed) const {
        return unseal("cursor " + key(), sealed);
    }

    /// Throws unless the screen has a secret of that name.
    void require(const std::string& screen_id, const std::string& name, const std::string& field) const;

private:
    std::vector<store::SecretRow> rows_of(const std::string& screen_id) const {
        return list(Scope(std::set{screen_id}));
    }

    /// Decrypts the rows into names and values, skipping any that the encryption key does not fit.
    std::vector<std::pair<std::string, std::string>> open_all(
        const std::vector<store::SecretRow>& rows) const;
    std::string key() const;

    store::Store& store_;
    const Clock& clock_;
    const std::filesystem::path key_file_;
    mutable LogMask log_mask_;
};

inline constexpr const char* without_memory_notice =
    "It was made without memory, since its screen has received a secret. It boots from its disk.";

}  // namespace screenhost::screens
