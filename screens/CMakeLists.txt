screenhost_library(screens)
target_link_libraries(screens PUBLIC common display qmp store)
