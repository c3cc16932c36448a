// The body of a batch, of a page's step or of a vendor's call, read as each of them.

#include "api/routes/batch_reader.hpp"
#include "api/tools/dialect.hpp"
#include "tests/fuzz/input.hpp"

namespace screenhost::fuzz {
namespace {

void read_as_batch(const Json& body) {
    api::Fields fields(body, "", api::Notation::Json);
    screens::Batch batch;
    api::read_batch_actions(fields, batch);
    api::read_batch_options(fields, batch);
    fields.finish();
    require(!batch.actions.empty() && batch.actions.size() == body["actions"].size(), "no action is lost");
}

void read_as_page_step(const Json& body) {
    api::Fields fields(body, "", api::Notation::Json);
    api::read_page_step(fields);
    fields.finish();
}

template <auto read>
void read_as_vendors(const Json& body) {
    const std::unique_ptr<api::tools::Dialect> dialect = read(body);
    dialect->concern();
    dialect->showing();
    for (const api::tools::Outcome& outcome : {api::tools::Outcome(), {.failure = "It failed."}}) {
        Json result = dialect->result(outcome);
        dialect->attach(result, {"image/png", "data"});
    }
    for (const Json& action : dialect->plan({9999, 9999}).actions.items()) {
        api::Fields fields(action, "", api::Notation::Json);
        api::read_action(action["type"].as_string(), fields);
    }
}

}  // namespace

bool requests(std::string_view bytes) {
    const Json body = object_in(bytes);
    if (body.is_null()) {
        return false;
    }
    bool accepted = false;
    for (const auto read :
         {read_as_batch, read_as_page_step, read_as_vendors<api::tools::read_anthropic>,
          read_as_vendors<api::tools::read_openai>, read_as_vendors<api::tools::read_gemini>}) {
        accepted |= accepts({Code::InvalidArgument, Code::CoordinateOutOfRange}, [&] { read(body); });
    }
    require(body == object_in(bytes), "reading leaves a body as it was");
    return accepted;
}

}  // namespace screenhost::fuzz
