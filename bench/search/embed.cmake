# Embeds validate.py as the string `output_validator`, for `judge --export`.
set(validator ${CMAKE_CURRENT_LIST_DIR}/validate.py)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${validator})
file(READ ${validator} bytes HEX)
string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
file(CONFIGURE OUTPUT validator.c @ONLY CONTENT "const char output_validator[] = \"${bytes}\";\n")
target_sources(gridmill_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/validator.c)
