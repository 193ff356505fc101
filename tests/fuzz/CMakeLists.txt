# One program holds every target; TILLER_FUZZ_TARGET chooses. tools/fuzz runs them.
# It takes one file of the suite layer, since the rest would bring in every browser.
add_executable(fuzz_parsers parsers.cpp "${PROJECT_SOURCE_DIR}/src/suite/suite_file.cpp")
target_include_directories(fuzz_parsers PRIVATE "${PROJECT_BINARY_DIR}/layers/suite")
target_link_libraries(fuzz_parsers PRIVATE tiller_language)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
