# Builds the library with cargo. It gives the targets housegen::static and housegen::shared, both to a project that adds
# this folder and, once installed, to find_package(housegen).
cmake_minimum_required(VERSION 3.19)
project(housegen VERSION 0.1.0 LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(HOUSEGEN_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
set(HOUSEGEN_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "The folder that cargo builds in")

set(HOUSEGEN_INCLUDE_DIR "${CMAKE_CURRENT_SOURCE_DIR}/include")
set(HOUSEGEN_LIBRARY_DIR "${HOUSEGEN_CARGO_DIR}/release")
set(HOUSEGEN_DLL_DIR "${HOUSEGEN_LIBRARY_DIR}")
include(cmake/housegenTargets.cmake)

# Cargo knows what is out of date, so it runs in every build.
add_custom_target(housegen_cargo ALL
  COMMAND "${HOUSEGEN_CARGO}" build --release --locked --target-dir "${HOUSEGEN_CARGO_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS ${HOUSEGEN_LIBRARY_FILES} ${HOUSEGEN_DLL_FILES}
  USES_TERMINAL)
add_dependencies(housegen::static housegen_cargo)
add_dependencies(housegen::shared housegen_cargo)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/housegen")
configure_package_config_file(cmake/housegenConfig.cmake.in housegenConfig.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(housegenConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES include/housegen.h TYPE INCLUDE)
install(FILES ${HOUSEGEN_LIBRARY_FILES} TYPE LIB)
install(FILES ${HOUSEGEN_DLL_FILES} TYPE BIN)
install(FILES
  "${CMAKE_CURRENT_BINARY_DIR}/housegenConfig.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/housegenConfigVersion.cmake"
  cmake/housegenTargets.cmake
  DESTINATION "${package_dir}")
