find_package(Boost 1.81 REQUIRED COMPONENTS url)
pkg_check_modules(PISTACHE REQUIRED IMPORTED_TARGET libpistache)
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET prometheus-cpp-core)

set(spec ${CMAKE_CURRENT_BINARY_DIR}/openapi.json)
add_custom_command(
  OUTPUT ${spec}
  COMMAND /usr/bin/python3 -c "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)"
          < ${CMAKE_CURRENT_SOURCE_DIR}/openapi.yaml > ${spec}
  DEPENDS openapi.yaml
  VERBATIM)

screenhost_library(api)
screenhost_embed(api openapi_files ${CMAKE_CURRENT_BINARY_DIR} ${spec})
target_link_libraries(api PUBLIC screens PRIVATE dashboard PkgConfig::PISTACHE PkgConfig::PROMETHEUS Boost::url)
target_compile_definitions(api PUBLIC SCREENHOST_VERSION="${PROJECT_VERSION}")
