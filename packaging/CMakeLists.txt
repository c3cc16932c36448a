# The target `deb`, which is part of `all` on a system that has Debian's packaging tools.
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(NOT DPKG_SHLIBDEPS)
  return()
endif()

file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *)
file(GLOB_RECURSE documents CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
add_custom_command(
  OUTPUT deb.stamp
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/make-deb $<TARGET_FILE:screenhost> ${PROJECT_BINARY_DIR}
  COMMAND ${CMAKE_COMMAND} -E touch deb.stamp
  DEPENDS screenhost screenhost-full ${inputs} ${documents}
  COMMENT "Making the Debian package"
  VERBATIM)
add_custom_target(deb ALL DEPENDS deb.stamp)
