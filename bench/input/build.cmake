# What the readers need.
find_package(PkgConfig REQUIRED)
pkg_check_modules(INPUT REQUIRED IMPORTED_TARGET glib-2.0>=2.68 jansson uchardet)
set(input_libraries PkgConfig::INPUT)
