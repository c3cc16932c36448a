# This library is portable, and the host links it too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(guest_desktop STATIC ${sources})
target_link_libraries(guest_desktop PUBLIC guest_core)
if(SCREENHOST_SANITIZE)
  return()
endif()

pkg_check_modules(DBUS REQUIRED dbus-1)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS x11/*.cpp atspi/*.cpp devtools/*.cpp)
set_source_files_properties(devtools/relay.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Os)
screenhost_guest_program(screenhost-desktop ${sources})
target_link_libraries(screenhost-desktop PRIVATE guest_desktop dbus-1 xcb-xinput xcb-xkb xcb-xfixes xcb-randr xcb-res
                      xcb Xau Xdmcp)
target_include_directories(screenhost-desktop SYSTEM PRIVATE ${DBUS_INCLUDE_DIRS})
