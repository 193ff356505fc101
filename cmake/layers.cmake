set(TILLER_GENERATED "${PROJECT_BINARY_DIR}/generated")

# tiller_layer(NAME [USES layer...] [LIBRARIES library...] [GENERATED file...])
#
# Builds src/NAME as a library. It can include only its own headers and those of the layers that it uses: each layer's
# include folder holds nothing but a link to that layer.
function(tiller_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES;GENERATED")
  set(folder "${PROJECT_SOURCE_DIR}/src/${name}")
  set(headers "${PROJECT_BINARY_DIR}/layers/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  file(MAKE_DIRECTORY "${headers}")
  file(CREATE_LINK "${folder}" "${headers}/${name}" SYMBOLIC)

  add_library(tiller_${name} STATIC ${sources} ${layer_GENERATED})
  list(TRANSFORM layer_USES PREPEND tiller_)
  target_include_directories(tiller_${name} PUBLIC "${headers}")
  target_link_libraries(tiller_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
endfunction()

# tiller_embed(FILE NAMESPACE::NAME) makes ${TILLER_GENERATED}/NAME.cpp, which defines that string.
function(tiller_embed file symbol)
  string(REGEX REPLACE ".*::" "" name "${symbol}")
  get_filename_component(folder "${PROJECT_SOURCE_DIR}/${file}" DIRECTORY)
  file(GLOB modules CONFIGURE_DEPENDS "${folder}/*.js")
  set(generator "${PROJECT_SOURCE_DIR}/tools/generate/embed.py")
  add_custom_command(
    OUTPUT "${TILLER_GENERATED}/${name}.cpp"
    COMMAND Python3::Interpreter "${generator}" "${PROJECT_SOURCE_DIR}/${file}" "${TILLER_GENERATED}/${name}.cpp" ${symbol}
    DEPENDS "${generator}" "${PROJECT_SOURCE_DIR}/${file}" ${modules}
    VERBATIM)
endfunction()
