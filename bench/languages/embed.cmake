# Embeds the files of stubs/ as the array `stubs`, so that the program needs no data files.
file(GLOB stubs CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/stubs/*.*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${stubs})
set(rows "")
foreach(stub ${stubs})
  cmake_path(GET stub FILENAME name)
  file(READ ${stub} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  string(APPEND rows "{\"${name}\", \"${bytes}\"},\n")
endforeach()
file(CONFIGURE OUTPUT stubs.c @ONLY CONTENT
     "#include \"languages/language.h\"\nconst stub stubs[] = {\n${rows}{0}};\n")
target_sources(gridmill_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/stubs.c)

# Never linked: this tells linters and editors how to read the native stubs.
list(FILTER stubs INCLUDE REGEX "\\.cc?$")
add_library(gridmill_stubs OBJECT EXCLUDE_FROM_ALL ${stubs})
