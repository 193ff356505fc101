# One program holds every target; TILLER_FUZZ_TARGET chooses. tools/fuzz runs them.
add_executable(fuzz_parsers parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE tiller_suite)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
