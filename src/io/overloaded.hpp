// Joins lambdas into one visitor for std::visit, which then fails to compile if an alternative is left out.
#pragma once

namespace tiller {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace tiller
