# Every shared library adds to start-up, which every user message pays for. So each C library is linked
# from its archive where a test link works, and as a shared library elsewhere.
include(CheckCXXSourceCompiles)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)

# find_c_library(MODULE VERSION HEADER CALL [extra link items for the archive...]) makes external::MODULE.
function(find_c_library module version header call)
  pkg_check_modules(${module} REQUIRED IMPORTED_TARGET ${module}>=${version})
  add_library(external::${module} INTERFACE IMPORTED)

  if(CONTROL_ROOM_PREFER_STATIC)
    set(archives ${ARGN})
    foreach(library ${${module}_STATIC_LIBRARIES})
      if(library MATCHES "^(m|dl|rt|pthread)$")
        list(APPEND archives ${library})
      else()
        find_library(${library}_ARCHIVE lib${library}.a HINTS ${${module}_STATIC_LIBRARY_DIRS})
        list(APPEND archives ${${library}_ARCHIVE})
      endif()
    endforeach()
    if(NOT archives MATCHES "NOTFOUND")
      set(CMAKE_REQUIRED_INCLUDES ${${module}_INCLUDE_DIRS})
      set(CMAKE_REQUIRED_LIBRARIES ${archives} Threads::Threads)
      check_cxx_source_compiles("#include <${header}>
        extern \"C\" int control_room_offline() { return 0; }
        int main() { ${call}; }" ${module}_ARCHIVE_LINKS)
    endif()
  endif()

  if(CONTROL_ROOM_PREFER_STATIC AND ${module}_ARCHIVE_LINKS)
    target_include_directories(external::${module} INTERFACE ${${module}_INCLUDE_DIRS})
    target_link_libraries(external::${module} INTERFACE ${archives} Threads::Threads)
  else()
    target_link_libraries(external::${module} INTERFACE PkgConfig::${module})
  endif()
endfunction()

# ControlRoom never fetches or pushes, yet libgit2 loads TLS certificates on start (3 ms) and pulls in
# Kerberos. Its network entry points are bound to a function that does nothing (src/git/libgit2.cpp).
set(offline "")
foreach(symbol git_mbedtls_stream_global_init git_openssl_stream_global_init git_transport_ssh_global_init
               git_transport_ssh_libssh2_global_init git_smart_subtransport_ssh git_http_auth_negotiate)
  list(APPEND offline "-Wl,--wrap=${symbol},--defsym=__wrap_${symbol}=control_room_offline")
endforeach()

find_c_library(libgit2 1.5 git2.h "git_libgit2_init()" ${offline})
find_c_library(sqlite3 3.37 sqlite3.h "sqlite3_initialize()")
find_c_library(libsodium 1.0 sodium.h "randombytes_random()")
find_c_library(libutf8proc 2.5 utf8proc.h "utf8proc_version()")

add_library(external::runtime INTERFACE IMPORTED)
include(CheckLinkerFlag)
check_linker_flag(CXX -Wl,--gc-sections LINKER_DROPS_UNUSED)
if(LINKER_DROPS_UNUSED)
  target_link_options(external::runtime INTERFACE -Wl,--gc-sections)
endif()
if(CONTROL_ROOM_PREFER_STATIC)
  check_linker_flag(CXX "-static-libstdc++;-static-libgcc" STATIC_RUNTIME_LINKS)
  # A shared fmt or spdlog is never linked, so no C++ object crosses into another runtime.
  if(STATIC_RUNTIME_LINKS)
    target_link_options(external::runtime INTERFACE -static-libstdc++ -static-libgcc)
  endif()
endif()
