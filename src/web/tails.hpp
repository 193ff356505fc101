// What a context has learned of its pages' timers: which only tidy up, and which have ever done more. The runtime
// judges each by what it can see; a request or a console message, which it cannot see, overrules it.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace tiller::web {

class Tails {
 public:
  /// Every action carries both lists to the page, so they stay short.
  static constexpr std::size_t most_kept = 200;

  /// `activity` counts the context's requests and console messages.
  void begin_trial(std::size_t activity) { activity_before_ = activity; }

  /// `tail` is empty when the timer showed neither that it works nor that it tidies up.
  void judge(const std::string& source, const std::string& tail, bool is_worker, std::size_t activity) {
    // With no room left to remember a worker, none may be taken for a tail.
    if (tails_.size() >= most_kept || workers_.size() >= most_kept) tails_.clear();
    if (workers_.size() >= most_kept) return;
    if (is_worker || activity != activity_before_) {
      add(workers_, source);
    } else if (!tail.empty()) {
      add(tails_, tail);
    }
  }

  [[nodiscard]] const std::vector<std::string>& tails() const { return tails_; }
  [[nodiscard]] const std::vector<std::string>& workers() const { return workers_; }

 private:
  static void add(std::vector<std::string>& keys, const std::string& key) {
    if (std::ranges::find(keys, key) == keys.end()) keys.push_back(key);
  }

  std::vector<std::string> tails_;
  std::vector<std::string> workers_;
  std::size_t activity_before_ = 0;
};

}  // namespace tiller::web
