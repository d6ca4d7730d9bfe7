#include "bench/report/roofline_plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/text.hpp"

namespace kerf::bench {
namespace {

constexpr double left = 48, right = 392, top = 26, bottom = 236;

/// Whole decades, from `low` to `high`.
struct LogAxis {
  double from, to;
  int low = 99, high = -99;

  void cover(double value) {
    const double decade = std::clamp(std::log10(value), -12.0, 12.0);
    low = std::min(low, static_cast<int>(std::floor(decade)));
    high = std::max(high, static_cast<int>(std::floor(decade)) + 1);
  }
  double operator()(double value) const {
    return from + (to - from) * std::clamp((std::log10(value) - low) / (high - low), 0.0, 1.0);
  }
};

struct Dot {
  double intensity, gflops;
  std::string label;
};

struct Series {
  std::vector<Dot> dots;
  double peak_gflops = 0;
};

bool is_plotted(const Entry& entry) {
  return entry.flops > 0 && entry.bytes > 0 && entry.time_us > 0;
}

std::string grid_of(const LogAxis& x, const LogAxis& y) {
  const auto name = [](int decade) {
    constexpr std::array suffixes{"", "k", "M", "G", "T"};
    const int thousands = std::clamp(decade / 3, 0, 4);
    return fmt::format("{:g}{}", std::pow(10, decade - 3 * thousands), suffixes.at(thousands));
  };
  std::string svg;
  for (int decade = x.low; decade <= x.high; ++decade) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}" text-anchor="middle">{4}</text>)",
        x(std::pow(10, decade)), top, bottom, bottom + 14, name(decade));
  }
  for (int decade = y.low; decade <= y.high; ++decade) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text x="{3}" y="{0:.1f}" dy="4" text-anchor="end">{4}</text>)",
        y(std::pow(10, decade)), left, right, left - 4, name(decade));
  }
  return svg +
         R"(<text x="220" y="268" text-anchor="middle">flop per byte</text>)"
         R"svg(<text transform="translate(11 130) rotate(-90)" text-anchor="middle">Gflop/s</text>)svg";
}

}  // namespace

std::string html(std::string_view text) {
  const std::map<char, const char*> entities{
      {'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}};
  std::string escaped;
  for (const char letter : printable(text))
    entities.contains(letter) ? escaped += entities.at(letter) : escaped += letter;
  return escaped;
}

std::string roofline_plot(const Overview& overview, const DeviceResults& device) {
  LogAxis x{left, right};
  LogAxis y{bottom, top};
  std::map<std::string, Series> by_type;
  double gb_per_s = 0;
  for (const auto& [number, entry] : device.entries) {
    if (!is_plotted(*entry)) continue;
    Series& series =
        by_type[entry->problem.contains("type") ? to_text(entry->problem.at("type")) : ""];
    series.dots.push_back({entry->flops / entry->bytes, entry->flops / entry->time_us / 1e3,
                           overview.problems[number].label});
    series.peak_gflops = std::max(series.peak_gflops, noted_number(*entry, "peak_gflop_s"));
    gb_per_s = std::max(gb_per_s, noted_number(*entry, "copy_gb_s"));
  }
  if (by_type.empty()) return "";
  // The same axes for all devices, so that their plots can be compared.
  for (const DeviceResults& any : overview.devices) {
    for (const auto& [number, entry] : any.entries) {
      if (!is_plotted(*entry)) continue;
      double gflops = entry->flops / entry->time_us / 1e3;
      x.cover(entry->flops / entry->bytes);
      y.cover(gflops);
      gflops = std::max(gflops, noted_number(*entry, "peak_gflop_s"));
      y.cover(gflops);
    }
  }

  std::string svg =
      R"(<svg viewBox="0 0 410 274" role="img" aria-label="roofline">)" + grid_of(x, y);
  constexpr std::array colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"};
  std::size_t index = 0;
  for (const auto& [type, series] : by_type) {
    svg +=
        fmt::format(R"(<g color="{}"><text class="key" x="{}" y="16">● {}</text>)",
                    colours.at(static_cast<std::size_t>(scalar_named(type).value_or(Scalar::f64))),
                    left + 56 * static_cast<double>(index), html(type));
    ++index;
    if (gb_per_s > 0) {
      const double start = std::max(std::pow(10, x.low), std::pow(10, y.low) / gb_per_s);
      const double peak = series.peak_gflops > 0 ? series.peak_gflops : std::pow(10, y.high);
      const double knee = std::clamp(peak / gb_per_s, start, std::max(start, std::pow(10, x.high)));
      svg +=
          fmt::format(R"(<path class="roof" d="M{:.1f} {:.1f}L{:.1f} {:.1f}H{:.1f}"/>)", x(start),
                      y(std::min(peak, start * gb_per_s)), x(knee),
                      y(std::min(peak, knee * gb_per_s)), series.peak_gflops > 0 ? right : x(knee));
    }
    for (const Dot& dot : series.dots) {
      svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.6"><title>{}</title></circle>)",
                         x(dot.intensity), y(dot.gflops), html(dot.label));
    }
    svg += "</g>";
  }
  return svg + "</svg>";
}

}  // namespace kerf::bench
