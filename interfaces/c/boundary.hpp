#pragma once

#include <cstring>

#include "kerf/kerf.h"
#include "kernels/choice.hpp"
#include "kernels/scalar.hpp"
#include "tuner/error.hpp"

// What every C function does with its arguments and its exceptions. Needs no Kokkos.

struct kerf_table {
  kerf::Table table;
};

namespace kerf::c {

/// Inside a catch block.
kerf_status status_of_exception() noexcept;

template <class Work>
kerf_status guarded(const Work& work) noexcept {
  try {
    work();
    return KERF_OK;
  } catch (...) {
    return status_of_exception();
  }
}

template <class T>
T& given(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError(std::string(name) + " is NULL");
  return *pointer;
}

/// Later versions append fields, and will go on taking this size.
template <class Struct>
Struct& versioned(Struct* pointer, const char* name) {
  if (given(pointer, name).size != sizeof(Struct))
    throw InputError(std::string(name) + "->size is not its sizeof, or is from a newer kerf");
  return *pointer;
}

/// A problem that may be of its struct's first version, with the later fields at their defaults.
template <class Struct>
Struct completed(const Struct* problem, std::size_t first_size) {
  if (given(problem, "problem").size != first_size) return versioned(problem, "problem");
  Struct whole{};
  std::memcpy(&whole, problem, first_size);
  return whole;
}

inline const Table& table_or_standard(const kerf_table* table) {
  return table != nullptr ? table->table : standard_table();
}

Scalar scalar_from(int type);

/// Alpha or beta, as BLAS passes them for that type.
c128 factor_from(Scalar type, const void* number);

void describe(const Choice& choice, kerf_choice* to);

}  // namespace kerf::c
