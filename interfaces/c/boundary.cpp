#include "interfaces/c/boundary.hpp"

#include <array>
#include <cstdio>
#include <cstring>

namespace kerf::c {
namespace {

thread_local std::array<char, 1024> last_error{};

kerf_status failed(kerf_status status, const char* cause) {
  std::snprintf(last_error.data(), last_error.size(), "%s", cause);
  return status;
}

}  // namespace

kerf_status status_of_exception() noexcept {
  try {
    throw;
  } catch (const InputError& error) {
    return failed(KERF_BAD_INPUT, error.what());
  } catch (const Unsupported& error) {
    return failed(KERF_UNSUPPORTED, error.what());
  } catch (const DeviceFault& error) {
    return failed(KERF_DEVICE_FAULT, error.what());
  } catch (const std::exception& error) {
    return failed(KERF_FAILURE, error.what());
  } catch (...) {
    return failed(KERF_FAILURE, "an unknown exception");
  }
}

Scalar scalar_from(int type) {
  constexpr std::array types{Scalar::f64,  Scalar::f32, Scalar::f16,
                             Scalar::bf16, Scalar::c64, Scalar::c128};
  if (type < 0 || type >= std::ssize(types))
    throw InputError("the type is none of KERF_F64 to KERF_C128");
  return types.at(type);
}

c128 factor_from(Scalar type, const void* number) {
  if (number == nullptr) throw InputError("alpha or beta is NULL");
  const auto read = [&](auto part) {
    std::array<decltype(part), 2> parts{};
    std::memcpy(parts.data(), number, sizeof(part) * (is_complex_type(type) ? 2 : 1));
    return c128{parts[0], parts[1]};
  };
  return type == Scalar::f64 || type == Scalar::c128 ? read(0.0) : read(0.0F);
}

void describe(const Choice& choice, kerf_choice* to) {
  versioned(to, "choice").match = static_cast<int>(choice.match);
  std::snprintf(to->variant, sizeof(to->variant), "%s", choice.candidate.variant.c_str());
  std::snprintf(to->config, sizeof(to->config), "%s", to_text(choice.candidate.config).c_str());
}

}  // namespace kerf::c

const char* kerf_last_error() { return kerf::c::last_error.data(); }
