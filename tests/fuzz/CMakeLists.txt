# One program holds every target; TILLER_FUZZ_TARGET chooses. tools/fuzz runs them.
# It takes only the parsers of the upper layers, since the rest would bring in every browser.
set(parsers suite/examples suite/gherkin_steps suite/named_steps suite/markdown suite/placeholders suite/suite_file
  suite/values shell/verbs)
list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/\\0.cpp")
add_executable(fuzz_parsers parsers.cpp ${parsers})
target_include_directories(fuzz_parsers PRIVATE "${PROJECT_BINARY_DIR}/layers/suite" "${PROJECT_BINARY_DIR}/layers/session"
  "${PROJECT_BINARY_DIR}/layers/shell")
target_link_libraries(fuzz_parsers PRIVATE tiller_language "${CMARK_LIBRARY}")
target_compile_options(fuzz_parsers PRIVATE -ffunction-sections)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer -Wl,--gc-sections)
