#include "web/web_page.hpp"

#include "io/text.hpp"
#include "web/camera.hpp"
#include "web/chooser.hpp"
#include "web/copier.hpp"
#include "web/dragger.hpp"
#include "web/finder.hpp"
#include "web/navigator.hpp"
#include "web/pointer.hpp"
#include "web/raw_input.hpp"
#include "web/tabs.hpp"
#include "web/typist.hpp"
#include "web/uploader.hpp"

namespace tiller::web {
namespace {

constexpr Millis longest_pause{100};

Task<core::Dialog> answer_open_dialog(Action& action, bool accept, std::optional<std::string> text) {
  const TabPtr tab = action.view.tab();
  if (!tab->dialog) throw Error(Code::dialog, "no dialog is open; alerts are accepted as they come");
  const core::Dialog dialog = *tab->dialog;
  // The action that opened it goes on, so no new one begins. The next dialog may open before the reply comes.
  action.view.scene().dialog_closed(tab->id());
  co_await action.deliver(action.view.port().answer_dialog(tab->id(), accept, text.value_or(dialog.default_text)));
  co_await action.settle();
  co_return dialog;
}

Task<> resize_viewport(Action& action, int width, int height) {
  if (action.view.tab()->is_users) throw Error(Code::blocked, "this tab is the user's, and tiller does not resize it");
  action.begin(nullptr);
  co_await action.deliver(action.view.port().resize(action.view.tab()->id(), width, height));
  co_await action.settle(2);
}

Task<std::optional<Json>> run_script(Action& action, const std::string& script, std::optional<Handle> argument) {
  const View& view = action.view;
  Progress& progress = action.progress;
  const Place place = co_await view.place_or_page(argument, progress);
  const std::string frame = frame_of(place.document)->id;
  const Deadline limit = view.guarded(progress.for_answer());
  limit.throw_if_cancelled();
  action.begin(nullptr);
  progress.begin_input();
  std::optional<Json> value;
  try {
    const Subscription logged = progress.awaiting(core::Wait::For::script);
    Json given = co_await view.port().evaluate(frame, script, place.id, limit);
    value.emplace(std::move(given));
  } catch (const Error& error) {
    if (error.code() == Code::script) progress.confirm_input();
    // The script opened a dialog or left the page, which the reply will say.
    if (error.code() != Code::stale && !view.tab()->dialog) throw;
  }
  progress.confirm_input();
  co_await action.settle();
  co_return value;
}

Task<> run_in_frames(Action& action, const std::string& script, int frames) {
  const View& view = action.view;
  const Deadline limit = view.guarded(action.progress.limit());
  const std::vector<DocumentPtr> documents = co_await view.documents(action.progress.for_answer());
  action.begin(nullptr);
  for (const DocumentPtr& document : documents) {
    try {
      if (!document->is_gone()) co_await view.port().evaluate(frame_of(document)->id, script, 0, limit);
    } catch (const Error& error) {
      // A frame that allows no scripts refuses this one too.
      if (!has_led_away(error) && (document == documents.front() || error.code() != Code::script)) throw;
    }
  }
  co_await action.settle(frames);
}

}  // namespace

template <class T>
Task<T> WebPage::act(Progress& progress, std::function<Task<T>(Action&)> work) {
  co_await view_.state().tidying.join(progress.limit());
  co_await await_tails(false, progress);
  Action action(view_, progress);
  try {
    co_return co_await work(action);
  } catch (const Refusal& refusal) {
    if (refusal.retreat) action.retreat(*refusal.retreat);
    throw;
  }
}

Task<Snapshot> WebPage::read(ReadRequest request, Progress& progress) { return reader_.read(request, progress); }
Task<Snapshot> WebPage::read_markdown(Ref under, Progress& progress) { return reader_.read_markdown(under, progress); }
Task<Changes> WebPage::changes(bool as_new_page, Progress& progress) { return reader_.changes(as_new_page, progress); }
Task<ElementState> WebPage::inspect(Ref ref, Progress& progress) { return reader_.inspect(ref, progress); }
Task<ShownText> WebPage::text(Progress& progress) { return reader_.text(progress); }

Task<Matches> WebPage::find(const core::Locator& locator, FindOptions options, Progress& progress) {
  return web::find(view_, locator, options, progress);
}
Task<std::vector<Match>> WebPage::nearest(const core::Query& query, Progress& progress) {
  return web::nearest(view_, query, progress);
}
Task<Scopes> WebPage::scopes_of(Ref ref, Progress& progress) {
  return web::scopes_of(view_, view_.place_of(ref), progress);
}
Task<Capture> WebPage::capture(const CaptureRequest& request, Progress& progress) {
  return capture_tab(view_, request, progress);
}

Task<std::string> WebPage::title(Progress& progress) {
  const runtime::Title asking;
  const auto answers = co_await view_.ask_all(asking, progress.for_answer());
  co_return answers.front().value;
}

Task<bool> WebPage::fits_pattern(std::string pattern, std::optional<std::string> flags, std::string text,
                                 Progress& progress) {
  const DocumentPtr main = co_await view_.main_document(progress.for_answer());
  const runtime::FitsPattern asking{std::move(pattern), std::move(flags), std::move(text)};
  co_return co_await view_.ask(main, asking, progress);
}

Task<Json> WebPage::property(Ref ref, std::string property, std::string name, Progress& progress) {
  const Place place = view_.place_of(ref);
  const runtime::PropertyOf asking{place.id, property, std::move(name)};
  const std::string written = co_await view_.ask(place.document, asking, progress);
  Json value = io::parse_json(written, "a property");
  if (property != "box" || value.is_null()) co_return value;
  const Point inside{io::number_member(value, "x"), io::number_member(value, "y")};
  const Point corner = co_await to_viewport(view_, place.document, inside, progress);
  value["x"] = corner.x;
  value["y"] = corner.y;
  co_return value;
}

Task<std::optional<std::string>> WebPage::stored(bool in_session, std::string key, Progress& progress) {
  const DocumentPtr main = co_await view_.main_document(progress.for_answer());
  const runtime::Stored asking{in_session, std::move(key)};
  co_return co_await view_.ask(main, asking, progress);
}

Task<std::vector<std::string>> WebPage::stored_keys(bool in_session, Progress& progress) {
  const DocumentPtr main = co_await view_.main_document(progress.for_answer());
  const runtime::StoredKeys asking{in_session};
  co_return co_await view_.ask(main, asking, progress);
}

Task<> WebPage::store(bool in_session, std::string key, std::optional<std::string> value, Progress& progress) {
  const DocumentPtr main = co_await view_.main_document(progress.for_answer());
  const runtime::Store storing{in_session, std::move(key), std::move(value)};
  co_await view_.ask(main, storing, progress);
}

Task<std::optional<std::string>> WebPage::attribute(Ref ref, std::string name, Progress& progress) {
  const Place place = view_.place_of(ref);
  return view_.ask(place.document, runtime::AttributeOf{place.id, std::move(name)}, progress);
}

Task<std::vector<DocumentCopy>> WebPage::copy_documents(Ref target, Progress& progress) {
  return web::copy_documents(view_, target, progress);
}
Task<std::vector<std::string>> WebPage::loaded_files(std::string frame, std::vector<std::string> urls,
                                                     Progress& progress) {
  return web::loaded_files(view_, std::move(frame), std::move(urls), progress);
}

Task<std::string> WebPage::print_pdf(Progress& progress) {
  co_await view_.main_document(progress.for_answer());
  const Deadline limit = view_.guarded(progress.limit());
  const std::string encoded = co_await view_.port().print_pdf(tab()->id()).get(limit);
  co_return text::from_base64(encoded);
}

Task<> WebPage::await_change(Progress& progress) {
  const Deadline pause = progress.for_target().within(longest_pause);
  const DocumentPtr document = tab()->main->document;
  if (!document) co_return co_await pause.passing();
  // The next attempt meets whatever fault ends this wait.
  const runtime::UntilChange waiting{static_cast<double>(pause.remaining().count())};
  const auto failure = co_await io::failure_of(view_.ask(document, waiting, progress.within(Millis(2000))));
  progress.throw_if_cancelled();
  if (failure && !document->is_gone()) co_await pause.passing();
}

Task<Acted> WebPage::point_at(Handle target, Pointing how, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::point_at(action, target, how); });
}
Task<Acted> WebPage::click_at(Point point, bool in_page, std::vector<std::string> modifiers, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::click_at(action, point, in_page, modifiers); });
}
Task<Acted> WebPage::set_focus(Handle target, bool has_focus, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::set_focus(action, target, has_focus); });
}
Task<Acted> WebPage::hold_key(std::string key, bool is_down, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::hold_key(action, key, is_down); });
}
Task<Acted> WebPage::use_mouse(Mousing how, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::use_mouse(action, how); });
}
Task<Acted> WebPage::type_keys(std::string text, Millis delay, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::type(action, text, false, Keys::all, delay); });
}
Task<Acted> WebPage::insert_text(std::string text, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::insert_text(action, text); });
}
Task<Acted> WebPage::choose_options(Handle target, Json wanted, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::choose_options(action, target, wanted); });
}
Task<Acted> WebPage::give_files(std::optional<Handle> target, std::vector<std::string> paths, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::give_files(action, target, paths); });
}
Task<Acted> WebPage::set_content(std::string html, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::set_content(action, html); });
}
Task<Acted> WebPage::drag(Dragging dragging, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::drag(action, dragging); });
}
Task<Scrolling> WebPage::scroll(std::optional<Handle> target, std::optional<core::Direction> direction, double amount,
                                Progress& progress) {
  return act<Scrolling>(progress, [=](Action& action) { return web::scroll(action, target, direction, amount); });
}
Task<Acted> WebPage::fill(Handle target, const std::string& text, bool is_secret, Progress& progress) {
  return act<Acted>(progress, [=, &text](Action& action) { return web::fill(action, target, text, is_secret); });
}
Task<Acted> WebPage::choose(Handle target, const std::vector<std::string>& options, Progress& progress) {
  return act<Acted>(progress,
                    [this, target, &options](Action& action) { return web::choose(action, *this, target, options); });
}
Task<Acted> WebPage::type(const std::string& text, bool is_secret, Progress& progress) {
  return act<Acted>(progress, [=, &text](Action& action) { return web::type(action, text, is_secret); });
}
Task<Acted> WebPage::press(const std::string& chord, std::optional<Handle> target, Progress& progress) {
  return act<Acted>(progress, [=](Action& action) { return web::press(action, chord, target); });
}
Task<Acted> WebPage::upload(Handle target, const std::vector<std::string>& paths, Progress& progress) {
  return act<Acted>(progress, [=, &paths](Action& action) { return web::upload(action, target, paths); });
}
Task<Acted> WebPage::paste(std::optional<Handle> target, const std::string& text, bool is_secret,
                           const std::vector<std::string>& paths, Progress& progress) {
  return act<Acted>(progress,
                    [=, &text, &paths](Action& action) { return web::paste(action, target, text, is_secret, paths); });
}
Task<Acted> WebPage::select_text(Handle target, const std::string& text, Progress& progress) {
  return act<Acted>(progress, [=, &text](Action& action) { return web::select_text(action, target, text); });
}
Task<core::Dialog> WebPage::answer_dialog(bool accept, const std::optional<std::string>& text, Progress& progress) {
  return act<core::Dialog>(progress, [=](Action& action) { return answer_open_dialog(action, accept, text); });
}
Task<> WebPage::resize(int width, int height, Progress& progress) {
  return act<void>(progress, [=](Action& action) { return resize_viewport(action, width, height); });
}
Task<std::optional<Json>> WebPage::evaluate(const std::string& script, std::optional<Handle> argument,
                                            Progress& progress) {
  return act<std::optional<Json>>(progress,
                                  [=, &script](Action& action) { return run_script(action, script, argument); });
}
Task<> WebPage::evaluate_in_frames(const std::string& script, int frames, Progress& progress) {
  return act<void>(progress, [=, &script](Action& action) { return run_in_frames(action, script, frames); });
}

Task<Arrival> WebPage::navigate(const std::string& url, Progress& progress) {
  co_await await_tails(false, progress);
  co_return co_await web::navigate(view_, url, progress);
}

Task<Acted> WebPage::traverse(int steps, Progress& progress) {
  co_await await_tails(false, progress);
  co_return co_await web::traverse(view_, steps, progress);
}

Task<Json> WebPage::send_cdp(std::string method, Json params, Progress& progress) {
  const Deadline limit = progress.for_answer();
  co_return co_await view_.port().send_cdp(tab()->id(), method, params).get(limit);
}

void WebPage::bring_to_front() {
  if (!tab()->is_closed && !view_.scene().loss) view_.port().activate(tab()->id());
}

void WebPage::give_back() {
  if (tab()->is_closed || view_.scene().loss) return;
  tab()->is_announced = false;
  view_.port().give_back(tab()->id());
  view_.scene().tab_closed(tab()->id());
}

Task<> WebPage::close(Progress& progress) {
  if (tab()->is_users) throw Error(Code::blocked, "that tab is the user's, and tiller does not close it");
  co_await await_tails(false, progress);
  co_await close_tab(view_.state(), tab(), progress.limit());
}

}  // namespace tiller::web
