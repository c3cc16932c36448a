# The portable part, which the host shares.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(guest_desktop STATIC ${sources})
target_link_libraries(guest_desktop PUBLIC guest_core)

file(GLOB sources CONFIGURE_DEPENDS x11/*.cpp)
screenhost_guest_program(screenhost-desktop ${sources})
target_link_libraries(screenhost-desktop PRIVATE guest_desktop xcb-xinput xcb-xkb xcb-xfixes xcb Xau Xdmcp)
