// Loads, calls and unloads the plugin that its argument names.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>
#include <latch>
#include <thread>

#include <Kokkos_Core.hpp>

#include <serrate/error.hpp>

namespace {

void require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "It should hold that %s\n", claim);
  std::_Exit(1);
}

void* load(const char* file) {
  void* plugin = dlopen(file, RTLD_NOW);
  require(plugin != nullptr, "the plugin loads");
  return plugin;
}

template <class Result>
Result call(void* plugin, const char* name) {
  return reinterpret_cast<Result (*)()>(dlsym(plugin, name))();
}

bool catches_error(void* plugin) try {
  call<void>(plugin, "throws_error");
  return false;
} catch (const serrate::Error&) {
  return true;
}

void unloads_before_a_caller_ends(const char* file) {
  void* plugin = load(file);
  require(call<bool>(plugin, "sorts_and_sums"), "the result is right");
  require(catches_error(plugin), "the plugin throws serrate::Error");
  std::latch has_called(1), is_unloaded(1);
  const std::jthread caller([&] {
    require(call<bool>(plugin, "sorts_and_sums"), "the result is right on another thread");
    has_called.count_down();
    is_unloaded.wait();
  });
  has_called.wait();
  dlclose(plugin);
  require(dlopen(file, RTLD_NOW | RTLD_NOLOAD) == nullptr, "dlclose unloads the plugin");
  is_unloaded.count_down();
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 2, "the one argument is the plugin");
  const Kokkos::ScopeGuard kokkos;
  unloads_before_a_caller_ends(argv[1]);

  // Kokkos would crash as it ends, if its hook were unloaded.
  void* plugin = load(argv[1]);
  call<void>(plugin, "touches_device_scratch");
  dlclose(plugin);
}
