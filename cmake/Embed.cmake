# embed_files(TARGET files...) writes the rows that src/engine/embedded.cpp includes, so that the binary
# alone is a whole installation.
function(embed_files target)
  set(rows "")
  foreach(name ${ARGN})
    file(READ ${PROJECT_SOURCE_DIR}/${name} text)
    string(APPEND rows "EmbeddedFile{\"${name}\", R\"embedded(${text})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name})
  endforeach()

  set(folder ${PROJECT_BINARY_DIR}/embedded)
  file(WRITE ${folder}/next.inc "${rows}")
  file(COPY_FILE ${folder}/next.inc ${folder}/embedded_files.inc ONLY_IF_DIFFERENT)
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
