# Embeds validate.py as the string `output_validator`, for `judge --export`.
read_as_c_string(bytes ${CMAKE_CURRENT_LIST_DIR}/validate.py)
file(CONFIGURE OUTPUT validator.c @ONLY CONTENT "const char output_validator[] = \"${bytes}\";\n")
target_sources(gridmill_harness PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/validator.c)
