#pragma once

// The library is compiled with hidden visibility. These export a declaration, or all between the two, whatever
// visibility the user's code has. Export no inline variable: GCC marks one so that its library can never unload.
#define SERRATE_EXPORT __attribute__((visibility("default")))
#define SERRATE_BEGIN_EXPORTS _Pragma("GCC visibility push(default)")
#define SERRATE_END_EXPORTS _Pragma("GCC visibility pop")
