#include "web/uploader.hpp"

#include <algorithm>

#include "web/pointer.hpp"

namespace tiller::web {
namespace {

using runtime::Receipt;

constexpr Millis chooser_timeout{1000};

void require_fit(const std::vector<std::string>& paths, bool takes_several, bool takes_folder) {
  const bool has_folder = std::ranges::any_of(paths, [](const std::string& path) { return fs::is_directory(path); });
  if (takes_folder && (!has_folder || paths.size() > 1)) throw Obstacle(Code::invalid, "it takes one folder", false);
  if (has_folder && !takes_folder) throw Obstacle(Code::invalid, "it takes files, and no folder", false);
  if (paths.size() > 1 && !takes_several) throw Obstacle(Code::invalid, "it takes only one file", false);
}

/// A page that answers with a dialog, or by leaving, has received them.
Task<Receipt> receipt_from(Action& action, DocumentPtr document, const std::vector<std::string>& paths) {
  runtime::AwaitReceipt asking;
  for (const fs::path path : paths) asking.names.push_back(path.filename().string());
  try {
    co_return co_await action.ask(document, asking);
  } catch (const Error& error) {
    if (!has_led_away(error)) throw;
  }
  co_return Receipt::received;
}

Evidence evidence_of(Receipt receipt) {
  return receipt == Receipt::unknown
             ? Evidence::unverified("the input that got them cannot be read")
             : Evidence::of_reading(receipt == Receipt::received, "the page did not receive the files");
}

Task<Receipt> answer(Action& action, FileChooser chooser, const std::vector<std::string>& paths) {
  const View& view = action.view;
  const FramePtr frame = view.scene().frame(chooser.frame);
  if (chooser.input.empty() || !frame || !frame->document)
    throw Obstacle(Code::unsupported, "it opens a picker that cannot be answered", false);
  const DocumentPtr document = frame->document;
  const std::optional<runtime::FileInput> input = co_await action.ask(document, runtime::ChooserInput());
  require_fit(paths, chooser.takes_several, input && input->takes_folder);
  action.begin(nullptr);
  const Deadline limit = view.guarded(action.progress.for_answer());
  co_await action.deliver(view.port().answer_chooser(chooser, paths, limit));
  co_return co_await receipt_from(action, document, paths);
}

Task<Receipt> drop(Action& action, Handle target, const std::vector<std::string>& paths) {
  const View& view = action.view;
  const Place place = view.place_of(target.ref);
  const runtime::AimAt aiming{place.id, true, true};
  const runtime::TargetAim aimed = co_await action.ask(place.document, aiming);
  const Point point = co_await reach_through_frames(action, place.document, aimed.aim, false);
  co_await action.ask(place.document, runtime::ExpectDrop());
  action.begin(place.document);
  view.port().carry_files(view.tab()->id(), paths);
  const Subscription carrying(&action, [](Action* ended) {
    const Tab& tab = *ended->view.tab();
    if (!tab.is_closed && !tab.fault) ended->view.port().take_over_drags(tab.id(), false);
  });
  // Many zones put up what takes the drop only when the drag has entered.
  const std::vector<MouseEvent> over{{MouseEvent::Kind::drag, point}};
  const std::vector<MouseEvent> dropping{over.front(), over.front(), {MouseEvent::Kind::release, point}};
  co_await action.mouse(over);
  co_await action.await_frames(place.document, 2);
  co_await action.mouse(dropping);
  co_return co_await receipt_from(action, place.document, paths);
}

}  // namespace

Task<Acted> give_files(Action& action, std::optional<Handle> target, const std::vector<std::string>& paths) {
  const std::optional<FileChooser> chooser = action.view.scene().take_chooser();
  if (!target && !chooser) throw Error(Code::stale, "no file chooser is open; each action closes the one before");
  auto giving = target ? drop(action, *target, paths) : answer(action, *chooser, paths);
  const Receipt receipt = co_await giving;
  co_await action.settle();
  co_return Acted{.evidence = evidence_of(receipt), .was_dropped = target.has_value()};
}

Task<Acted> upload(Action& action, Handle target, const std::vector<std::string>& paths) {
  const View& view = action.view;
  const Place place = view.place_of(target.ref);
  const runtime::FileInputFor asking{place.id, target.just_found};
  const std::optional<runtime::FileInput> input = co_await action.ask(place.document, asking);
  Nodes targets;
  bool was_dropped = false;
  Receipt receipt = Receipt::unknown;
  if (input) {
    require_fit(paths, input->multiple, input->takes_folder);
    targets.push_back(input->node);
    action.begin(place.document);
    const Deadline limit = view.guarded(action.progress.for_answer());
    co_await action.deliver(view.port().set_files(frame_of(place.document)->id, input->id, paths, limit));
    receipt = co_await receipt_from(action, place.document, paths);
  } else {
    Acted clicked = co_await point_at(action, target, Pointing());
    targets = std::move(clicked.targets);
    Scene& scene = view.scene();
    const Deadline soon = action.progress.within(chooser_timeout);
    for (bool in_time = true; in_time && !scene.has_chooser();) in_time = co_await scene.changed.wait(soon);
    const auto chooser = scene.take_chooser();
    was_dropped = !chooser;
    auto giving = chooser ? answer(action, *chooser, paths) : drop(action, target, paths);
    receipt = co_await giving;
  }
  co_await action.settle();
  if (receipt == Receipt::missed && was_dropped)
    throw Obstacle(Code::invalid, "it is not a file input, a click opened no file chooser, and it took no drop", false);
  Evidence evidence = evidence_of(receipt);
  const std::optional<bool> were_kept = co_await action.read_back(place.document, runtime::KeptFiles());
  if (evidence.is_confirmed() && were_kept == false)
    evidence = Evidence::unverified("the page emptied the input and does not name them, so it may have refused them");
  co_return Acted{.evidence = evidence, .targets = targets, .was_dropped = was_dropped};
}

}  // namespace tiller::web
