find_package(benchmark REQUIRED)

add_executable(command_path command_path.cpp)
target_link_libraries(command_path PRIVATE tiller_mcp tiller_chromium benchmark::benchmark_main)
