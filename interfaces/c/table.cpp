// Uses only parts of the library that refer to neither Kokkos nor MPI, so it links without them.

#include "interfaces/c/boundary.hpp"
#include "kernels/gemm/key.hpp"
#include "kernels/sparse/key.hpp"
#include "kernels/transpose/key.hpp"

namespace kerf::c {
namespace {

template <class Problem>
Query query_about(const Problem& problem) {
  return {key_of(problem), {}, [problem](const ProblemKey& stored) {
            return distance(problem, stored);
          }};
}

Query query_about(const char* text) {
  Fields fields = inline_fields(text, text);
  const std::string family = lower_case(fields.extract("family").mapped());
  if (family == "gemm") return query_about(gemm::parse(fields));
  if (family == "spmv" || family == "spmm")
    return query_about(sparse::parse(fields, family == "spmm").problem);
  for (const auto kind :
       {transpose::Kind::permute, transpose::Kind::transpose, transpose::Kind::halo}) {
    if (family == name_of(kind)) return query_about(parse(kind, fields));
  }
  throw InputError("unknown family '" + family + "'");
}

}  // namespace
}  // namespace kerf::c

using namespace kerf;
using namespace kerf::c;

kerf_status kerf_table_load(const char* path, kerf_table** table) {
  return guarded([&] {
    given(table, "table") = nullptr;
    *table = new kerf_table{Table::load(&given(path, "path"))};
  });
}

void kerf_table_destroy(kerf_table* table) { delete table; }

kerf_status kerf_lookup(const kerf_table* table, const char* device, const char* problem,
                        kerf_choice* choice) {
  return guarded([&] {
    const Answer answer =
        lookup_as_stored(table_or_standard(table), device != nullptr ? device : "",
                         query_about(&given(problem, "problem")));
    describe(choice_of(answer, {}), choice);
  });
}
