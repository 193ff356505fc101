#include "store/results.hpp"

#include <sqlite3.h>

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller::store {
namespace {

constexpr const char* run_lock = "running.lock";

std::int64_t whole(const Json& object, std::string_view key) {
  return static_cast<std::int64_t>(io::number_member(object, key));
}

TestRecord test_from(const Json& json) {
  const auto text = [&](const char* key) { return io::string_member(json, key); };
  TestRecord test{
      text("file"),  text("name"),     text("status"),    whole(json, "ms"), static_cast<int>(whole(json, "attempts")),
      text("error"), text("evidence"), text("screenshot")};
  for (const Json& step : io::member(json, "steps")) {
    test.steps.push_back({io::string_member(step, "text"), io::string_member(step, "detail"),
                          io::string_member(step, "screenshot"), io::flag_member(step, "ok"), whole(step, "ms")});
  }
  test.line = static_cast<int>(whole(json, "line"));
  test.trace = text("trace");
  for (const Json& video : io::member(json, "videos")) test.videos.push_back(io::to_plain_text(video));
  for (const Json& note : io::member(json, "notes")) test.notes.push_back(io::to_plain_text(note));
  return test;
}

}  // namespace

Json to_json(const TestRecord& test) {
  Json steps = Json::array();
  for (const StepRecord& step : test.steps)
    steps.push_back({{"text", step.text},
                     {"ok", step.is_ok},
                     {"ms", step.ms},
                     {"detail", step.detail},
                     {"screenshot", step.screenshot}});
  return {{"file", test.file},
          {"name", test.name},
          {"status", test.status},
          {"ms", test.ms},
          {"attempts", test.attempts},
          {"error", test.error},
          {"evidence", test.evidence},
          {"screenshot", test.screenshot},
          {"steps", steps},
          {"line", test.line},
          {"trace", test.trace},
          {"videos", test.videos},
          {"notes", test.notes}};
}

std::size_t RunRecord::count(std::string_view status) const {
  return static_cast<std::size_t>(std::ranges::count(tests, status, &TestRecord::status));
}

bool RunRecord::has_passed() const {
  return state == "finished" && note.empty() && !tests.empty() && std::ranges::none_of(tests, &TestRecord::has_failed);
}

Results::Results(fs::path home) : home_(std::move(home)) {}

fs::path Results::folder_of(std::int64_t run) const { return home_ / "runs" / std::to_string(run); }

Results::Rows Results::execute(const char* sql, const std::vector<Json>& parameters) {
  sqlite3_stmt* prepared = nullptr;
  int status = sqlite3_prepare_v2(database_.get(), sql, -1, &prepared, nullptr);
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement(prepared, sqlite3_finalize);
  int index = 0;
  for (const Json& value : parameters) {
    if (value.is_string())
      sqlite3_bind_text(prepared, ++index, value.get_ref<const std::string&>().c_str(), -1, nullptr);
    if (value.is_number()) sqlite3_bind_int64(prepared, ++index, value.get<std::int64_t>());
  }
  Rows rows;
  while (prepared != nullptr && (status = sqlite3_step(prepared)) == SQLITE_ROW) {
    Json& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(prepared); ++column) {
      const bool is_text = sqlite3_column_type(prepared, column) == SQLITE_TEXT;
      row[sqlite3_column_name(prepared, column)] =
          is_text ? Json(reinterpret_cast<const char*>(sqlite3_column_text(prepared, column)))
                  : Json(sqlite3_column_int64(prepared, column));
    }
  }
  if (status == SQLITE_DONE) return rows;
  const bool is_damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
  const std::string reason = sqlite3_errmsg(database_.get());
  database_.reset();  // Also ends a transaction that was open.
  throw Error(Code::storage, "cannot use {}: {}{}", (home_ / "results.db").string(), reason,
              is_damaged ? "; move it away to start a new history" : "");
}

