// What every call may be given: a timeout, and a way to cancel it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <tiller/failure.hpp>

namespace tiller {

namespace detail {
struct Access;
struct CancelState;
}  // namespace detail

/// Ends the calls that were given it, or a copy of it, with the code "cancelled". It stays cancelled.
class TILLER_API CancelToken {
 public:
  CancelToken();
  /// From any thread.
  void cancel() const;
  [[nodiscard]] bool is_cancelled() const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::CancelState> state_;
};

struct CallOptions {
  /// How long to wait for the element, the condition or the event; for navigate() and its like, for the new page.
  std::optional<std::chrono::milliseconds> timeout = std::nullopt;
  std::optional<CancelToken> cancel = std::nullopt;
};

}  // namespace tiller
