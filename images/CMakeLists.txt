pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET libguestfs yaml-cpp)

screenhost_library(images)
target_link_libraries(images PUBLIC common PRIVATE PkgConfig::IMAGES)

file(GLOB_RECURSE recipes CONFIGURE_DEPENDS recipes/*)
screenhost_embed(images recipe_files ${CMAKE_CURRENT_SOURCE_DIR}/recipes ${recipes})
