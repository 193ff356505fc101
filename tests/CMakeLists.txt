find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Tests spend their time in the browser and the compiler, not in their own code.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tiller_test_support STATIC ${support})
target_include_directories(tiller_test_support PUBLIC .)
target_link_libraries(tiller_test_support PUBLIC tiller_mcp tiller_chat tiller_shell tiller_chromium tiller_appium GTest::gmock PRIVATE Boost::headers)

foreach(kind unit browser)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}_tests ${sources})
  target_link_libraries(${kind}_tests PRIVATE tiller_test_support GTest::gmock_main rapidcheck pugixml::pugixml)
  add_test(NAME ${kind} COMMAND ${kind}_tests WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${kind} PROPERTIES TIMEOUT 900 ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
endforeach()

# These see only what a user of the library does.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(library_tests ${sources} support/site.cpp)
target_include_directories(library_tests PRIVATE .)
target_link_libraries(library_tests PRIVATE tiller tiller_io GTest::gmock_main Boost::headers Threads::Threads)
add_test(NAME library COMMAND library_tests WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")

# The oracle and the transport faults speak CDP themselves.
add_test(NAME firefox COMMAND browser_tests --gtest_filter=-Oracle.*:*TransportFaults.* WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(firefox PROPERTIES ENVIRONMENT "TILLER_BROWSER=firefox;TILLER_BROWSER_PATH=")
set_tests_properties(library firefox PROPERTIES TIMEOUT 1800)
