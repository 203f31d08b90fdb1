#pragma once

#include <dlfcn.h>

namespace serrate::detail {

// From now on dlclose leaves the shared object that holds this code in memory. In a program it does nothing.
inline void stay_loaded() {
  static const char address_in_this_object = 0;
  Dl_info object;
  if (dladdr(&address_in_this_object, &object) != 0) dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace serrate::detail
