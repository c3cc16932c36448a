find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

# The packages that the bundle needs go in the build folder. Linters and test tools are left out.
set(manifests package.json package-lock.json .npmrc)
list(TRANSFORM manifests PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(installed ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json)
add_custom_command(
  OUTPUT ${installed}
  COMMAND ${CMAKE_COMMAND} -E copy ${manifests} .
  COMMAND ${NPM} ci --omit=dev --loglevel=error
  DEPENDS ${manifests}
  COMMENT "Installing the dashboard's packages"
  VERBATIM)

set(site ${CMAKE_CURRENT_BINARY_DIR}/site)
set(files index.html view.html assets/app.js assets/app.css assets/view.js assets/view.css assets/emulator.js
          assets/icon.svg assets/licenses.txt)
list(TRANSFORM files PREPEND ${site}/)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS src/* static/*)
add_custom_command(
  OUTPUT ${files}
  COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/bundle.js ${site}
  DEPENDS bundle.js tsconfig.json ${installed} ${inputs}
  COMMENT "Bundling the dashboard"
  VERBATIM)

add_library(dashboard STATIC)
screenhost_embed(dashboard dashboard_files ${site} ${files})
