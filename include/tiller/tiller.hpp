// tiller as a library: a blocking way to drive a browser. docs/library.md is the guide.
#pragma once

#include <tiller/browser.hpp>
#include <tiller/expect.hpp>
