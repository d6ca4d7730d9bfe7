#include "tuner/ledger.hpp"

#include "tuner/table_file.hpp"

namespace kerf {

namespace fs = std::filesystem;

constexpr std::string_view entry_mark = R"({"entry":)";

Ledger::Ledger(fs::path table) : table_(std::move(table)) {}

void Ledger::append(const std::string& line) {
  if (!own_)
    own_ = std::make_unique<AppendedFile>(folder_of(table_) / (unique_name() + ".results"));
  own_->append(line + '\n');
  // Other hosts see it only once it has reached the file server.
  own_->flush_to_disk();
}

void Ledger::add(const Entry& entry) { append(to_text(Json{{"entry", as_json(entry)}})); }

void Ledger::add(const Assignment& assignment) {
  Json problems = Json::array();
  for (const ProblemKey& problem : assignment.problems) problems.push_back(as_json(problem));
  append(to_text(Json{{"run", assignment.run},
                      {"shard", assignment.shard},
                      {"device", as_json(assignment.device)},
                      {"problems", problems}}));
}

void Ledger::add_finished_shard(const std::string& shard) {
  append(to_text(Json{{"finished_shard", shard}}));
}

bool Ledger::read_on() {
  bool has_news = false;
  const auto take = [&](const std::string& text) {
    has_news = true;
    if (text.starts_with(entry_mark)) {
      Entry entry = read_entry(text.substr(entry_mark.size(), text.size() - entry_mark.size() - 1));
      const Entry* known = results_.find(entry.problem, entry.device);
      if (known == nullptr || date_of(*known) <= date_of(entry)) results_.put(std::move(entry));
    } else if (const Json line = Json::parse(text); line.contains("finished_shard")) {
      results_.finished_shards.insert(line["finished_shard"].get<std::string>());
    } else {
      assignments_.push_back(
          {line.at("run"), line.at("shard"), device_from_json(line.at("device"))});
      for (const Json& problem : line.at("problems"))
        assignments_.back().problems.push_back(values_from_json(problem));
    }
  };
  for (const fs::path& file : files_oldest_first(folder_of(table_), ".results")) {
    readers_.try_emplace(file, file).first->second.read_on(take);
  }
  return has_news;
}

Table Ledger::stored() const { return fs::exists(table_) ? Table::load(table_) : Table(); }

TableUpdate Ledger::missing_from(const Table& table) const {
  TableUpdate update;
  for (const Entry& entry : results_.entries()) {
    const Entry* held = table.find(entry.problem, entry.device);
    if (held == nullptr || date_of(*held) < date_of(entry)) update.entries.push_back(entry);
  }
  for (const std::string& shard : results_.finished_shards) {
    if (!table.finished_shards.contains(shard)) update.finished_shards.insert(shard);
  }
  return update;
}

Table Ledger::view() {
  Table table = stored();
  read_on();
  for (Entry& entry : missing_from(table).entries) table.put(std::move(entry));
  table.finished_shards.insert(results_.finished_shards.begin(), results_.finished_shards.end());
  return table;
}

Table Ledger::publish() {
  for (;;) {
    // The table first: whatever it holds, the ledger then holds too.
    Table table = stored();
    read_on();
    const TableUpdate update = missing_from(table);
    if (update.entries.empty() && update.finished_shards.empty() && fs::exists(table_))
      return table;
    update_table(table_, update);
  }
}

const std::vector<Assignment>& Ledger::assignments() {
  read_on();
  return assignments_;
}

}  // namespace kerf
