# Defines the targets, for the files in HOUSEGEN_INCLUDE_DIR, HOUSEGEN_LIBRARY_DIR and HOUSEGEN_DLL_DIR.
add_library(housegen::static STATIC IMPORTED GLOBAL)
add_library(housegen::shared SHARED IMPORTED GLOBAL)

set(_static "${HOUSEGEN_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}housegen_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(_shared "${HOUSEGEN_DLL_DIR}/housegen_c.dll")
  if(MSVC)
    set(_import "${HOUSEGEN_LIBRARY_DIR}/housegen_c.dll.lib")
  else()
    set(_import "${HOUSEGEN_LIBRARY_DIR}/libhousegen_c.dll.a")
  endif()
  set_target_properties(housegen::shared PROPERTIES IMPORTED_IMPLIB "${_import}")
  set(HOUSEGEN_LIBRARY_FILES "${_static}" "${_import}")
  set(HOUSEGEN_DLL_FILES "${_shared}")
  # The system's libraries that Rust's standard library calls.
  set(_system ntdll userenv ws2_32 dbghelp)
else()
  set(_shared "${HOUSEGEN_LIBRARY_DIR}/libhousegen_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(HOUSEGEN_LIBRARY_FILES "${_static}" "${_shared}")
  find_package(Threads REQUIRED)
  set(_system Threads::Threads ${CMAKE_DL_LIBS} m)
endif()

set_target_properties(housegen::static PROPERTIES
  IMPORTED_LOCATION "${_static}"
  INTERFACE_INCLUDE_DIRECTORIES "${HOUSEGEN_INCLUDE_DIR}"
  INTERFACE_LINK_LIBRARIES "${_system}")
set_target_properties(housegen::shared PROPERTIES
  IMPORTED_LOCATION "${_shared}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${HOUSEGEN_INCLUDE_DIR}")
