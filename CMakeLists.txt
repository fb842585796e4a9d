cmake_minimum_required(VERSION 3.22)
project(control-room VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A queue, review and linear commits for many Codex tasks in one Git repository")

option(BUILD_TESTING "Build the tests" ON)
option(CONTROL_ROOM_PREFER_STATIC "Link archives where they work, for a faster start" ON)
option(CONTROL_ROOM_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The time goes to system calls and to Git, so -O1 runs as fast as -O3 and builds in half the time.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Designated initializers leave out fields on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${CONTROL_ROOM_WARNINGS_AS_ERRORS}>:-Werror>)

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)
include(cmake/Embed.cmake)

add_layer(sys PUBLIC fmt::fmt-header-only nlohmann_json::nlohmann_json
              PRIVATE spdlog::spdlog_header_only external::libsodium external::libutf8proc)
add_layer(domain PUBLIC layer::sys)
add_layer(store PUBLIC layer::domain PRIVATE external::sqlite3)
add_layer(git PUBLIC layer::domain PRIVATE external::libgit2)
add_layer(engine PUBLIC layer::store layer::git)
add_layer(agents PUBLIC layer::engine PRIVATE Boost::headers)
add_layer(commands PUBLIC layer::agents)
add_layer(cli PUBLIC layer::commands PRIVATE CLI11::CLI11)
add_layer(codex PUBLIC layer::cli)
add_layer(runner PUBLIC layer::cli)
add_layer(board PUBLIC layer::commands PRIVATE Boost::headers)

add_library(front_ends INTERFACE)
target_link_libraries(front_ends INTERFACE layer::codex layer::runner layer::board external::runtime)

file(GLOB manual CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} references/*.md references/schemas/* completions/*)
embed_files(control_room_engine . SKILL.md AGENTS.block.md agents/openai.yaml ${manual})
file(GLOB_RECURSE page CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src/board/page src/board/page/*)
embed_files(control_room_board src/board/page ${page})
target_compile_definitions(control_room_commands PRIVATE CONTROL_ROOM_VERSION="${PROJECT_VERSION}")

add_executable(control-room src/main.cpp src/no_fault_points.cpp)
target_link_libraries(control-room PRIVATE front_ends)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Packaging.cmake)
