// The answer to a check or a get, and what it rests on.
#pragma once

#include "language/questions/formula.hpp"

namespace tiller::language {

struct Grounds {
  std::optional<std::string> formula;  ///< In its stored form. With none, the answer rests on the whole page.
  bool is_judgement = false;           ///< The formula only finds the lines whose meaning the model judged.
};

struct Answer {
  Json value;  ///< For a check, whether it holds. Null when the data is absent.
  std::string explanation;
  std::optional<Grounds> grounds;  ///< Nothing for one that cannot be found again without a model.
  Json entry;                      ///< For the replay cache; null when there is none to store.
};

/// "the page shows: …", and how a formula made its value of that.
std::string explain(const text::Strings& lines, const std::string& formula = "");

}  // namespace tiller::language
