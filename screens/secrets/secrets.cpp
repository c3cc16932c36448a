#include "screens/secrets/secrets.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "common/json.hpp"
#include "common/text.hpp"
#include "screens/commands/variables.hpp"

namespace screenhost::screens {
namespace {

/// A shorter value would be masked all over ordinary output.
constexpr std::size_t min_secret_bytes = 4;

}  // namespace

Secrets::Secrets(store::Store& store, const Clock& clock, std::filesystem::path key_file)
    : store_(store), clock_(clock), key_file_(std::move(key_file)) {
    // This throws if the encryption key's file exists but is unreadable, as nothing could then be masked.
    for (const auto& rows : {store_.all_secrets(), store_.all_old_secrets()}) {
        for (const auto& [name, value] : open_all(rows)) {
            log_mask_.add(name, value);
        }
    }
}

std::string Secrets::key() const {
    return exists(key_file_) ? boost::trim_copy(read_file(key_file_)) : "";
}

store::SecretRow Secrets::set(const std::string& name, const std::string& value,
                              std::optional<std::set<std::string>> screen_ids) {
    if (!is_variable_name(name)) {
        throw invalid(
            "name", Problem::Malformed,
            "A secret's name is up to 64 letters, digits and '_', and does not start with a digit.");
    }
    if (is_system_variable(name, Os::Linux) || is_system_variable(name, Os::Windows)) {
        throw invalid(
            "name", Problem::Conflict,
            fmt::format("Commands get each secret as a variable, and they depend on the system's own "
                        "{0}. Choose another name, such as MY_{0}.",
                        name));
    }
    if (value.size() < min_secret_bytes || value.size() > max_bytes ||
        value.find('\0') != std::string::npos || value != valid_utf8(value)) {
        throw invalid("value", Problem::OutOfRange,
                      fmt::format("A secret is {} to {} bytes of UTF-8 text.", min_secret_bytes, max_bytes));
    }
    // Only newly listed screens must exist, so that a deleted screen does not block updating the secret.
    const std::set<std::string> had =
        store_.secrets.find(name).value_or(store::SecretRow()).screen_ids.value_or(std::set<std::string>());
    for (const std::string& id : screen_ids.value_or(std::set<std::string>())) {
        if (!had.contains(id) && !store_.may_know_screen(id)) {
            throw invalid("screen_ids", Problem::Malformed,
                          fmt::format("There is no screen with the id '{}'.", clip(id, 40)));
        }
    }
    store::SecretRow row{.id = name, .screen_ids = std::move(screen_ids), .updated_at = clock_.now()};
    store_.database.transaction([&] {
        if (!store_.secrets.find(name) && store_.all_secrets().size() >= max_count) {
            throw Error(Code::QuotaExceeded,
                        fmt::format("This server has its limit of {} secrets. Delete one.", max_count));
        }
        put(row, value);
    });
    store_.database.sync();
    return row;
}

void Secrets::put(store::SecretRow row, const std::string& value) {
    // The transaction also keeps two processes from each creating an encryption key.
    store_.database.transaction([&] {
        if (key().empty()) {
            replace_file(key_file_, random_text(52) + "\n");
        }
        // Reuse the ciphertext of an unchanged value, since every replaced ciphertext is kept for masking.
        const std::optional<store::SecretRow> before = store_.secrets.find(row.id);
        row.sealed = before && open(*before) == value ? before->sealed : store::Blob{seal(key(), value)};
        store_.secrets.put(row);
    });
    log_mask_.add(row.id, value);
}

void Secrets::remove(const std::string& name) {
    if (!store_.secrets.find(name)) {
        throw Error(Code::NotFound, fmt::format("There is no secret '{}'.", clip(name, 64)));
    }
    store_.secrets.erase(name);
    store_.database.sync();
}

std::vector<store::SecretRow> Secrets::list(const Scope& scope) const {
    std::vector<store::SecretRow> rows;
    for (store::SecretRow& row : store_.all_secrets()) {
        if (row.screen_ids) {
            std::erase_if(*row.screen_ids, [&](const std::string& id) { return !scope.covers(id); });
        }
        if (!row.screen_ids || !row.screen_ids->empty()) {
            rows.push_back(std::move(row));
        }
    }
    return rows;
}

std::vector<std::pair<std::string, std::string>> Secrets::open_all(
    const std::vector<store::SecretRow>& rows) const {
    const std::string opener = rows.empty() ? "" : key();
    std::vector<std::pair<std::string, std::string>> values;
    for (const store::SecretRow& row : rows) {
        if (std::optional<std::string> value = unseal(opener, row.sealed.bytes)) {
            values.emplace_back(row.id, std::move(*value));
        }
    }
    return values;
}

Mask Secrets::of(const std::string& screen_id) const {
    // Read current values before old ones, so that a value replaced between the two reads is not missed.
    std::vector<store::SecretRow> rows = rows_of(screen_id);
    std::ranges::move(store_.old_secrets_of(screen_id), std::back_inserter(rows));
    Mask mask;
    for (const auto& [name, value] : open_all(rows)) {
        mask.add(name, value);
    }
    return mask;
}

SecretValues Secrets::unpack(const std::optional<store::Blob>& packed) const {
    SecretValues values;
    for (const auto& [name, value] :
         Json::parse(packed ? unseal(key(), packed->bytes).value_or("{}") : "{}").members()) {
        values[name] = value.as_string();
    }
    return values;
}

void Secrets::require(const std::string& screen_id, const std::string& name, const std::string& field) const {
    std::vector<std::string> names;
    for (const store::SecretRow& row : rows_of(screen_id)) {
        names.push_back(row.id);
    }
    if (std::ranges::count(names, name) == 0) {
        throw invalid(field, Problem::Malformed,
                      fmt::format("This screen has no secret '{}'. {}", clip(name, 64),
                                  names.empty() ? "A person can set one in the dashboard."
                                                : fmt::format("It has: {}.", fmt::join(names, ", "))));
    }
}

SecretValues Secrets::hand_to(Screen& screen, const std::optional<std::string>& name) const {
    SecretValues values;
    for (const store::SecretRow& row : rows_of(screen.id())) {
        // Skip system variables. set() refuses such names, but older releases, on any host, allowed them.
        if (name ? row.id != *name : is_system_variable(row.id, screen.get(&ScreenRow::shape).platform.os)) {
            continue;
        }
        std::optional<std::string> value = open(row);
        if (!value) {
            throw Error(Code::UnsupportedCapability,
                        fmt::format("The secret '{}' cannot be opened. Put back the server's secrets key, or "
                                    "set the secret again.",
                                    row.id));
        }
        log_mask_.add(row.id, *value);
        values[row.id] = std::move(*value);
    }
    if (!values.empty() && !screen.get(&ScreenRow::has_secrets)) {
        screen.update(Saving::Required, [](Status& status) {
            // Refuse during a save: it already includes the memory, which must not get a secret.
            if (status.is_saving()) {
                refuse_if_busy(status);
            }
            status.row.has_secrets = true;
        });
        store_.database.sync();
    }
    return values;
}

}  // namespace screenhost::screens
