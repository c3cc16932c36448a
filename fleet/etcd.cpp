#include "fleet/etcd.hpp"

#include <spdlog/fmt/fmt.h>

#include "common/error.hpp"
#include "common/text.hpp"

namespace screenhost::fleet {
namespace {

constexpr std::string_view key_prefix = "/screenhost/";
constexpr Seconds lease_sharing{3600};

std::string coded_key(const std::string& key) {
    return to_base64(std::string(key_prefix) + key);
}

/// Keys of other programs are followed too, since they move the revision.
Json every_key() {
    const std::string zero = to_base64(std::string(1, '\0'));
    return Json::object({{"key", zero}, {"range_end", zero}});
}

/// The gateway writes large numbers as text, and leaves out zeros.
std::int64_t number_of(const Json& value) {
    return value.is_string() ? parse_int(value.as_string()).value_or(0) : 0;
}

std::string value_of(const Json& pair) {
    return pair.has("value") ? from_base64(pair["value"].as_string()) : "";
}

std::optional<std::string> own_key_of(const Json& pair) {
    const std::string key = from_base64(pair["key"].as_string());
    return key.starts_with(key_prefix) ? std::optional(key.substr(key_prefix.size())) : std::nullopt;
}

Json request_of(const Etcd::Change& change) {
    Json request = Json::object({{"key", coded_key(change.key)}});
    if (!change.value) {
        return Json::object({{"request_delete_range", request}});
    }
    request.set("value", to_base64(*change.value)).set("lease", change.lease.empty() ? "0" : change.lease);
    return Json::object({{"request_put", request}});
}

Json checked_reply(const std::string& text) {
    Json reply = Json::parse(text);
    if (const Json error = reply["error"]; !error.is_null()) {
        throw unavailable(error.is_string() ? error.as_string() : error["message"].as_string());
    }
    return reply;
}

}  // namespace

std::string etcd_address(const std::string& url) {
    constexpr std::string_view scheme = "https://";
    if (!lower_case(url).starts_with(scheme)) {
        throw Error(Code::InvalidArgument,
                    fmt::format("'{}' is not an etcd's URL, such as https://10.0.0.1:2379.", clip(url, 100)));
    }
    std::string address = url.substr(scheme.size(), url.find_last_not_of('/') + 1 - scheme.size());
    split_address(address);
    return address;
}

Etcd::Etcd(Wires& wires, const std::vector<std::string>& urls, std::stop_token stop)
    : wires_(wires), stop_(std::move(stop)) {
    std::transform(urls.begin(), urls.end(), std::back_inserter(addresses_), etcd_address);
}

std::shared_ptr<Wire> Etcd::begin(const std::string& path, const Json& body, const Budget& budget) {
    const std::string& address = addresses_[member_ % addresses_.size()];
    const std::string text = body.dump();
    std::shared_ptr<Wire> wire = wires_.take(address, budget);
    // With the last header, a member that has no leader refuses at once.
    wire->send("POST", "/v3/" + path,
               {{"host", address},
                {"content-length", std::to_string(text.size())},
                {"grpc-metadata-hasleader", "true"}},
               text, budget);
    wire->read_head(budget);
    return wire;
}

// Any of the calls may be made twice.
Json Etcd::call(const std::string& path, const Json& body, Seconds limit, const std::stop_token& stop) {
    const Budget budget(2 * limit, stop);
    for (std::size_t left = addresses_.size();;) {
        std::size_t member = member_;
        try {
            const Budget attempt = budget.at_most(limit);
            return checked_reply(begin(path, body, attempt)->read_rest(attempt));
        } catch (const Error& error) {
            const std::string& address = addresses_[member % addresses_.size()];
            wires_.forget(address);
            member_.compare_exchange_strong(member, member + 1);
            if (--left == 0 || budget.spent()) {
                throw unavailable(fmt::format("etcd at {}: {}", address, error.what()));
            }
        }
    }
}

Etcd::Revision Etcd::write(const std::vector<Change>& changes) {
    return number_of(call(
        "kv/txn", Json::object({{"success", Json::array_of(changes, request_of)}}))["header"]["revision"]);
}

Etcd::ClaimResult Etcd::claim(const Change& wanted) {
    const std::string key = coded_key(wanted.key);
    const Json absent = Json::object({{"key", key}, {"target", "CREATE"}, {"create_revision", "0"}});
    const Json read = Json::object({{"request_range", Json::object({{"key", key}})}});
    const Json reply = call("kv/txn", Json::object({{"compare", Json::array({absent})},
                                                    {"success", Json::array({request_of(wanted)})},
                                                    {"failure", Json::array({read})}}));
    ClaimResult claim{.revision = number_of(reply["header"]["revision"])};
    if (reply["succeeded"] != true) {
        claim.holder = value_of(reply["responses"].at(0)["response_range"]["kvs"].at(0));
    }
    return claim;
}

void Etcd::release(const std::string& key, const std::string& value) {
    const Json same =
        Json::object({{"key", coded_key(key)}, {"target", "VALUE"}, {"value", to_base64(value)}});
    call("kv/txn",
         Json::object({{"compare", Json::array({same})}, {"success", Json::array({request_of({key})})}}));
}

Etcd::Revision Etcd::revision() {
    return number_of(call("kv/range", Json::object({{"key", coded_key("")}}))["header"]["revision"]);
}

Etcd::Lease Etcd::grant(Seconds life) {
    return call("lease/grant", Json::object({{"TTL", life.count()}}))["ID"].as_string();
}

bool Etcd::renew(const Lease& lease) {
    return number_of(call("lease/keepalive", Json::object({{"ID", lease}}))["result"]["TTL"]) > 0;
}

// Also while the server stops.
void Etcd::revoke(const Lease& lease) {
    call("lease/revoke", Json::object({{"ID", lease}}), 1s, {});
}

Etcd::Lease Etcd::lease_for(Seconds life) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = shared_leases_.find(life);
        found == shared_leases_.end() || found->second.second.spent()) {
        shared_leases_.insert_or_assign(life, std::pair(grant(life + lease_sharing), Budget(lease_sharing)));
    }
    return shared_leases_.at(life).first;
}

