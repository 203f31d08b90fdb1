#pragma once

// The operands of the ops that only move elements. An element that is no number travels as some unsigned words.

#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>

#include <serrate/detail/erase.hpp>
#include <serrate/detail/scalar.hpp>
#include <serrate/error.hpp>

namespace serrate::detail {

template <class View>
using ElementOf = typename View::non_const_value_type;

template <class T, class View>
concept OperandFor = std::is_same_v<T, ElementOf<View>> || ViewOrScalar<T>;

template <class T>
constexpr DType word_type() {
  if constexpr (has_dtype<T>) {
    return find_dtype<T>();
  } else {
    return alignof(T) >= 8 ? DType::u64 : alignof(T) == 4 ? DType::u32 : alignof(T) == 2 ? DType::u16 : DType::u8;
  }
}

template <class T>
inline constexpr int kWordsIn = static_cast<int>(sizeof(T)) / size_of(word_type<T>());

template <class View>
Tensor erase_in_words(const View& view) {
  using T = ElementOf<View>;
  static_assert(kWordsIn<T> == 1 || !Kokkos::is_view_v<View> || !may_have_rank<View>(kMaxRank),
                "serrate: a View of structs may have at most rank 7");
  return erase_view_as(view, word_type<T>(), kWordsIn<T>);
}

// A View whose elements are those of `Like`.
template <class ExecutionSpace, class Like, class View>
Tensor moved_input(const View& view) {
  if constexpr (has_dtype<ElementOf<Like>> && has_dtype<ElementOf<View>>) {
    require_one_type<Like, View>();
  } else {
    static_assert(std::is_same_v<ElementOf<Like>, ElementOf<View>>,
                  "serrate: the Views must have the same element type");
    static_assert(std::is_trivially_copyable_v<ElementOf<View>>,
                  "serrate: the element type must be trivially copyable");
  }
  require_reach<ExecutionSpace, View>();
  return erase_in_words(view);
}

template <class ExecutionSpace, class View>
Tensor moved_output(const View& view) {
  require_writable<View>();
  return moved_input<ExecutionSpace, View>(view);
}

// One element, given as a scalar.
template <class T>
class Fill {
 public:
  template <class Scalar>
  Fill(const char* op, const Scalar& value) {
    if constexpr (has_dtype<T>) {
      words_[0] = scalar_bits<find_dtype<T>()>(op, value);
    } else if constexpr (std::is_convertible_v<Scalar, T>) {
      const T element = value;
      constexpr std::size_t size = size_of(word_type<T>());
      for (int i = 0; i < kWordsIn<T>; ++i)
        std::memcpy(&words_[i], reinterpret_cast<const char*>(&element) + i * size, size);
    } else {
      static_assert(std::is_same_v<Scalar, int>, "serrate: the scalar must have the element type, or be 0");
      if (value != 0) throw Error(std::string("serrate::") + op + ": the scalar must have the element type, or be 0");
    }
  }

  Tensor word(int i) const { return scalar_tensor(word_type<T>(), words_[i]); }
  bool differs(int i) const { return words_[i] != words_[0]; }

 private:
  std::uint64_t words_[kWordsIn<T>] = {};
};

template <class ExecutionSpace, class Like, class Argument>
auto moved_operand(const char* op, const Argument& argument) {
  if constexpr (AnyView<Argument>) {
    return moved_input<ExecutionSpace, Like>(argument);
  } else {
    return Fill<ElementOf<Like>>(op, argument);
  }
}

inline Tensor all_words(const Tensor& tensor) { return tensor; }
inline bool word_differs(const Tensor& /*tensor*/, int /*i*/) { return false; }

template <class T>
Tensor all_words(const Fill<T>& fill) {
  return fill.word(0);
}
template <class T>
bool word_differs(const Fill<T>& fill, int i) {
  return fill.differs(i);
}
template <class T>
Tensor one_word(const Fill<T>& fill, int i) {
  return fill.word(i);
}

// Calls run(tensors...) for operands that are Tensors or Fills. A kernel's scalar is one word, so the first run fills
// every word with a Fill's first, and each word that should differ takes a run of its own.
template <class Like, class Run, class... Operands>
void move_with_fills(const Run& run, const Operands&... operands) {
  run(all_words(operands)...);
  for (int i = 1; i < kWordsIn<ElementOf<Like>>; ++i) {
    if ((word_differs(operands, i) || ...)) run(one_word(operands, i)...);
  }
}

}  // namespace serrate::detail
