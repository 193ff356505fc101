cmake_minimum_required(VERSION 3.25)
project(search LANGUAGES CXX)

find_package(tiller REQUIRED)
add_executable(search search.cpp)
target_link_libraries(search PRIVATE tiller::tiller)
