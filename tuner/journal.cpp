#include "tuner/journal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <utility>

#include "tuner/error.hpp"
#include "tuner/json.hpp"

namespace kerf {
namespace {

namespace fs = std::filesystem;

constexpr int journal_version = 1;
// A killed job looks like a crash, so a candidate gets a second chance.
constexpr int attempts_before_crashed = 2;

Json context_line(const TrialContext& context) {
  Json variants = Json::object();
  for (const auto& [name, freshness] : context.variants) variants[name] = as_json(freshness);
  return {{"event", "context"},
          {"journal_version", journal_version},
          {"problem", as_json(identifying(context.problem))},
          {"device", as_json(context.device)},
          {"device_instance", context.device_instance},
          {"cache", context.cache},
          {"variants", variants}};
}

/// Names trials by their context and candidate. Only the candidate's own variant counts, so a
/// change to one variant leaves the others' trials valid.
class TrialNames {
 public:
  explicit TrialNames(const Json& context) {
    const Json shared{context.at("problem"), context.at("device"), context.at("device_instance"),
                      context.at("cache")};
    for (const auto& variant : context.at("variants").items()) {
      prefixes_[variant.key()] = to_text(shared) + to_text(variant.value());
    }
  }

  std::string of(const Candidate& candidate) {
    return prefixes_[candidate.variant] + to_text(candidate);
  }

 private:
  std::map<std::string, std::string> prefixes_;
};

std::string event_line(const char* event, const Json& fields) {
  Json line{{"event", event}};
  line.update(fields);
  return to_text(line);
}

}  // namespace

class Journal::Replay final : public Evaluator {
 public:
  Replay(Journal& journal, Evaluator& inner, const Json& context)
      : journal_(journal), inner_(inner), unwritten_context_(to_text(context)), names_(context) {}

  Trial screen(const Candidate& candidate, double best_us) override {
    History& history = journal_.histories_[names_.of(candidate)];
    if (history.trial) return *history.trial;
    if (history.unfinished >= attempts_before_crashed) {
      return {Status::crashed, {}, "the process ended during this trial, twice", 0};
    }
    if (!unwritten_context_.empty()) journal_.append(std::exchange(unwritten_context_, {}));
    journal_.append(event_line("begin", as_json(candidate)));
    history.trial = inner_.screen(candidate, best_us);
    journal_.append(event_line("end", as_json(*history.trial)));
    return *history.trial;
  }

  // Never replayed: the point of a race is that its times are taken side by side.
  std::vector<Trial> race(const std::vector<Candidate>& candidates, int rounds) override {
    return inner_.race(candidates, rounds);
  }

 private:
  Journal& journal_;
  Evaluator& inner_;
  std::string unwritten_context_;
  TrialNames names_;
};

Journal::Journal(fs::path folder, bool resume) : folder_(std::move(folder)) {
  if (!resume || !fs::is_directory(folder_)) return;
  std::vector<fs::path> files;
  for (const auto& file : fs::directory_iterator(folder_)) {
    if (file.path().extension() == ".jsonl") files.push_back(file.path());
  }
  // Oldest first, so that a trial which was taken again replaces its forerunner.
  std::sort(files.begin(), files.end(), [](const auto& left, const auto& right) {
    return fs::last_write_time(left) < fs::last_write_time(right);
  });
  for (const auto& file : files) read(file);
}

void Journal::read(const fs::path& path) {
  std::ifstream file(path);
  if (!file) throw InputError(path.string() + ": cannot read this journal");
  std::optional<TrialNames> names;
  History* begun = nullptr;
  const auto apply = [&](const Json& line) {
    const Json& event = line.at("event");
    if (event == "context") {
      if (line.at("journal_version") != journal_version) throw InputError("from a newer kerf");
      names.emplace(line);
    } else if (event == "begin" && names) {
      begun = &histories_[names->of(candidate_from_json(line))];
      ++begun->unfinished;
    } else if (event == "end" && begun != nullptr) {
      std::exchange(begun, nullptr)->trial = trial_from_json(line);
    } else {
      throw InputError("unexpected event " + to_text(event));
    }
  };

  std::string line;
  // A last line without its line end was torn by a crash, and is dropped.
  for (int number = 1; std::getline(file, line) && !file.eof(); ++number) {
    try {
      apply(Json::parse(line));
    } catch (const std::exception& error) {
      throw InputError(
          fmt::format("{}:{}: unreadable journal ({}); delete it to time its trials again",
                      path.string(), number, error.what()));
    }
  }
}

void Journal::append(const std::string& line) {
  if (!file_) {
    fs::create_directories(folder_);
    file_ = std::make_unique<NewFile>(folder_ / "", ".jsonl");
  }
  file_->append(line + '\n');
}

std::unique_ptr<Evaluator> Journal::replaying(Evaluator& inner, const TrialContext& context) {
  return std::make_unique<Replay>(*this, inner, context_line(context));
}

}  // namespace kerf
