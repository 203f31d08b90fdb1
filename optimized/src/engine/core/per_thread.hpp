#pragma once

// An object per thread that is there for as long as the thread can call an op. A thread_local is not: the main thread's
// are destroyed before the handlers of atexit and the destructors of statics run.

#include <pthread.h>

namespace serrate::detail {

template <class T>
class PerThread {
 public:
  // It is deleted when its thread ends, and never if that is the end of the process.
  static T& get() {
    if (object_ == nullptr) [[unlikely]] {
      create();
    }
    return *object_;
  }

 private:
  // The key goes with the library, so that no thread calls into one that has been unloaded.
  struct Key {
    Key() { is_valid = pthread_key_create(&id, &destroy) == 0; }
    ~Key() {
      if (is_valid) pthread_key_delete(id);
      is_valid = false;
    }
    pthread_key_t id{};
    static inline bool is_valid = false;
  };

  [[gnu::noinline]] static void create() {
    static const Key key;
    object_ = new T;
    if (Key::is_valid) pthread_setspecific(key.id, object_);
  }

  static void destroy(void* object) {
    object_ = nullptr;
    delete static_cast<T*>(object);
  }

  static inline constinit thread_local T* object_ = nullptr;
};

}  // namespace serrate::detail
