#include "tuner/pairing.hpp"

#include <filesystem>
#include <utility>

namespace kerf {
namespace {

ProblemKey by_name(ProblemKey problem) {
  problem.erase("program");
  if (!problem.contains("matrix")) return problem;
  std::filesystem::path name = std::filesystem::path(to_text(problem["matrix"])).filename();
  for (const char* extension : {".gz", ".bz2", ".mtx", ".mm"}) {
    if (name.extension() == extension) name = name.stem();
  }
  problem["matrix"] = name.string();
  std::erase_if(problem, [](const auto& field) {
    const std::string& key = field.first;
    return key == "structure" || key == "cols" || key == "nnz" || key.starts_with("row") ||
           key.ends_with("_pct");
  });
  return problem;
}

}  // namespace

std::vector<ProblemKey> pairing_keys(const std::vector<ProblemKey>& problems) {
  const auto is_whole = [](const ProblemKey& problem) {
    return problem.contains("structure") || problem.contains("program");
  };
  std::map<ProblemKey, ProblemKey> whole;
  for (const ProblemKey& problem : problems) {
    if (is_whole(problem)) whole.emplace(by_name(problem), identifying(problem));
  }
  std::vector<ProblemKey> keys;
  for (const ProblemKey& problem : problems) {
    const ProblemKey named = is_whole(problem) ? identifying(problem) : by_name(problem);
    keys.push_back(whole.contains(named) ? whole.at(named) : named);
  }
  return keys;
}

std::string label_of(const ProblemKey& problem) {
  ProblemKey rest = by_name(problem);
  std::string label = to_text(rest["family"]);
  rest.erase("family");
  char separator = ':';
  const auto add = [&](const std::string& key, const Value& value) {
    label += std::exchange(separator, ',') + key + "=" + to_text(value);
  };
  for (const char* key : {"matrix", "grid", "m", "n", "k", "type"}) {
    if (const auto field = rest.extract(key)) add(key, field.mapped());
  }
  for (const auto& [key, value] : rest) add(key, value);
  return label;
}

}  // namespace kerf
