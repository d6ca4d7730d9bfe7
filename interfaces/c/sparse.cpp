#include <algorithm>

#include "interfaces/c/lane.hpp"
#include "kernels/sparse/view_plan.hpp"

namespace kerf::c {
namespace {

Array array_from(const void* data, const ArrayShape& shape) {
  const bool is_empty = shape.extents[0] == 0 || (shape.rank == 2 && shape.extents[1] == 0);
  if (data == nullptr && !is_empty) throw InputError("an array is NULL");
  return {const_cast<void*>(data), shape};
}

ArrayShape list(std::int64_t length) { return {1, {length}, {1}}; }

ArrayShape dense(const kerf_sparse_problem& p, std::int64_t rows, std::int64_t ld) {
  if (p.dense_columns == 0) return list(rows);
  const std::int64_t least = p.is_row_major != 0 ? p.dense_columns : rows;
  if (ld != 0 && ld < least) throw InputError("ldx or ldy is too small");
  ArrayShape shape{2, {rows, p.dense_columns}, {1, 1}};
  shape.strides.at(p.is_row_major != 0 ? 0 : 1) = std::max(ld, least);
  return shape;
}

struct SparsePlan final : kerf_plan {
  SparsePlan(const kerf_sparse_problem& p, const Table& table, const Queue& queue)
      : type(scalar_from(p.type)),
        values(list(p.nnz)),
        x(dense(p, p.cols, p.ldx)),
        y(dense(p, p.rows, p.ldy)),
        plan(queue,
             {type, array_from(p.offsets, list(p.rows + 1)), array_from(p.columns, values),
              array_from(p.values, values), p.has_64_bit_offsets != 0},
             {nullptr, x}, {nullptr, y}, table,
             {p.reads_y == 0, p.deterministic != 0, p.calls,
              tuning_from(p.tune_seconds, p.save_to)}) {
    choice = plan.choice();
  }

  Scalar type;
  ArrayShape values, x, y;
  sparse::ViewPlan plan;
};

}  // namespace
}  // namespace kerf::c

using namespace kerf;
using namespace kerf::c;

kerf_status kerf_sparse_plan_create(const kerf_sparse_problem* problem, const kerf_table* table,
                                    void* stream, kerf_plan** plan) {
  return guarded([&] {
    create_plan(plan, lane_of(stream), [&](const Queue& queue) {
      const kerf_sparse_problem& p = versioned(problem, "problem");
      if (std::min({p.rows, p.cols, p.nnz, p.dense_columns}) < 0)
        throw InputError("a size is negative");
      if (size_of(scalar_from(p.type)) == 2)
        throw InputError("sparse products have no 16-bit types");
      return std::make_unique<SparsePlan>(p, table_or_standard(table), queue);
    });
  });
}

kerf_status kerf_sparse_plan_run(kerf_plan* plan, const void* alpha, const void* x,
                                 const void* beta, void* y) {
  return with_plan<SparsePlan>(plan, [&](SparsePlan& own) {
    own.plan.run(own.type, factor_from(own.type, alpha), array_from(x, own.x),
                 factor_from(own.type, beta), array_from(y, own.y));
  });
}

kerf_status kerf_sparse_plan_set_values(kerf_plan* plan, const void* values) {
  return with_plan<SparsePlan>(plan, [&](SparsePlan& own) {
    own.plan.set_values(own.type, array_from(values, own.values));
  });
}
