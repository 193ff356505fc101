// The page's matcher is tested with the same table, in tests/page/match.test.mjs.
#include "core/matching.hpp"

#include <gmock/gmock.h>

#include "io/files.hpp"

namespace tiller::core {
namespace {

Json cases(const char* kind) { return Json::parse(io::read_file("tests/page/matching.json")).at(kind); }

TEST(Matching, FindsWordsAsTheSharedTableSays) {
  for (const Json& row : cases("hasWords")) {
    const auto text = row[0].get<std::string>();
    const std::size_t at = find_shown(folded(text), folded(row[1].get<std::string>()), 0, Whole::paths, text);
    EXPECT_EQ(at != std::string::npos, row[2].get<bool>()) << row.dump();
  }
}

TEST(Matching, TakesNamesAsTheSharedTableSays) {
  for (const Json& row : cases("names"))
    EXPECT_EQ(is_named(row[0].get<std::string>(), row[1].get<std::string>()), row[2].get<bool>()) << row.dump();
}

}  // namespace
}  // namespace tiller::core
