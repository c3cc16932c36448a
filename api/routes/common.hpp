#pragma once

#include "api/call.hpp"

// Parts of requests and replies that several routes share.
namespace screenhost::api {

using store::Permission;

int page_limit(const Call& call);
/// Reads the `after` of a list whose cursor is a row's `seq`.
std::optional<std::int64_t> page_position(const Call& call);
Error not_a_cursor(const Field& after);
/// Reads the `wait_s` of a long poll.
Seconds wait_of(const Field& fields, Seconds otherwise = 0s);

/// Builds the reply for a list. `next` is the cursor of the next page, or null if there is none.
Reply list_reply(const Json& items, const Json& next = {});

template <typename Item, typename Encode, typename Cursor>
Reply page_reply(const screens::Page<Item>& page, Encode encode, Cursor cursor) {
    return list_reply(Json::array_of(page.items, encode),
                      page.more ? Json(cursor(page.items.back())) : Json());
}

template <typename Row, typename Encode>
Reply page_reply(const screens::Page<Row>& page, Encode encode) {
    return page_reply(page, encode, [](const Row& row) { return std::to_string(row.seq); });
}

/// Whether the text is not empty, and has only lower-case letters, digits and this punctuation.
bool made_of(const std::string& text, std::string_view punctuation);
/// Reads the name of a screen or a template.
std::optional<std::string> read_name(const Field& field);
std::optional<std::set<std::string>> read_screen_ids(const Field& field);
std::string read_path(const Field& field);
/// Throws if an upload is a form, as `curl -F` sends.
void refuse_form(const Request& request);

Json screen_json(const screens::ScreenView& view);
Json template_json(const screens::Service& service, const store::SaveRow& row);
Json operation_json(const store::Operation& operation);
Reply operation_begun(const store::Operation& operation);

Json resources_json(const Resources& resources);
Json time_json(const std::optional<Time>& time);
Json size_json(Size size);
Json ids_json(const std::optional<std::set<std::string>>& ids);
Json actor_json(const store::Actor& actor);
Json person_json(const store::Actor& person);
Json control_json(const std::optional<store::Hold>& hold);

}  // namespace screenhost::api
