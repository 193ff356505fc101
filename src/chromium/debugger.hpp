// The protocol's heavier domains: scripts and their source maps, style rules, and the profiler.
#pragma once

#include "chromium/context.hpp"

namespace tiller::chromium {

/// Writes out the object that it is called on.
extern const char* const expand_function;

class Debugger final : public web::Debugger {
 public:
  explicit Debugger(Context& context) : context_(context) {}

  // sources.cpp
  Task<> find_sources(std::vector<CodePlace*> places, const Deadline& deadline) override;
  Task<std::vector<CodePlace>> locate_functions(std::string frame, std::string script, std::uint32_t element,
                                                const Deadline& deadline) override;

  Task<std::string> expand(std::string frame, std::string object, const Deadline& deadline) override;
  Task<web::MatchedStyles> matched_styles(std::string frame, std::uint32_t element, const Deadline& deadline) override;
  Task<> start_profile(std::string tab, const Deadline& deadline) override;
  Task<std::optional<std::vector<Cost>>> take_profile(std::string tab, const Deadline& deadline) override;

 private:
  Context& context_;
};

}  // namespace tiller::chromium
