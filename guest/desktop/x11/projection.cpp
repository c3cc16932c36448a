#include "guest/desktop/x11/projection.hpp"

#include <algorithm>
#include <span>

#include <xcb/randr.h>

namespace screenhost::guest::x11 {

std::optional<std::uint8_t> select_projection_events(Connection& x) {
    const xcb_query_extension_reply_t* randr = xcb_get_extension_data(x.get(), &xcb_randr_id);
    if (randr->present == 0) {
        return std::nullopt;
    }
    x.need(xcb_randr_query_version_reply, xcb_randr_query_version(x.get(), 1, 3));
    xcb_randr_select_input(x.get(), x.root(),
                           XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE | XCB_RANDR_NOTIFY_MASK_CRTC_CHANGE);
    return randr->first_event;
}

std::optional<Projection> read_projection(Connection& x) {
    const auto root = x.need(xcb_get_geometry_reply, xcb_get_geometry(x.get(), x.root()));
    const auto screen = x.need(xcb_randr_get_screen_resources_current_reply,
                               xcb_randr_get_screen_resources_current(x.get(), x.root()));
    if (screen->num_crtcs == 0) {
        return std::nullopt;
    }
    // A screen's VM has one display.
    const xcb_randr_crtc_t id = *xcb_randr_get_screen_resources_current_crtcs(screen.get());
    const auto crtc =
        x.ask(xcb_randr_get_crtc_info_reply, xcb_randr_get_crtc_info(x.get(), id, XCB_CURRENT_TIME));
    const std::span modes(xcb_randr_get_screen_resources_current_modes(screen.get()), screen->num_modes);
    const auto mode = std::ranges::find(modes, crtc ? crtc->mode : XCB_NONE, &xcb_randr_mode_info_t::id);
    if (mode == modes.end()) {
        return std::nullopt;
    }
    const auto has = [&](int rotations) { return (crtc->rotation & rotations) != 0; };
    const Projection projection{
        .display = {mode->width, mode->height},
        .desktop = {root->width, root->height},
        .shown = {crtc->x, crtc->y, crtc->x + crtc->width, crtc->y + crtc->height},
        .transposed = has(XCB_RANDR_ROTATION_ROTATE_90 | XCB_RANDR_ROTATION_ROTATE_270),
        .x_reversed = has(XCB_RANDR_ROTATION_ROTATE_90 | XCB_RANDR_ROTATION_ROTATE_180) !=
                      has(XCB_RANDR_ROTATION_REFLECT_X),
        .y_reversed = has(XCB_RANDR_ROTATION_ROTATE_180 | XCB_RANDR_ROTATION_ROTATE_270) !=
                      has(XCB_RANDR_ROTATION_REFLECT_Y)};
    const Projection plain{projection.display, projection.display, all_of(projection.display)};
    return projection == plain ? std::nullopt : std::optional(projection);
}

}  // namespace screenhost::guest::x11
