#include "bench/program/constraint.hpp"

#include <muParser.h>

#include <cmath>
#include <memory>
#include <regex>

#include "tuner/error.hpp"

namespace kerf::bench {
namespace {

constexpr std::size_t longest_expression = 4000;

/// muParser reads a < b < c as (a < b) < c, which nobody means.
bool chains_comparisons(const std::string& text) {
  const std::regex token(R"([<>()?:,]|&&|\|\||\band\b|\bor\b)");
  std::vector<int> comparisons{0};  // Since the last joining word, in each open bracket.
  for (std::sregex_iterator found(text.begin(), text.end(), token), end; found != end; ++found) {
    const char letter = found->str().front();
    if (letter == '(') {
      comparisons.push_back(0);
    } else if (letter == ')' && comparisons.size() > 1) {
      comparisons.pop_back();
    } else {
      comparisons.back() = letter == '<' || letter == '>' ? comparisons.back() + 1 : 0;
    }
    if (comparisons.back() > 1) return true;
  }
  return false;
}

class Constraint {
 public:
  Constraint(const std::string& expression, const std::map<std::string, Value>& names) {
    if (expression.size() > longest_expression) throw InputError("longer than 4000 characters");
    const std::string text = with_words_numbered(expression);
    if (std::regex_search(text, std::regex("(^|[^=!<>])=([^=]|$)")))
      throw InputError("'=' would assign; compare with '=='");
    if (chains_comparisons(text)) throw InputError("join the comparisons of a chain with 'and'");
    parser_.DefineOprt(
        "%", [](double a, double b) { return std::fmod(a, b); }, mu::prMUL_DIV);
    parser_.DefineOprt(
        "and", [](double a, double b) { return a != 0 && b != 0 ? 1.0 : 0.0; }, mu::prLAND);
    parser_.DefineOprt(
        "or", [](double a, double b) { return a != 0 || b != 0 ? 1.0 : 0.0; }, mu::prLOR);
    parser_.DefineFun("not", [](double a) { return a == 0 ? 1.0 : 0.0; });
    parser_.DefineFun("floor", [](double a) { return std::floor(a); });
    parser_.DefineFun("ceil", [](double a) { return std::ceil(a); });
    parser_.DefineConst("true", 1);
    parser_.DefineConst("false", 0);
    for (const auto& [name, value] : names)
      parser_.DefineVar(name, &(variables_[name] = number_of(to_text(value))));
    parser_.SetExpr(text);
    parser_.Eval();
    if (parser_.GetNumResults() != 1) throw InputError("more than one expression");
  }

  bool holds(const Config& config) {
    for (const auto& [name, number] : config) {
      const auto mark = name.find('=');
      variables_[name.substr(0, mark)] = mark == std::string::npos
                                             ? static_cast<double>(number)
                                             : number_of(name.substr(mark + 1));
    }
    const double result = parser_.Eval();
    return result != 0 && !std::isnan(result);
  }

 private:
  /// The evaluator knows only numbers, so each word gets one that no parameter is likely to have.
  double number_of(const std::string& text) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && std::isfinite(number)) return number;
    return words_.try_emplace(text, 1e15 + static_cast<double>(words_.size())).first->second;
  }

  std::string with_words_numbered(std::string rest) {
    std::string done;
    const std::regex quoted(R"re('([^']*)'|"([^"]*)")re");
    for (std::smatch found; std::regex_search(rest, found, quoted); rest = found.suffix())
      done +=
          found.prefix().str() + "(" + std::to_string(number_of(found.str(1) + found.str(2))) + ")";
    return done + rest;
  }

  mu::Parser parser_;
  std::map<std::string, double> variables_;
  std::map<std::string, double> words_{{"true", 1}, {"false", 0}};
};

}  // namespace

Space::Rule constraint_from(const std::string& expression,
                            const std::map<std::string, Value>& names) {
  try {
    return [constraint = std::make_shared<Constraint>(expression, names)](const Config& config) {
      return constraint->holds(config);
    };
  } catch (const mu::ParserError& error) {
    throw InputError(error.GetMsg());
  }
}

}  // namespace kerf::bench
