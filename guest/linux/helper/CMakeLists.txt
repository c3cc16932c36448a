file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
screenhost_guest_program(screenhost-helper ${sources})
