cmake_minimum_required(VERSION 3.25)
project(examples LANGUAGES CXX)

find_package(tiller REQUIRED)
add_executable(search search.cpp)
target_link_libraries(search PRIVATE tiller::tiller)

# The library needs C++17. Designated initializers, as in filter({.has_text = "Bo"}), are C++20.
add_executable(people people.cpp)
target_link_libraries(people PRIVATE tiller::tiller)
target_compile_features(people PRIVATE cxx_std_20)

find_package(GTest)
if(GTest_FOUND)
  add_executable(greeting_test greeting_test.cpp)
  target_link_libraries(greeting_test PRIVATE tiller::tiller GTest::gtest_main)
endif()
