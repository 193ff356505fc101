// Tells any number of subscribers of something, on the loop's thread.
#pragma once

#include <functional>
#include <vector>

#include "io/loop.hpp"

namespace tiller::io {

template <class... Arguments>
class Observers {
 public:
  using Callback = std::function<void(const Arguments&...)>;

  /// Calls back until the result is dropped, which may happen inside a callback.
  [[nodiscard]] Subscription subscribe(Callback callback) {
    std::erase_if(callbacks_, [](const auto& each) { return each.expired(); });
    auto held = std::make_shared<Callback>(std::move(callback));
    callbacks_.push_back(held);
    return held;
  }

  void publish(const Arguments&... arguments) const {
    for (const auto& each : std::vector(callbacks_)) {
      if (const auto callback = each.lock()) (*callback)(arguments...);
    }
  }

 private:
  std::vector<std::weak_ptr<Callback>> callbacks_;
};

}  // namespace tiller::io
