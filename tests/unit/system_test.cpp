// What differs between systems. These run on Linux, and under Wine.
#include <gmock/gmock.h>

#include "chromium/launcher.hpp"
#include "io/task_group.hpp"
#include "io/text.hpp"
#include "io/url.hpp"
#include "settings/settings.hpp"
#include "web/keys.hpp"

namespace tiller {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(System, AFileIsReplacedAndLockedWhateverItsName) {
  const io::TemporaryFolder folder;
  const fs::path file = folder.path() / "café 茶 🍵" / "a #1.txt";
  io::write_file(file, "old\r\n");
  io::write_file(file, "new\n\x1A");
  EXPECT_EQ(io::read_file(file), "new\n\x1A");
  EXPECT_EQ(fs::path(io::path_of_file_url(io::file_url(file.string()))), file);
  const fs::path lock = file.parent_path() / "lock";
  auto held = io::try_lock(lock);
  EXPECT_TRUE(held && io::is_locked(lock));
  held.reset();
  EXPECT_FALSE(io::is_locked(lock));
}

TEST(System, AShellLineKeepsItsQuotesAndItsStatus) {
  const io::TemporaryFolder folder;
  io::Loop loop;
  const Deadline deadline(loop, Millis(60'000));
  const io::Process::Options options{
      .command = {R"(echo hi> "thé vert.txt"&& exit 7)"}, .is_shell_line = true, .folder = folder.path()};
  io::Process process(loop, options);
  EXPECT_EQ(io::block_on(loop, process.exit_status(deadline)), 7);
  EXPECT_EQ(io::read_text_file(folder.path() / "thé vert.txt"), "hi\n");
}

TEST(System, TheUsersCertificatesComeBeforeTheDistributions) {
  const std::string before = io::variable("SSL_CERT_FILE");
  io::set_variable("SSL_CERT_FILE", "own.pem");
  EXPECT_EQ(io::certificate_file(), "own.pem");
  io::set_variable("SSL_CERT_FILE", before);
}

TEST(System, ASandboxThatCannotStartGetsItsCauseAndASafeRemedy) {
  EXPECT_THAT(chromium::sandbox_advice("/opt/a/browser/headless-shell", true),
              ::testing::AllOf(HasSubstr("AppArmor"), HasSubstr("userns,"), HasSubstr("headless-shell\" flags")));
  EXPECT_THAT(chromium::sandbox_advice("chromium", false), HasSubstr("seccomp profile"));
}

TEST(System, ControlOrMetaGoesByTheBrowsersSystem) {
  EXPECT_EQ(web::chord_events("ControlOrMeta+a", 0, true).front().key, "Meta");
  EXPECT_EQ(web::chord_events("ControlOrMeta+a", 0, false).front().key, "Control");
  EXPECT_EQ(web::mac_editing_command(web::chord_events("ControlOrMeta+a", 0, true)[1]), "selectAll");
}

TEST(System, ADateIsReadWholeOrNotAtAll) {
  const std::tm date = text::to_date("2026-02-03", "%Y-%m-%d").value_or(std::tm());
  EXPECT_EQ(std::tie(date.tm_year, date.tm_mon, date.tm_mday), std::make_tuple(126, 1, 3));
  EXPECT_FALSE(text::to_date("2026-02-03 late", "%Y-%m-%d"));
  EXPECT_FALSE(text::to_date("2026-02", "%Y-%m-%d"));
}

TEST(System, AWindowsPathInASettingDoesNotLoseItsBackslashes) {
  const io::TemporaryFolder folder;
  const fs::path file = folder.path() / "application.properties";
  io::write_file(file, R"(serve=C:\tools\run.cmd)");
  EXPECT_THAT([&] { Settings::load({}, {}, {file}); }, ThrowsMessage<Error>(HasSubstr("in a path, write /")));
  io::write_file(file, "another.program=C:\\Work\nserve=C:\\\\tools\\\\run.cmd");
  EXPECT_EQ(Settings::load({}, {}, {file}).serve, R"(C:\tools\run.cmd)");
}

}  // namespace
}  // namespace tiller
