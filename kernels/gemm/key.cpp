#include "kernels/gemm/key.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/integers.hpp"
#include "tuner/error.hpp"

namespace kerf::gemm {
namespace {

using kerf::to_text;

Op read_op(const FieldReader& reader, const std::string& key) {
  const std::string word = reader.word(key).value_or("n");
  if (word == "n" || word == "false" || word == "no" || word == "0") return Op::none;
  if (word == "t" || word == "true" || word == "yes" || word == "1") return Op::transpose;
  if (word == "c") return Op::adjoint;
  reader.refuse(key, "is not one of N, T, C");
}

constexpr std::array<std::string_view, 3> accuracies{"strict", "tf32", "split"};
constexpr std::array<std::string_view, 3> batchings{"strided", "pointers", "varied"};

/// The first name is the default.
template <class Choice>
Choice read_choice(const FieldReader& reader, const std::string& key,
                   const std::array<std::string_view, 3>& names) {
  const auto* found =
      std::find(names.begin(), names.end(), reader.word(key).value_or(std::string(names[0])));
  if (found == names.end())
    reader.refuse(key, fmt::format("is not one of {}", fmt::join(names, ", ")));
  return static_cast<Choice>(found - names.begin());
}

std::string letter_of(Op op) { return {"NTC"[static_cast<int>(op)]}; }

std::int64_t packed_ld(const Storage& storage) { return std::max<std::int64_t>(storage.rows, 1); }

/// Saturates, so that `canonical` gets to refuse what is too large.
std::int64_t packed_stride(const Storage& storage) {
  std::int64_t stride = 0;
  return __builtin_mul_overflow(storage.ld, storage.columns, &stride) ? INT64_MAX : stride;
}

bool is_many_small(const Problem& p) { return p.batch >= 64 && std::max({p.m, p.n, p.k}) <= 32; }

/// The kernels that win on many small matrices move them as one array, whatever their columns.
int alignment_that_matters(const Problem& p) {
  return is_many_small(p) || p.batching == Batching::varied ? p.align : p.alignment_class();
}

bool must_match(const Problem& left, const Problem& right) {
  return left.type == right.type && left.trans_a == right.trans_a &&
         left.trans_b == right.trans_b && left.beta_is_zero == right.beta_is_zero &&
         left.deterministic == right.deterministic && left.accuracy == right.accuracy &&
         left.has_f8_inputs == right.has_f8_inputs && left.batching == right.batching &&
         alignment_that_matters(left) == alignment_that_matters(right);
}

std::optional<Problem> from_key(const ProblemKey& key) {
  const auto fields = fields_of(key, "gemm");
  try {
    return fields ? std::optional(parse(*fields)) : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;  // A later kerf may know more keys and types.
  }
}

}  // namespace

Problem parse(const Fields& fields) {
  const FieldReader reader(fields, keys);
  Problem problem;
  problem.has_f8_inputs = names_f8(reader.word("type").value_or(""));
  problem.type = problem.has_f8_inputs ? Scalar::bf16 : reader.scalar("type", Scalar::f64);
  problem.accuracy = read_choice<Accuracy>(reader, "accuracy", accuracies);
  problem.batching = read_choice<Batching>(reader, "batching", batchings);
  for (const std::string key : {"stride_a", "stride_b", "stride_c", "lda", "ldb", "ldc"}) {
    if (reader.word(key) &&
        (key.starts_with("ld") ? problem.batching == Batching::varied : problem.is_listed()))
      reader.refuse(key, "does not go with this batching");
  }
  problem.m = reader.size("m");
  problem.n = reader.size("n");
  problem.k = reader.size("k");
  problem.batch = reader.size("batch", 1);
  problem.trans_a = read_op(reader, "trans_a");
  problem.trans_b = read_op(reader, "trans_b");
  problem.lda = reader.size("lda", packed_ld(problem.a()));
  problem.ldb = reader.size("ldb", packed_ld(problem.b()));
  problem.ldc = reader.size("ldc", packed_ld(problem.c()));
  problem.stride_a = reader.size("stride_a", packed_stride(problem.a()));
  problem.stride_b = reader.size("stride_b", packed_stride(problem.b()));
  problem.stride_c = reader.size("stride_c", packed_stride(problem.c()));
  // Alpha costs the same whatever its value, so it is no part of the problem.
  if (reader.number("alpha", 1) == 0) reader.refuse("alpha", "leaves no product to tune");
  problem.beta_is_zero = reader.number("beta", 0) == 0;
  problem.align = at_most(1 << 30, reader.size("align", 16));
  problem.deterministic = reader.flag("deterministic");
  return canonical(problem);
}

ProblemKey key_of(const Problem& problem) {
  ProblemKey key{{"family", std::string("gemm")},
                 {"m", problem.m},
                 {"n", problem.n},
                 {"k", problem.k},
                 {"type", std::string(problem.has_f8_inputs ? "f8" : to_text(problem.type))},
                 {"trans_a", letter_of(problem.trans_a)},
                 {"trans_b", letter_of(problem.trans_b)},
                 {"batch", problem.batch}};
  const auto add_storage = [&](const Storage& storage, const std::string& name) {
    if (storage.ld != packed_ld(storage)) key["ld" + name] = storage.ld;
    if (problem.batch > 1 && !problem.is_listed() && storage.stride != packed_stride(storage)) {
      key["stride_" + name] = storage.stride;
    }
  };
  add_storage(problem.a(), "a");
  add_storage(problem.b(), "b");
  add_storage(problem.c(), "c");
  if (!problem.beta_is_zero) key["beta"] = std::int64_t{1};
  if (problem.align != 16) key["align"] = std::int64_t{problem.align};
  if (problem.deterministic) key["deterministic"] = true;
  if (problem.accuracy != Accuracy::strict)
    key["accuracy"] = std::string(accuracies.at(static_cast<std::size_t>(problem.accuracy)));
  if (problem.is_listed())
    key["batching"] = std::string(batchings.at(static_cast<std::size_t>(problem.batching)));
  return key;
}

std::string to_text(const Problem& problem) { return inline_text("gemm", keys, key_of(problem)); }

std::optional<double> distance(const Problem& wanted, const ProblemKey& stored) {
  constexpr double most_doublings = 2;
  // A size this large fills any device, and growing it changes little but the time.
  constexpr std::int64_t plenty = 1 << 16;
  const auto doublings = [](std::int64_t left, std::int64_t right) {
    return std::abs(std::log2(static_cast<double>(left) / static_cast<double>(right)));
  };
  const std::array<std::pair<const char*, std::int64_t>, 4> sizes{
      {{"m", wanted.m}, {"n", wanted.n}, {"k", wanted.k}, {"batch", wanted.batch}}};
  double total = 0;
  // The sizes first: they rule out most entries without the cost of parsing them.
  for (const auto& [name, size] : sizes) {
    const std::int64_t theirs = integer_in(stored, name).value_or(1);
    const double apart = doublings(std::min(plenty, size), std::min(plenty, theirs));
    if (!(apart <= most_doublings)) return std::nullopt;
    total += apart + 0.01 * doublings(size, theirs);
  }
  const auto other = from_key(stored);
  if (!other || !must_match(wanted, *other)) return std::nullopt;
  // Columns of 32 meet in the same banks of scratch, which a winner for other sizes does not avoid.
  if (is_many_small(wanted) && wanted.m % 32 == 0 && other->m % 32 != 0) return std::nullopt;
  // Products of many tiles are much alike, whatever their sizes.
  const auto is_large = [](const Problem& p) {
    return std::min({p.m, p.n, p.k}) >= 1024 && p.m * p.n >= 1 << 22;
  };
  return is_large(wanted) && is_large(*other) ? total / 3 : total;
}

}  // namespace kerf::gemm
