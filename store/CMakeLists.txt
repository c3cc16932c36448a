find_package(SQLiteCpp REQUIRED)

screenhost_library(store)
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
screenhost_embed(store migration_files ${CMAKE_CURRENT_SOURCE_DIR}/migrations ${migrations})
target_link_libraries(store PUBLIC common PRIVATE SQLiteCpp)
