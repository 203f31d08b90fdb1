// The records of the elementwise ops of several operands, the dense reductions and the scatters.

#include "properties/harness/records.hpp"

namespace harness {
namespace {

Op binary(const char* name, const char* family, library::Binary op, std::vector<Type> types) {
  return {name,
          family,
          std::move(types),
          [op](const Operands& p) { library::binary(exec(), op, p.in[0], p.in[1], p.out); },
          [](const Call& c, const Array& out) { return Expected{reference::binary(c.op, in(c, 0), in(c, 1), out)}; },
          true};
}

std::optional<int> axis_of(const Call& call) { return call.variant ? std::nullopt : std::optional(call.axis); }

Op reduction(const char* name, library::Reduce op, std::vector<Type> types) {
  return {name,
          "reduction",
          std::move(types),
          [op](const Operands& p) { library::reduce_axis(exec(), op, p.in[0], p.out, {axis_of(p.call)}); },
          [](const Call& c, const Array& out) { return bounded(reference::reduce(c.op, in(c, 0), axis_of(c), out)); },
          true};
}

template <auto kOp, auto kReference>
Op scatter(const char* name, const std::vector<Type>& types, bool computes) {
  return {.name = name,
          .family = "scatter",
          .types = types,
          .run = [](const Operands& p) { kOp(exec(), p.in[0], p.in[1], p.out, {p.call.axis, p.call.bounds}); },
          .expect = [](const Call& c,
                       const Array& out) { return Expected{kReference(in(c, 0), in(c, 1), c.axis, bounds(c), out)}; },
          .computes = computes,
          .updates = true};
}

}  // namespace

std::vector<Op> dense_ops() {
  std::vector<Op> all;
#define SERRATE_ROW(name, types) all.push_back(binary(#name, "arithmetic", library::Binary::name, types()));
  SERRATE_BINARY_OPS(SERRATE_ROW)
#undef SERRATE_ROW
#define SERRATE_ROW(name) all.push_back(binary(#name, "predicate", library::Binary::name, Arithmetic()));
  SERRATE_COMPARISONS(SERRATE_ROW)
#undef SERRATE_ROW
#define SERRATE_ROW(name) all.push_back(binary(#name, "predicate", library::Binary::name, Mask()));
  SERRATE_LOGICAL_OPS(SERRATE_ROW)
#undef SERRATE_ROW
#define SERRATE_ROW(name, types, result) all.push_back(reduction(#name, library::Reduce::name, types()));
  SERRATE_REDUCTIONS(SERRATE_ROW)
#undef SERRATE_ROW
  all.insert(
      all.end(),
      {
          {"logical_not", "predicate", Mask(), [](const Operands& p) { library::logical_not(exec(), p.in[0], p.out); },
           [](const Call& c, const Array& out) {
             return Expected{reference::binary("equal", in(c, 0), {Type::u8, {}, {0}}, out)};
           }},
          // The mask comes last here, as the first input gives the type.
          {"where", "arithmetic", AllTypes(),
           [](const Operands& p) { library::where(exec(), p.in[2], p.in[0], p.in[1], p.out); },
           [](const Call& c, const Array& out) {
             return Expected{reference::where(in(c, 2), in(c, 0), in(c, 1), out)};
           }},
          {"clamp", "arithmetic", Arithmetic(),
           [](const Operands& p) { library::clamp(exec(), p.in[0], p.in[1], p.in[2], p.out); },
           [](const Call& c, const Array& out) {
             return Expected{
                 reference::binary("minimum", reference::binary("maximum", in(c, 0), in(c, 1), out), in(c, 2), out)};
           },
           true},
          {"cast", "cast", AllTypes(), [](const Operands& p) { library::cast(exec(), p.in[0], p.out); },
           [](const Call& c, const Array& out) { return Expected{reference::cast(in(c, 0), out.type)}; }, true},
          scatter<library::put_along_axis, reference::put_along_axis>("put_along_axis", AllTypes(), false),
          scatter<library::index_add, reference::index_add>("index_add", Arithmetic(), true),
      });
  return all;
}

}  // namespace harness
