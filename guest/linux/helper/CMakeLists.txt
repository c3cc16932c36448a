file(GLOB sources CONFIGURE_DEPENDS *.cpp)
screenhost_guest_program(screenhost-helper ${sources})
# Wholly static: it runs on any guest, and every command starts it without the dynamic loader's cost.
target_link_options(screenhost-helper PRIVATE -static)
