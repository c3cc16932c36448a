#include "screens/access/credentials.hpp"

#include <iostream>

#include <fmt/format.h>
#include <unistd.h>

#include "cli/client/table.hpp"
#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/this_process.hpp"
#include "common/budget.hpp"
#include "common/crypto.hpp"
#include "common/text.hpp"
#include "screens/secrets/secrets.hpp"

namespace screenhost::cli {
namespace {

struct CredentialOptions {
    std::filesystem::path state;
    std::filesystem::path secrets_key;
    std::string name;
    std::vector<std::string> permissions;
    std::vector<std::string> screens;
    std::optional<std::string> expires_at;
};

/// The context of a subcommand: its options, and the database in the state folder that they name.
struct Admin {
    const CredentialOptions& options;
    store::Store store{options.state, store::Upgrade::UnlessServing};
    const Clock clock{};
    screens::Credentials credentials{store, clock};
};

/// In a fleet, waits up to 3 s for the server to send our changes to etcd, so they apply on every host.
void await_fleet(store::Store& store) {
    const Budget budget(3s);
    while (store.is_in_fleet() && !store.versions.pending(1).empty()) {
        if (!budget.pause(20ms)) {
            std::cerr
                << "screenhost: The fleet's etcd lacks changes that were made here. They count on this host, "
                   "and its server sends them on as soon as it can.\n";
            return;
        }
    }
}

/// Waits up to 5 s for the server to stop a revoked credential's calls, so that none acts after we exit.
void await_cut_off(Admin& admin) {
    const std::int64_t change = admin.store.versions.last_change();
    const bool has_server = !store::lock_state_folder(admin.options.state);
    for (const Budget budget(5s); has_server && admin.store.versions.enforced_until() < change;) {
        if (!budget.pause(20ms)) {
            std::cerr << "screenhost: The change is stored, but the server has not yet confirmed that it has "
                         "stopped the calls that were under way.\n";
            return;
        }
    }
}

std::string read_password(const char* prompt = "Password: ") {
    if (::isatty(STDIN_FILENO) != 0) {
        const char* typed = ::getpass(prompt);
        return typed != nullptr ? typed : "";
    }
    std::string line;
    std::getline(std::cin, line);
    line.erase(line.find_last_not_of('\r') + 1);
    return std::string(without_bom(line));
}

/// Returns the ids of the screens in --screens, or nothing if it names none.
std::optional<std::set<std::string>> screen_ids_of(Admin& admin) {
    std::optional<std::set<std::string>> ids;
    const std::vector<store::ScreenRow> live = admin.store.live_screens();
    for (const std::string& wanted : admin.options.screens) {
        const auto found = std::ranges::find(live, lower_case(wanted), &store::ScreenRow::name);
        if (found == live.end() && !is_id(wanted, "scr")) {
            throw Error(Code::NotFound,
                        fmt::format("There is no screen '{}'. 'screenhost ls' lists them.", wanted));
        }
        (ids ? *ids : ids.emplace()).insert(found != live.end() ? found->id : wanted);
    }
    return ids;
}

void create_key(Admin& admin) {
    const CredentialOptions& options = admin.options;
    store::Key key{.name = options.name};
    for (const std::string& word : options.permissions) {
        const auto permission = from_name<store::Permission>(lower_case(CLI::detail::trim_copy(word)));
        if (!permission) {
            throw Error(Code::InvalidArgument, fmt::format("'{}' is not a permission. They are: {}.", word,
                                                           list_names<store::Permission>()));
        }
        key.permissions.insert(*permission);
    }
    key.screen_ids = screen_ids_of(admin);
    key.expires_at = parse_time(options.expires_at.value_or(""));
    if (options.expires_at && !key.expires_at) {
        throw Error(Code::InvalidArgument,
                    "--expires-at must be an RFC 3339 time, such as 2030-01-31T12:00:00Z.");
    }
    std::cout << admin.credentials.create_key(key) << '\n';
}

void revoke_key(Admin& admin) {
    admin.credentials.revoke_key(admin.options.name);
    await_cut_off(admin);
}

void list_keys(Admin& admin) {
    Rows rows{{"ID", "NAME", "PERMISSIONS", "SCREENS", "EXPIRES"}};
    for (const store::Key& key : admin.store.all_keys()) {
        std::vector<std::string_view> permissions(key.permissions.size());
        std::ranges::transform(key.permissions, permissions.begin(), name_of<store::Permission>);
        const std::string expiry = key.expires_at ? format_time(*key.expires_at) : "never";
        rows.push_back({key.id, key.name, fmt::to_string(fmt::join(permissions, ",")),
                        key.screen_ids ? fmt::to_string(fmt::join(*key.screen_ids, ",")) : "all",
                        key.revoked_at ? "revoked" : expiry});
    }
    print_table(rows);
}

void create_user(Admin& admin) {
    admin.credentials.create_user(admin.options.name, read_password());
}

void set_password(Admin& admin) {
    admin.credentials.set_password(admin.options.name, read_password());
    await_cut_off(admin);
}

void delete_user(Admin& admin) {
    admin.credentials.delete_user(admin.options.name);
    await_cut_off(admin);
}

void list_users(Admin& admin) {
    Rows rows{{"ID", "NAME", "CREATED"}};
    for (const store::User& user : admin.store.all_users()) {
        rows.push_back({user.id, user.name, format_time(user.created_at)});
    }
    print_table(rows);
}

screens::Secrets secrets_of(Admin& admin) {
    const std::filesystem::path& key = admin.options.secrets_key;
    return {admin.store, admin.clock, key.empty() ? admin.options.state / store::secrets_key_name : key};
}

/// Asks for a secret on a terminal. Otherwise reads stdin, and drops the line end that `echo` adds.
std::string read_secret() {
    if (::isatty(STDIN_FILENO) != 0) {
        return read_password("Value: ");
    }
    std::string text(screens::Secrets::max_bytes + 8, ' ');
    text.resize(std::cin.read(text.data(), std::ssize(text)).gcount());
    if (text.ends_with('\n')) {
        text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
    }
    return std::string(without_bom(text));
}

void set_secret(Admin& admin) {
    const bool for_all = admin.options.screens == std::vector<std::string>{"all"};
    const auto ids = for_all ? std::nullopt : screen_ids_of(admin);
    secrets_of(admin).set(admin.options.name, read_secret(), ids);
}

void delete_secret(Admin& admin) {
    secrets_of(admin).remove(admin.options.name);
}

void list_secrets(Admin& admin) {
    Rows rows{{"NAME", "SCREENS", "UPDATED"}};
    for (const store::SecretRow& secret : admin.store.all_secrets()) {
        rows.push_back({secret.id,
                        secret.screen_ids ? fmt::to_string(fmt::join(*secret.screen_ids, ",")) : "all",
                        format_time(secret.updated_at)});
    }
    print_table(rows);
}

}  // namespace

void add_credential_commands(CLI::App& app) {
    const auto options = std::make_shared<CredentialOptions>();
    const auto add = [options, &app](CLI::App* parent, const std::string& name, const std::string& help,
                                     void (*work)(Admin&)) {
        CLI::App* command = parent->add_subcommand(name, help);
        add_state_option(*command, options->state);
        add_config_option(*command);
        return command->callback([options, work, command, &app] {
            apply_config_file(*command, *app.get_subcommand("serve"));
            if (!std::filesystem::exists(options->state)) {
                std::cerr << "screenhost: making a new state folder, " << options->state << '\n';
            }
            act_as_owner_of(options->state);
            Admin admin{*options};
            work(admin);
            await_fleet(admin.store);
        });
    };

    CLI::App* key = app.add_subcommand("key", "Manage API keys")->require_subcommand(1);
    CLI::App* create = add(key, "create", "Make a key and print it", create_key);
    create->add_option("--name", options->name, "Shown in history")->required();
    create->add_option("--permissions", options->permissions, "Any of read,control,exec,power,network")
        ->delimiter(',')
        ->required();
    create->add_option("--screens", options->screens, "Names or ids of the only screens that it may use")
        ->delimiter(',');
    create->add_option_function<std::string>(
        "--expires-at", [options](const std::string& time) { options->expires_at = time; },
        "Such as 2030-01-31T12:00:00Z");
    add(key, "list", "List keys", list_keys);
    add(key, "revoke", "End a key at once", revoke_key)
        ->add_option("key", options->name, "Its id or name")
        ->required();

    CLI::App* secret =
        app.add_subcommand("secret", "Manage the secrets that screens can use")->require_subcommand(1);
    CLI::App* set = add(secret, "set", "Set a secret, with its value from stdin", set_secret);
    set->add_option("--screens", options->screens, "Names or ids of the screens that get it, or the word all")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->required();
    add_secrets_key_option(*set, options->secrets_key);
    add(secret, "list", "List secrets, without their values", list_secrets);
    for (CLI::App* command : {set, add(secret, "delete", "Remove a secret", delete_secret)}) {
        command->add_option("name", options->name, "Its name, which is also its variable's")->required();
    }

    CLI::App* user = app.add_subcommand("user", "Manage people")->require_subcommand(1);
    add(user, "list", "List people", list_users);
    for (CLI::App* command : {add(user, "create", "Add a person, with the password from stdin", create_user),
                              add(user, "passwd", "Set a password from stdin", set_password),
                              add(user, "delete", "Remove a person", delete_user)}) {
        command->add_option("name", options->name, "The name that they sign in with")->required();
    }
}

}  // namespace screenhost::cli
