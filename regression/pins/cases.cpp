#include "regression/pins/cases.hpp"

#include <cmath>
#include <map>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "testing/record.hpp"

namespace regression {
namespace {

using namespace testbed;
using Json = nlohmann::json;
using serrate::Keep;
using serrate::Side;

template <class T>
T named(const Json& name, const std::map<std::string, T>& choices) {
  const auto found = choices.find(name);
  if (found == choices.end()) throw std::invalid_argument("a case has the unknown name " + name.dump());
  return found->second;
}

Array array_from(const Json& array) {
  using enum Type;
  static const std::map<std::string, Type> types = {
      {"bool", boolean}, {"int8", i8},   {"uint8", u8},   {"int16", i16},   {"uint16", u16},  {"int32", i32},
      {"uint32", u32},   {"int64", i64}, {"uint64", u64}, {"float16", f16}, {"float32", f32}, {"float64", f64}};
  return {named(array.at("dtype"), types), array.at("shape"), array.at("bits")};
}

CallOptions options_from(const Json& given) {
  using enum Bounds;
  CallOptions options;
  for (const auto& [name, value] : given.items()) {
    // clang-format off
    if (name == "axis") options.axis = value.get<int>();
    else if (name == "bounds") options.bounds = named<Bounds>(value, {{"check", check}, {"wrap", wrap}, {"clip", clip}});
    else if (name == "length") options.length = value;
    else if (name == "descending") options.descending = value;
    else if (name == "skip_nan") options.skip_nan = value;
    else if (name == "correction") options.correction = value;
    else if (name == "side") options.padding.side = named<Side>(value, {{"left", Side::left}, {"right", Side::right}});
    else if (name == "keep") options.padding.keep = named<Keep>(value, {{"head", Keep::head}, {"tail", Keep::tail}, {"all", Keep::all}});
    else if (name == "mean") options.mean = value;
    else if (name == "max") options.max = value;
    else if (name == "padding_index") options.padding_index = value.get<std::int64_t>();
    else if (name == "scale") options.scale = value;
    else if (name == "adds") options.adds = value;
    else if (name == "shows_other") options.shows_other = value;
    else throw std::invalid_argument("a case has the unknown option " + name);
    // clang-format on
  }
  return options;
}

Call call_from(const Json& given) {
  const Json& inputs = given.at("inputs");
  Call call = record_of(given.at("op").get<std::string>()).start(array_from(inputs.at(0)).type);
  for (const Json& input : inputs) {
    const Json& kind = input.at("kind");
    const Role role = kind == "offsets" ? Role::offsets : Role::values;
    call.add(input.at("name"), array_from(input), role).is_scalar = kind == "scalar";
  }
  if (given.contains("before")) call.add_output(array_from(given.at("before")));
  call.options = options_from(given.at("options"));
  return call;
}

Expected expected_from(const Json& given) {
  if (!given.contains("out")) return {};
  Expected expected{.array = array_from(given.at("out")), .any_nan = true};
  const double tolerance = given.at("tolerance");
  if (tolerance == 0) return expected;
  expected.exact = values_of(expected.array);
  for (const long double exact : expected.exact)
    expected.slack.push_back(std::isfinite(exact) ? tolerance * std::abs(exact) : kNoSlack);
  return expected;
}

}  // namespace

std::vector<NumpyCase> read_cases(std::istream& json) {
  std::vector<NumpyCase> cases;
  std::map<std::string, int> counts;
  for (const Json& given : Json::parse(json)) {
    const Call call = call_from(given);
    cases.push_back({.label = call.op + ", case " + std::to_string(++counts[call.op]) + ", in " + name_of(call.type) +
                              " with " + given.at("options").dump(),
                     .call = call,
                     .out = expected_from(given),
                     .returned = given.at("returned")});
  }
  return cases;
}

}  // namespace regression
