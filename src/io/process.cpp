#include "io/process.hpp"

namespace tiller::io {
namespace {

constexpr std::size_t kept_output = 1U << 18U;

}  // namespace

std::vector<std::string> Process::Options::variables() const {
  auto all = environment;
  for (const auto& [name, value] : io::variables()) {
    if (!withholds || !withholds(name)) all.emplace(name, value);
  }
  std::vector<std::string> entries;
  entries.reserve(all.size());
  for (const auto& [name, value] : all) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

Process::Process(Loop& loop, const Options& options) {
  Pipe output;
  start_child(options, output.write_end.get());
  output_stream_.emplace(loop, std::move(output.read_end));
  read_output();
}

Process::~Process() { kill(); }

void Process::read_output() {
  output_stream_->read([this](std::string_view bytes) {
    output_ += bytes;
    output_ended_ = bytes.empty();
    if (output_.size() > 2 * kept_output) output_.erase(0, output_.size() - kept_output);
    if (!output_ended_) read_output();
    progressed_.notify();
  });
}

Task<std::optional<std::string>> Process::line_after(std::string marker, const Deadline& deadline) {
  for (bool in_time = true; in_time;) {
    const std::size_t start = output_.find(marker);
    const std::size_t end = output_.find('\n', start);
    if (end != std::string::npos) co_return output_.substr(start + marker.size(), end - start - marker.size());
    if (output_ended_) break;
    in_time = co_await progressed_.wait(deadline);
  }
  co_return std::nullopt;
}

Task<std::optional<int>> Process::exit_status(const Deadline& deadline) {
  // Polled: SIGCHLD belongs to the host program, and a grandchild may hold the output open.
  while (!has_exited() && !deadline.has_passed()) {
    const Deadline next_look = deadline.within(Millis(output_ended_ ? 2 : 20));
    co_await progressed_.wait(next_look);
  }
  // Its last words may still be on their way.
  const Deadline soon = deadline.within(Millis(20));
  if (status_) co_await await_end_of_output(soon);
  co_return status_;
}

Task<> Process::await_end_of_output(const Deadline& deadline) {
  for (bool in_time = true; in_time && !output_ended_;) in_time = co_await progressed_.wait(deadline);
}

}  // namespace tiller::io
