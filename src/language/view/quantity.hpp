// Numbers as pages write them.
#pragma once

#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::language {

struct Quantity {
  double number = 0;
  std::string unit;  ///< What stands around the number, less its sign: "$", "kg", "k".
};

/// The one number in a text. With no `decimal_mark` it is a point, unless that could also group thousands.
std::optional<Quantity> quantity_in(std::string_view text, std::optional<char> decimal_mark = std::nullopt);

/// Of each number in a text, the digits that any way of writing it has: "5" for both "50k" and "50,000.00".
text::Strings significant_digits(std::string_view text);

/// A number when nothing would be lost, such as leading zeros; else the text.
Json typed_value(const std::string& text);

}  // namespace tiller::language
