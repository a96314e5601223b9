# Embeds the files of each language's folder as `language_files`, so that the program needs no data.
file(GLOB files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/*.*)
list(FILTER files EXCLUDE REGEX "/(\\.[^/]*|__pycache__)$")
set(rows "")
foreach(file ${files})
  cmake_path(GET file FILENAME name)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  read_as_c_string(bytes ${file})
  string(APPEND rows "{\"${folder}\", \"${name}\", \"${bytes}\"},\n")
endforeach()
file(CONFIGURE OUTPUT language_files.c @ONLY CONTENT
     "#include \"languages/language.h\"\nconst language_file language_files[] = {\n${rows}{0}};\n")
target_sources(gridmill_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/language_files.c)

# Never linked: this tells linters and editors how to read the native stubs.
list(FILTER files INCLUDE REGEX "\\.cc?$")
add_library(gridmill_stubs OBJECT EXCLUDE_FROM_ALL ${files})
target_include_directories(gridmill_stubs PRIVATE ${CMAKE_CURRENT_LIST_DIR}/native)
