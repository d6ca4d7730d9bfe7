#include "kernels/sparse/reference.hpp"

#include "kernels/portable/exact.hpp"
#include "kernels/portable/launch.hpp"

namespace kerf::sparse {
namespace {

using Index = std::int64_t;

template <class T>
struct AddProducts {
  Problem p;
  const T* entries;
  const T* x;
  Exact<T> alpha;
  Exact<T>* values;
  float* magnitudes;

  KERF_INLINE void operator()(Index element) const {
    const Index row = p.is_row_major ? element / p.columns : element % p.a.rows;
    const Index column = p.is_row_major ? element % p.columns : element / p.a.rows;
    Exact<T> sum{};
    double size = 0;
    for (Index at = p.a.offsets[row]; at < p.a.offsets[row + 1]; ++at) {
      const Index inner = p.a.columns[at];
      const T factor = x[p.is_row_major ? inner * p.ldx + column : inner + column * p.ldx];
      add_product(sum, exact(entries[at]), exact(factor));
      size += magnitude(entries[at]) * magnitude(factor);
    }
    add_product(values[element], alpha, sum);
    magnitudes[element] += static_cast<float>(magnitude(alpha) * size);
  }
};

}  // namespace

Expected reference(const Problem& problem, const Operands& operands, const Queue& queue) {
  Expected expected({problem.type, problem.y(), 1, operands.y}, operands.beta,
                    {problem.survey.longest_row}, queue);
  visit_type(problem.type, [&](auto element) {
    using T = decltype(element);
    Kokkos::parallel_for(
        "kerf::reference", range(queue, problem.a.rows * problem.columns),
        AddProducts<T>{problem, static_cast<const T*>(operands.values),
                       static_cast<const T*>(operands.x), factor_as<Exact<T>>(operands.alpha),
                       expected.values().data<Exact<T>>(), expected.magnitudes()});
  });
  return expected;
}

}  // namespace kerf::sparse
