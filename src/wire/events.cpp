#include "wire/events.hpp"

#include "io/overloaded.hpp"
#include "wire/lines.hpp"

namespace tiller::wire {
namespace {

using namespace event;

std::string followed_by(std::string own_words, const std::string& page_words) {
  return page_words.empty() ? own_words : own_words.append(" ").append(quote(page_words, 400));
}

std::string describe_tab(const TabChanged& change) {
  switch (change.what) {
    case TabChanged::What::opened: return fmt::format("tab {} opened", change.tab);
    case TabChanged::What::closed: return fmt::format("tab {} closed", change.tab);
    case TabChanged::What::made_current: return fmt::format("note: tab {} is now current", change.tab);
    case TabChanged::What::refused: return fmt::format("a new tab was closed: the limit is {}", change.other);
    case TabChanged::What::replaced: break;
  }
  return fmt::format("tab {} had crashed or was stuck, and tab {} replaces it; its history and sessionStorage are lost",
                     change.tab, change.other);
}

std::string describe_download(const DownloadEnded& download) {
  using How = DownloadEnded::How;
  if (download.how == How::saved)
    return followed_by(fmt::format("download: saved {} bytes", download.bytes), download.path.string());
  return followed_by(download.how == How::saved_remotely ? "download: saved on the browser's own machine"
                     : download.how == How::failed       ? "download: failed; the server broke off, or the disk is full"
                                                         : "download: stopped at the limit of 1 GiB",
                     download.name);
}

}  // namespace

std::string describe(const core::Event& event) {
  return std::visit<std::string>(
      Overloaded{
          [](const DialogOpened& opened) {
            return followed_by(fmt::format("dialog: a {} is open; answer it with handle_dialog", opened.dialog.type),
                               opened.dialog.message);
          },
          [](const DialogAnswered& answered) {
            const std::string& type = answered.dialog.type;
            return followed_by(fmt::format("dialog: {} {}", answered.was_accepted ? "accepted" : "dismissed",
                                           type == "alert"          ? "an alert"
                                           : type == "beforeunload" ? "a beforeunload warning"
                                                                    : "a " + type),
                               answered.dialog.message);
          },
          [](const TabChanged& change) { return describe_tab(change); },
          [](const DownloadEnded& download) { return describe_download(download); },
          [](const FileChooserOpened&) { return "this opens a file chooser; use upload_file on the same element"; },
          [](const RequestFailed& request) {
            return followed_by(
                fmt::format("request failed: {} {}",
                            request.status >= 400 ? std::to_string(request.status) : request.failure, request.method),
                request.url);
          },
          [](const ConsoleMessage& message) {
            return followed_by(fmt::format("console {}:", message.level), message.text);
          },
          [](const ShownBriefly& message) { return followed_by("shown briefly:", message.text); },
          [](const StillPending& work) {
            constexpr std::array<const char*, 4> kinds{"", "download ", "frame ", "request "};
            return followed_by("still pending:", kinds.at(static_cast<std::size_t>(work.kind)) + work.detail);
          },
          [](const StillDue& work) {
            return fmt::format("still due: {}, in {:.1f} s", work.is_refresh ? "the page's refresh" : "a timer",
                               static_cast<double>(work.in.count()) / 1000);
          },
          [](const FormRefused& refusal) {
            return followed_by(fmt::format("the browser refused the form: {} [e{}] is invalid:",
                                           quote(refusal.name, 80), refusal.field),
                               refusal.reason);
          },
          [](const FieldCorrected& field) {
            return fmt::format(
                "on losing the focus, {} changed its value{}", quote(field.name, 80),
                field.was == field.now ? "" : fmt::format(" from {} to {}", quote(field.was), quote(field.now)));
          },
          [](const PostedAgain& post) { return followed_by("note: this sent the form again: POST", post.url); },
          [](const Copied& copied) { return followed_by("copied to the clipboard:", copied.text); },
          [](const PasswordTyped&) { return "note: a password was typed"; },
          [](const FrameCrashed&) { return "note: the process of a frame crashed, and its content is lost"; },
          [](const StartedAfresh&) {
            return "note: the browser had closed, so this is a new one, without the earlier tabs and logins";
          },
          [](const TypedWithoutFocus&) { return "note: no field has the focus, so the keys went to the page"; },
          [](const ReadingFailed& failure) {
            return fmt::format("note: {}: {}", name_of(failure.code), failure.reason);
          },
          [](const SetUpFailed& failure) { return "note: a tab or frame is not fully set up: " + failure.reason; }},
      event.what);
}

void redact(core::Event& event, const Secrets& secrets) {
  const auto hide = [&](std::string& text) { text = secrets.redact(std::move(text)); };
  std::visit(
      [&](auto& what) {
        if constexpr (requires { what.dialog; }) {
          hide(what.dialog.message);
          hide(what.dialog.default_text);
        }
        if constexpr (requires { what.text; }) hide(what.text);
        if constexpr (requires { what.url; }) hide(what.url);
        if constexpr (requires { what.detail; }) hide(what.detail);
        if constexpr (requires { what.reason; }) hide(what.reason);
        if constexpr (requires { what.name; }) hide(what.name);
        if constexpr (requires { what.path; }) what.path = secrets.redact(what.path.string());
      },
      event.what);
}

}  // namespace tiller::wire
