#pragma once

#include "screens/access/scope.hpp"
#include "screens/screen.hpp"
#include "screens/secrets/log_mask.hpp"

namespace screenhost::screens {

/// Values that screens can use and callers never get. It reads them anew for each use, so another
/// process's changes count at once.
class Secrets {
public:
    static constexpr std::size_t max_count = 100;
    static constexpr std::size_t max_bytes = 4000;

    Secrets(store::Store& store, const Clock& clock, std::filesystem::path key_file);

    /// Replaces one of that name. With no list, it is for every screen.
    store::SecretRow set(const std::string& name, const std::string& value,
                         std::optional<std::set<std::string>> screen_ids);
    void remove(const std::string& name);
    /// The secrets of the screens in the scope. Their lists name no screen outside it.
    std::vector<store::SecretRow> list(const Scope& scope) const;

    // For copies between hosts, each of which has its own key.
    void put(store::SecretRow row, const std::string& value);
    std::optional<std::string> open(const store::SecretRow& row) const;

    /// What the screen has, and what it may still hold. No other screen's, or a caller could find those by
    /// guessing.
    Mask of(const std::string& screen_id) const;
    /// For the guest: the one that is named, or all that can be a command's variables. From then on, the
    /// screen's memory goes into no template or fork.
    SecretValues hand_to(Screen& screen, const std::optional<std::string>& name = {}) const;
    /// Opens what release 0.1.0 has stored with a command that is still running.
    SecretValues unpack(const std::optional<store::Blob>& packed) const;
    /// For a text that has a secret in it, and that a caller is only to send back.
    std::string seal_cursor(const std::string& text) const;
    std::optional<std::string> open_cursor(const std::string& sealed) const;
    /// Throws unless the screen has a secret of that name.
    void require(const std::string& screen_id, const std::string& name, const std::string& field) const;

private:
    std::vector<store::SecretRow> rows_of(const std::string& screen_id) const;
    /// Those that the key opens, as names and values.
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