bool Results::open(bool may_create) {
  const fs::path path = home_ / "results.db";
  if (database_) return true;
  if (!may_create && !fs::exists(path)) return false;
  if (may_create) io::make_folders(home_);
  if (!fs::exists(path)) std::ignore = io::try_lock(path);  // Makes it, for its owner alone.
  sqlite3* opened = nullptr;
  sqlite3_open(path.string().c_str(), &opened);
  database_.reset(opened, sqlite3_close_v2);
  sqlite3_busy_timeout(opened, 10'000);
  const std::int64_t found = whole(execute("PRAGMA user_version").at(0), "user_version");
  if (found > version) {
    database_.reset();
    throw Error(Code::storage, "{} was written by a newer tiller", path.string());
  }
  execute("PRAGMA synchronous = NORMAL");
  if (found == version) return true;
  execute("BEGIN IMMEDIATE");
  if (!execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('runs', 'tests', 'shards', "
               "'sqlite_sequence')")
           .empty()) {
    database_.reset();
    throw Error(Code::storage, "{} is some other program's database; name another --home", path.string());
  }
  execute(
      "CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY AUTOINCREMENT, started TEXT, runner TEXT, planned "
      "INTEGER, state TEXT, ms INTEGER, note TEXT)");
  execute(
      "CREATE TABLE IF NOT EXISTS tests (run INTEGER REFERENCES runs, file TEXT, name TEXT, status TEXT, record TEXT, "
      "UNIQUE (run, file, name))");
  execute(fmt::format("PRAGMA user_version = {}", version).c_str());
  execute("COMMIT");
  return true;
}

std::int64_t Results::begin_run(const std::string& runner, std::size_t planned, std::size_t shard, std::size_t shards) {
  open(true);
  // The lock is taken before the row can be seen, or a reader would take the run for an interrupted one.
  execute("BEGIN IMMEDIATE");
  // A folder that is there already is not this run's, and may be the user's.
  std::int64_t id = whole(execute("SELECT ifnull(max(id), 0) AS last FROM runs").at(0), "last") + 1;
  for (std::error_code ignored; fs::exists(fs::symlink_status(folder_of(id), ignored));) ++id;
  execute("INSERT INTO runs VALUES (?, ?, ?, ?, 'running', 0, '')",
          {id, text::now_as("%Y-%m-%d %H:%M:%S %z"), runner, planned});
  if (shards > 1) {
    execute("CREATE TABLE IF NOT EXISTS shards (run INTEGER REFERENCES runs, shard INTEGER, shards INTEGER)");
    execute("INSERT INTO shards VALUES (?, ?, ?)", {id, shard, shards});
  }
  try {
    io::make_folders(folder_of(id));
    locks_[id] = io::try_lock(folder_of(id) / run_lock);
  } catch (const std::exception&) {
    database_.reset();
    throw;
  }
  execute("COMMIT");
  prune();
  // An earlier report would pass for this run's.
  if (std::error_code ignored; io::starts_like(home_ / "report.html", {report_signature}))
    fs::remove(home_ / "report.html", ignored);
  return id;
}

/// Only folders that a run has marked as its own, with its lock.
void Results::prune() {
  std::error_code ignored;
  const Json oldest_kept =
      execute("SELECT min(id) AS id FROM (SELECT id FROM runs ORDER BY id DESC LIMIT ?)", {runs_with_artifacts}).at(0);
  for (const auto& entry : fs::directory_iterator(home_ / "runs", ignored)) {
    const auto id = text::to_number(entry.path().filename().string());
    const fs::path lock = entry.path() / run_lock;
    const bool is_old = id && *id < io::number_member(oldest_kept, "id") &&
                        !execute("SELECT id FROM runs WHERE id = ?", {static_cast<std::int64_t>(*id)}).empty();
    if (is_old && fs::exists(lock, ignored) && !io::is_locked(lock)) fs::remove_all(entry.path(), ignored);
  }
}

void Results::add_test(std::int64_t run, const TestRecord& test) {
  open(true);
  execute("INSERT OR REPLACE INTO tests VALUES (?, ?, ?, ?, ?)",
          {run, test.file, test.name, test.status, io::to_text(to_json(test))});
}

void Results::finish_run(std::int64_t run, std::int64_t ms, const std::string& note, bool was_interrupted) {
  const auto lock = locks_.extract(run);
  open(true);
  execute("UPDATE runs SET state = ?, ms = ?, note = ? WHERE id = ?",
          {was_interrupted ? "interrupted" : "finished", ms, note, run});
}

RunRecord Results::load(const Json& row) {
  RunRecord run{whole(row, "id"),
                io::string_member(row, "started"),
                io::string_member(row, "runner"),
                io::string_member(row, "state"),
                io::string_member(row, "note"),
                whole(row, "planned"),
                whole(row, "ms"),
                folder_of(whole(row, "id"))};
  if (run.state == "running" && !io::is_locked(run.folder / run_lock)) {
    // It may have finished since the row was read.
    const Json now = execute("SELECT * FROM runs WHERE id = ?", {run.id}).at(0);
    if (now["state"] != "running") return load(now);
    run.state = "interrupted";
  }
  const bool has_shards = !execute("SELECT name FROM sqlite_master WHERE name = 'shards'").empty();
  for (const Json& share : has_shards ? execute("SELECT * FROM shards WHERE run = ?", {run.id}) : Rows()) {
    run.shard = whole(share, "shard");
    run.shards = whole(share, "shards");
  }
  for (const Json& test : execute("SELECT record FROM tests WHERE run = ? ORDER BY file, rowid", {run.id})) {
    run.tests.push_back(test_from(io::parse_json(io::string_member(test, "record"), "a stored result")));
  }
  return run;
}

std::optional<RunRecord> Results::run(std::int64_t id) {
  const Rows rows =
      open(false) ? execute("SELECT * FROM runs WHERE id = ?1 OR ?1 = 0 ORDER BY id DESC LIMIT 1", {id}) : Rows();
  return rows.empty() ? std::nullopt : std::optional(load(rows.front()));
}

std::vector<RunRecord> Results::recent(std::size_t count) {
  std::vector<RunRecord> runs;
  for (const Json& row : open(false) ? execute("SELECT * FROM runs ORDER BY id DESC LIMIT ?", {count}) : Rows())
    runs.push_back(load(row));
  return runs;
}

}  // namespace tiller::store
