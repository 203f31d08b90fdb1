#include <serrate/half.hpp>

#include <type_traits>

template <class T>
constexpr bool is_two_plain_bytes =
    sizeof(T) == 2 && std::is_trivial_v<T> && std::is_same_v<decltype(T::bits), std::uint16_t> &&
    std::is_constructible_v<T, float> && std::is_constructible_v<float, T>;

static_assert(is_two_plain_bytes<serrate::half> && is_two_plain_bytes<serrate::bfloat16>);
