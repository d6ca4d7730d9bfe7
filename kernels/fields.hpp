#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "kernels/scalar.hpp"
#include "tuner/identity.hpp"

namespace kerf {

/// A problem as the user wrote it: lower-case keys and their texts.
using Fields = std::map<std::string, std::string>;

/// Reads typed values from fields. Every failure is an InputError that names the key.
class FieldReader {
 public:
  /// Refuses fields whose key is not among `keys`.
  FieldReader(const Fields& fields, std::span<const std::string_view> keys);

  /// The text in lower case.
  [[nodiscard]] std::optional<std::string> word(const std::string& key) const;

  /// A whole number, zero or more. Without a default, the key must be given.
  [[nodiscard]] std::int64_t size(const std::string& key,
                                  std::optional<std::int64_t> if_absent = {}) const;
  [[nodiscard]] double number(const std::string& key, double if_absent) const;
  [[nodiscard]] bool flag(const std::string& key) const;
  [[nodiscard]] Scalar scalar(const std::string& key, Scalar if_absent) const;

  [[noreturn]] void refuse(const std::string& key, std::string_view cause) const;

 private:
  const Fields& fields_;
};

/// Without surrounding white space, spreadsheets' no-break spaces included.
std::string_view trimmed(std::string_view text);

/// Adds "key=value,key=value". An InputError starts with `origin`.
void add_pairs(Fields& fields, std::string_view text, const std::string& origin);

/// Of "family:key=value,key=value", the family included.
Fields inline_fields(std::string_view text, const std::string& origin);

/// The problem as an inline workload, in the order of `keys`.
std::string inline_text(std::string_view family, std::span<const std::string_view> keys,
                        const ProblemKey& problem);

/// A stored problem as if the user had written it; nothing if it is of another family.
std::optional<Fields> fields_of(const ProblemKey& problem, std::string_view family);

std::string lower_case(std::string_view text);

/// Takes common other names too, such as "double" and "fp16".
std::optional<Scalar> scalar_named(std::string_view name);

bool names_f8(std::string_view name);

/// The key that `word` is probably a misspelling or variation of.
std::optional<std::string_view> similar_key(std::string_view word,
                                            std::span<const std::string_view> keys);

}  // namespace kerf
