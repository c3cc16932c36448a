# These tests run the real program as root, with the host's Debian mirror and libguestfs.
file(GLOB image_sources CONFIGURE_DEPENDS *.cpp)
add_executable(image_tests ${image_sources})
target_link_libraries(image_tests PRIVATE test_main images)
add_dependencies(image_tests screenhost)
