#pragma once

#include "api/routes/common.hpp"

// Screenshots in requests and replies.
namespace screenhost::api {

/// Reads `size`, `format`, `quality`, `max_bytes` and `cursor`.
screens::ShotOptions read_shot_options(const Field& fields);
std::optional<Rect> read_region(const Field& field);
/// Reads `region` and `max_upscale`.
void read_zoom(const Field& fields, screens::ShotOptions& options);

std::string data_stand_in(const screens::Shot& shot);
/// The result's `data` is a placeholder for the image. Send it with reply_with_images(). See Attachment.
Json shot_json(const screens::Shot& shot);
Reply reply_with_images(const Json& body, const std::vector<const screens::Shot*>& shots_in_order);

Reply image_reply(std::string bytes, std::string_view format, const std::string& id, Size size, Size desktop,
                  std::int64_t input_seq);

}  // namespace screenhost::api