void Etcd::follow(const Follower& follower, Seconds stall_limit) {
    const Json all = call("kv/range", every_key(), 10s);
    {
        // This may be a new etcd, which does not know them.
        const std::scoped_lock lock(mutex_);
        shared_leases_.clear();
    }
    Contents contents;
    for (const Json& pair : all["kvs"].items()) {
        if (const std::optional<std::string> key = own_key_of(pair)) {
            contents[*key] = value_of(pair);
        }
    }
    follower.load(contents);
    const Revision loaded = number_of(all["header"]["revision"]);
    follower.reached(loaded);

    const Json request = Json::object({{"create_request", every_key().set("start_revision", loaded + 1)}});
    const std::shared_ptr<Wire> wire = begin("watch", request, Budget(stall_limit, stop_));
    for (std::string lines;;) {
        const std::string_view piece = wire->read_piece(Budget(stall_limit, stop_));
        if (piece.empty()) {
            throw unavailable("etcd has ended the watch");
        }
        const std::size_t searched = lines.size();
        lines += piece;
        for (std::size_t end = lines.find('\n', searched); end != std::string::npos; end = lines.find('\n')) {
            const Json result = checked_reply(lines.substr(0, end))["result"];
            lines.erase(0, end + 1);
            if (result["canceled"] == true) {
                throw unavailable("etcd has ended the watch");
            }
            Revision revision = 0;
            for (const Json& event : result["events"].items()) {
                const Json pair = event["kv"];
                revision = number_of(pair["mod_revision"]);
                if (const std::optional<std::string> key = own_key_of(pair)) {
                    follower.change(
                        {*key, event["type"] == "DELETE" ? std::nullopt : std::optional(value_of(pair))});
                }
            }
            if (revision != 0) {
                follower.reached(revision);
            }
        }
    }
}

}  // namespace screenhost::fleet
