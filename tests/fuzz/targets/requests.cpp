// The body of a batch, of a page's step or of a vendor's call, read as each of them.

#include "api/models/dialect.hpp"
#include "api/route.hpp"
#include "api/schema.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {
namespace {

void read_as_batch(const Json& body) {
    const api::Field fields(body);
    api::check_request(fields, api::route_of("runActions").body_schema);
    screens::Batch batch;
    api::read_batch_actions(fields, batch);
    api::read_batch_options(fields, batch);
    require(!batch.actions.empty() && batch.actions.size() == body["actions"].size(), "no action is lost");
}

void read_as_page_step(const Json& body) {
    const api::Field fields(body);
    api::check_request(fields, api::route_of("runPage").body_schema);
    api::read_page_step(fields);
}

template <const api::models::Vendor* vendor>
void read_as_vendors(const Json& body) {
    const std::unique_ptr<api::models::Dialect> dialect = vendor->read(body);
    dialect->safety_check();
    dialect->showing();
    for (const api::models::Outcome& outcome : {api::models::Outcome(), {.failure = "It failed."}}) {
        Json result = dialect->result(outcome);
        dialect->attach(result, {"image/png", "data"});
    }
    const api::models::Plan plan = dialect->plan({9999, 9999});
    require(plan.keys.size() == plan.actions.size(), "each action has its key names");
}

}  // namespace

bool requests(std::string_view bytes) {
    const Json body = object_in(bytes);
    if (body.is_null()) {
        return false;
    }
    bool accepted = false;
    for (const auto read : {read_as_batch, read_as_page_step, read_as_vendors<&api::models::anthropic>,
                            read_as_vendors<&api::models::openai>, read_as_vendors<&api::models::gemini>}) {
        accepted |= accepts({Code::InvalidArgument, Code::CoordinateOutOfRange}, [&] { read(body); });
    }
    require(body == object_in(bytes), "reading leaves a body as it was");
    return accepted;
}

}  // namespace screenhost::fuzz
