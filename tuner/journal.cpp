#include "tuner/journal.hpp"

#include <algorithm>
#include <utility>

#include "tuner/error.hpp"
#include "tuner/json.hpp"
#include "tuner/ledger.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

constexpr int journal_version = 1;
constexpr int deaths_to_condemn = 2;

Json context_line(const TrialContext& context) {
  Json variants = Json::object();
  for (const auto& [name, freshness] : context.variants) variants[name] = as_json(freshness);
  return {{"event", "context"},
          {"journal_version", journal_version},
          {"problem", as_json(context.problem)},
          {"device", as_json(context.device)},
          {"device_instance", context.device_instance},
          {"cache", context.cache},
          {"variants", variants}};
}

std::string name_of(const Json& context) {
  ProblemKey problem = identifying(values_from_json(context.at("problem")));
  problem.erase("calls");
  return to_text(Json{as_json(problem), context.at("device"), context.at("device_instance"),
                      context.at("cache")});
}

/// Only the candidate's own variant counts, so a change to one leaves the others' trials valid.
std::string name_of(const Json& context, const Candidate& candidate) {
  return to_text(context.at("variants").value(candidate.variant, Json())) + to_text(candidate);
}

std::string event_line(const char* event, const Json& fields) {
  Json line{{"event", event}};
  line.update(fields);
  return to_text(line);
}

std::string death_line(const Death& death) {
  return event_line("died", {{"cause", death.cause}, {"is_certain", death.is_certain}});
}

}  // namespace

/// Follows the events of one file.
class Journal::Reader {
 public:
  explicit Reader(Journal& journal) : journal_(journal) {}

  void apply(const Json& line) {
    const Json& event = line.at("event");
    if (event == "context") {
      if (line.at("journal_version") != journal_version) throw InputError("from a newer kerf");
      context_ = line;
      place_ = std::make_shared<TrialContext>(
          TrialContext{values_from_json(line.at("problem")), device_from_json(line.at("device")),
                       line.at("device_instance"), line.at("cache")});
      histories_ = &journal_.by_context_[name_of(line)];
    } else if (event == "died") {
      blame({line.at("cause"), line.at("is_certain")});
    } else if (histories_ == nullptr) {
      throw InputError("no context before " + to_text(event));
    } else if (event == "begin") {
      running_.clear();
      for (const Json& candidate : line.at("candidates"))
        running_.push_back(candidate_from_json(candidate));
      is_watched_ = line.at("is_watched");
    } else if (event == "end") {
      if (line.contains("status")) conclude(running_.at(0), trial_from_json(line));
      running_.clear();
    } else if (event == "pardon") {
      std::erase_if(*histories_, [](const auto& named) {
        const History& history = named.second;
        return history.deaths > 0 || (history.record && history.record->trial.has_failed());
      });
    } else {
      throw InputError("unexpected event " + to_text(event));
    }
  }

  void finish() {
    if (!is_watched_) blame({"the process ended during this trial"});
  }

 private:
  void conclude(const Candidate& candidate, const Trial& trial) {
    (*histories_)[name_of(context_, candidate)] = {
        0, RecordedTrial{place_, candidate, trial, journal_.concluded_++}};
  }

  /// A death in a race is held against all its runners, but the last, the baseline, goes last.
  void blame(const Death& death) {
    const bool is_race = running_.size() > 1;
    for (const Candidate& candidate : running_) {
      int& deaths = (*histories_)[name_of(context_, candidate)].deaths;
      const bool is_spared = is_race && &candidate == &running_.back();
      deaths += is_spared ? 0 : death.is_certain && !is_race ? deaths_to_condemn : 1;
      if (deaths >= deaths_to_condemn) conclude(candidate, {Status::crashed, {}, death.cause});
    }
    running_.clear();
  }

  Journal& journal_;
  Json context_;
  std::shared_ptr<const TrialContext> place_;
  Histories* histories_ = nullptr;
  std::vector<Candidate> running_;
  bool is_watched_ = true;
};

class Journal::Replay final : public Evaluator {
 public:
  Replay(Journal& journal, Evaluator& inner, Json context)
      : journal_(journal),
        inner_(inner),
        context_(std::move(context)),
        histories_(journal.by_context_[name_of(context_)]) {}

  Trial screen(const Candidate& candidate, double best_us) override {
    History& history = histories_[name_of(context_, candidate)];
    if (history.record) return history.record->trial;
    begin({candidate});
    Trial trial = inner_.screen(candidate, best_us);
    history.record = {nullptr, candidate, trial, 0};
    journal_.append(event_line("end", as_json(trial)));
    return trial;
  }

  // Never replayed: the point of a race is that its times are taken side by side.
  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override {
    begin(candidates);
    std::vector<Trial> trials = inner_.race(candidates, rounds);
    journal_.append(event_line("end", Json::object()));
    return trials;
  }

 private:
  void begin(const std::vector<Candidate>& candidates) {
    if (!std::exchange(has_written_context_, true)) journal_.append(to_text(context_));
    Json list = Json::array();
    for (const Candidate& candidate : candidates) list.push_back(as_json(candidate));
    journal_.append(
        event_line("begin", {{"candidates", list}, {"is_watched", journal_.is_watched_}}));
  }

  Journal& journal_;
  Evaluator& inner_;
  Json context_;
  Histories& histories_;
  bool has_written_context_ = false;
};

Journal::Journal(const fs::path& own_file, const std::string& prefix, bool is_watched)
    : path_(own_file), is_watched_(is_watched) {
  for (const fs::path& file : files_oldest_first(own_file.parent_path(), ".trials")) {
    if (!file.filename().string().starts_with(prefix)) continue;
    Reader reader(*this);
    LineReader(file).read_on([&](const std::string& line) { reader.apply(Json::parse(line)); });
    reader.finish();
  }
}

void Journal::append(const std::string& line) {
  const std::scoped_lock lock(writing_);
  if (!file_) file_ = std::make_unique<AppendedFile>(path_);
  file_->append(line + '\n');
}

std::unique_ptr<Evaluator> Journal::replaying(Evaluator& inner, const TrialContext& context) {
  return std::make_unique<Replay>(*this, inner, context_line(context));
}

void Journal::record(const Death& death) { append(death_line(death)); }

bool Journal::record_in(const fs::path& file, const Death& death) {
  if (!fs::exists(file)) return false;
  std::string last = "{}";
  LineReader reader(file);
  reader.read_on([&](const std::string& line) { last = line; });
  const std::string event = Json::parse(last).value("event", "");
  if (event == "begin") {
    fs::resize_file(file, reader.bytes_read());
    AppendedFile(file).append(death_line(death) + '\n');
  }
  return event == "begin" || event == "died";
}

void Journal::pardon(const TrialContext& context) {
  append(to_text(context_line(context)));
  append(event_line("pardon", Json::object()));
}

std::vector<RecordedTrial> Journal::trials() const {
  std::vector<RecordedTrial> all;
  for (const auto& [context, histories] : by_context_) {
    for (const auto& [name, history] : histories) {
      if (history.record && history.record->context) all.push_back(*history.record);
    }
  }
  std::sort(all.begin(), all.end(),
            [](const auto& left, const auto& right) { return left.number < right.number; });
  return all;
}

std::vector<RecordedTrial> trials_of(const fs::path& table) {
  return Journal(Ledger::folder_of(table) / "unused").trials();
}

}  // namespace kerf
