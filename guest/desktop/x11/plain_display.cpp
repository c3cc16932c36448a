#include "guest/desktop/x11/plain_display.hpp"

#include <algorithm>
#include <span>

#include <xcb/randr.h>

namespace screenhost::guest::x11 {
namespace {

constexpr xcb_render_fixed_t fixed_one = 1 << 16;

/// Creates a mode with dummy timings. A virtual display ignores them, but the kernel needs them consistent.
xcb_randr_mode_t create_mode(Connection& x, std::uint16_t width, std::uint16_t height) {
    const std::string name = std::to_string(width) + "x" + std::to_string(height);
    xcb_randr_mode_info_t info{
        .width = width, .height = height, .name_len = static_cast<std::uint16_t>(name.size())};
    info.hsync_start = info.hsync_end = info.htotal = width;
    info.vsync_start = info.vsync_end = info.vtotal = height;
    info.dot_clock = 60U * width * height;
    const auto created = x.ask(xcb_randr_create_mode_reply,
                               xcb_randr_create_mode(x.get(), x.root(), info, name.size(), name.data()));
    return created ? created->mode : XCB_NONE;
}

void make_display_plain(Connection& x) {
    const auto root = x.need(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
    const auto screen = x.need(xcb_randr_get_screen_resources_current_reply,
                               xcb_randr_get_screen_resources_current(x.get(), x.root()));
    if (screen->num_crtcs == 0) {
        return;
    }
    // Use the first CRTC, since the VM has only one display.
    const xcb_randr_crtc_t id = *xcb_randr_get_screen_resources_current_crtcs(screen.get());
    const auto crtc =
        x.ask(xcb_randr_get_crtc_info_reply, xcb_randr_get_crtc_info(x.get(), id, XCB_CURRENT_TIME));
    if (!crtc || crtc->mode == XCB_NONE || crtc->num_outputs == 0) {
        return;
    }
    const auto fits = [&](const auto& shown) {
        return shown.width == root->width && shown.height == root->height;
    };
    const std::span modes(xcb_randr_get_screen_resources_current_modes(screen.get()), screen->num_modes);
    const bool has_fitting_mode = std::ranges::any_of(
        modes, [&](const xcb_randr_mode_info_t& mode) { return mode.id == crtc->mode && fits(mode); });
    if (has_fitting_mode && fits(*crtc) && crtc->rotation == XCB_RANDR_ROTATION_ROTATE_0) {
        return;
    }

    const auto known = std::ranges::find_if(modes, fits);
    const xcb_randr_mode_t mode =
        known != modes.end() ? known->id : create_mode(x, root->width, root->height);
    if (mode == XCB_NONE) {
        return;
    }
    const xcb_randr_output_t* output = xcb_randr_get_crtc_info_outputs(crtc.get());
    xcb_randr_add_output_mode(x.get(), *output, mode);
    xcb_randr_set_crtc_transform(x.get(), id,
                                 {.matrix11 = fixed_one, .matrix22 = fixed_one, .matrix33 = fixed_one}, 0, "",
                                 0, nullptr);
    x.ask(xcb_randr_set_crtc_config_reply,
          xcb_randr_set_crtc_config(x.get(), id, XCB_CURRENT_TIME, screen->config_timestamp, 0, 0, mode,
                                    XCB_RANDR_ROTATION_ROTATE_0, 1, output));
}

}  // namespace

void keep_display_plain(Connection& x, Loop& loop) {
    const xcb_query_extension_reply_t* randr = xcb_get_extension_data(x.get(), &xcb_randr_id);
    if (randr->present == 0) {
        return;
    }
    x.need(xcb_randr_query_version_reply, xcb_randr_query_version(x.get(), 1, 3));
    xcb_randr_select_input(x.get(), x.root(),
                           XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE | XCB_RANDR_NOTIFY_MASK_CRTC_CHANGE);
    loop.listen([&x, first = randr->first_event](const xcb_generic_event_t& event) {
        if (event.response_type == first + XCB_RANDR_SCREEN_CHANGE_NOTIFY ||
            event.response_type == first + XCB_RANDR_NOTIFY) {
            make_display_plain(x);
        }
    });
    loop.post([&x] { make_display_plain(x); });
}

}  // namespace screenhost::guest::x11
