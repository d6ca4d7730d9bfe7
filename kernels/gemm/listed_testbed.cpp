#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "kernels/gemm/listing.hpp"
#include "kernels/gemm/reference.hpp"
#include "kernels/gemm/testbed.hpp"

namespace kerf::gemm {
namespace {

using Index = std::int64_t;
using Operand = Storage (Problem::*)() const;

/// One operand's matrices in a single array, each near its neighbours but in no order that a
/// kernel could guess.
struct Places {
  std::vector<Index> starts;
  Index span = 0;

  Places(const Problem& problem, const std::vector<Sizes>& sizes, Operand operand, unsigned seed)
      : starts(sizes.size()) {
    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::minstd_rand random(seed);
    for (auto first = order.begin(); first != order.end();) {
      const auto last = first + at_most(8, order.end() - first);
      std::shuffle(std::exchange(first, last), last, random);
    }
    const Index multiple = listed_alignment(problem) / size_of(problem.type);
    for (const std::size_t matrix : order) {
      starts[matrix] = round_up(span, multiple);
      span = starts[matrix] + (single_problem(problem, sizes[matrix]).*operand)().span();
    }
  }

  [[nodiscard]] Buffer pointers_into(void* array, Scalar type, const Queue& queue) const {
    std::vector<char*> pointers;
    pointers.reserve(starts.size());
    for (const Index start : starts)
      pointers.push_back(static_cast<char*>(array) + start * size_of(type));
    return copy_to_device(pointers, queue);
  }
};

/// Comes before the testbed's other base, which needs to know where C's elements are.
struct Arrangement {
  std::vector<Sizes> sizes;
  Places a, b, c;
  Buffer offsets;

  Arrangement(const Problem& problem, const Queue& queue)
      : sizes(sizes_of(problem)),
        a(problem, sizes, &Problem::a, 1),
        b(problem, sizes, &Problem::b, 2),
        c(problem, sizes, &Problem::c, 3) {
    std::vector<Index> all;
    for (std::size_t matrix = 0; matrix < sizes.size(); ++matrix) {
      for (Index column = 0; column < sizes[matrix].n; ++column) {
        for (Index row = 0; row < sizes[matrix].m; ++row)
          all.push_back(c.starts[matrix] + row + column * sizes[matrix].ldc);
      }
    }
    offsets = copy_to_device(all, queue);
  }
};

class ListedTestbed final : private Arrangement, public GemmTestbed {
 public:
  ListedTestbed(const Problem& problem, const Variants& variants, const Queue& queue)
      : Arrangement(problem, queue),
        GemmTestbed(problem, variants,
                    {problem.type,
                     {c.span, 1},
                     1,
                     nullptr,
                     offsets.data<Index>(),
                     offsets.bytes() / Index{sizeof(Index)}},
                    16, queue),
        a_(queue, a.span * size_of(problem.type)),
        b_(queue, b.span * size_of(problem.type)),
        pointers_{a.pointers_into(a_.data(), problem.type, queue),
                  b.pointers_into(b_.data(), problem.type, queue),
                  c.pointers_into(result().data, problem.type, queue)} {
    start({&a_, &b_});
  }

 private:
  [[nodiscard]] Operands operands() const override {
    return {alpha, pointers_[0].data(), pointers_[1].data(), beta(), pointers_[2].data()};
  }

  void fill_inputs() override {
    fill_random({problem().type, {a.span, 1}, 1, a_.data()}, 1, queue());
    fill_random({problem().type, {b.span, 1}, 1, b_.data()}, 2, queue());
  }

  [[nodiscard]] Expected reference() const override {
    return listed_reference(problem(), operands(), result(), queue());
  }

  GuardedBuffer a_, b_;
  std::array<Buffer, 3> pointers_;
};

}  // namespace

std::unique_ptr<Testbed> make_listed_testbed(const Problem& problem, const Variants& variants,
                                             const Queue& queue) {
  return std::make_unique<ListedTestbed>(problem, variants, queue);
}

double listed_testbed_bytes(const Problem& single) {
  constexpr Index pointers_and_padding = 128;
  return static_cast<double>(
      (single.a().span() + single.b().span() + single.c().span()) * size_of(single.type) +
      single.m * single.n * (Expected::bytes_per_element(single.type) + Index{sizeof(Index)}) +
      pointers_and_padding);
}

}  // namespace kerf::gemm
