// Choosing: options from dropdowns, native or not, and files for upload.
#pragma once

#include "web/typist.hpp"

namespace tiller::web {

class Chooser {
 public:
  Chooser(View& view, Settler& settler, Pointer& pointer, Typist& typist)
      : view_(view), settler_(settler), pointer_(pointer), typist_(typist) {}

  Task<Entered> choose(Handle target, const std::vector<std::string>& options, const Deadline& deadline);
  Task<Node> upload(Handle target, const std::vector<std::string>& paths, const Deadline& deadline);

 private:
  /// Opens the dropdown, finds the option, by filtering or scrolling if need be, and clicks it.
  Task<> pick(Handle dropdown, const std::string& text, Entered& entered, const Deadline& deadline);
  /// Takes back other choices, closes the list, and sees what the dropdown has come to hold.
  Task<> finish_choosing(const Place& dropdown, const Json& arguments, Entered& entered, const Deadline& deadline);
  Task<Json> search_by_scrolling(const Place& dropdown, const Json& arguments, const Deadline& deadline);

  View& view_;
  Settler& settler_;
  Pointer& pointer_;
  Typist& typist_;
};

}  // namespace tiller::web
