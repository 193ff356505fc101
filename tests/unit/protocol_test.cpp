// Protocol state, driven by hand with no socket.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "cdp/connection.hpp"
#include "web/refs.hpp"

namespace tiller {
namespace {

struct FakeChannel final : io::Channel {
  void listen(Listener given) override { listener = std::move(given); }
  void send(std::string message) override { sent.push_back(std::move(message)); }
  Listener listener;
  std::vector<std::string> sent;
};

struct Connected {
  FakeChannel* wire = new FakeChannel;
  cdp::Connection connection{std::unique_ptr<io::Channel>(wire)};
  cdp::Session session{connection, "S"};
};

TEST(Connection, EncodesTypedCommandsAndSurvivesBadReplies) {
  Connected cdp;
  const auto cut = cdp.session.send(cdp::page::Navigate{.url = "a\"b"});
  const auto broken = cdp.session.send(cdp::page::Reload{});
  EXPECT_EQ(cdp.wire->sent[0], R"({"id":1,"method":"Page.navigate","sessionId":"S","params":{"url":"a\"b"}})");
  for (const auto* message : {"garbage", "[1]", R"({"id":77,"result":{}})",
                              R"({"id":1,"result":{"errorText":"\ud83c"}})", R"({"id":2,"result":{)"})
    cdp.wire->listener.on_message(message);
  EXPECT_EQ(cut.take().error_text, "\uFFFD");
  EXPECT_THROW(broken.take(), Error);
}

RC_GTEST_PROP(Connection, EveryCommandEndsWithItsOwnReplyOrAnError, ()) {
  Connected cdp;
  std::vector<Future<cdp::target::CreateTarget::Result>> replies(20);
  for (auto& reply : replies) reply = cdp.session.send(cdp::target::CreateTarget{});
  const auto answered = *rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, 20));
  for (const std::size_t index : answered)
    cdp.wire->listener.on_message(fmt::format(R"({{"id":{},"result":{{"targetId":"{}"}}}})", index + 1, index));
  if (*rc::gen::arbitrary<bool>()) {
    cdp.wire->listener.on_closed("gone");
  } else {
    cdp.session.end(Error(Code::crashed, "gone"));
  }
  for (std::size_t index = 0; index < replies.size(); ++index) {
    RC_ASSERT(replies[index].is_ready());
    if (std::ranges::count(answered, index) == 0) {
      RC_ASSERT_THROWS_AS(replies[index].take(), Error);
    } else {
      RC_ASSERT(replies[index].take().target_id == std::to_string(index));
    }
  }
  RC_ASSERT(cdp.connection.pending_commands() == 0U);
}

RC_GTEST_PROP(Scene, StaysConsistentThroughEventsInAnyOrder, ()) {
  web::Scene scene;
  std::vector<web::DocumentPtr> documents;
  for (const int event : *rc::gen::container<std::vector<int>>(rc::gen::resize(100, rc::gen::inRange(0, 10 * 25)))) {
    const std::string id = std::to_string(event % 5);
    const std::string other = std::to_string(event / 5 % 5);
    switch (event / 25) {
      case 0: scene.tab_opened(id, other); break;
      case 1: scene.tab_closed(id); break;
      case 2: scene.frame_attached(id, other); break;
      case 3: scene.frame_detached(id); break;
      case 4: scene.document_created(id); break;
      case 5: scene.navigation_started(id, "http://a/"); break;
      case 6: scene.navigation_committed(id, "http://a/", false); break;
      case 7: scene.request_started(other, id, {.type = "Document"}); break;
      case 8: scene.request_ended(other, "aborted", true); break;
      default: scene.document_destroyed(id);
    }
    if (const auto frame = scene.frame(id); frame && frame->document) documents.push_back(frame->document);
  }
  std::set<web::DocumentPtr> live;
  for (const auto& tab : scene.tabs()) {
    for (const auto& frame : tab->frames()) {
      RC_ASSERT(scene.frame(frame->id) == frame);
      live.insert(frame->document);
    }
  }
  for (const auto& document : documents) RC_ASSERT(document->is_gone() != live.contains(document));
}

TEST(Scene, AFrameIsArrivingUntilItsDocumentComes) {
  web::Scene scene;
  scene.tab_opened("T", "");
  scene.frame_attached("F", "T");
  const auto frame = scene.frame("F");
  EXPECT_FALSE(frame->is_arriving());
  scene.navigation_started("F", "about:srcdoc");
  scene.frame_moved("F");
  scene.navigation_abandoned("F");
  EXPECT_TRUE(frame->is_arriving());
  scene.document_created("F");
  EXPECT_FALSE(frame->is_arriving());
  scene.document_destroyed("F");
  scene.navigation_committed("F", "http://a/", false);
  EXPECT_TRUE(frame->is_arriving());
}

TEST(Scene, TheOldDocumentsStopDoesNotEndANewNavigation) {
  web::Scene scene;
  const auto tab = scene.tab_opened("T", "");
  scene.request_started("R", "T", {.url = "http://a/", .type = "Document"});
  scene.navigation_abandoned("T");
  EXPECT_TRUE(tab->main->is_navigating);
  scene.request_answered("R", 204);
  scene.request_ended("R", "aborted", true);
  EXPECT_FALSE(tab->main->is_navigating);
}

RC_GTEST_PROP(Refs, AreUniqueAndLeadBackToTheirElements, ()) {
  web::Refs refs(1);
  const std::array documents{std::make_shared<web::Document>(), std::make_shared<web::Document>(),
                             std::make_shared<web::Document>()};
  for (const auto step : *rc::gen::container<std::vector<std::uint32_t>>(rc::gen::inRange(0U, 12U)))
    refs.extend(documents.at(step % 3), documents.at(step % 3)->last_id + step / 3);
  for (const auto& document : documents) {
    for (std::uint32_t id = 1; id <= document->last_id; ++id) {
      const web::Place place = refs.place_of(web::Refs::ref_of(*document, id));
      RC_ASSERT(place.document == document);
      RC_ASSERT(place.id == id);
    }
  }
}

}  // namespace
}  // namespace tiller
