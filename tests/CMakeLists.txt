find_package(Boost 1.81 REQUIRED COMPONENTS unit_test_framework)

# Tests wait on servers and guests, not on their own code, and build much faster unoptimised.
add_compile_options(-O0)
add_compile_definitions(BOOST_TEST_DYN_LINK SCREENHOST_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                        SCREENHOST_BUILD_DIR="${PROJECT_BINARY_DIR}")

set(libraries Boost::unit_test_framework)
foreach(library common qmp display hypervisor images machine store screens api)
  if(TARGET ${library})
    list(APPEND libraries ${library})
  endif()
endforeach()

pkg_check_modules(DECODERS REQUIRED IMPORTED_TARGET libpng libturbojpeg libwebp)
add_library(test_pixels STATIC support/pixels.cpp)
target_link_libraries(test_pixels PRIVATE PkgConfig::DECODERS)
# Unlike the tests, this walks millions of pixels.
target_compile_options(test_pixels PRIVATE -O2)
list(APPEND libraries test_pixels)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit_tests ${sources})
target_link_libraries(unit_tests PRIVATE ${libraries})
add_subdirectory(host)
add_subdirectory(images)
