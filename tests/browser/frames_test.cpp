#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Frames : public BrowserTest {
 protected:
  static constexpr const char* form =
      "<input aria-label=Card><button onclick=\"textContent = 'Paid ' + previousSibling.value\">Pay</button>";

  Frames() { site.page("/form", form); }

  void expect_payment(const std::string& html) {
    open(html);
    fill("Card", "4242");
    EXPECT_THAT(click("Pay"), HasSubstr("button \"Paid 4242\"")) << html;
  }
};

TEST_F(Frames, AreInlinedAndActedInWhereverTheyAre) {
  site.page("/middle", "<iframe src='" + site.url() + "/form' style='margin:70px;padding:15px'></iframe>");
  expect_payment("<iframe src=/form></iframe>");
  expect_payment(
      "<p style='height:1500px'></p><iframe src=OTHER/middle width=600 height=400 style='border:20px solid'></iframe>");
  expect_payment("<iframe src=OTHER/form width=800 height=500 style='transform:scale(.5) rotate(20deg)'></iframe>");
  expect_payment("<iframe sandbox=allow-scripts src=/form></iframe>");
  expect_payment("<iframe id=f></iframe><script>f.contentDocument.write(`" + std::string(form) +
                 "`); f.contentDocument.close()</script>");
}

TEST_F(Frames, WithoutScriptsAreReadToo) {
  EXPECT_THAT(open("<iframe sandbox srcdoc='<label><input type=checkbox> Agree</label>'></iframe>"),
              HasSubstr("checkbox \"Agree\""));
  EXPECT_THAT(click("Agree"), HasSubstr("checked"));
}

TEST_F(Frames, ThatAreLazyAreLeftAloneUntilScrolledTo) {
  open(
      "<button onclick='log(1)'>Go</button><p style='height:9000px'></p><iframe loading=lazy title=Till "
      "src=OTHER/form></iframe>");
  EXPECT_THAT(act("{'type':'click_element','by':'text','value':'Go'}"), Not(HasSubstr("pending")));
  EXPECT_THAT(on("hover", "Till"), HasSubstr("button \"Pay\""));
}

TEST_F(Frames, CoveredFromOutsideAreNotClicked) {
  open("<iframe src=OTHER/form></iframe><div id=veil style='position:fixed;inset:0'></div>");
  EXPECT_THAT(refused("click_element", "Pay"), AllOf(StartsWith("covered:"), HasSubstr("div#veil")));
  EXPECT_THAT(refused("send_keys", "Card", "'text':'1'"), StartsWith("covered:"));
}

TEST_F(Frames, ComeAndGoInTheDiff) {
  open(
      "<button onclick=\"box.innerHTML = box.innerHTML ? '' : '<iframe src=OTHER/form></iframe>'\">Toggle</button><div "
      "id=box></div>");
  const std::string reply = click("Toggle");
  EXPECT_THAT(reply, HasSubstr("button \"Pay\""));
  EXPECT_EQ(reply.find("\"Pay\""), reply.rfind("\"Pay\""));
  const std::string pay = ref("Pay");
  click("Toggle");
  EXPECT_THAT(click(pay), StartsWith("stale:"));
}

TEST_F(Frames, ThatAreHiddenDoNotCount) {
  open("<iframe src=/form hidden></iframe><iframe src=OTHER/form></iframe>");
  EXPECT_THAT(act("{'type':'send_keys','by':'label','value':'Card','text':'1'},{'type':'type_text','text':'2'},{'type':"
                  "'click_element','by':'text','value':'Pay'}"),
              HasSubstr("Paid 12"));
}

TEST_F(Frames, ShadowRootsOfEveryKindAreEntered) {
  for (const auto* mode : {"open", "closed"}) {
    expect_payment(
        fmt::format("<div id=h></div><script>h.attachShadow({{ mode: '{}' }}).innerHTML = `{}`</script>", mode, form));
    expect_payment(fmt::format("<div><template shadowrootmode={}>{}</template></div>", mode, form));
  }
}

TEST_F(Frames, SlottedTextNamesItsButton) {
  open(
      "<x-b id=h onclick=\"textContent = 'Sent'\">Send</x-b><script>h.attachShadow({ mode: 'closed' }).innerHTML = "
      "'<button><slot></slot></button>'</script>");
  EXPECT_THAT(click("Send"), HasSubstr("~ button \"Sent\""));
}

TEST_F(Frames, AClickOnTheFrameItselfLandsOnce) {
  site.page("/big",
            "<body style='margin:0'><button style='width:100%;height:150px' onclick='parent.postMessage(1, `*`)'>Pay");
  for (const std::string origin : {"", "OTHER"}) {
    open("<div id=wrap style='width:fit-content'><iframe id=f src=" + origin +
         "/big></iframe></div><script>onmessage = () => log('paid')</script>");
    EXPECT_THAT(act("{'type':'click_element','by':'id','value':'f'}"), StartsWith("clicked"));
    EXPECT_THAT(act("{'type':'click_element','by':'id','value':'wrap'}"), StartsWith("clicked"));
    EXPECT_EQ(
        value_of(
            "await new Promise(function look(end) { seen.length > 1 ? end(seen.join()) : setTimeout(look, 10, end) })"),
        "paid,paid");
  }
}

}  // namespace
}  // namespace tiller::testing
