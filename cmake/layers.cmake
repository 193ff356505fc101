set(TILLER_GENERATED "${PROJECT_BINARY_DIR}/generated")

function(tiller_own_headers name)
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/layers/${name}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${name}" "${PROJECT_BINARY_DIR}/layers/${name}/${name}" SYMBOLIC)
endfunction()

# tiller_layer(NAME [USES layer...] [LIBRARIES library...] [GENERATED file...] [WITHOUT folder])
#
# Builds src/NAME as a library. It can include only its own headers and those of the layers that it uses: each layer's
# include folder holds nothing but a link to that layer.
function(tiller_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "WITHOUT" "USES;LIBRARIES;GENERATED")
  set(folder "${PROJECT_SOURCE_DIR}/src/${name}")
  set(headers "${PROJECT_BINARY_DIR}/layers/${name}")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(layer_WITHOUT)
    list(FILTER sources EXCLUDE REGEX "/${name}/${layer_WITHOUT}/")
  endif()
  tiller_own_headers(${name})

  add_library(tiller_${name} STATIC ${sources} ${layer_GENERATED})
  if(TARGET tiller_${name}_generated)
    add_dependencies(tiller_${name} tiller_${name}_generated)
  endif()
  list(TRANSFORM layer_USES PREPEND tiller_)
  target_include_directories(tiller_${name} PUBLIC "${headers}" "${TILLER_GENERATED}/${name}")
  target_link_libraries(tiller_${name} PUBLIC ${layer_USES} PRIVATE ${layer_LIBRARIES})
endfunction()

# tiller_generate(GENERATOR PROTOCOL LAYER FILE...) runs tools/generate/GENERATOR.py on protocol/PROTOCOL.json. The files
# are included as LAYER/FILE, and listed in the variable LAYER_generated.
add_custom_target(tiller_generated)
function(tiller_generate generator protocol layer)
  set(folder "${TILLER_GENERATED}/${layer}/${layer}")
  set(script "${PROJECT_SOURCE_DIR}/tools/generate/${generator}.py")
  set(source "${PROJECT_SOURCE_DIR}/protocol/${protocol}.json")
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE files)
  add_custom_command(
    OUTPUT ${files}
    COMMAND Python3::Interpreter -B "${script}" "${source}" "${folder}"
    DEPENDS "${script}" "${source}" "${PROJECT_SOURCE_DIR}/tools/generate/naming.py"
    VERBATIM)
  add_custom_target(tiller_${layer}_generated DEPENDS ${files})
  add_dependencies(tiller_generated tiller_${layer}_generated)
  set(${layer}_generated ${files} PARENT_SCOPE)
endfunction()

# tiller_embed(FILE NAMESPACE::NAME) makes ${TILLER_GENERATED}/NAME.cpp, which defines that string.
function(tiller_embed file symbol)
  string(REGEX REPLACE ".*::" "" name "${symbol}")
  get_filename_component(file "${file}" ABSOLUTE BASE_DIR "${PROJECT_SOURCE_DIR}")
  get_filename_component(folder "${file}" DIRECTORY)
  file(GLOB_RECURSE modules CONFIGURE_DEPENDS "${folder}/*.js")
  set(generator "${PROJECT_SOURCE_DIR}/tools/generate/embed.py")
  add_custom_command(
    OUTPUT "${TILLER_GENERATED}/${name}.cpp"
    COMMAND Python3::Interpreter "${generator}" "${file}" "${TILLER_GENERATED}/${name}.cpp" ${symbol} "${ESBUILD}"
    DEPENDS "${generator}" "${file}" ${modules}
    VERBATIM)
  # Alone, so that a change to a script recompiles no C++, and clang-tidy need not read it.
  set_source_files_properties("${TILLER_GENERATED}/${name}.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
