// There is no rapidcheck library for Windows here, so properties are compiled against its headers, and not run.
#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

#define RC_GTEST_PROP(Suite, Name, Arguments) [[maybe_unused]] inline void Suite##Name Arguments
#define RC_GTEST_FIXTURE_PROP(Fixture, Name, Arguments) \
  struct Fixture##Name : Fixture {                      \
    inline void check Arguments;                        \
  };                                                    \
  inline void Fixture##Name::check Arguments
