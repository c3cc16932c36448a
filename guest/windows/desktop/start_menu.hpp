#pragma once

#include "guest/wire/window_list.hpp"

// These functions list and start the Start menu's applications, including those from the Store.
namespace screenhost::guest {

std::vector<wire::App> list_apps();
void launch_app(const wire::LaunchApp& request);

}  // namespace screenhost::guest
