#include "kernels/transpose/arrays.hpp"
#include "kernels/transpose/key.hpp"
#include "kernels/transpose/task.hpp"
#include "tests/support/conformance.hpp"
#include "tests/support/errors.hpp"
#include "tests/transpose/problems.hpp"

namespace kerf::transpose {
namespace {

TEST(PermuteConformance, EveryOrder) {
  const Queue queue;
  std::mt19937 random(1);
  for (const char* type : {"f32", "f64", "c128"}) {
    for (const char* grid :
         {"67x33x35", "37x258x5", "1x300x7", "5000x2x3", "2x3x5000", "1x1x1", "4x0x4", "64x64x1"}) {
      for (const char* order : {"xyz", "xzy", "yxz", "yzx", "zxy", "zyx"}) {
        const Fields fields{{"grid", grid}, {"order", order}, {"type", type}};
        const auto task = family(Kind::permute).parse(fields);
        const auto testbed = task->testbed(queue);
        for (const auto& variant : variants_for(Kind::permute)) {
          for (const Config& config :
               test::some_configs(variant.space(parse(Kind::permute, fields), queue), 3, random)) {
            EXPECT_TRUE(test::expect_right(*testbed, task->text(), {variant.name, config}));
          }
        }
      }
    }
  }
}

TEST(TransposeChecking, CatchesAFaultThatARoundTripHides) {
  const Queue queue;
  const Problem problem = parse(Kind::transpose, {{"grid", "8x8x8"}, {"ranks", "1"}});
  const Buffer from(queue, 8 * Arrays::capacity_for(problem, 0));
  const Buffer to(queue, from.bytes());
  const auto moves_nothing = [&](int, const void* source, void* target) {
    queue.copy(target, source, 8 * 512);
  };
  EXPECT_THAT(
      Arrays(problem, 0, {from.data(), to.data()}, queue).fault_of(moves_nothing, 1),
      testing::Optional(testing::HasSubstr("element 1 is wrong after the step from x to y")));
}

TEST(TransposeKey, SurvivesItsOwnText) {
  std::mt19937 random(1);
  for (int i = 0; i < 200; ++i) {
    const Problem problem = random_problem(static_cast<Kind>(i % 3), 99, random);
    ASSERT_EQ(key_of(parse(problem.kind, *fields_of(key_of(problem), name_of(problem.kind)))),
              key_of(problem));
  }
}

TEST(TransposeKey, NamesWhatIsWrong) {
  const auto with = [](Fields fields) {
    fields.insert({{"grid", "4x4x4"}, {"ranks", "4"}, {"width", "1"}});
    return [=] { parse(Kind::halo, fields); };
  };
  EXPECT_THAT(with({{"grid", "4x-4"}}), test::refuses("grid=4x-4"));
  EXPECT_THAT(with({{"pgrid", "3x2"}}), test::refuses("does not multiply"));
  EXPECT_THAT(with({{"width", "5"}}), test::refuses("wider than the grid"));
  EXPECT_THAT(with({{"order", "xxy"}}), test::refuses("order=xxy"));
}

TEST(Decomposition, TheFirstRanksTakeTheRemainder) {
  const Problem problem =
      parse(Kind::transpose, {{"grid", "7x5x3"}, {"pgrid", "2x2"}, {"halo_y", "1x0x0"}});
  const Pencil pencil = problem.pencil(2, 3, 1);
  EXPECT_EQ(pencil.offsets, (Triple{4, 0, 2}));
  EXPECT_EQ(pencil.extents, (Triple{3, 5, 1}));
  EXPECT_EQ(pencil.strides, (Triple{5, 1, 5}));
  EXPECT_EQ(pencil.elements, 25);
}

}  // namespace
}  // namespace kerf::transpose
