// A tab as a Page. Actionability, settling and frames are written once, in this layer, for every port.
#pragma once

#include "core/page.hpp"
#include "web/action.hpp"
#include "web/inspector.hpp"
#include "web/reader.hpp"

namespace tiller::web {

class WebPage final : public core::BrowserPage {
 public:
  WebPage(ContextState& state, TabPtr tab) : view_(state, std::move(tab)) {}

  [[nodiscard]] const TabPtr& tab() const { return view_.tab(); }

  [[nodiscard]] int number() const override { return tab()->number; }
  [[nodiscard]] int opener() const override { return tab()->opener; }
  [[nodiscard]] bool is_users() const override { return view_.tab()->is_users; }
  [[nodiscard]] int status() const override { return tab()->main->status; }
  [[nodiscard]] bool was_redirected() const override { return tab()->main->was_redirected; }
  [[nodiscard]] std::string load_failure() const override { return tab()->main->failure; }
  [[nodiscard]] std::string url() const override { return tab()->main->url; }
  [[nodiscard]] bool is_closed() const override { return tab()->is_closed && !tab()->is_being_replaced; }
  [[nodiscard]] std::optional<core::Dialog> dialog() const override { return tab()->dialog; }

  Task<Snapshot> read(ReadRequest request, Progress& progress) override;
  Task<Snapshot> read_markdown(Ref under, Progress& progress) override;
  Task<Changes> changes(bool as_new_page, Progress& progress) override;
  Task<Matches> find(const core::Locator& locator, FindOptions options, Progress& progress) override;
  Task<std::vector<Match>> nearest(const core::Query& query, Progress& progress) override;
  Task<ElementState> inspect(Ref ref, Progress& progress) override;
  Task<std::optional<ElementState>> read_back(Ref ref, Progress& progress) override {
    return reader_.read_back(ref, progress);
  }
  Task<Scopes> scopes_of(Ref ref, Progress& progress) override;
  Task<ShownText> text(Progress& progress) override;
  Task<std::vector<std::string>> stored_keys(bool in_session, Progress& progress) override;
  Task<> store(bool in_session, std::string key, std::optional<std::string> value, Progress& progress) override;
  Task<Inspection> examine(Ref ref, std::vector<std::string> properties, Progress& progress) override {
    return web::examine(view_, ref, std::move(properties), progress);
  }
  [[nodiscard]] Clock::time_point loaded_at() const override { return tab()->main->loaded_at; }
  Task<Handling> handling_since(Clock::time_point began, Progress& progress) override {
    return web::handling_since(view_, began, progress);
  }
  Task<Audit> audit(AuditKind kind, Progress& progress) override { return web::audit(view_, kind, progress); }
  Task<std::string> title(Progress& progress) override;
  Task<bool> fits_pattern(std::string pattern, std::optional<std::string> flags, std::string text,
                          Progress& progress) override;
  Task<Json> property(Ref ref, std::string property, std::string name, Progress& progress) override;
  Task<Acted> set_focus(Handle target, bool has_focus, Progress& progress) override;
  Task<Acted> hold_key(std::string key, bool is_down, Progress& progress) override;
  Task<Acted> use_mouse(Mousing how, Progress& progress) override;
  Task<Acted> type_keys(std::string text, Millis delay, Progress& progress) override;
  Task<Acted> insert_text(std::string text, Progress& progress) override;
  Task<Acted> choose_options(Handle target, Json wanted, Progress& progress) override;
  Task<Acted> give_files(std::optional<Handle> target, std::vector<std::string> paths, Progress& progress) override;
  Task<Acted> set_content(std::string html, Progress& progress) override;
  Task<std::optional<std::string>> stored(bool in_session, std::string key, Progress& progress) override;
  Task<std::optional<std::string>> attribute(Ref ref, std::string name, Progress& progress) override;
  Task<Capture> capture(const CaptureRequest& request, Progress& progress) override;
  Task<std::vector<DocumentCopy>> copy_documents(Ref target, Progress& progress) override;
  Task<std::vector<std::string>> loaded_files(std::string frame, std::vector<std::string> urls,
                                              Progress& progress) override;
  Task<std::string> print_pdf(Progress& progress) override;
  Task<> await_change(Progress& progress) override;
  Task<> await_tails(bool all, Progress& progress) override { return web::await_tails(view_, all, progress); }

  Task<Acted> point_at(Handle target, Pointing how, Progress& progress) override;
  Task<Acted> click_at(Point point, bool in_page, std::vector<std::string> modifiers, Progress& progress) override;
  Task<Acted> drag(Dragging dragging, Progress& progress) override;
  Task<Scrolling> scroll(std::optional<Handle> target, std::optional<core::Direction> direction, double amount,
                         Progress& progress) override;
  Task<Acted> fill(Handle target, const std::string& text, bool is_secret, Progress& progress) override;
  Task<Acted> choose(Handle target, const std::vector<std::string>& options, Progress& progress) override;
  Task<Acted> type(const std::string& text, bool is_secret, Progress& progress) override;
  Task<Acted> press(const std::string& chord, std::optional<Handle> target, Progress& progress) override;
  Task<Acted> upload(Handle target, const std::vector<std::string>& paths, Progress& progress) override;
  Task<Acted> paste(std::optional<Handle> target, const std::string& text, bool is_secret,
                    const std::vector<std::string>& paths, Progress& progress) override;
  Task<Acted> select_text(Handle target, const std::string& text, Progress& progress) override;
  Task<core::Dialog> answer_dialog(bool accept, const std::optional<std::string>& text, Progress& progress) override;
  Task<> resize(int width, int height, Progress& progress) override;
  Task<std::optional<Json>> evaluate(const std::string& script, std::optional<Handle> argument,
                                     Progress& progress) override;
  /// Then lets the page settle, for at least that many drawn `frames`.
  Task<> evaluate_in_frames(const std::string& script, int frames, Progress& progress);

  Task<Arrival> navigate(const std::string& url, Progress& progress) override;
  Task<Acted> traverse(int steps, Progress& progress) override;
  Task<Json> send_cdp(std::string method, Json params, Progress& progress) override;
  void bring_to_front() override;
  void give_back() override;
  Task<> close(Progress& progress) override;

 private:
  /// Runs `work` as one Action, once any gesture that was cut short has been undone.
  template <class T>
  Task<T> act(Progress& progress, std::function<Task<T>(Action&)> work);

  View view_;
  Reader reader_{view_};
};

}  // namespace tiller::web
