#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "kernels/gemm/task.hpp"
#include "kernels/sparse/task.hpp"
#include "kernels/task.hpp"
#include "kernels/transpose/task.hpp"
#include "tuner/error.hpp"

namespace kerf {

namespace {

std::vector<Family>& registry() {
  static std::vector<Family> all{gemm::family(),
                                 sparse::spmv_family(),
                                 sparse::spmm_family(),
                                 transpose::family(transpose::Kind::permute),
                                 transpose::family(transpose::Kind::transpose),
                                 transpose::family(transpose::Kind::halo)};
  return all;
}

}  // namespace

std::span<const Family> families() { return registry(); }

void add_family(const Family& family) { registry().push_back(family); }

const Family& family_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Family& family : families()) {
    if (family.name == name) return family;
    names.push_back(family.name);
  }
  throw InputError(
      fmt::format("unknown family '{}'; this kerf has {}", name, fmt::join(names, ", ")));
}

const Family& family_for(const Fields& fields) {
  const auto known = [&](const Family& family) {
    return std::count_if(family.keys.begin(), family.keys.end(),
                         [&](std::string_view key) { return fields.contains(std::string(key)); });
  };
  return *std::max_element(
      families().begin(), families().end(),
      [&](const auto& left, const auto& right) { return known(left) < known(right); });
}

}  // namespace kerf
