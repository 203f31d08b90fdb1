#include "bench/baselines.hpp"

#include <dlfcn.h>

#include <cstring>
#include <string>

#include "bench/loops/launch.hpp"
#include "bench/ops.hpp"
#include "engine/core/tensors.hpp"
#include "testing/tuning.hpp"

namespace bench {
namespace {

using loops::Index;

#ifdef __x86_64__
// Floats and doubles travel in the same registers, so one loop serves both.
using Vector32 = float __attribute__((vector_size(32), aligned(4)));
using Vector64 = float __attribute__((vector_size(64), aligned(4)));

[[gnu::target("avx2")]] void map_32(void* function, const void* x, void* out, Index vectors) {
  const auto f = reinterpret_cast<Vector32 (*)(Vector32)>(function);
  for (Index i = 0; i < vectors; ++i) static_cast<Vector32*>(out)[i] = f(static_cast<const Vector32*>(x)[i]);
}

[[gnu::target("avx512f")]] void map_64(void* function, const void* x, void* out, Index vectors) {
  const auto f = reinterpret_cast<Vector64 (*)(Vector64)>(function);
  for (Index i = 0; i < vectors; ++i) static_cast<Vector64*>(out)[i] = f(static_cast<const Vector64*>(x)[i]);
}
#endif

}  // namespace

void plain_copy(std::byte* to, const std::byte* from, std::size_t size, bool threaded) {
  if (on_device()) return copy_on_device(to, from, size);
  if (!threaded) return void(std::memcpy(to, from, size));
  loops::on_the_host(static_cast<Index>(size), [=](Index /*thread*/, Index begin, Index end) {
    std::memcpy(to + begin, from + begin, static_cast<std::size_t>(end - begin));
  });
}

Run libmvec_loop([[maybe_unused]] const Call& call) {
#ifdef __x86_64__
  static void* const libmvec = dlopen("libmvec.so.1", RTLD_NOW);
  if (libmvec == nullptr || on_device() || op_named(call.op).ulp == 0) return {};
  const Argument& x = call.inputs[0];
  const Index width = current_path() == "AVX3" ? 64 : 32;
  const Index lanes = width / size_of(x.array.type);
  if (!current_path().starts_with("AVX") || is_short_float(x.array.type) || !x.layout.strides.empty()) return {};
  if (count(x.array.shape) % lanes != 0) return {};
  // Named by the x86-64 vector function ABI.
  const std::string name = std::string("_ZGV") + (width == 64 ? "e" : "d") + "N" + std::to_string(lanes) + "v_" +
                           call.op + (x.array.type == Type::f32 ? "f" : "");
  void* const function = dlsym(libmvec, name.c_str());
  if (function == nullptr) return {};
  return as_run([=](const Operands& p) {
    loops::on_the_host(library::element_count(p.out) / lanes, [&](Index /*thread*/, Index begin, Index end) {
      (width == 64 ? map_64 : map_32)(function, p.in[0].data + begin * width, p.out.data + begin * width, end - begin);
    });
  });
#else
  return {};
#endif
}

}  // namespace bench
