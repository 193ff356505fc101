# Tests spend their time in the browser and the compiler, not in their own code.
add_compile_options(-O0)

if(WIN32)
  add_subdirectory(windows)
  return()
endif()

find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(tiller_test_support STATIC ${support})
target_include_directories(tiller_test_support PUBLIC .)
target_link_libraries(tiller_test_support PUBLIC tiller_mcp tiller_chat tiller_shell tiller_chromium tiller_appium GTest::gmock PRIVATE Boost::headers)

foreach(kind unit browser)
  file(GLOB sources CONFIGURE_DEPENDS ${kind}/*.cpp)
  add_executable(${kind}_tests ${sources})
  target_link_libraries(${kind}_tests PRIVATE tiller_test_support GTest::gmock_main rapidcheck pugixml::pugixml)
endforeach()

add_executable(grammar_tests grammar/grammar_test.cpp)
target_link_libraries(grammar_tests PRIVATE tiller_grammar GTest::gmock_main rapidcheck)

# These see only what a user of the library does.
file(GLOB sources CONFIGURE_DEPENDS library/*.cpp)
add_executable(library_tests ${sources} support/site.cpp)
target_include_directories(library_tests PRIVATE .)
target_link_libraries(library_tests PRIVATE tiller tiller_io GTest::gmock_main Boost::headers Threads::Threads)
# tiller_test(NAME PROGRAM LABELS FILTER [VARIABLE=VALUE...]). tools/test chooses by label.
function(tiller_test name program labels filter)
  add_test(NAME ${name} COMMAND ${program} "--gtest_filter=${filter}" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" TIMEOUT 1800 ENVIRONMENT "RC_PARAMS=seed=1 max_success=300;${ARGN}")
endfunction()

set(on_firefox TILLER_BROWSER=firefox TILLER_BROWSER_PATH=)
set(of_the_port "Clicking.*:Typing.*:Frames.*:Windows.*")
foreach(shard 0 1 2 3)
  set(share GTEST_TOTAL_SHARDS=4 GTEST_SHARD_INDEX=${shard})
  tiller_test(browser_${shard} browser_tests usual * ${share})
  # The oracle and the transport faults speak CDP themselves.
  tiller_test(firefox_${shard} browser_tests full "-${of_the_port}:Oracle.*:*TransportFaults.*" ${share} ${on_firefox})
endforeach()
tiller_test(firefox_port browser_tests usual "${of_the_port}" ${on_firefox})
tiller_test(websocket browser_tests usual "Frames.*:Windows.*" TILLER_TRANSPORT=websocket)
tiller_test(browser_share browser_tests sanitize "-*TransportFaults.*" GTEST_TOTAL_SHARDS=6 GTEST_SHARD_INDEX=0)
tiller_test(fault_share browser_tests sanitize "*TransportFaults.*/2")
tiller_test(unit unit_tests "usual;sanitize" *)
tiller_test(grammar grammar_tests "usual;sanitize" *)
tiller_test(library library_tests usual *)
set_tests_properties(library PROPERTIES WORKING_DIRECTORY "${PROJECT_BINARY_DIR}")
