# embed_files(TARGET FOLDER files...) writes embedded_files.inc, a row for each file, for that target to include.
# So the binary alone is a whole installation.
function(embed_files target folder)
  set(rows "")
  foreach(name ${ARGN})
    set(source ${PROJECT_SOURCE_DIR}/${folder}/${name})
    file(SIZE ${source} size)
    file(READ ${source} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND rows "EmbeddedFile{\"${name}\", {\"${bytes}\", ${size}}},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  endforeach()

  set(output ${PROJECT_BINARY_DIR}/embedded/${target})
  file(WRITE ${output}/next.inc "${rows}")
  file(COPY_FILE ${output}/next.inc ${output}/embedded_files.inc ONLY_IF_DIFFERENT)
  target_include_directories(${target} SYSTEM PRIVATE ${output})
endfunction()
