#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "bench/report/roofline_plot.hpp"
#include "bench/text.hpp"

namespace kerf::bench {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::string_view head = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width,initial-scale=1">
<title>kerf report</title><style>
body{font:15px/1.45 system-ui,sans-serif;color:#1b2430;background:#fff;max-width:68rem;margin:auto;padding:1rem;overflow-wrap:anywhere}
h2{margin:2rem 0 .3rem;border-bottom:1px solid #ccd}h3{margin:0 0 .4rem;font-size:1rem}small,p{color:#4a5566}
.lead{font-size:1.2rem;color:inherit}
.cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(100%,20rem),1fr));gap:.8rem}
.card{border:1px solid #ccd;border-radius:6px;padding:.8rem;min-width:0}.card.imported{border-style:dashed;background:#fffaf0}
.label{display:flex;justify-content:space-between;gap:1em;margin-top:.35rem}.label b{white-space:nowrap}
.bar{height:.8rem;background:#0072b2;min-width:1px}.bar.plain{background:#b9c2cf}.bar.thin{height:.35rem}
.bar.imported{background:repeating-linear-gradient(45deg,#b36b00 0 4px,#fdebc8 4px 8px)}
.tag{background:#fdebc8;color:#6b4000;border-radius:3px;padding:0 .3em;font-size:.8rem;font-weight:400;white-space:nowrap}
.scroll{overflow-x:auto}table{border-collapse:collapse;font-size:.88rem}
td,th{text-align:left;vertical-align:top;padding:.2rem .8rem .2rem 0;border-bottom:1px solid #e4e7ee;min-width:7rem}
svg{width:100%;font-size:11px}svg text{fill:#4a5566}svg .key,circle{fill:currentColor}circle{opacity:.7}
.grid{stroke:#e4e7ee}.roof{stroke:currentColor;fill:none}summary{cursor:pointer;margin:.5rem 0}
</style><h1>kerf report</h1>
)";

std::string name_of(const DeviceResults& device) {
  return html(device.name) + (device.is_imported ? R"( <span class="tag">imported</span>)" : "");
}

std::string card(bool is_imported, const std::string& title, const std::string& body) {
  return fmt::format("<div class=\"card{}\"><h3>{}</h3>{}</div>\n", is_imported ? " imported" : "",
                     title, body);
}

std::string section(std::string_view title, std::string_view note, const std::string& body) {
  return body.empty() ? "" : fmt::format("<h2>{}</h2><p>{}</p>\n{}\n", title, note, body);
}

std::string cards(const std::string& all) {
  return all.empty() ? "" : "<div class=\"cards\">" + all + "</div>";
}

std::string bar(double length, double longest, std::string_view kind) {
  return fmt::format(R"(<div class="bar {}" style="width:{:.1f}%"></div>)", kind,
                     longest > 0 ? 100 * length / longest : 0);
}

std::string label(const std::string& name, const std::string& figure) {
  return fmt::format(R"(<div class="label"><span>{}</span><b>{}</b></div>)", name, figure);
}

/// The cells are HTML already, and the first row is the header.
std::string table(const Rows& rows) {
  std::string text =
      fmt::format("<div class=\"scroll\"><table><tr><th>{}\n", fmt::join(rows.front(), "<th>"));
  for (std::size_t i = 1; i < rows.size(); ++i)
    text += fmt::format("<tr><td>{}\n", fmt::join(rows[i], "<td>"));
  return text + "</table></div>";
}

std::string folded(const std::string& title, const Rows& rows) {
  if (rows.size() == 1) return "";
  return fmt::format("<details{}><summary>{}: {}</summary>{}</details>",
                     rows.size() <= 11 ? " open" : "", title, rows.size() - 1, table(rows));
}

std::string count_text(std::size_t problems) {
  return fmt::format("{} problem{}", problems, problems == 1 ? "" : "s");
}

std::string energy_text(double microjoules) {
  return microjoules >= 1e6 ? fmt::format("{:.2f} J", microjoules / 1e6)
                            : fmt::format("{:.3g} mJ", microjoules / 1e3);
}

std::string lead(const Race& race) {
  if (race.problems == 0 || race.runners.front().time_us <= 0) return "";
  const Race::Runner& first = race.runners.front();
  std::string text = fmt::format("<b>{}</b> runs the {} in <b>{}</b>", name_of(*first.device),
                                 count_text(race.problems), time_text(first.time_us));
  if (first.plain_us)
    text += fmt::format(", {:.2f}x as fast as with the plain vendor calls",
                        *first.plain_us / first.time_us);
  for (const Race::Runner& other : std::span(race.runners).subspan(1))
    text += fmt::format(". {} takes {:.2f}x as long", name_of(*other.device),
                        other.time_us / first.time_us);
  return "<p class=\"lead\">" + text + ".</p>";
}

std::string race_cards(const Overview& overview, bool with_imports) {
  std::string all;
  for (const Race& race : overview.races) {
    if (race.runners.back().device->is_imported != with_imports) continue;
    double longest = 0;
    for (const auto& runner : race.runners)
      longest = std::max({longest, runner.time_us, runner.plain_us.value_or(0)});
    std::string body;
    for (const auto& runner : race.runners) {
      body += label(name_of(*runner.device),
                    time_text(runner.time_us) +
                        (runner.energy_uj ? ", " + energy_text(*runner.energy_uj) : ""));
      body += bar(runner.time_us, longest, runner.device->is_imported ? "imported" : "");
      if (runner.plain_us) body += bar(*runner.plain_us, longest, "plain thin");
    }
    if (race.caches.size() > 1) body += "<small>Mixes warm and cold caches. </small>";
    if (race.has_shared_gpus) body += "<small>Ranks shared one GPU.</small>";
    all += card(with_imports,
                fmt::format("{} <small>({})</small>", html(race.title), count_text(race.problems)),
                race.problems > 0 ? body : "These devices have no problem in common.");
  }
  return cards(all);
}

std::string breakdown_cards(const Overview& overview) {
  constexpr std::array names{"tuned vendor library", "best portable Kokkos kernel",
                             "kerf's winner"};
  std::string all;
  for (const Breakdown& one : overview.breakdowns) {
    if (one.device->is_imported) continue;
    const double longest = std::max(1.0, std::ranges::max(one.speedups).first);
    std::string body = label("plain vendor call", "1.00x") + bar(1, longest, "plain");
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto [speedup, count] = one.speedups.at(i);
      if (count == 0) continue;
      const std::string part =
          count < one.problems ? fmt::format(" <small>(on {})</small>", count) : "";
      body += label(names.at(i) + part, fmt::format("{:.2f}x", speedup)) +
              bar(speedup, longest, i == 2 ? "" : "plain");
    }
    if (one.share_of_ceiling)
      body += label("share of this device's ceiling",
                    fmt::format("{:.0f}%", 100 * *one.share_of_ceiling));
    std::vector<std::string> wins;
    for (const auto& [variant, count] : one.wins)
      wins.push_back(fmt::format("{} {}", html(variant), count));
    body += fmt::format("<small>Wins: {}</small>", fmt::join(wins, ", "));
    all += card(false,
                fmt::format("{} on {} <small>({})</small>", html(one.family), name_of(*one.device),
                            one.problems),
                body);
  }
  return cards(all);
}

std::string roofline_cards(const Overview& overview) {
  std::string all;
  for (const DeviceResults& device : overview.devices) {
    if (const std::string plot = roofline_plot(overview, device); !plot.empty())
      all += card(device.is_imported, name_of(device), plot);
  }
  return cards(all);
}

std::string sources(const Overview& overview) {
  Rows rows{{"device", "problems", "date", "source", "method"}};
  for (const DeviceResults& device : overview.devices) {
    std::array<std::set<std::string>, 3> facts;
    for (const auto& [number, entry] : device.entries) {
      const auto told = [&entry = entry](const char* name) {
        return entry->imported.contains(name) ? to_text(entry->imported.at(name)) : "not given";
      };
      facts[0].insert(html(device.is_imported ? told("date") : date_of(*entry).substr(0, 10)));
      facts[1].insert(
          html(device.is_imported ? told("source") : "kerf, " + entry->freshness.compiler));
      facts[2].insert(html(device.is_imported ? told("method")
                                              : "checked, then the median of single calls with a " +
                                                    entry->cache + " cache"));
    }
    rows.push_back({name_of(device), std::to_string(device.entries.size())});
    for (const auto& values : facts)
      rows.back().push_back(fmt::format("{}", fmt::join(values, "; ")));
  }
  return table(rows);
}

std::string mishaps(const std::string& title, const std::vector<Mishap>& all) {
  Rows rows{{"device", "problem", "what"}};
  for (const Mishap& one : all)
    rows.push_back({html(one.device), html(one.problem), html(one.what)});
  return all.empty() ? title + ": none.<br>" : folded(title, rows);
}

std::string every_problem(const Overview& overview) {
  Rows rows{{"problem", "calls"}};
  for (const DeviceResults& device : overview.devices) rows[0].push_back(name_of(device));
  for (std::size_t number = 0; number < overview.problems.size(); ++number) {
    rows.push_back({html(overview.problems[number].label),
                    fmt::format("{:.0f}", overview.problems[number].calls)});
    for (const DeviceResults& device : overview.devices) {
      const Entry* entry = device.entries.contains(number) ? device.entries.at(number) : nullptr;
      rows.back().push_back(
          entry == nullptr
              ? "missing"
              : fmt::format("{}{}<br><small>{}</small>", time_text(entry->time_us),
                            entry->energy_uj ? ", " + energy_text(*entry->energy_uj) : "",
                            html(entry->winner.variant)));
    }
  }
  return folded("Problems", rows);
}

}  // namespace

std::string page_of(const Overview& overview) {
  return std::string(head) + (overview.races.empty() ? "" : lead(overview.races.front())) +
         section("Time for the workload",
                 "Each problem's time by its number of calls, over the problems that all these "
                 "devices have. "
                 "Shorter is better. The thin grey bar is the plain vendor call.",
                 race_cards(overview, false)) +
         section("Beside imported figures",
                 "Hatched figures are other people's, from other software and other timing "
                 "methods: see the "
                 "sources below. They are a guide, and no verdict on the hardware.",
                 race_cards(overview, true)) +
         section("What tuning gains",
                 "Speed-up over the plain vendor call, as a geometric mean. Longer is better.",
                 breakdown_cards(overview)) +
         section(
             "Rooflines",
             "Each dot is a problem's winner. The lines are the copy bandwidth and the arithmetic "
             "rates that kerf measured on that device.",
             roofline_cards(overview)) +
         section(
             "Failures and missing cases",
             "Failed candidates are known only for tables that have their journals beside them.",
             mishaps("Failures", overview.failures) + mishaps("Missing cases", overview.missing)) +
         section("Sources", "", sources(overview)) +
         section("Which variant wins where", "Time for one call, and energy where it was measured.",
                 every_problem(overview));
}

}  // namespace kerf::bench
