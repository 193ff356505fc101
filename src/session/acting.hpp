// Operations and snapshots as an agent asks for them, over MCP or from the shell.
#pragma once

#include "driver/driver.hpp"

namespace tiller::session {

struct Acted {
  std::string text;                 ///< What was done, or what failed, and then what changed.
  std::vector<wire::Report> steps;  ///< Up to the first that failed.
};

/// Only a cancellation is thrown. `on_step` is told of each of several operations.
Task<Acted> act(driver::Driver& driver, std::vector<core::Command> operations, const Deadline& deadline,
                std::function<void(const std::string&)> on_step);

/// From the arguments of the snapshot tool. Throws `invalid`.
wire::SnapshotRequest snapshot_request(const Json& arguments);

}  // namespace tiller::session
