#include "api/cluster.hpp"
#include "api/routes/common.hpp"
#include "fleet/load.hpp"

namespace screenhost::api {
namespace {

/// The Cluster of a host that is not in a fleet. Everything is answered locally, and nothing is published.
class SingleHost final : public Cluster {
public:
    explicit SingleHost(screens::Service& service) : service_(service) {}

    std::string organization_id() const override { return service_.organization_id; }
    void require_ready() const override {}
    bool catch_up() override { return false; }
    void share() override {}
    void close() override {}
    void refuse_if_draining() const override {}
    Connector find_owner_for_port(const std::string& /*screen_id*/, const Request& /*request*/) override {
        return nullptr;
    }

    Forwarder find_owner(const std::string& /*id*/, const Request& /*request*/) override { return nullptr; }

    void take_changes(const std::string& /*sealed*/) override {
        throw screens::unauthenticated("unknown", "This server is in no fleet.");
    }

    Reply place_create(const RawCall& /*call*/, const Json& /*body*/, const std::string& /*key_id*/,
                       const std::function<Reply()>& run_here) override {
        return run_here();
    }

    NameReservation reserve_name(fleet::Collection /*collection*/, const std::string& /*name*/) override {
        return nullptr;
    }

    Reply list_screens(const Call& call, screens::ScreenFilter filter) override {
        filter.before = page_position(call);
        return page_reply(service_.directory.list(call.pass, filter), screen_json,
                          [](const screens::ScreenView& view) { return std::to_string(view.row.seq); });
    }

    Reply list_templates(const Call& call) override {
        return page_reply(service_.saves.templates(call.pass, page_position(call), page_limit(call)),
                          [&](const store::SaveRow& row) { return template_json(service_, row); });
    }

    std::vector<std::string> find_screens(const screens::Scope& scope,
                                          const std::optional<std::string>& name) override {
        std::vector<std::string> ids;
        for (const screens::ScreenPtr& screen : service_.registry.all(scope)) {
            if (ids.size() < 2 && (!name || screen->row().name == *name)) {
                ids.push_back(screen->id());
            }
        }
        return ids;
    }

    Quota quota(fleet::Collection collection) const override {
        if (collection == fleet::Collection::Templates) {
            return {std::ssize(service_.context.store.templates()), screens::Saves::max_templates};
        }
        return {service_.registry.count(), service_.context.settings.max_screens};
    }

    Hosts hosts() override {
        const std::string name = fleet::machine_name();
        return {{{.name = name, .load = fleet::with_load(fleet::measure_host(service_), service_)}}, name};
    }

private:
    screens::Service& service_;
};

}  // namespace

std::unique_ptr<Cluster> make_single_host(screens::Service& service) {
    return std::make_unique<SingleHost>(service);
}

}  // namespace screenhost::api
