file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gridmill_gen STATIC ${sources})
target_include_directories(gridmill_gen PUBLIC .)
target_link_libraries(gridmill_gen PUBLIC gridmill_engine)
